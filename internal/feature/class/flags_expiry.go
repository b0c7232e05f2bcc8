package class

import (
	"context"
	"errors"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
)

var errOpenFlag = fault.New(fault.Conflict, "Nothing was deleted, because a flag is still open and must lead to its learner. Read it and close it with a note first.")

// deleteFlags deletes a learner's closed flags that gone names. If it names an open one, that is refused and all stay.
func (s *Service) deleteFlags(ctx context.Context, name string, gone func(flag) bool) error {
	_, err := flagsTable.Change(ctx, s.store, name, func(fs *flags) error {
		if slices.ContainsFunc(fs.All, func(f flag) bool { return f.open() && gone(f) }) {
			return errOpenFlag
		}
		if fs.All = slices.DeleteFunc(fs.All, gone); len(fs.All) == 0 {
			return store.ErrRemove
		}
		return nil
	})
	return err
}

// deleteEveryonesFlags is deleteFlags for every learner.
func (s *Service) deleteEveryonesFlags(ctx context.Context, gone func(flag) bool) error {
	all, err := flagsTable.List(ctx, s.store)
	for _, fs := range all {
		if slices.ContainsFunc(fs.All, gone) {
			err = errors.Join(err, s.deleteFlags(ctx, fs.Learner, gone))
		}
	}
	return err
}

// noOpenFlag refuses while a flag is open in a class, or for a learner who has come to it from another.
func (s *Service) noOpenFlag(ctx context.Context, classID string) error {
	all, err := flagsTable.List(ctx, s.store)
	for _, fs := range all {
		l, unread := learnerTable.Get(ctx, s.store, fs.Learner)
		if slices.ContainsFunc(fs.All, func(f flag) bool { return f.open() && (f.ClassID == classID || l.ClassID == classID) }) {
			return errOpenFlag
		}
		err = errors.Join(err, unread)
	}
	return err
}
