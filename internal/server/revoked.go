package server

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

const (
	// revocations has one value, which lists the cookies, learners and classes whose
	// access has just changed, with when, so that other servers close their sockets too.
	revocations store.Table[map[string]time.Time] = "revoked"
	// revokedFor allows for a database that was away, and for clocks that disagree.
	revokedFor = 2 * time.Minute
	// recheckEvery is how soon what another server revoked stops showing a session.
	recheckEvery = 2 * time.Second
)

func (c *socket) isOf(subject string) bool {
	return subject != "" && slices.Contains([]string{c.visitor.loginID, c.visitor.Name, c.visitor.ClassID}, subject)
}

// HangUpOn closes the sockets of a login id, a learner or a class: here at once,
// and elsewhere soon if they are no longer let in. Their commands are refused meanwhile.
func (s *Server) HangUpOn(subject string) {
	s.closeSockets(func(c *socket) bool { return c.isOf(subject) })
	_, err := revocations.Change(context.Background(), s.Store, "", func(recent *map[string]time.Time) error {
		kept := map[string]time.Time{}
		maps.Copy(kept, *recent)
		maps.DeleteFunc(kept, func(_ string, at time.Time) bool { return time.Since(at) > revokedFor })
		kept[subject], *recent = time.Now(), kept
		return nil
	})
	if err != nil {
		s.Log.Warn("other servers not told of a revocation", "error", err)
	}
}

// HangUpOnGuests closes the sockets that came into a session by a link. Other servers notice by themselves.
func (s *Server) HangUpOnGuests(sessionID string) {
	s.closeSockets(func(c *socket) bool { return c.grant.SessionID == sessionID })
}

// watchRevokedLocked closes sockets that are no longer let in, for as long as there are any.
func (s *Server) watchRevokedLocked() {
	if s.watching {
		return
	}
	s.watching = true
	go func() {
		var checked map[string]time.Time
		for range time.Tick(recheckEvery) {
			grants := map[*socket]Grant{}
			s.mu.Lock()
			for c := range s.sockets {
				grants[c] = c.grant
			}
			s.watching = len(grants) > 0
			s.mu.Unlock()
			if len(grants) == 0 {
				return
			}
			recent, err := revocations.Get(context.Background(), s.Store, "")
			for c, grant := range grants {
				named := false
				for subject, at := range recent {
					named = named || c.isOf(subject) && !at.Equal(checked[subject])
				}
				err = errors.Join(err, c.recheck(grant, named))
			}
			if err == nil {
				checked = recent
			}
		}
	}()
}

// recheck looks at a link every time, since many things end one, and at the visitor only when the list has newly named them.
// An error means that the database is away, so that the list must be gone through again.
func (c *socket) recheck(grant Grant, named bool) error {
	if grant.Access == "" && !named {
		return nil
	}
	r := c.request.WithContext(context.WithoutCancel(c.request.Context()))
	if grant.Access != "" {
		if v, err := c.server.admit(r, wire.Watchers, grant.SessionID); err != nil || v.Grant != grant {
			c.out.close()
		}
	}
	if named {
		if v, err := c.server.identify(r); errors.Is(err, store.ErrAway) {
			return err
		} else if err != nil || c.visitor.Has(wire.SurfaceLessons) && !v.Has(wire.SurfaceLessons) {
			c.out.close()
		}
	}
	return nil
}
