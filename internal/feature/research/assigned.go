package research

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
)

// ErrNotOpen refuses work on a question of the unit that is not open.
var ErrNotOpen = fault.New(fault.Forbidden, "This question is not open for your class just now. What you saved before is kept. Your teacher can open it.")

// Begin gives a learner's record of an assigned question, and starts it if they have none.
func (s *Service) Begin(ctx context.Context, a Actor, item class.UnitItem) (id string, err error) {
	// The id follows from who and what, so that two presses, on any servers, make one record.
	id = fmt.Sprintf("%.13x", sha256.Sum256([]byte(a.Name+"/"+item.ID)))
	load := func(ctx context.Context, a Actor, id string) (*record, error) {
		r, err := s.load(ctx, a, id)
		if errors.Is(err, store.ErrNotFound) {
			return begin(a, id), nil
		}
		return r, err
	}
	_, err = s.update(ctx, a, id, load, func(r *record) error {
		if r.row.Stamp != "" {
			return errUnchanged
		}
		r.Assignment, r.Worksheet.Intent, r.SavedAt = item.ID, item.Question, time.Now()
		return s.checkRoom(ctx, r, new(work))
	})
	if errors.Is(err, errUnchanged) {
		err = nil
	}
	return id, err
}

// checkOpen refuses a learner a record whose question has been shut, unless it was sent back to them.
func (s *Service) checkOpen(ctx context.Context, a Actor, r *record) error {
	if a.Teacher || r.Assignment == "" || r.returned() == api.SentBack {
		return nil
	}
	in, err := s.school.Get(ctx, r.row.Class)
	if item, assigned := in.Unit.Item(r.Assignment); assigned && !item.Open {
		return ErrNotOpen
	}
	return err
}

// show is the record as an answer gives it. If the unit cannot be read it shows as open, and the next change is checked anyway.
func (s *Service) show(ctx context.Context, a Actor, r *record) api.ResearchRecord {
	v := r.view(a)
	v.Shut = errors.Is(s.checkOpen(ctx, a, r), ErrNotOpen)
	return v
}

// lastWordsFor is how long an open page may go on saving a shut question. It stops taking words at the first answer.
const lastWordsFor = time.Minute

// lastWords is when a page first brought words that were typed before it heard of the shutting, under that revision of the unit.
type lastWords struct {
	Unit  int       `json:"unit"`
	Since time.Time `json:"since"`
}

// takes counts from the first of them, so that a page which was offline loses nothing either.
func (l *lastWords) takes(unitRevision int, now time.Time) bool {
	if l.Since.IsZero() || l.Unit != unitRevision {
		*l = lastWords{unitRevision, now}
	}
	return now.Sub(l.Since) < lastWordsFor
}

// checkChange lets two saves of a shut question pass: one that only hides words, and an open page's last words.
func (s *Service) checkChange(ctx context.Context, a Actor, r *record, before *work, c corrections, fromPage bool) error {
	if r.sameAs(before) {
		return nil
	}
	shut := s.checkOpen(ctx, a, r)
	if !errors.Is(shut, ErrNotOpen) {
		return shut
	}
	hidden := *r
	hidden.work, c.preview = before.clone(), true
	if _, err := s.redact(ctx, a, &hidden, before, c); err != nil || r.sameAs(&hidden.work) {
		return err
	}
	in, err := s.school.Get(ctx, r.row.Class)
	if err != nil || fromPage && r.LastWords.takes(in.Unit.Revision, time.Now()) {
		return err
	}
	return shut
}
