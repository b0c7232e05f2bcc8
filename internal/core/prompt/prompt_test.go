package prompt

import (
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// cards reads a context such as "u1 c1 r1": user, agent, thinking, call, result
// or document, and a number that pairs a call with its result.
func cards(context string) []*session.Card {
	types := map[byte]session.CardType{
		'u': session.User, 'a': session.Assistant, 't': session.Reasoning, 'c': session.ToolCall, 'r': session.ToolResult, 'd': session.Document,
	}
	var all []*session.Card
	for id := range strings.FieldsSeq(context) {
		c := &session.Card{ID: id, Type: types[id[0]], Content: "{}"}
		c.Metadata.PairID, c.Metadata.CallID = id[1:2], "id"+id[1:2]
		all = append(all, c)
	}
	return all
}

// shape writes each message's cards, with "-" for supplied text.
func shape(r model.Request) string {
	var messages []string
	for _, m := range r.Messages {
		var ids []string
		for _, p := range m.Parts {
			ids = append(ids, max(p.CardID, "-"))
		}
		messages = append(messages, strings.Join(ids, " "))
	}
	return strings.Join(messages, " | ")
}

func TestRepairs(t *testing.T) {
	for _, c := range []struct{ context, request, repairs string }{
		{"d1 u1 t1 a1 c1 c2 r1 r2 u2", "d1 u1 | t1 a1 c1 c2 | r1 r2 u2", ""},
		{"u1 c1 r1 c2 r2", "u1 | c1 | r1 | c2 | r2", ""},
		{"u1 c1", "u1 | c1 | -", "missing_result"},
		{"u1 c1 a1 u2", "u1 | c1 | - | a1 | u2", "missing_result"},
		{"u1 r1", "u1 r1", "orphan_result"},
		{"u1 c1 r1 r1again", "u1 | c1 | r1 r1again", "orphan_result"},
		{"u1 c1 u2 r1", "u1 | c1 | r1 u2", "moved_result"},
		{"u1 r1 c1", "u1 | c1 | r1", "moved_result"},
		{"u1 c1 c2 r2 r1", "u1 | c1 c2 | r1 r2", "moved_result"},
		{"u1 c1 a1 r1", "u1 | a1 c1 | r1", "moved_text"},
		{"u1 c1 c1edited r1", "u1 | c1 c1edited | r1 -", "call_id missing_result"},
		{"c1 r1", "- | c1 | r1", "missing_opening"},
		{"a1 u1", "- | a1 | u1", "missing_opening"},
		{"u1 t1 u2 t2", "u1 u2", "lone_reasoning"},
	} {
		request, repairs, err := Build(session.Setup{}, nil, cards(c.context))
		var kinds []string
		for _, r := range repairs {
			kinds = append(kinds, r.Kind)
		}
		if err != nil || shape(request) != c.request || strings.Join(kinds, " ") != c.repairs {
			t.Errorf("%s: got %q with %v (%v), want %q with %q", c.context, shape(request), kinds, err, c.request, c.repairs)
		}
	}
}

func TestNothingToAnswer(t *testing.T) {
	for _, context := range []string{"", "t1", "a1", "u1 a1", "u1 a1 t1", "u1 c1 a1", "u1 c1 u2 a1 r1"} {
		if _, _, err := Build(session.Setup{}, nil, cards(context)); !fault.Is(err, fault.NothingToAnswer) {
			t.Errorf("%q: got %v", context, err)
		}
	}
}

func TestAFileNameCannotCloseItsTag(t *testing.T) {
	doc := &session.Card{Type: session.Document, Content: "<b>kept</b>", Metadata: session.Metadata{FileName: `a">.txt`}}
	if got, want := Text(doc), "<document name=\"a&#34;&gt;.txt\">\n<b>kept</b>\n</document>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
