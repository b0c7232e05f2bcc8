package research

import (
	"context"
	"crypto/rand"
	"errors"

	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// Link is what a record's resume link is made from, and leads to.
type Link struct {
	// Seed is the link's secret part.
	Seed string
	// Owner and Class are the record's.
	Owner, Class string
}

func (r *record) link() Link { return Link{Seed: r.Seed, Owner: r.row.Owner, Class: r.row.Class} }

// renewLink also shuts out the guests who came by the old link, apart from one.
func renewLink(except string) func(*record) error {
	return func(r *record) error {
		r.Seed, r.extras.DropGuests, r.extras.Except = rand.Text(), true, except
		return nil
	}
}

// ResumeLink returns a record's link, or renews it.
func (s *Service) ResumeLink(ctx context.Context, a Actor, ask wire.ResumeAsk) (Link, error) {
	r, err := s.load(ctx, a, ask.SessionID)
	if err == nil && ask.Renew {
		r, err = s.update(ctx, a, ask.SessionID, s.load, renewLink(a.Name))
	}
	if err != nil {
		return Link{}, err
	}
	return r.link(), nil
}

// RenewLinks ends every link to a learner's records. The guest named except keeps their place.
func (s *Service) RenewLinks(ctx context.Context, name, except string) error {
	return s.amendAllOf(ctx, name, renewLink(except))
}

// Admit lets the holder of a resume link open its record. The function vouch checks the link, and names the holder.
func (s *Service) Admit(ctx context.Context, id string, vouch func(Link) (Actor, error)) error {
	for {
		r, err := s.load(ctx, Actor{Owner: true}, id)
		if err != nil {
			return err
		}
		a, err := vouch(r.link())
		if err != nil || a.Owner || a.Name == r.row.Owner {
			return err
		}
		if err := s.rows.addGuest(ctx, id, r.row.Stamp, a.Name); !errors.Is(err, store.ErrConflict) {
			return unsaved(err)
		}
	}
}
