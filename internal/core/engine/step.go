package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// Finish reasons of takes that no provider ended.
const (
	finishDone      = "done"
	finishError     = "error"
	finishCancelled = "cancelled"
)

// work is the part of a step that runs outside the lock, once its start is on disk.
type work func(ctx context.Context, r *run) result

// result is what work produced. err is why it did not finish.
type result struct {
	session.StepFinished
	raw []json.RawMessage
	// waited is its time in a class's line, which is not the step's own.
	waited time.Duration
	// lastCall is the result that came last, which shares the commit of the step's end.
	lastCall *session.ToolFinished
	// before are a Relay's events, which share it too.
	before []session.Body
	err    error
}

// run is one command's steps in this process: one step, or several when the
// branch continues through tools. The session's lock guards its fields.
type run struct {
	cancel context.CancelFunc
	// firstSeq started the first step. takeSeq started the one in flight, and is 0 between steps.
	firstSeq, takeSeq int64
	// meta numbers the step and take in flight.
	meta session.Metadata
	// steps counts those that have ended, and start is the session's totals before the first.
	steps int
	start session.Totals
	model *model.Info
	// loops is as in Effect, and paused is set once someone has asked for the run to end.
	loops, paused bool
	// ending is set while the last step is being saved.
	ending bool
	// standIn is the model whose take of the last step comes next, if any.
	standIn       string
	renderedAgain bool
	unsaved       *unsaved
	stream
	out outgoing
}

// startRunLocked commits a step's start and runs the rest in the background.
// The step belongs to the server: it goes on when its client leaves.
func (s *Session) startRunLocked(ctx context.Context, receipt *store.Receipt, d Effect) error {
	e := s.engine
	r := &run{loops: d.loops, start: s.state.Totals}
	e.mu.Lock()
	closing := e.Draining()
	if !closing {
		e.runs[r] = s
		s.users++
		e.work.Add(1)
	}
	e.mu.Unlock()
	if closing {
		return errShuttingDown
	}
	runCtx, cancel := context.WithCancel(s.workContextLocked(ctx))
	release := func() { cancel(); e.forget(r); s.Release(); e.work.Done() }
	r.cancel = cancel
	if err := s.beginLocked(ctx, r, receipt, d); err != nil {
		release()
		return err
	}
	s.run, r.firstSeq = r, r.takeSeq
	go func() {
		defer release()
		for next := d.work; next != nil; {
			next = s.step(runCtx, r, next)
		}
	}()
	return nil
}

func (s *Session) beginLocked(ctx context.Context, r *run, receipt *store.Receipt, d Effect) error {
	if err := s.allowLocked(d.next); err != nil {
		return err
	}
	if err := s.commitLocked(ctx, store.Batch{Receipt: receipt}, d.Events...); err != nil {
		return err
	}
	s.begunLocked(r, d)
	return nil
}

func (s *Session) allowLocked(p NextStep) error {
	for _, hook := range s.runtime.Hooks {
		if err := hook.BeforeStep(s.viewLocked(), p); err != nil {
			return err
		}
	}
	return nil
}

// begunLocked gives r the step whose start has just been committed.
func (s *Session) begunLocked(r *run, d Effect) {
	step := s.state.Active.LastStep()
	r.model = cmp.Or(d.next.Model, r.model)
	r.takeSeq, r.meta = step.Take().Seq, session.Metadata{StepNumber: step.Number, Take: step.Selected}
}

// step does one step's work and saves it. It returns the next step's work,
// already begun, or ends the run and returns nil.
func (s *Session) step(ctx context.Context, r *run, do work) work {
	began := time.Now()
	res := do(ctx, r)
	res.DurationMs = cmp.Or(res.DurationMs, (time.Since(began) - res.waited).Milliseconds())
	s.conclude(&res.Outcome, res.err)
	s.engine.Log.Info("step", "session", s.id, "step", r.meta.StepNumber, "take", r.meta.Take,
		"status", res.Status, "code", res.ErrorCode, "ms", res.DurationMs)

	o := s.resolveAhead(ctx, r)
	s.mu.Lock()
	defer s.mu.Unlock()
	var next Effect
	saved := s.finishLocked(r, res, func() []session.Body {
		next = s.followLocked(ctx, r, o)
		return next.Events
	})
	if saved && s.state.Running != nil { // the next step's start shared the commit
		s.begunLocked(r, next)
		return next.work
	}
	var refusal *fault.Error
	if saved && !r.ending {
		s.mu.Unlock()
		next, err := s.goOn(ctx, r)
		s.mu.Lock()
		if next != nil {
			return next
		}
		if err != nil && ctx.Err() == nil {
			refusal = fault.From(err)
			s.haltLocked(ctx, refusal)
		}
	}
	if ran := s.engine.Ran; ran != nil && !s.deleted {
		ran(s.viewLocked())
	}
	// The lock is still held from publishing the end, so whoever saw that finds the session free.
	s.run = nil
	if !saved || !r.ending {
		s.publishStatusLocked()
	}
	if refusal != nil {
		s.publishLocked(wire.Error{Code: refusal.Code, Message: refusal.Message})
	}
	s.wakeLocked()
	return nil
}

// conclude says how a take ended.
func (s *Session) conclude(o *session.Outcome, err error) {
	switch {
	case err == nil:
		o.Status = session.Done
	case s.engine.ctx.Err() != nil:
		interrupt(o)
	case errors.Is(err, context.Canceled):
		o.Status, o.FinishReason = session.Cancelled, finishCancelled
		o.ErrorCode, o.Error = fault.Cancelled, "Stopped before it finished."
	default:
		f := fault.From(err)
		if f.Code == fault.Internal {
			s.engine.Log.Error("step failed", "session", s.id, "error", err)
		}
		o.Status, o.FinishReason, o.ErrorCode, o.Error = session.Failed, finishError, f.Code, f.Message
	}
}

// finishLocked saves a step's end with the hooks' reminders, and reports whether it could.
func (s *Session) finishLocked(r *run, res result, then followUp) bool {
	if !s.ownsStepLocked(r) {
		return false
	}
	if res.Status == session.Done {
		s.remindLocked(r, &res)
	}
	step := s.state.Active.LastStep()
	r.steps++
	s.engine.count(step.Kind, res.Outcome)
	if r.standIn = ""; step.Kind == session.ModelStep && step.Take().Known == "" {
		r.standIn = s.engine.standIn(r, step.Take(), res)
	}
	// A copy, so that the log does not keep the raw stream alive.
	bodies := slices.Concat(res.before, []session.Body{new(res.StepFinished)})
	if res.lastCall != nil {
		bodies = slices.Insert(bodies, 0, session.Body(res.lastCall))
	}
	if !s.persistWithLocked(r, store.Batch{Leased: true, Raw: res.raw, RawSeq: r.takeSeq}, bodies, then) {
		return false
	}
	r.stream, r.out = stream{}, outgoing{}
	return true
}

func (s *Session) remindLocked(r *run, res *result) {
	end := &res.StepFinished
	var produced []session.Card
	for _, id := range s.state.Running.Take.CallIDs {
		finished, saved := s.state.Running.Results[id]
		if !saved {
			finished = *res.lastCall
		}
		produced = append(produced, finished.Result)
	}
	produced = append(produced, end.Cards...)
	for _, hook := range s.runtime.Hooks {
		remind(end, r.meta, maskReminders(s.maskerLocked(), hook.AfterStep(s.viewLocked(), produced)))
	}
}
