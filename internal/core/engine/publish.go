package engine

import (
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Subscriber receives a session's messages, which it must not change.
type Subscriber interface {
	// Send is called under the session's lock and must not block. A subscriber
	// that has fallen behind returns false and is dropped.
	Send(messages ...wire.Message) bool
}

// Subscribe sends the state and a running step's chunks so far, and from then
// on every message, with no gap or overlap between the two.
func (s *Session) Subscribe(to Subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.deleted {
		to.Send(wire.SessionDeleted{SessionID: s.id})
		return
	}
	s.pullLocked(s.engine.ctx)
	messages := append([]wire.Message{wire.SessionState{State: s.stateLocked(s.state.Active)}}, s.in.replay()...)
	if s.run != nil {
		messages = append(messages, s.run.replay()...)
	}
	if to.Send(messages...) {
		s.subscribers[to] = true
	}
}

// Unsubscribe ends a subscription. Nothing is sent after it returns.
func (s *Session) Unsubscribe(to Subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.subscribers, to)
}

func (s *Session) publishLocked(messages ...wire.Message) {
	if len(messages) == 0 {
		return
	}
	for to := range s.subscribers {
		if !to.Send(messages...) {
			delete(s.subscribers, to)
		}
	}
}

// publishStatusLocked tells of a change that is not in the log.
func (s *Session) publishStatusLocked() {
	s.publishLocked(wire.StateUpdated{Partial: s.partialLocked(session.Change{})})
}

// newsLocked tells of the events that were applied last: a step's start and a
// tool's result before the new state, and a step's end after it.
func (s *Session) newsLocked(events []session.Event, change session.Change) []wire.Message {
	if len(s.subscribers) == 0 {
		return nil
	}
	var before, after []wire.Message
	step := s.state.Active.LastStep()
	for _, e := range events {
		for _, x := range s.engine.extensions {
			if x.Announce != nil {
				if m := x.Announce(e.Body); m != nil {
					after = append(after, m)
				}
			}
		}
		switch body := e.Body.(type) {
		case *session.StepStarted:
			before = append(before, wire.StepStart{StepNumber: step.Number, Kind: string(step.Kind), Take: step.Selected})
		case *session.ToolFinished:
			before = append(before, wire.ToolFinished{ToolResult: resultView(&body.Result)})
		case *session.StepFinished:
			if body.Status == session.Done {
				after = append(after, wire.StepComplete{Step: s.stepLocked(step)})
			} else {
				after = append(after, wire.StepError{StepNumber: step.Number, Error: body.Error, Code: body.ErrorCode})
			}
		}
	}
	if change.Everything {
		before = append(before, wire.SessionState{State: s.stateLocked(s.state.Active)})
	} else {
		before = append(before, wire.StateUpdated{Partial: s.partialLocked(change)})
	}
	return append(before, after...)
}
