package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// Session is a session in memory, shared by everyone in this process who has it open.
type Session struct {
	engine *Engine
	id     string
	// users and idleSince are guarded by the engine's lock.
	users     int
	idleSince time.Time

	// mu guards all that follows.
	mu sync.Mutex
	// log is what is on disk, and state its fold. They share their text.
	log     []session.Event
	state   *session.Session
	runtime Runtime
	deleted bool
	// run is this process's step or run of steps. A step may also be running elsewhere.
	run *run
	// changed is closed and replaced at every change.
	changed chan struct{}
	// idle functions are called when no step is running any more.
	idle        []func()
	subscribers map[Subscriber]bool
	in          incoming
	lastRequest cachedRequest
	memo        *model.Memo
	base        *Base
	estimates   estimates
	extent      extent
}

// ID is the session's id.
func (s *Session) ID() string { return s.id }

// syncLocked catches up with the log, and ends a step whose process has died.
func (s *Session) syncLocked(ctx context.Context) error {
	for {
		if err := s.readLocked(ctx); err != nil || s.state.Running == nil || s.run != nil {
			return err
		}
		held, err := s.engine.Store.LeasedElsewhere(ctx, store.Lease{SessionID: s.id})
		if held && len(s.subscribers) > 0 {
			s.pullLocked(ctx)
		}
		if err != nil || held {
			return err
		}
		err = s.commitLocked(ctx, store.Batch{}, interrupted(s.state)...)
		if !errors.Is(err, store.ErrConflict) {
			if err != nil {
				// The session can still be read and exported; the next sync tries again.
				s.engine.Log.Warn("interrupted step not closed", "session", s.id, "error", err)
			}
			return nil
		}
	}
}

func (s *Session) readLocked(ctx context.Context) error {
	events, err := s.engine.Store.Read(ctx, s.engine.Events, s.id, int64(len(s.log)))
	switch {
	case errors.Is(err, store.ErrNotFound):
		s.goneLocked()
		return errNoSuchSession
	case err != nil:
		return fmt.Errorf("read session %s: %w", s.id, err)
	case s.state == nil:
		state, err := session.Fold(s.id, events)
		if err != nil {
			return fmt.Errorf("replay session %s: %w", s.id, err)
		}
		s.log, s.state = events, state
		s.startRuntimeLocked()
		return nil
	}
	for i := range events {
		if len(s.subscribers) > 0 {
			s.pullLocked(ctx) // so that a take's last chunks come before its end
		}
		change, err := s.state.Apply(events[i])
		if err != nil {
			s.rewindLocked()
			return fmt.Errorf("follow session %s: %w", s.id, err)
		}
		s.committedLocked(events[i:i+1], change)
	}
	return nil
}

// commitLocked appends events together with the rest of batch, then publishes
// them. They are applied first, so that an event which cannot be replayed never
// reaches the log; nobody can see that state until the commit has succeeded.
func (s *Session) commitLocked(ctx context.Context, batch store.Batch, bodies ...session.Body) error {
	return s.commitWithLocked(ctx, batch, bodies, nil)
}

// A followUp looks at the state that some events have left, and may give more to share their commit.
type followUp func() []session.Body

// commitWithLocked publishes the events and their followUp as two commits would have.
func (s *Session) commitWithLocked(ctx context.Context, batch store.Batch, bodies []session.Body, then followUp) error {
	events := s.numberLocked(bodies)
	change, err := s.state.Apply(events...)
	var first []session.Event
	var news []wire.Message
	if err == nil && then != nil {
		if more := then(); len(more) > 0 {
			first, news = events, s.newsLocked(events, change)
			events = s.numberLocked(more)
			change, err = s.state.Apply(events...)
		}
	}
	if err == nil {
		batch.Session, batch.Events, batch.Moved = s.state, slices.Concat(first, events), change.Moved
		if err = s.engine.Store.Append(ctx, batch); err != nil && !errors.Is(err, store.ErrConflict) {
			err = notSaved(err)
		}
	}
	if err != nil {
		s.rewindLocked()
		return err
	}
	s.log = append(s.log, first...)
	if s.publishLocked(news...); len(events) > 0 {
		s.committedLocked(events, change)
	}
	return nil
}

func (s *Session) numberLocked(bodies []session.Body) []session.Event {
	sizeNewCards(s.state.Active.Setup.SelectedModel, bodies)
	return number(int(s.state.Seq), bodies)
}

func number(after int, bodies []session.Body) []session.Event {
	events, at := make([]session.Event, len(bodies)), now()
	for i, body := range bodies {
		events[i] = session.Event{Seq: int64(after + i + 1), At: at, Body: body}
	}
	return events
}

// rewindLocked forgets whatever was applied and not committed.
func (s *Session) rewindLocked() {
	s.state, _ = session.Fold(s.id, s.log) // this log has folded before
}

func (s *Session) committedLocked(events []session.Event, change session.Change) {
	s.log = append(s.log, events...)
	if change.Moved || change.Tools {
		s.startRuntimeLocked()
	}
	if r := s.run; r != nil {
		r.unsaved = nil
		// Another process may have asked for a stop, or taken this one for dead.
		if running := s.state.Running; r.takeSeq != 0 && (!s.ownsStepLocked(r) || running.Stopping) {
			r.cancel()
		}
		r.paused = r.paused || s.state.Running != nil && s.state.Running.Pausing
		if _, finished := events[len(events)-1].Body.(*session.StepFinished); finished && r.takeSeq == 0 {
			r.ending = !s.goesOnLocked(r)
		}
	}
	s.publishLocked(s.newsLocked(events, change)...)
	s.wakeLocked()
}

func (s *Session) wakeLocked() {
	close(s.changed)
	s.changed = make(chan struct{})
	if !s.busyLocked() {
		for _, done := range s.idle {
			done()
		}
		s.idle = nil
	}
}

func (s *Session) busyLocked() bool {
	return !s.deleted && (s.run != nil || s.state.Running != nil)
}

// Delete removes the session for good, with those of its sub-agents, and stops their steps.
func (s *Session) Delete(ctx context.Context) error {
	for _, x := range s.engine.extensions {
		if x.Deleting != nil {
			x.Deleting(ctx, s)
		}
	}
	var owner string
	var worked bool
	var deleted func(context.Context, []string)
	s.Read(func(v View) {
		owner, deleted = v.Session.Owner, s.kindLocked().Deleted
		worked = deleted != nil && (v.Session.Workspace == nil || slices.ContainsFunc(v.Session.Branches, func(b *session.Branch) bool { return len(b.Steps) > 0 }))
	})
	if !worked {
		return s.deleteAlone(ctx)
	}
	all, err := s.engine.Store.List(ctx, owner, "")
	if err != nil {
		return notSaved(err)
	}
	// Sub-agents go first: once their parent is gone, no list leads to them.
	ids := []string{s.id}
	for _, other := range all {
		if other.ParentID != s.id {
			continue
		}
		child, err := s.engine.Open(ctx, owner, other.ID)
		if err == nil {
			err = child.deleteAlone(ctx)
			child.Release()
		}
		if ids = append(ids, other.ID); err != nil && !fault.Is(err, fault.NotFound) {
			return err
		}
	}
	if err = s.deleteAlone(ctx); err == nil {
		deleted(context.WithoutCancel(ctx), ids)
	}
	return err
}

func (s *Session) deleteAlone(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.engine.Store.Delete(ctx, s.id); errors.Is(err, store.ErrNotFound) {
		return errNoSuchSession
	} else if err != nil {
		return notSaved(err)
	}
	s.goneLocked()
	return nil
}

func (s *Session) goneLocked() {
	if s.deleted {
		return
	}
	s.deleted = true
	if s.run != nil {
		s.run.cancel()
	}
	s.publishLocked(wire.SessionDeleted{SessionID: s.id})
	clear(s.subscribers)
	s.wakeLocked()
}

// Branch finds a branch by id. Empty means the active one.
func (v View) Branch(id string) (*session.Branch, error) {
	if id == "" {
		return v.Session.Active, nil
	}
	if b := v.Session.Branch(id); b != nil {
		return b, nil
	}
	return nil, fault.New(fault.NotFound, "This session has no branch %s.", fault.Quote(id))
}
