package server

import (
	"net/http"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
)

// What someone outside an audience is told.
var (
	ErrOwnerOnly  = fault.New(fault.Forbidden, "Only the teacher can do this.")
	errNoResearch = fault.New(fault.Forbidden, "The research pages are turned off for your class. Your teacher can turn them on.")
	errNoLab      = fault.New(fault.Forbidden, "Your link does not open this part of the lab, or it was turned off. Ask whoever gave it to you.")
	errWatching   = fault.New(fault.Forbidden, "You are watching this session, so you cannot change it. Ask its owner for a link to work in it.")
	ErrFreeTalk   = fault.New(fault.Forbidden, "Your class has lessons, without free talk. Open a lesson from the Lessons page, or ask your teacher for the lab.")
)

// guard is the one way to a route's handler.
func (s *Server) guard(route Route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &Call{Request: r, Writer: w, Server: s}
		var err error
		if route.Who != wire.Everyone {
			c.Visitor, err = s.admit(r, route.Who, r.PathValue("id"))
			c.Request = r.WithContext(c.Visitor.acting(r.Context()))
			if !c.Visitor.IsOwner() && r.Method != http.MethodGet {
				c.Writer = withHiddenDetails{w, c}
			}
		}
		if err == nil && strings.Contains(route.Pattern, " /api/classes/{id}") && !c.Visitor.reaches(r.PathValue("id"), route.Who) {
			err = ErrNoClass
		}
		if err == nil && strings.HasPrefix(route.Pattern, "GET /api/sessions/{id}") {
			leave, gone := s.reads.Wait(r.Context(), c.Visitor.Name)
			if gone != nil {
				return
			}
			defer leave()
		}
		if err == nil && c.Visitor.Grant.Access != "" {
			masked := &maskedResponse{ResponseWriter: c.Writer, status: http.StatusOK}
			defer masked.finish()
			c.Writer = masked
		}
		if err == nil {
			err = route.serve(c)
		}
		if err != nil {
			s.fail(c.Writer, c.Request, err)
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
			LearnKeys(censor, c.Session)
		}
		if route.Who == wire.Partners && !strings.HasSuffix(route.Pattern, "/cancel") {
			if err := c.Server.Classes.CheckWork(c); err != nil {
				return err
			}
		}
	}
	return route.Handler.Serve(c)
}

// admit identifies a visitor, and refuses one who is not in the audience.
func (s *Server) admit(r *http.Request, who wire.Audience, sessionID string) (Visitor, error) {
	v, err := s.identify(r)
	if err != nil {
		return v, err
	} else if v.Staff.Role == RoleReader { // whom no link lets any further
		return v, v.refusal(who)
	}
	if err := s.Classes.Seen(r.Context(), v.Learner); err != nil {
		s.Log.Warn("presence not saved", "error", err) // reading must go on when the disk is full
	}
	var grant Grant
	if who == wire.Partners || who == wire.Watchers {
		grant, err = s.grantIn(r.Context(), v, sessionID)
		v.Grant = grant
	} else if who == wire.LabOrGuests && !v.Has(wire.SurfaceLessons) {
		grant, err = s.sharing.Grant(r.Context(), v.Name, "")
	}
	switch {
	case err != nil:
		return v, err
	case who == wire.Partners && grant.Access == Watch:
		return v, errWatching
	case grant.Access != "":
		return v, nil
	case who == wire.Partners && v.LessonsOnly():
		return v, s.needLesson(r, v, sessionID)
	}
	return v, v.refusal(who)
}

// refusal is nil if they are in an audience without the help of a link.
func (v Visitor) refusal(who wire.Audience) error {
	switch {
	case v.IsOwner() || who == wire.SignedIn:
	case v.IsStaff():
		return v.staffRefusal(who)
	case who == wire.OwnerAlone || who == wire.Teachers || who == wire.FlagReaders:
		return ErrOwnerOnly
	case who == wire.Researchers:
		if v.InClass() && !v.Has(wire.SurfaceResearch) {
			return errNoResearch
		}
	case !v.Has(wire.SurfaceLessons):
		return errNoLab
	case who == wire.LabUsers && v.LessonsOnly():
		return ErrFreeTalk
	}
	return nil
}

// needLesson keeps a learner from going on with a session from when their class had the lab. They can still read it.
func (s *Server) needLesson(r *http.Request, v Visitor, sessionID string) error {
	session, err := s.Engine.Open(r.Context(), v.Name, sessionID)
	if err != nil {
		return err
	}
	defer session.Release()
	if !s.Classes.IsLesson(session) {
		return ErrFreeTalk
	}
	return nil
}
