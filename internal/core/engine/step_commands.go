package engine

import (
	"context"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
)

// StepExecute is Continue. It runs the waiting tool calls if there are any, else calls the model.
// With nothing for the model to answer, it runs a check that is due.
type StepExecute struct{}

func (StepExecute) CommandType() string { return "step:execute" }

func execute(_ context.Context, v View, _ StepExecute) (Effect, error) {
	if release := v.live.heldLocked(); release != nil {
		return Events(release)
	}
	return v.live.nextStep(v.decision)
}

func (s *Session) nextStep(o *decision) (Effect, error) {
	b := s.state.Active
	if calls := s.state.Waiting(b); len(calls) > 0 {
		return s.toolsStep(calls, false)
	}
	d, err := s.modelStep(o, s.state.Context(b), false)
	if fault.Is(err, fault.NothingToAnswer) {
		if check := s.dueLocked(); check != nil {
			return s.checkStep(check), nil
		}
	}
	return d, err
}

// StepRetry takes the last model or tools step again, as another take, with the present context less that step's own output.
type StepRetry struct{}

func (StepRetry) CommandType() string { return "step:retry" }

func retry(_ context.Context, v View, _ StepRetry) (Effect, error) {
	return v.live.nextTake(v.decision)
}

func (s *Session) nextTake(o *decision) (Effect, error) {
	b := s.state.Active
	if !b.LastStep().Retryable() {
		return Effect{}, fault.New(fault.NothingToRetry, "Retry takes the last step again, and that must be a model or tools step. Continue instead, or branch from an earlier step.")
	}
	if b.LastStep().Kind == session.ModelStep {
		return s.modelStep(o, s.retryCardsLocked(b), true)
	}
	calls := s.state.Rerun(b)
	if len(calls) == 0 {
		return Effect{}, fault.New(fault.NothingToRetry, "The calls that this step ran are all offstage. Move one back into the context to run it again.")
	}
	return s.toolsStep(calls, true)
}

func (s *Session) retryCardsLocked(b *session.Branch) []*session.Card {
	return s.state.Lookup(s.state.WithoutOutput(b))
}

// StepCancel stops the running step, and keeps what it has produced.
// It is acknowledged when the step has ended, or at once if none runs.
type StepCancel struct{}

func (StepCancel) CommandType() string { return "step:cancel" }
func (StepCancel) stopsStep()          {}

// cancel stops a run here at once, even if the request cannot be saved. The
// event reaches a run in another process. With no step running it does nothing,
// since a Stop may cross with the step's end.
func cancel(_ context.Context, v View, _ StepCancel) (Effect, error) {
	s := v.live
	if s.run != nil {
		s.run.cancel()
	} else if v.Session.Running != nil {
		return Events(&session.CancelRequested{})
	}
	return Events()
}

// StepPause lets the running step finish, and has no other follow it.
type StepPause struct{}

func (StepPause) CommandType() string { return "step:pause" }
func (StepPause) DuringStep() bool    { return true }

func pause(_ context.Context, v View, _ StepPause) (Effect, error) {
	s := v.live
	if v.Session.Running != nil {
		return Events(&session.PauseRequested{})
	} else if s.run != nil {
		s.run.paused = true
	}
	return Events()
}
