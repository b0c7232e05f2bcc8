package share

import (
	"net/url"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// ShareLinks are a session's links, as paths. One that is empty is off.
type ShareLinks struct {
	Watch string `json:"watch"`
	Work  string `json:"work"`
	// MaskedKeys counts the keys in the session, which whoever holds a link sees blanked.
	MaskedKeys int `json:"maskedKeys,omitempty"`
}

// Feature serves a session's links, and tells the server what they allow.
func Feature() server.Feature {
	s := new(service)
	return server.Feature{
		Name: "Sharing", Sharing: s, Start: func(srv *server.Server) { s.server = srv }, Forget: s.forget,
		Links: []server.Link{{Parameter: "share", Under: server.SessionPage, Follow: s.follow,
			Doc: "Remembers the link for the visitor's cookie, and sets a guest's if they have none."}},
		Routes: []server.Route{
			{Pattern: "GET /api/sessions/{id}/shares", Who: wire.LabUsers, Handler: server.Answer(s.getLinks),
				Doc: "The session's links."},
			{Pattern: "PUT /api/sessions/{id}/shares/{access}", Who: wire.LabUsers, Handler: s.switchLink(true),
				Doc: "Switches on the link to `watch` or to `work`."},
			{Pattern: "DELETE /api/sessions/{id}/shares/{access}", Who: wire.LabUsers, Handler: s.switchLink(false),
				Doc: "Switches that link off."},
		},
	}
}

// shareable refuses a session that is a shell. Its routes reach none but the visitor's own.
func shareable(c *server.Call) (err error) {
	c.Session.Read(func(view engine.View) {
		switch {
		case !c.Server.Engine.Kind(view.Session.Kind).Harmless:
			err = fault.New(fault.Forbidden, "A coding session can run commands on this computer, so it is never shared. Export it instead.")
		case c.Server.Token == "":
			err = fault.New(fault.Forbidden, "A link needs sign-in, or everyone would be the owner. Start Glassbox without --auth none.")
		case !c.Visitor.Has(wire.SurfaceSharing):
			err = fault.New(fault.Forbidden, "Sharing is turned off for your class. Your teacher can turn it on.")
		}
	})
	return err
}

func (l links) describe(c *server.Call) ShareLinks {
	var censor secret.Censor
	server.LearnKeys(&censor, c.Session)
	path := func(access server.Access) string {
		if l.Seeds[access] == "" {
			return ""
		}
		id := c.Session.ID()
		return server.SessionPage + url.PathEscape(id) + "?share=" + c.Server.LinkCode(id, l.Seeds[access])[len(id)+1:]
	}
	return ShareLinks{Watch: path(server.Watch), Work: path(server.Work), MaskedKeys: censor.Count()}
}

func (s *service) getLinks(c *server.Call) (ShareLinks, error) {
	if err := shareable(c); err != nil {
		return ShareLinks{}, err
	}
	l, err := s.links(c.Context(), c.Session.ID())
	return l.describe(c), err
}

func (s *service) switchLink(on bool) server.Handler {
	return server.Answer(func(c *server.Call) (ShareLinks, error) {
		if err := shareable(c); err != nil {
			return ShareLinks{}, err
		}
		l, err := s.set(c.Context(), c.Visitor.Name, c.Session.ID(), server.Access(c.PathValue("access")), on)
		if err == nil && !on { // those who hold the other link come straight back
			c.Server.HangUpOnGuests(c.Session.ID())
		}
		return l.describe(c), err
	})
}

// follow lets a link's visitor into its one session. Whoever has a cookie keeps it.
func (s *service) follow(c *server.Call) error {
	ctx, sessionID, seed := c.Context(), strings.TrimPrefix(c.URL.Path, server.SessionPage), ""
	l, err := s.links(ctx, sessionID)
	if err != nil {
		return err
	}
	for _, candidate := range l.Seeds {
		if c.Server.Opens(sessionID+"."+c.Query("share"), candidate) {
			seed = candidate
		}
	}
	if may, err := s.mayShare(ctx, l.Host); err != nil {
		return err
	} else if !may || seed == "" {
		return server.ErrBadShareLink
	}
	switch err = c.Recognize(); {
	case err != nil:
	case c.Visitor.Revoked:
		err = server.ErrRevoked
	case c.Visitor.Name == "":
		err = c.LogIn(server.NewName(), server.Learner{})
	}
	if err == nil && c.Visitor.Name != l.Host {
		err = s.hold(ctx, c.Visitor.Name, sessionID, seed)
	}
	if err == nil {
		c.Redirect(server.SessionPage + url.PathEscape(sessionID))
	}
	return err
}
