// Package share keeps the links by which others watch a session or work in it,
// and who has opened which.
package share

import (
	"context"
	"crypto/rand"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
)

// Access is what a link allows. Empty means nothing.
type Access string

// The kinds of link. A session has at most one of each.
const (
	Watch Access = "watch"
	Work  Access = "work"
)

const (
	// linksTable is keyed by a session's id, and heldTable by a visitor's name.
	linksTable store.Table[Links]  = "share"
	heldTable  store.Table[[]held] = "share-held"
	// maxHeld is how many links are remembered for one visitor. An older one works again once it is opened again.
	maxHeld = 200
)

// Links are one session's.
type Links struct {
	// Host owns the session.
	Host string `json:"host"`
	// Seeds holds the secret part of each link that is on. A link that is made again gets a new one.
	Seeds map[Access]string `json:"seeds"`
}

// Grant is what a visitor may do in someone else's session.
type Grant struct {
	SessionID, Host string
	Access          Access
}

// held is a link that a visitor has opened.
type held struct {
	SessionID string `json:"session"`
	Seed      string `json:"seed"`
}

// Service is safe for concurrent use, also beside others on the same database.
type Service struct{ Store *store.Store }

// Links returns a session's, which may be none.
func (s Service) Links(ctx context.Context, sessionID string) (Links, error) {
	return linksTable.Get(ctx, s.Store, sessionID)
}

// Set turns a link on, which keeps one that is on already, or off.
func (s Service) Set(ctx context.Context, host, sessionID string, access Access, on bool) (Links, error) {
	if access != Watch && access != Work {
		return Links{}, fault.New(fault.BadRequest, `A link is either "watch" or "work".`)
	}
	return linksTable.Change(ctx, s.Store, sessionID, func(l *Links) error {
		if l.Seeds == nil {
			*l = Links{Host: host, Seeds: map[Access]string{}}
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

// Hold remembers that a visitor has opened a link.
func (s Service) Hold(ctx context.Context, name, sessionID, seed string) error {
	_, err := heldTable.Change(ctx, s.Store, name, func(all *[]held) error {
		link := held{sessionID, seed}
		*all = append(slices.DeleteFunc(*all, func(h held) bool { return h == link }), link)
		*all = (*all)[max(0, len(*all)-maxHeld):]
		return nil
	})
	return err
}

// Grant gives the most that a visitor's links still allow in a session. With
// no session named, it gives that of the latest link that is still on.
func (s Service) Grant(ctx context.Context, name, sessionID string) (Grant, error) {
	var best Grant
	all, err := heldTable.Get(ctx, s.Store, name)
	if err != nil {
		return best, err
	}
	for _, h := range slices.Backward(all) {
		if sessionID != "" && h.SessionID != sessionID {
			continue
		}
		l, err := s.Links(ctx, h.SessionID)
		if err != nil {
			return Grant{}, err
		}
		for access, seed := range l.Seeds {
			if seed == h.Seed && best.Access != Work {
				best, sessionID = Grant{h.SessionID, l.Host, access}, h.SessionID
			}
		}
	}
	return best, nil
}

// End removes the links of a session that is gone.
func (s Service) End(ctx context.Context, sessionID string) error {
	return linksTable.Delete(ctx, s.Store, sessionID)
}

// Forget removes what a visitor has opened.
func (s Service) Forget(ctx context.Context, name string) error {
	return heldTable.Delete(ctx, s.Store, name)
}
