package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
)

// saveEvery is how often a step's output is offered again to a database that refused it.
const saveEvery = time.Second

// unsaved is output that exists only in memory.
type unsaved struct {
	reason string
	bodies []session.Body
}

// ownsStepLocked is false once the session is gone, or another process has taken r for dead.
func (s *Session) ownsStepLocked(r *run) bool {
	return !s.deleted && s.state.Running != nil && s.state.Running.Take.Seq == r.takeSeq
}

// persistLocked commits events of r's step. Unlike a command, that cannot be
// refused and sent again, so while the database fails it says "not saved" and
// keeps trying, with the lock released between tries. It gives up only when the
// step is no longer r's or the engine closes.
func (s *Session) persistLocked(r *run, bodies ...session.Body) {
	s.persistWithLocked(r, store.Batch{}, bodies, nil)
}

// persistWithLocked asks for the followUp at each try, until one has failed.
func (s *Session) persistWithLocked(r *run, batch store.Batch, bodies []session.Body, then followUp) bool {
	ctx := context.WithoutCancel(s.engine.ctx)
	body := bodies[len(bodies)-1]
	_, finishes := body.(*session.StepFinished)
	// doubt is where in the log a failed try would be, had only its answer been lost.
	doubt := -1
	for lastTry := false; s.ownsStepLocked(r); {
		if doubt >= 0 && slices.ContainsFunc(s.log[doubt:], func(e session.Event) bool { return sameBody(e.Body, body) }) {
			return true
		}
		takeSeq := r.takeSeq
		// On SQLite a take that ends before its first relay has no follower yet, so its stream is not written.
		if !finishes || r.out.sent > 0 || s.engine.Store.Remote() {
			batch.Chunks = r.out.chunks(s.id)
		}
		if finishes {
			r.takeSeq = 0
		}
		err := s.commitWithLocked(ctx, batch, bodies, then)
		if err == nil {
			r.out.sent = len(r.out.messages)
			return true
		}
		r.takeSeq = takeSeq
		if errors.Is(err, store.ErrConflict) && s.readLocked(ctx) == nil {
			continue
		}
		if lastTry || s.deleted {
			break
		}
		if doubt < 0 {
			doubt, then = len(s.log), nil
			s.engine.unsaved.Add(1)
			defer s.engine.unsaved.Add(-1)
		}
		if r.unsaved == nil {
			s.engine.Log.Error("step not saved", "session", s.id, "error", fault.From(err).Cause)
			r.unsaved = &unsaved{reason: whyUnsaved(err), bodies: bodies}
			s.publishStatusLocked()
		}
		s.mu.Unlock()
		select {
		case <-time.After(saveEvery):
		case <-s.engine.ctx.Done():
			lastTry = true
		}
		s.mu.Lock()
	}
	return false
}

func sameBody(a, b session.Body) bool {
	one, _ := session.EncodeBody(a) // it is in the log
	other, err := session.EncodeBody(b)
	return err == nil && a.EventType() == b.EventType() && bytes.Equal(one, other)
}

func whyUnsaved(err error) string {
	if errors.Is(err, store.ErrAway) {
		return "This step could not be saved, because the database cannot be reached. Glassbox keeps trying, and will save it when the database is back."
	}
	if errors.Is(err, store.ErrLocked) {
		return fmt.Sprintf("This step could not be saved, because %v. Glassbox keeps trying.", store.ErrLocked)
	}
	return fmt.Sprintf("This step could not be saved (%v). Glassbox keeps trying; free some disk space, or export the session.", fault.From(err).Cause)
}

const interruptedResult = "Interrupted: the tool was stopped before it reported back. It may or may not have had an effect."

// interrupted gives the events that end a step whose process died.
func interrupted(s *session.Session) []session.Body {
	running, step := s.Running, s.Active.LastStep()
	base := session.Metadata{StepNumber: step.Number, Take: step.Selected}
	var events []session.Body
	for _, call := range s.Lookup(running.Take.CallIDs) {
		if _, done := running.Results[call.ID]; !done {
			events = append(events, finishCall(base, call, answer{text: interruptedResult, failed: true, facts: session.Facts{Interrupted: true}}))
		}
	}
	finished := &session.StepFinished{}
	interrupt(&finished.Outcome)
	switch {
	case running.Take.Received != nil:
		finished.Error += " Whatever the model had written by then was not saved, and is gone."
	case step.Kind == session.CellStep:
		finished.Error += " Whatever the code had printed by then was not saved, and is gone."
	}
	return append(events, finished)
}

// interrupt names no way to go on. That depends on what the last step is when it is read, so each interface adds its own.
func interrupt(o *session.Outcome) {
	o.Status, o.FinishReason, o.ErrorCode = session.Failed, finishError, fault.Interrupted
	o.Error = "Interrupted: Glassbox stopped during this step."
}
