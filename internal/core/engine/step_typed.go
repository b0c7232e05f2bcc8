package engine

import (
	"context"

	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

// TypedCall takes a tools step for a call that the person makes, which no rule judges and no step follows.
// The call and its result stay offstage, since the model made no such call: it is told in the words that tell gives.
func (v View) TypedCall(author string, t tool.Tool, args string, tell func(result *session.Card) string) Effect {
	s, meta := v.live, v.NextMeta()
	meta.Author, meta.ToolName, meta.CallID = author, t.Def().Name, NewID("call", 12)
	call := NewCard(session.ToolCall, args, meta)
	e := s.runCalls([]toolCall{{card: &call, tool: t, typed: true}}, session.StepStarted{Attempt: session.Attempt{Author: author}})
	e.Events, e.loops = append([]session.Body{&session.CardAdded{Card: call, Offstage: true}}, e.Events...), false
	calls := e.work
	e.work = func(ctx context.Context, r *run) result {
		res := calls(ctx, r)
		told := maskReminders(s.Masker(), []Reminder{{Author: author, Text: tell(&res.lastCall.Result), Withdraws: []string{res.lastCall.Result.ID}}})
		remind(&res.StepFinished, session.Metadata{}, told) // with no step's number, it does not call for an answer
		return res
	}
	return e
}
