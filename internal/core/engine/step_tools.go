package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
)

// maxResult is how much of a tool's result enters the context, in bytes.
const maxResult = 30_000

// badCall is the rule named for a call that no tool could run.
const badCall = "bad call"

// toolCall is a call and how it will be answered. With no tool, a person answers it.
type toolCall struct {
	// card has the arguments at their plain meaning, so that the rules judge just what the tool is given.
	card *session.Card
	tool tool.Tool
	// typed marks the person's own call.
	typed bool
}

// answer is how a call ended.
type answer struct {
	text           string
	failed, byHand bool
	// stopped is set when the step was stopped first.
	stopped  bool
	facts    session.Facts
	pictures []tool.Picture
}

var notRun = answer{text: "Not run: the step was stopped first.", failed: true, stopped: true}

func refused(rule, text string) answer {
	return answer{text: text, failed: true, facts: session.Facts{RefusedBy: rule}}
}

func (s *Session) toolsStep(calls []*session.Card, retry bool) (Effect, error) {
	b := s.state.Active
	planned := make([]toolCall, len(calls))
	for i, c := range calls {
		if planned[i].card = c; !ByHand(b.Setup, c.Metadata.ToolName) {
			planned[i].tool = s.runtime.Tools.Find(c.Metadata.ToolName)
		}
		if t := planned[i].tool; t != nil {
			meant := *c
			meant.Content = string(tool.PlainMeaning(t.Def(), json.RawMessage(c.Content)))
			planned[i].card = &meant
		}
	}
	return s.runCalls(planned, session.StepStarted{Retry: retry}), nil
}

func (s *Session) runCalls(planned []toolCall, started session.StepStarted) Effect {
	documents := s.state.Documents(s.state.Active)
	started.Kind = session.ToolsStep
	for _, call := range planned {
		started.CallIDs = append(started.CallIDs, call.card.ID)
	}
	return Effect{Events: []session.Body{&started}, next: NextStep{Kind: session.ToolsStep}, loops: true, work: func(ctx context.Context, r *run) result {
		var all sync.WaitGroup
		var stopped atomic.Bool
		var res result
		left := len(planned) // guarded by the session's lock
		for _, call := range planned {
			do := func() {
				ctx := s.masking(ctx, call.card.Content)
				a := s.runCall(ctx, r, call, documents).masked(secret.From(ctx))
				if a.stopped {
					stopped.Store(true)
				}
				event := finishCall(r.meta, call.card, a)
				s.mu.Lock()
				defer s.mu.Unlock()
				if left--; left == 0 {
					res.lastCall = event
				} else {
					s.persistLocked(r, event)
				}
			}
			if t, ok := call.tool.(tool.Ordered); len(planned) == 1 || ok && t.InOrder(json.RawMessage(call.card.Content)) {
				all.Wait()
				do()
			} else {
				all.Go(do)
			}
		}
		all.Wait()
		if res.FinishReason = finishDone; stopped.Load() {
			res.err = context.Canceled
		}
		return res
	}}
}

// judge authorises a call as it runs, whatever was on offer when the model asked.
func (s *Session) judge(r *run, call *session.Card) (strictest Verdict, ours bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, enabled := call.Metadata.ToolName, s.runtime.Enabled(s.state.Active.Setup)
	switch {
	case !s.ownsStepLocked(r):
		return strictest, false
	case !slices.ContainsFunc(enabled, named(name)):
		reason := fmt.Sprintf("There is no tool %s, or it is switched off. The tools that are on: %s.", fault.Quote(name), toolNames(enabled))
		return Verdict{Ruling: Deny, Reason: reason, Rule: badCall}, true
	case !prompt.IsObject(call.Content):
		return Verdict{Ruling: Deny, Reason: "The arguments are not a valid JSON object. Call the tool again with valid JSON.", Rule: badCall}, true
	}
	for _, hook := range s.runtime.Hooks {
		if v := hook.BeforeTool(s.viewLocked(), call); v.Ruling > strictest.Ruling {
			strictest = v
		}
	}
	return strictest, true
}

// runCall always gives an answer.
func (s *Session) runCall(ctx context.Context, r *run, call toolCall, documents []session.Card) (a answer) {
	ask := func(q session.Question) (session.Answered, error) {
		q.Detail = secret.From(ctx).Mask(q.Detail)
		return s.ask(ctx, r, call.card, q)
	}
	switch verdict, ours := s.judge(r, call.card); {
	case !ours || ctx.Err() != nil:
		return notRun
	case call.typed:
	case verdict.Ruling == Deny:
		return refused(verdict.Rule, "Not run. "+verdict.Reason)
	case verdict.Ruling == Ask:
		if refusal, allowed := permit(verdict, ask); !allowed {
			return refusal
		}
	}
	s.mu.Lock()
	s.streamLocked(r, wire.ToolExecuting{ToolCall: callView(call.card)})
	s.mu.Unlock()

	if call.tool == nil {
		reply, err := ask(session.Question{Kind: session.AskResult})
		if err != nil {
			return answer{text: "No answer: the step was stopped first.", failed: true, stopped: true}
		}
		return answer{text: *reply.Result, byHand: !reply.Unanswered}
	}
	var err error
	a.text, err = s.invoke(ctx, call.tool, tool.Call{Args: json.RawMessage(call.card.Content), Documents: documents, SessionID: s.id, Facts: &a.facts, Pictures: &a.pictures, Ask: ask})
	switch a.failed = err != nil; {
	case a.failed && ctx.Err() != nil:
		if a.text, a.stopped, a.facts.Interrupted = interruptedResult, true, true; call.typed {
			a.text = err.Error() // the person wants to read what it had printed
		}
	case a.failed:
		a.text = err.Error()
	}
	return a
}

func permit(v Verdict, ask func(session.Question) (session.Answered, error)) (refusal answer, allowed bool) {
	q := session.Question{Kind: session.AskPermission, Reason: v.Reason, Grant: v.Grant, Wider: v.Wider}
	if v.Detail != nil {
		q.Detail = v.Detail()
	}
	reply, err := ask(q)
	switch {
	case err != nil:
		return notRun, false
	case reply.Unanswered:
		refusal = refused(v.Rule, "Not run: it needs the person's permission, and nobody answered, so it was denied. "+v.Reason)
	case *reply.Approve:
		return answer{}, true
	case reply.Reason != "":
		refusal = refused(v.Rule, "Not run: the person did not allow it, and said: "+reply.Reason)
	default:
		refusal = refused(v.Rule, "Not run: the person did not allow it.")
	}
	refusal.facts.Denials = []session.Denial{{Reason: v.Reason, Unanswered: reply.Unanswered}}
	return refusal, false
}

// invoke keeps one tool's panic from ending everybody's sessions.
func (s *Session) invoke(ctx context.Context, t tool.Tool, call tool.Call) (text string, err error) {
	defer func() {
		if recover() != nil {
			s.engine.Log.Error("tool panicked", "session", s.id, "tool", t.Def().Name, "stack", string(debug.Stack()))
			err = fault.New(fault.Internal, "The tool crashed. The fault is in the tool, not in the call.")
		}
	}()
	return t.Run(ctx, call)
}

// finishCall makes a result card. Of a long result it holds the start, and the
// whole becomes an offstage document.
func finishCall(base session.Metadata, call *session.Card, a answer) *session.ToolFinished {
	event := &session.ToolFinished{CardID: call.ID}
	if len(a.text) > maxResult {
		whole := base
		whole.FileName = fmt.Sprintf("%s-step-%d.txt", call.Metadata.ToolName, base.StepNumber)
		event.Whole = new(NewCard(session.Document, a.text, whole))
		a.text = fmt.Sprintf("%s\n[Cut after %d of %d bytes. The whole result is the document %s, which search_documents reads in parts.]",
			strings.ToValidUTF8(a.text[:maxResult], ""), maxResult, len(a.text), whole.FileName)
	}
	for _, p := range a.pictures {
		meta := base
		meta.FileName, meta.Note, meta.Image = p.Name, p.Note, &session.Image{MediaType: p.MediaType, Width: p.Width, Height: p.Height}
		event.Pictures = append(event.Pictures, session.ShownPicture{Card: NewCard(session.Document, meta.Image.String(), meta), File: p.Data})
	}
	meta := base
	meta.ToolName, meta.CallID, meta.PairID = call.Metadata.ToolName, call.Metadata.CallID, call.Metadata.PairID
	meta.IsError, meta.ByHand = a.failed, a.byHand
	if !reflect.ValueOf(a.facts).IsZero() {
		meta.Facts = &a.facts
	}
	event.Result = NewCard(session.ToolResult, a.text, meta)
	return event
}
