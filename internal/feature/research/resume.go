package research

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/server"
)

var errBadLink = fault.New(fault.Forbidden, "This resume link does not work. It may have been replaced, or copied only in part, or the research may have been deleted. Your teacher can give you a new link.")

// renewLink also shuts out the guests who came by the old link, apart from one.
func renewLink(except string) func(*record) error {
	return func(r *record) error {
		r.Seed, r.extras.DropGuests, r.extras.Except = rand.Text(), true, except
		return nil
	}
}

// RenewLinks implements class.Records.
func (s *Service) RenewLinks(ctx context.Context, name, except string) error {
	return s.amendAllOf(ctx, name, renewLink(except))
}

func (s *Service) getResumeLink(c *server.Call, ask api.ResumeAsk) (api.ResumeLink, error) {
	ctx, a := c.Context(), ActorOf(c.Visitor)
	r, err := s.load(ctx, a, ask.SessionID)
	if err == nil {
		err = s.school.NeedWhole(ctx, c.Visitor, r.row.Owner)
	}
	var l class.Learner
	if err == nil && ask.Renew {
		if r, err = s.update(ctx, a, ask.SessionID, s.load, renewLink(a.Name)); err == nil {
			l, err = s.school.Learner(ctx, r.row.Owner)
		}
	}
	if err == nil && l.ClassID != "" {
		if _, err = s.school.RenewCode(c, l); err == nil {
			r, err = s.load(ctx, a, ask.SessionID)
		}
	}
	if err != nil {
		return api.ResumeLink{}, err
	}
	return api.ResumeLink{Path: class.ResearchPage + "?resume=" + url.QueryEscape(c.Server.LinkCode(ask.SessionID, r.Seed))}, nil
}

// followLink never makes its visitor a teacher, and gives a teacher nothing more.
func (s *Service) followLink(c *server.Call) error {
	if err := c.Recognize(); err != nil {
		return err
	}
	code := c.Query("resume")
	if err := s.admitHolder(c, code); fault.Is(err, fault.NotFound) || fault.Is(err, fault.BadRequest) {
		return errBadLink
	} else if err != nil {
		return err
	}
	c.Redirect(class.ResearchPage + "?record=" + url.QueryEscape(server.LinkID(code)))
	return nil
}

// admitHolder lets the holder of a link open its record, unless the link is renewed meanwhile.
func (s *Service) admitHolder(c *server.Call, code string) error {
	for {
		r, err := s.load(c.Context(), everyone, server.LinkID(code))
		switch {
		case err != nil:
			return err
		case !c.Server.Opens(code, r.Seed):
			return errBadLink
		case c.Visitor.IsTeacher():
			return nil
		}
		if err := s.logInHolder(c, r.row); err != nil || c.Visitor.Name == r.row.Owner {
			return err
		}
		if err := s.rows.addGuest(c.Context(), r.row.ID, r.row.Stamp, c.Visitor.Name); !errors.Is(err, store.ErrConflict) {
			return unsaved(err)
		}
	}
}

// logInHolder signs a link's visitor in as the learner whose record it opens. If it is no learner's, they are a guest of that one record.
func (s *Service) logInHolder(c *server.Call, opened row) error {
	l, err := s.school.Learner(c.Context(), opened.Owner)
	var in class.Class
	if err == nil && opened.Class != "" {
		in, err = s.school.Get(c.Context(), opened.Class)
	}
	switch v := c.Visitor; {
	case err != nil:
		return err
	case l.ClassID != "" && !l.Class.Has(wire.SurfaceResearch) && in.Has(wire.SurfaceResearch): // they are in two classes
		return s.school.LogInTo(c, in, l.Name)
	case l.ClassID != "":
		return s.school.ComeBack(c, l)
	case v.InClass() && !v.Revoked:
		return nil
	case in.Revoked:
		return class.ErrClosed
	case in.ID != "": // a seat in the record's class, so that its caps hold
		return s.school.LogInTo(c, in, v.Name)
	case v.Revoked:
		return server.ErrRevoked
	case v.Name == "":
		return c.LogIn(server.NewName(), server.Learner{})
	}
	return nil
}
