// Package share keeps the links by which others watch a session or work in it,
// and who has opened which.
package share

import (
	"context"
	"crypto/rand"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

const (
	// linksTable is keyed by a session's id, and heldTable by a visitor's name.
	linksTable store.Table[links]  = "share"
	heldTable  store.Table[[]held] = "share-held"
	// maxHeld is how many links are remembered for one visitor. An older one works again once it is opened again.
	maxHeld = 200
)

// links are one session's.
type links struct {
	// Host owns the session.
	Host string `json:"host"`
	// Seeds holds the secret part of each link that is on. A link that is made again gets a new one.
	Seeds map[server.Access]string `json:"seeds"`
}

// held is a link that a visitor has opened.
type held struct {
	SessionID string `json:"session"`
	Seed      string `json:"seed"`
}

type service struct{ server *server.Server }

// links returns a session's, which may be none.
func (s *service) links(ctx context.Context, sessionID string) (links, error) {
	return linksTable.Get(ctx, s.server.Store, sessionID)
}

// set turns a link on, which keeps one that is on already, or off.
func (s *service) set(ctx context.Context, host, sessionID string, access server.Access, on bool) (links, error) {
	if access != server.Watch && access != server.Work {
		return links{}, fault.New(fault.BadRequest, `A link is either "watch" or "work".`)
	}
	return linksTable.Change(ctx, s.server.Store, sessionID, func(l *links) error {
		if l.Seeds == nil {
			*l = links{Host: host, Seeds: map[server.Access]string{}}
		}
		if !on {
			delete(l.Seeds, access)
		} else if l.Seeds[access] == "" {
			l.Seeds[access] = rand.Text()
		}
		if len(l.Seeds) == 0 {
			return store.ErrRemove
		}
		return nil
	})
}

// hold remembers that a visitor has opened a link.
func (s *service) hold(ctx context.Context, name, sessionID, seed string) error {
	_, err := heldTable.Change(ctx, s.server.Store, name, func(all *[]held) error {
		link := held{sessionID, seed}
		*all = append(slices.DeleteFunc(*all, func(h held) bool { return h == link }), link)
		*all = (*all)[max(0, len(*all)-maxHeld):]
		return nil
	})
	return err
}

// Grant implements server.Sharing. A learner's links last only while their class may share, and a teacher's until they are revoked.
func (s *service) Grant(ctx context.Context, name, sessionID string) (server.Grant, error) {
	var best server.Grant
	all, err := heldTable.Get(ctx, s.server.Store, name)
	if err != nil {
		return best, err
	}
	for _, h := range slices.Backward(all) {
		if sessionID != "" && h.SessionID != sessionID {
			continue
		}
		l, err := s.links(ctx, h.SessionID)
		if err != nil {
			return server.Grant{}, err
		}
		for access, seed := range l.Seeds {
			if seed == h.Seed && best.Access != server.Work {
				best, sessionID = server.Grant{SessionID: h.SessionID, Host: l.Host, Access: access}, h.SessionID
			}
		}
	}
	if best.Access == "" {
		return best, nil
	} else if may, err := s.mayShare(ctx, best.Host); !may {
		return server.Grant{}, err
	}
	return best, nil
}

func (s *service) mayShare(ctx context.Context, name string) (bool, error) {
	if name == server.Owner {
		return true, nil
	} else if server.IsStaffName(name) {
		staff, err := s.server.Classes.Staff(ctx, name)
		return staff.Role == server.RoleTeacher, err
	}
	host, err := s.server.Classes.Identify(ctx, name)
	return err == nil && host.Has(wire.SurfaceSharing), err
}

// End implements server.Sharing.
func (s *service) End(ctx context.Context, sessionID string) error {
	return linksTable.Delete(ctx, s.server.Store, sessionID)
}

// forget removes what a visitor has opened.
func (s *service) forget(ctx context.Context, name string) error {
	return heldTable.Delete(ctx, s.server.Store, name)
}
