package class

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/safety/details"
	"glassbox/internal/safety/harm"
	"glassbox/internal/server"
)

// ResearchPage is where a class with neither lessons nor the lab begins.
const ResearchPage = "/research"

// School is the classes as one server has them: it signs learners in, holds what they send
// to their class's rules, and removes their work. It implements server.Classes.
type School struct {
	*Service
	Gate *Gate
	// Records must be set before the server starts.
	Records Records

	lessons *lesson.Course
	// arrived has a value once a learner has made a request.
	arrived chan struct{}
	// start sets the rest, which need the owner's token.
	server  *server.Server
	codes   *Codes
	details details.Service
}

// Records are the work that is filed under a class as well as under a learner, unlike a session.
type Records interface {
	// CountByClass counts each class's.
	CountByClass(ctx context.Context) (map[string]int, error)
	// HasWork reports whether a learner has any.
	HasWork(ctx context.Context, name string) (bool, error)
	// Expire deletes a class's that were last changed before a time.
	Expire(ctx context.Context, classID string, before time.Time) error
	// Refile moves a learner's from a class to the one that they are in.
	Refile(ctx context.Context, l Learner, from Class) error
	// HandOver gives each of a class's that is also held by a learner of an open one to that learner.
	HandOver(ctx context.Context, from Class) error
	// RenewLinks ends every link to a learner's. The guest named except keeps their place.
	RenewLinks(ctx context.Context, name, except string) error
	// Sweep takes what has been caught in a learner's text out of their records.
	Sweep(ctx context.Context, learner string) error
	// PutBack returns to a learner's records the flagged sentences that a teacher has found harmless.
	PutBack(ctx context.Context, learner string) error
}

// NewSchool takes the Gate that is the engine's Models. The School becomes the course's Classes.
func NewSchool(e *engine.Engine, gate *Gate, lessons *lesson.Course) *School {
	s := &School{Service: New(e.Store), Gate: gate, lessons: lessons, arrived: make(chan struct{}, 1)}
	lessons.Classes = s
	return s
}

func (s *School) start(srv *server.Server) {
	s.server, s.codes, s.details = srv, s.Codes(srv.Token), details.Service{Store: s.store, Secret: srv.Secret}
}

// LearnerOf is the zero value for the owner, and has no class for a guest.
func LearnerOf(v server.Learner) Learner {
	l, _ := v.Record.(Learner)
	return l
}

func (l Learner) forServer() server.Learner {
	c := l.Class
	return server.Learner{
		ClassID: l.ClassID, Label: l.Label, Seed: l.Seed, Surfaces: c.Surfaces, Revoked: c.Revoked, Home: c.firstPage(),
		SharedComputer: c.SharedComputers, HasEnded: c.HasEnded, Record: l,
	}
}

// firstPage is where a class's link leads.
func (c Class) firstPage() string {
	if c.Question != "" || !slices.Contains(c.Surfaces, wire.SurfaceLab) && !slices.Contains(c.Surfaces, wire.SurfaceLessons) {
		return ResearchPage
	} else if c.Lesson != "" && !slices.Contains(c.Shelf().Locked, c.Lesson) {
		return "/lessons/" + url.PathEscape(c.Lesson)
	}
	return "/"
}

// Identify implements server.Classes.
func (s *School) Identify(ctx context.Context, name string) (server.Learner, error) {
	l, err := s.Learner(ctx, name)
	if l.ClassID != "" {
		select {
		case s.arrived <- struct{}{}:
		default:
		}
	}
	return l.forServer(), err
}

// Seen implements server.Classes.
func (s *School) Seen(ctx context.Context, l server.Learner) error { return s.Touch(ctx, LearnerOf(l)) }

// Models implements server.Classes.
func (s *School) Models(ctx context.Context, l server.Learner) []string {
	return Allowed(ctx, LearnerOf(l).Class, s.Gate)
}

// WorkDeleted ends what is remembered of a learner's details with the last of their work.
func (s *School) WorkDeleted(ctx context.Context, name string) error {
	if name == server.Owner {
		return nil
	}
	sessions, err := s.server.Engine.List(ctx, name, "")
	if err != nil || len(sessions) > 0 {
		return err
	}
	if has, err := s.Records.HasWork(ctx, name); err != nil || has {
		return err
	}
	return s.details.Forget(ctx, name)
}

// expireWork deletes a learner's sessions and other work that were last changed before a time, and reports whether any work of theirs is left.
func (s *School) expireWork(ctx context.Context, name string, before time.Time) (left bool, err error) {
	left, err = s.server.ExpireSessions(ctx, name, before)
	for _, f := range s.server.Features {
		if f.Expire != nil {
			kept, failed := f.Expire(ctx, name, before)
			left, err = left || kept, errors.Join(err, failed)
		}
	}
	has, unlisted := s.Records.HasWork(ctx, name)
	return left || has, errors.Join(err, unlisted)
}

// run trains the screen for harm while the first learner reads their first page, so that their first words do not wait for it.
func (s *School) run(ctx context.Context) {
	var expiring sync.WaitGroup
	defer expiring.Wait()
	expiring.Go(func() { s.keepExpiring(ctx) })
	select {
	case <-s.arrived:
		harm.Train()
	case <-ctx.Done():
	}
}

// keepExpiring deletes the work that has outlasted its class's keep_days: now, and then every hour until ctx ends.
func (s *School) keepExpiring(ctx context.Context) {
	for {
		if err := s.Expire(ctx, time.Now()); err != nil && ctx.Err() == nil {
			s.server.Log.Warn("expired work not deleted", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}
