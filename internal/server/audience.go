package server

import (
	"context"
	"net/http"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/share"
)

type audience = wire.Audience

const (
	ownerAlone, researchers, labUsers, lessonUsers      = wire.OwnerAlone, wire.Researchers, wire.LabUsers, wire.LessonUsers
	partners, watchers, labOrGuests, signedIn, everyone = wire.Partners, wire.Watchers, wire.LabOrGuests, wire.SignedIn, wire.Everyone
)

var (
	errOwnerOnly  = fault.New(fault.Forbidden, "Only the teacher can do this.")
	errNoResearch = fault.New(fault.Forbidden, "The research pages are turned off for your class. Your teacher can turn them on.")
	errNoLab      = fault.New(fault.Forbidden, "Your link does not open this part of the lab, or it was turned off. Ask whoever gave it to you.")
	errWatching   = fault.New(fault.Forbidden, "You are watching this session, so you cannot change it. Ask its owner for a link to work in it.")
)

func (s *Server) guard(route Route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var v visitor
		var err error
		if route.Who != everyone {
			v, err = s.admit(r, route.Who, r.PathValue("id"))
			from := &typist{server: s, visitor: v, sessionID: r.PathValue("id")}
			r = r.WithContext(from.in(v.pays(r.Context())))
			if !v.isOwner() && r.Method != http.MethodGet {
				w = toldResponse{w, from}
			}
		}
		if err == nil && v.grant.Access != "" && (route.Who == watchers || route.Who == partners) {
			masked := &maskedResponse{ResponseWriter: w, status: http.StatusOK}
			defer masked.finish()
			w = masked
		}
		if err == nil {
			err = route.serve(&Call{Request: r, Writer: w, Server: s, Visitor: Visitor{Name: v.name}, visitor: v})
		}
		if err != nil {
			s.fail(w, r, err)
		}
	})
}

// serve opens the session that the path names, if it names one.
func (route Route) serve(c *Call) (err error) {
	if strings.Contains(route.Pattern, " /api/sessions/{id}") {
		if c.Session, err = c.Open(c.PathValue("id")); err != nil {
			return err
		}
		defer c.Session.Release()
		if censor := c.Censor(); censor != nil {
			meetKeys(censor, c.Session)
		}
	}
	return route.Handler.Serve(c)
}

// admit identifies a visitor, and refuses one who is not in the audience.
func (s *Server) admit(r *http.Request, who audience, sessionID string) (visitor, error) {
	v, err := s.identify(r)
	if err != nil {
		return v, err
	}
	if err := s.classes.Touch(r.Context(), v.Learner); err != nil {
		s.Log.Warn("presence not saved", "error", err) // reading must go on when the disk is full
	}
	var grant share.Grant
	if who == partners || who == watchers {
		grant, err = s.grant(r.Context(), v, sessionID)
		v.grant = grant
	} else if who == labOrGuests && !v.has(wire.SurfaceLessons) {
		grant, err = s.grant(r.Context(), v, "")
	}
	switch {
	case err != nil:
		return v, err
	case who == partners && grant.Access == share.Watch:
		return v, errWatching
	case v.isOwner() || who == signedIn || grant.Access != "":
	case who == ownerAlone:
		return v, errOwnerOnly
	case who == researchers:
		if v.inClass() && !v.has(wire.SurfaceResearch) {
			return v, errNoResearch
		}
	case !v.has(wire.SurfaceLessons):
		return v, errNoLab
	case who == labUsers && v.lessonsOnly():
		return v, lesson.ErrFreeTalk
	case who == partners && v.lessonsOnly():
		return v, s.needLesson(r.Context(), v, sessionID)
	}
	return v, nil
}

// payer is whose limits a model call is held to. A learner brings their own into
// a shared session. A guest has none, so in a learner's session the learner's hold.
func (v visitor) payer() string {
	if g := v.grant; g.Access == share.Watch || g.Access == share.Work && g.Host != Owner && !v.isOwner() && !v.inClass() {
		return g.Host
	}
	return v.name
}

func (v visitor) pays(ctx context.Context) context.Context { return engine.OnBehalfOf(ctx, v.payer()) }
