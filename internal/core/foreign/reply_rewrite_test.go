package foreign_test

import (
	"fmt"
	"slices"
	"testing"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func replyItems(r *foreign.Reply) (items []foreign.Item) {
	for i, p := range r.Parts {
		items = append(items, foreign.Item{Card: &p.Card, Part: i})
	}
	return items
}

// saidIn lists what a client would read in the reply's stream, less its reasoning.
func saidIn(t *testing.T, r *foreign.Reply) (said []string) {
	t.Helper()
	for _, p := range mustReadReply(t, r.Format, r.Encode(true)).Parts {
		if p.Card.Type != session.Reasoning {
			said = append(said, p.Card.Metadata.ToolName+p.Card.Content)
		}
	}
	read, err := ourReading(r.Format, r.Encode(true))
	rig.Must(t, err)
	return append(said, read.FinishReason)
}

func TestAReplyIsRewritten(t *testing.T) {
	stops := map[foreign.Format][2]string{
		foreign.Messages: {"tool_use", "end_turn"}, foreign.Chat: {"tool_calls", "stop"}, foreign.Responses: {"completed", "completed"}, foreign.Gemini: {"STOP", "STOP"},
	}
	for f, stop := range stops {
		t.Run(string(f), func(t *testing.T) {
			r := mustReadReply(t, f, answerOf(t, f, true, busyReply))
			rewrite := func(r *foreign.Reply, items []foreign.Item) *foreign.Reply {
				changed, err := r.Rewrite(items)
				rig.Must(t, err)
				return changed
			}
			rig.Equal(t, saidIn(t, r), []string{busyReply.Text, `add{"a":1.5,"b":["<é>"]}`, "add{}", stop[0]})
			rig.Equal(t, rewrite(r, replyItems(r)) == r, true)

			items := replyItems(r)
			items[1].Card.Content, items[2].Card.Content = `Say "no".`, `{"z": 1, "a": 2}`
			items[2], items[3] = items[3], items[2]
			edited := rewrite(r, items)
			arguments := map[bool]string{true: `add{"z": 1, "a": 2}`, false: `add{"z":1,"a":2}`}[f == foreign.Chat || f == foreign.Responses]
			rig.Equal(t, saidIn(t, edited), []string{`Say "no".`, "add{}", arguments, stop[0]})
			rig.Equal(t, edited.Parts[len(edited.Parts)-1].Card.Metadata.CallID, r.Parts[2].Card.Metadata.CallID)
			for _, p := range r.Parts {
				if seal := p.Card.Metadata.Seal; seal != nil && seal.Signature != "" {
					rig.Holds(t, edited.Body, seal.Signature, false)
				}
			}
			rig.Equal(t, saidIn(t, rewrite(r, replyItems(r)[:2])), []string{busyReply.Text, stop[1]})

			// Another take keeps its seals only while it is whole.
			cut := mustReadReply(t, f, answerOf(t, f, true, double.Reply{Text: "And then", Truncated: true}))
			take := replyItems(r)
			for i := range take {
				m := &take[i].Card.Metadata
				take[i].Part, m.Position, m.Siblings = -1, i+1, len(take)
			}
			other := rewrite(cut, take)
			rig.Equal(t, saidIn(t, other), saidIn(t, r))
			for i, p := range r.Parts {
				rig.Equal(t, fmt.Sprint(other.Parts[i].Key, other.Parts[i].Card.Metadata.Seal), fmt.Sprint(p.Key, p.Card.Metadata.Seal))
			}
			rig.Equal(t, f == foreign.Chat || f == foreign.Gemini || !slices.ContainsFunc(rewrite(cut, take[:3]).Parts, func(p foreign.Part) bool { return p.Card.Type == session.Reasoning }), true)

			items[3].Card.Content = "{"
			_, err := r.Rewrite(items)
			rig.Equal(t, err != nil, f == foreign.Messages || f == foreign.Gemini)
		})
	}
}

func TestAToolOfFreeTextIsCalledWithIt(t *testing.T) {
	r := mustReadReply(t, foreign.Responses, []byte(`{"output":[{"type":"web_search_call","id":"ws_1"},{"type":"custom_tool_call","id":"ctc_1","call_id":"c","name":"patch","input":"old"}]}`))
	var err error
	r.Asked, err = foreign.Read(foreign.Responses, []byte(`{"input":"Go.","tools":[{"type":"custom","name":"exec"}]}`))
	rig.Must(t, err)
	items := append(replyItems(r), foreign.Item{Part: -1, Card: &session.Card{Type: session.ToolCall, Content: `{"input":"ls"}`, Metadata: session.Metadata{ToolName: "exec"}}})
	items[1].Card.Content = `{"input":"new"}`
	r, err = r.Rewrite(items)
	rig.Must(t, err)
	for _, part := range []string{`{"type":"web_search_call","id":"ws_1"}`, `"call_id":"c","name":"patch","input":"new"`, `"name":"exec","input":"ls"`} {
		rig.Holds(t, r.Body, part, true)
	}
}
