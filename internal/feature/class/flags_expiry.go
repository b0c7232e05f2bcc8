package class

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"glassbox/internal/base/fault"
)

var errOpenFlag = fault.New(fault.Conflict, "Nothing was deleted, because a flag is still open and must lead to its learner. Read it and close it with a note first.")

// deleteFlags deletes a learner's closed flags that gone names. If it names an open one, that is refused and all stay.
func (s *Service) deleteFlags(ctx context.Context, name string, gone func(flag) bool) error {
	return s.store.ChangeDocument(ctx, flagsKind, name, func(old []byte) ([]byte, error) {
		var fs flags
		if old != nil {
			if err := json.Unmarshal(old, &fs); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(fs.All, func(f flag) bool { return f.open() && gone(f) }) {
			return nil, errOpenFlag
		}
		if fs.All = slices.DeleteFunc(fs.All, gone); len(fs.All) == 0 {
			return nil, nil
		}
		return json.Marshal(fs)
	})
}

// deleteEveryonesFlags is deleteFlags for every learner.
func (s *Service) deleteEveryonesFlags(ctx context.Context, gone func(flag) bool) error {
	all, err := readAll[flags](ctx, s.store, flagsKind)
	for _, fs := range all {
		if slices.ContainsFunc(fs.All, gone) {
			err = errors.Join(err, s.deleteFlags(ctx, fs.Learner, gone))
		}
	}
	return err
}

// noOpenFlag refuses while a flag is open in a class, or for a learner who has come to it from another.
func (s *Service) noOpenFlag(ctx context.Context, classID string) error {
	all, err := readAll[flags](ctx, s.store, flagsKind)
	for _, fs := range all {
		l, _, unread := read[Learner](ctx, s.store, learnerKind, fs.Learner)
		if slices.ContainsFunc(fs.All, func(f flag) bool { return f.open() && (f.ClassID == classID || l.ClassID == classID) }) {
			return errOpenFlag
		}
		err = errors.Join(err, unread)
	}
	return err
}
