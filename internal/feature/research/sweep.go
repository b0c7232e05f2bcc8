package research

import (
	"context"

	"glassbox/internal/safety/redact"
)

// Sweep takes what has been caught in a learner's text, or hidden in it, out of the records that they saved before.
func (s *Service) Sweep(ctx context.Context, learner string) error { return s.sweep(ctx, learner, "") }

// sweepOthers follows a write that scrubbed one record, if that found or hid anything.
func (s *Service) sweepOthers(ctx context.Context, r *record, found *findings, c corrections) error {
	if r.row.Class == "" || !found.any() && len(c.hide) == 0 {
		return nil
	}
	return s.sweep(ctx, r.row.Owner, r.row.ID)
}

func (s *Service) sweep(ctx context.Context, learner, except string) error {
	return s.amendAllOf(ctx, learner, func(r *record) error {
		if r.row.ID == except {
			return errUnchanged
		}
		return s.sweepRecord(ctx, r)
	})
}

// sweepRecord also erases each request to the guide that quotes something remembered, which the record may have lost since.
func (s *Service) sweepRecord(ctx context.Context, r *record) error {
	found, err := s.redact(ctx, everyone, r, new(r.clone()), corrections{preview: true})
	if err != nil {
		return err
	}
	r.purge = found.any()
	requests, err := s.requests(ctx, r, 1)
	for _, q := range requests {
		quoted := redact.Field{Text: q.Quoted, CuesOnly: true}
		// With no memory, the findings are only a source's title or address, read out of its role.
		remembering, _ := found.Later(quoted)
		if remembering != quoted.Text && remembering != redact.Record([]redact.Field{quoted}, redact.Options{}).Texts[0] {
			r.erase(q)
		}
	}
	if err == nil && !r.purge {
		return errUnchanged
	}
	return err
}
