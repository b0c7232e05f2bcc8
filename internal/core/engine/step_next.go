package engine

import (
	"context"
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
)

// resolveWait is how long a step's end waits for the next step's model, so as to share a commit with its start.
const resolveWait = 50 * time.Millisecond

// resolveAhead resolves the model when r's next step is likely to call it. A slow or
// failed try leaves the decision without one, and goOn tries again and says why.
func (s *Session) resolveAhead(ctx context.Context, r *run) *decision {
	s.mu.Lock()
	b, o := s.state.Active, &decision{current: true}
	name := b.Setup.SelectedModel
	likely := r.loops && !r.paused && b.Setup.ThroughTools && b.LastStep().Kind != session.ModelStep
	s.mu.Unlock()
	if !likely || name == "" {
		return o
	}
	resolved := make(chan model.Model, 1)
	s.engine.work.Go(func() {
		defer close(resolved)
		if m, err := s.resolve(ctx, name); err == nil {
			resolved <- m
		}
	})
	select {
	case m, ok := <-resolved:
		if ok {
			o.model, o.modelName = m, name
		}
	case <-time.After(resolveWait):
	}
	return o
}

// followLocked decides the step after one whose end is applied and not yet
// committed. It gives nothing where there is any doubt, which leaves it to goOn.
func (s *Session) followLocked(ctx context.Context, r *run, o *decision) Effect {
	if ctx.Err() != nil || r.standIn != "" || !s.goesOnLocked(r) {
		return Effect{}
	}
	d, err := s.nextStep(o)
	if err != nil || s.allowLocked(d.next) != nil || s.roomLocked(d.Events) != nil {
		return Effect{}
	}
	return d
}

// goesOnLocked reports whether another step follows the one that has just ended.
func (s *Session) goesOnLocked(r *run) bool {
	b := s.state.Active
	step, take := b.LastStep(), b.LastStep().Take()
	halts := slices.ContainsFunc(s.state.Lookup(take.CardIDs), func(c *session.Card) bool { return c.Did().Halt != "" })
	switch {
	case r.standIn != "":
		return true
	case !r.loops || !b.Setup.ThroughTools || r.paused || halts || s.engine.Draining():
		return false
	case take.Status == session.Failed && take.ErrorCode == fault.ContextOverflow && step.Kind == session.ModelStep:
		return s.compactionLocked(NextStep{Kind: step.Kind, Model: r.model, Tokens: take.Received.TokenEstimate}) != nil
	case take.Status == session.Failed:
		return step.Kind == session.CompactionStep // the context is as it was, and the rule knows of the failure
	}
	// A step that put nothing in context would only be taken again.
	return take.Status == session.Done && len(take.Staged) > 0 && s.nextLocked(b).Action != "none"
}

// goOn begins the next step of a run, as Continue or Retry would.
func (s *Session) goOn(ctx context.Context, r *run) (next work, err error) {
	o, decide := &decision{current: true}, s.nextStep
	if r.standIn != "" {
		o.standIn, decide = r.standIn, s.nextTake
	}
	err = s.attempt(ctx, o, func() error {
		if s.state.Running != nil || r.paused || ctx.Err() != nil {
			return ctx.Err() // another process stepped in, or the person pressed Stop
		}
		d, err := decide(o)
		if err == nil {
			err = s.roomLocked(d.Events)
		}
		if err == nil {
			err = s.beginLocked(ctx, r, nil, d)
		}
		if err == nil {
			next = d.work
		}
		return err
	})
	if f := fault.From(err); err != nil && r.standIn != "" && r.standIn == s.engine.Fallback {
		err = fault.New(f.Code, "The fallback model %s could not take over. %s", o.standIn, f.Message)
	}
	return next, err
}

// haltLocked records why a run's next step was refused. If it cannot, those who are watching are still told.
func (s *Session) haltLocked(ctx context.Context, why *fault.Error) {
	if s.deleted || s.state.Running != nil {
		return
	}
	if err := s.commitLocked(ctx, store.Batch{}, &session.Halted{Code: why.Code, Message: why.Message}); err != nil {
		s.engine.Log.Warn("the reason for a halt was not saved", "session", s.id, "error", err)
	}
}
