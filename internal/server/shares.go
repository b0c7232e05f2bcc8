package server

import (
	"context"
	"net/http"
	"net/url"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/share"
)

const sessionPage = "/session/"

var errBadShareLink = fault.New(fault.Forbidden, "This link does not open the session. It may have been turned off, or copied only in part. Ask whoever sent it for a new one.")

// grant is what a visitor's links allow in a session. A learner's links last only while their class may share.
func (s *Server) grant(ctx context.Context, v visitor, sessionID string) (share.Grant, error) {
	g, err := s.shares.Grant(ctx, v.name, sessionID)
	if err != nil || g.Access == "" {
		return share.Grant{}, err
	}
	if may, err := s.mayShare(ctx, g.Host); !may {
		return share.Grant{}, err
	}
	return g, nil
}

func (s *Server) mayShare(ctx context.Context, name string) (bool, error) {
	if name == Owner {
		return true, nil
	}
	host, err := s.classes.Learner(ctx, name)
	return err == nil && host.Class.Has(wire.SurfaceSharing), err
}

// shareable refuses all but the visitor's own session, and one with a workspace, which is a shell.
func (s *Server) shareable(r *http.Request, v visitor) (err error) {
	session, err := s.openSession(r, v, r.PathValue("id"))
	if err != nil {
		return err
	}
	defer session.Release()
	session.Read(func(view engine.View) {
		switch {
		case !s.Engine.Kind(view.Session.Kind).Harmless:
			err = fault.New(fault.Forbidden, "A coding session can run commands on this computer, so it is never shared. Export it instead.")
		case s.Token == "":
			err = fault.New(fault.Forbidden, "A link needs sign-in, or everyone would be the owner. Start Glassbox without --auth none.")
		case !v.has(wire.SurfaceSharing):
			err = fault.New(fault.Forbidden, "Sharing is turned off for your class. Your teacher can turn it on.")
		}
	})
	return err
}

func (s *Server) sendLinks(w http.ResponseWriter, r *http.Request, v visitor, l share.Links) error {
	sessionID := r.PathValue("id")
	session, err := s.openSession(r, v, sessionID)
	if err != nil {
		return err
	}
	defer session.Release()
	var censor secret.Censor
	meetKeys(&censor, session)
	path := func(access share.Access) string {
		if l.Seeds[access] == "" {
			return ""
		}
		return sessionPage + url.PathEscape(sessionID) + "?share=" + s.linkCode(sessionID, l.Seeds[access])[len(sessionID)+1:]
	}
	return sendOK(w, wire.ShareLinks{Watch: path(share.Watch), Work: path(share.Work), MaskedKeys: censor.Count()})
}

func (s *Server) getShares(w http.ResponseWriter, r *http.Request, v visitor) error {
	if err := s.shareable(r, v); err != nil {
		return err
	}
	links, err := s.shares.Links(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return s.sendLinks(w, r, v, links)
}

func (s *Server) setShare(on bool) handler {
	return func(w http.ResponseWriter, r *http.Request, v visitor) error {
		if err := s.shareable(r, v); err != nil {
			return err
		}
		id := r.PathValue("id")
		links, err := s.shares.Set(r.Context(), v.name, id, share.Access(r.PathValue("access")), on)
		if err != nil {
			return err
		}
		if !on { // those who hold the other link come straight back
			s.closeSockets(func(c *socket) bool { return c.guestOf == id })
		}
		return s.sendLinks(w, r, v, links)
	}
}

// openShare lets a link's visitor into its one session. Whoever has a cookie keeps it.
func (s *Server) openShare(w http.ResponseWriter, r *http.Request, sessionID string) error {
	ctx, seed := r.Context(), ""
	links, err := s.shares.Links(ctx, sessionID)
	if err != nil {
		return err
	}
	for _, candidate := range links.Seeds {
		if s.opens(sessionID+"."+r.URL.Query().Get("share"), candidate) {
			seed = candidate
		}
	}
	if may, err := s.mayShare(ctx, links.Host); err != nil {
		return err
	} else if !may || seed == "" {
		return errBadShareLink
	}
	v, err := s.identify(r)
	if fault.Is(err, fault.Unauthorized) && v.name == "" {
		v, err = s.logInGuest(w, r)
	}
	if err == nil && v.name != links.Host {
		err = s.shares.Hold(ctx, v.name, sessionID, seed)
	}
	if err == nil {
		http.Redirect(w, r, sessionPage+url.PathEscape(sessionID), http.StatusSeeOther)
	}
	return err
}
