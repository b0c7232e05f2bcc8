package coder

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Ending says how a run of steps ended.
type Ending struct {
	// Answer is what the agent last said, if it had the last word or a check followed that.
	Answer string
	// Code is empty when the agent finished, and Message then too.
	Code    fault.Code
	Message string
}

// Inbox is a subscriber that never falls behind: it holds messages until they are taken.
type Inbox struct {
	// Ready has a value when there may be messages to take.
	Ready chan struct{}

	mu       sync.Mutex
	messages []wire.Message
}

// NewInbox makes an empty Inbox.
func NewInbox() *Inbox { return &Inbox{Ready: make(chan struct{}, 1)} }

// Send implements engine.Subscriber.
func (in *Inbox) Send(messages ...wire.Message) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.messages = append(in.messages, messages...)
	select {
	case in.Ready <- struct{}{}:
	default:
	}
	return true
}

// Take empties the inbox.
func (in *Inbox) Take() (messages []wire.Message) {
	in.mu.Lock()
	defer in.mu.Unlock()
	messages, in.messages = in.messages, nil
	return messages
}

// Drive gives the agent a task and lets it work until it ends. It shows see
// each of the session's messages, in order and from the calling goroutine. When
// ctx ends, the running step is stopped and saved first, and a fault that is ctx's cause is the ending.
func Drive(ctx context.Context, s *engine.Session, task string, see func(wire.Message)) Ending {
	return drive(ctx, s, &task, see)
}

// Continue is Drive for a session that has its task already.
func Continue(ctx context.Context, s *engine.Session) Ending {
	return drive(ctx, s, nil, func(wire.Message) {})
}

func drive(ctx context.Context, s *engine.Session, task *string, see func(wire.Message)) Ending {
	inbox := NewInbox()
	s.Subscribe(inbox)
	defer s.Unsubscribe(inbox)
	var err error
	if task != nil {
		err = s.Do(ctx, Send{Content: task}, func() {})
	}
	if err == nil {
		err = s.Do(ctx, engine.StepExecute{}, func() { inbox.Send(wire.Ack{}) })
	}
	if err != nil {
		inbox.Send(wire.Ack{})
	}
	for stop := ctx.Done(); ; {
		select {
		case <-stop:
			// A stop takes effect in this process even if it cannot be saved.
			stop, _ = nil, s.Do(context.WithoutCancel(ctx), engine.StepCancel{}, func() {})
		case <-inbox.Ready:
		}
		for _, m := range inbox.Take() {
			switch m := m.(type) {
			case wire.Ack:
				return ending(ctx, s, err)
			case wire.Error:
				err = fault.New(m.Code, "%s", m.Message)
			case wire.SessionDeleted:
				err = fault.New(fault.NotFound, "The session was deleted while it ran.")
			}
			see(m)
		}
	}
}

func ending(ctx context.Context, s *engine.Session, refusal error) (e Ending) {
	s.Read(func(v engine.View) { e = EndingOf(v.Session) })
	switch {
	case ctx.Err() != nil && (e.Code != "" || refusal != nil):
		limit, timedOut := errors.AsType[*fault.Error](context.Cause(ctx))
		if e.Code, e.Message = fault.Cancelled, "Stopped before it finished."; !timedOut {
			return e
		}
		e.Code, e.Message = limit.Code, limit.Message
	case refusal != nil:
		f := fault.From(refusal)
		e.Code, e.Message = f.Code, f.Message
	default:
		return e
	}
	// The reason is kept for whoever resumes. If it cannot be, the caller still has it.
	_ = s.Record(context.WithoutCancel(ctx), engine.When{}, func(v engine.View) (kept engine.Effect, _ error) {
		if v.Session.Halted.Code == "" {
			kept.Events = append(kept.Events, &session.Halted{Code: e.Code, Message: e.Message})
		}
		return kept, nil
	})
	return e
}

// EndingOf reads from a session's last steps how its run ended.
func EndingOf(s *session.Session) (e Ending) {
	paused := Ending{Code: fault.LimitReached, Message: "The run was paused before the agent had finished."}
	last := s.Active.LastStep()
	if last == nil {
		return paused
	}
	spoke := last
	if last.Kind == session.CheckStep && last.Number > 1 {
		spoke = s.Active.Steps[last.Number-2]
	}
	var said []string
	for _, c := range s.Lookup(spoke.Take().Staged) {
		if c.Type == session.Assistant {
			said = append(said, c.Content)
		}
	}
	e.Answer = strings.TrimSpace(strings.Join(said, "\n\n"))

	take := last.Take()
	cards := s.Lookup(take.CardIDs)
	if i := slices.IndexFunc(cards, func(c *session.Card) bool { return c.Did().Halt != "" }); i >= 0 {
		e.Code = cards[i].Did().Halt
		e.Message, _, _ = strings.Cut(cards[i].Content, "\n")
		return e
	}
	context := s.Active.Context
	switch {
	case take.Status == session.InFlight:
		return Ending{Code: fault.NotSaved, Message: "The last step could not be saved."}
	case s.Halted.Code != "":
		return Ending{Code: s.Halted.Code, Message: s.Halted.Message}
	case take.Status != session.Done:
		return Ending{Code: take.ErrorCode, Message: take.Error}
	case len(context) == 0 || s.Cards[context[len(context)-1]].Type != session.Assistant || len(s.Waiting(s.Active)) > 0:
		return paused
	case s.Kind == session.Coding && s.Workspace.ParentID == "" && harness.Unverified(engine.View{Session: s}):
		e.Code, e.Message = fault.Unverified, "The run was paused before its check, so the work is unverified."
	case spoke.Take().Truncated:
		e.Code, e.Message = fault.LimitReached, "The answer was cut off by the model's output limit."
	case s.Kind == session.Coding && s.Workspace.ParentID == "" && unanswered(s) != nil:
		e.Code = fault.Unanswered
		e.Message = fmt.Sprintf("A call of %s needed permission, nobody answered, and no check passed afterwards, so the task may be unfinished. "+
			"Answer it in a terminal, or allow it with --permission-mode or --allow-network.", unanswered(s).Metadata.ToolName)
		for _, d := range slices.Backward(unanswered(s).Did().Denials) {
			if d.Host != "" && d.Unanswered {
				e.Message = "A command needed permission, nobody answered, and no check passed afterwards, so the task may be unfinished. " + d.Reason + " " + shell.HowToAllow(d.Host)
			}
		}
	}
	return e
}
