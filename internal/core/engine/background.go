package engine

import (
	"context"

	"glassbox/internal/core/model"
	"glassbox/internal/core/store"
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

// Go runs work that belongs to the server, as a step does: it holds a lease by
// that name, the session stays in memory, and Close ends the context and waits.
func (s *Session) Go(ctx context.Context, name string, work func(context.Context)) error {
	e, lease := s.engine, store.Lease{SessionID: s.id, Work: name}
	if err := e.Store.SetLease(ctx, lease, true); err != nil {
		return notSaved(err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil {
		return errShuttingDown
	}
	s.users++
	e.leases[lease] = true
	e.work.Go(func() {
		defer s.Release()
		work(OnBehalfOf(e.ctx, Caller(ctx)))
		_ = e.Store.SetLease(context.WithoutCancel(e.ctx), lease, false) // else it lapses
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.leases, lease)
	})
	return nil
}

// Abandoned reports whether no process is still doing the work that Go started by that name. In doubt, one is.
func (s *Session) Abandoned(ctx context.Context, name string) bool {
	e, lease := s.engine, store.Lease{SessionID: s.id, Work: name}
	e.mu.Lock()
	here := e.leases[lease]
	e.mu.Unlock()
	elsewhere, err := e.Store.LeasedElsewhere(ctx, lease)
	return !here && !elsewhere && err == nil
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
