package research

import (
	"context"
	"errors"
	"time"

	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// Expire deletes a class's records that were last saved before a time. One that is saved meanwhile stays.
func (s *Service) Expire(ctx context.Context, classID string, before time.Time) error {
	list, err := s.List(ctx, everyone, Filter{Class: classID})
	for _, row := range list.Sessions {
		if row.ClassID != classID || row.SavedAt >= wire.Timestamp(before) {
			continue
		}
		r, failed := s.load(ctx, everyone, row.SessionID)
		if failed == nil && r.SavedAt.Before(before) {
			failed = s.rows.delete(ctx, row.SessionID, r.row.Stamp)
		}
		if !errors.Is(failed, store.ErrNotFound) && !errors.Is(failed, store.ErrConflict) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

// Forget deletes all of one learner's records, and shuts them out of others'.
func (s *Service) Forget(ctx context.Context, name string) error {
	return unsaved(s.rows.deleteAllOf(ctx, name))
}
