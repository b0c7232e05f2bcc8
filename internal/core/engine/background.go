package engine

import (
	"context"

	"glassbox/internal/core/model"
)

// owned and resolve are called without the session's lock.
func (s *Session) owned(ctx context.Context) context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	return OnBehalfOf(ctx, s.callerLocked(ctx))
}

func (s *Session) resolve(ctx context.Context, name string) (model.Model, error) {
	return s.engine.Models.Resolve(s.owned(ctx), name)
}

// Go runs work that belongs to the server, as a step does: the session stays in
// memory, and Close ends the context and waits.
func (s *Session) Go(work func(context.Context)) error {
	e := s.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil {
		return errShuttingDown
	}
	s.users++
	e.work.Go(func() {
		defer s.Release()
		work(e.ctx)
	})
	return nil
}

// Await returns once ready, which is called as by Read after every change, says
// so. It fails if the session is deleted or ctx ends first.
func (s *Session) Await(ctx context.Context, ready func(View) bool) error {
	for {
		s.mu.Lock()
		deleted, done, changed := s.deleted, ready(s.viewLocked()), s.changed
		s.mu.Unlock()
		if deleted {
			return errNoSuchSession
		} else if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
