package server

import (
	"context"
	"net/http"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/share"
)

// audience is who may call a route. The owner is in every one. Being let in is
// not owning: a handler still reaches only what belongs to visitor.name.
type audience int

const (
	// ownerAlone is the zero value, so that whatever names no audience is closed.
	ownerAlone audience = iota
	// researchers are learners whose class has the research pages, and guests, who may hold a resume link.
	researchers
	// labUsers are learners whose class has the lab.
	labUsers
	// lessonUsers are those whose class has lessons, with the lab or without.
	lessonUsers
	// partners are lessonUsers, and whoever holds a link to work in the session {id}.
	partners
	// watchers are partners, and whoever holds a link to watch the session {id}. Such a route must call no model.
	watchers
	// labOrGuests are lessonUsers, and whoever holds a link to any session.
	labOrGuests
	signedIn
	// everyone needs no cookie, and the handler gets no visitor.
	everyone
)

var (
	errOwnerOnly  = fault.New(fault.Forbidden, "Only the teacher can do this.")
	errNoResearch = fault.New(fault.Forbidden, "The research pages are turned off for your class. Your teacher can turn them on.")
	errNoLab      = fault.New(fault.Forbidden, "Your link does not open this part of the lab, or it was turned off. Ask whoever gave it to you.")
	errWatching   = fault.New(fault.Forbidden, "You are watching this session, so you cannot change it. Ask its owner for a link to work in it.")
)

func (s *Server) guard(route route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var v visitor
		var err error
		if route.who != everyone {
			v, err = s.admit(r, route.who, r.PathValue("id"))
			from := &typist{server: s, visitor: v, sessionID: r.PathValue("id")}
			r = r.WithContext(from.in(v.pays(r.Context())))
			if !v.isOwner() && r.Method != http.MethodGet {
				w = toldResponse{w, from}
			}
		}
		if err == nil && v.grant.Access != "" && (route.who == watchers || route.who == partners) {
			masked := &maskedResponse{ResponseWriter: w, status: http.StatusOK}
			defer masked.finish()
			w = masked
		}
		if err == nil {
			err = route.serve(w, r, v)
		}
		if err != nil {
			s.fail(w, r, err)
		}
	})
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
