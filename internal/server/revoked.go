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
)

func (c *socket) isOf(subject string) bool {
	return subject != "" && slices.Contains([]string{c.visitor.loginID, c.visitor.name, c.visitor.ClassID}, subject)
}

// hangUpOn closes the sockets of a login id, a learner or a class: here at once,
// and elsewhere soon if they are no longer let in. Their commands are refused meanwhile.
func (s *Server) hangUpOn(subject string) {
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

// watchRevokedLocked looks at that list for as long as there are sockets.
func (s *Server) watchRevokedLocked() {
	if s.watching {
		return
	}
	s.watching = true
	go func() {
		checked := map[string]time.Time{}
		for range time.Tick(recheckEvery) {
			s.mu.Lock()
			sockets := slices.Collect(maps.Keys(s.sockets))
			s.watching = len(sockets) > 0
			s.mu.Unlock()
			if len(sockets) == 0 {
				return
			}
			if recent, err := s.closeRevoked(sockets, checked); err == nil {
				checked = recent
			}
		}
	}()
}

// closeRevoked passes over what it has checked before, and returns the list.
func (s *Server) closeRevoked(sockets []*socket, checked map[string]time.Time) (recent map[string]time.Time, err error) {
	ctx := context.Background()
	recent, err = revocations.Get(ctx, s.Store, "")
	for subject, at := range recent {
		for _, c := range sockets {
			if !c.isOf(subject) || at.Equal(checked[subject]) {
				continue
			}
			if v, err := s.identify(c.request.WithContext(ctx)); errors.Is(err, store.ErrAway) {
				return nil, err
			} else if err != nil || c.visitor.has(wire.SurfaceLessons) && !v.has(wire.SurfaceLessons) {
				c.out.close()
			}
		}
	}
	return recent, err
}
