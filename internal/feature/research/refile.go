package research

import (
	"context"
	"errors"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
)

var errUnchanged = errors.New("nothing to write")

// amend changes where a record is kept or who opens it, which does not count as saving it. It passes over one that is gone.
func (s *Service) amend(ctx context.Context, id string, change func(*record) error) error {
	_, err := s.update(ctx, everyone, id, s.load, change)
	if errors.Is(err, errUnchanged) || fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}

func (s *Service) amendAllOf(ctx context.Context, name string, change func(*record) error) error {
	ids, err := s.rows.ownedBy(ctx, name)
	for _, id := range ids {
		err = errors.Join(err, s.amend(ctx, id, change))
	}
	return err
}

// refiling gives a record that is in the class from to a learner, under their class and label.
// The checklist and note go only to a teacher who could read them already.
func refiling(from class.Class, to class.Learner) func(*record) error {
	return func(r *record) error {
		if r.row.Class != from.ID {
			return errUnchanged
		}
		if !to.Class.Succeeds(from) {
			r.Observer, r.purge = api.Observer{}, true
		}
		r.row.Owner, r.row.Class, r.Label = to.Name, to.ClassID, to.Label
		return nil
	}
}

// Refile implements class.Records.
func (s *Service) Refile(ctx context.Context, l class.Learner, from class.Class) error {
	return s.amendAllOf(ctx, l.Name, refiling(from, l))
}

// HandOver gives each record of a class to the first of its guests who is in an open one.
func (s *Service) HandOver(ctx context.Context, from class.Class) error {
	list, err := s.List(ctx, everyone, Filter{Class: from.ID})
	for _, row := range list.Sessions {
		guests, unlisted := s.rows.guests(ctx, row.SessionID)
		err = errors.Join(err, unlisted)
		for _, name := range guests {
			l, failed := s.school.Learner(ctx, name)
			if failed == nil && l.ClassID != "" && !l.Class.Revoked {
				failed = s.amend(ctx, row.SessionID, refiling(from, l))
			}
			err = errors.Join(err, failed)
		}
	}
	return err
}
