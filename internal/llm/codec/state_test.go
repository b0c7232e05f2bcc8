package codec_test

import (
	"strings"
	"testing"

	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

func TestACallsStateGoesBackToItsServerAlone(t *testing.T) {
	s, other := double.New(t), double.New(t)
	s.Configure(double.Options{Signs: true})
	s.Queue(double.Reply{Calls: []double.Call{{Name: "add"}, {Name: "add", Args: `{"a":1}`}}})
	c := newTalk()
	_, reply := c.step(t, chatter(s.URL))
	wantIn(t, outline(reply.Parts), `call:add{}|call:add{"a":1}`)
	c.step(t, chatter(s.URL))
	c.Instructions = "Changed."
	c.step(t, chatter(s.URL))
	// The double refuses a signature that is missing, and one that it did not ask for.
	for _, connect := range makers {
		c.step(t, connect(other.URL))
	}
}

func TestTheStateOfAReplyGoesBackOnlyWhereAndAsItWas(t *testing.T) {
	for want, deltas := range map[string][]string{
		`"reasoning_opaque":"SECRET"`: {`"reasoning_opaque":"SECRET","channel":"final","signature":null`},
		`"extra_content":{"google":{"n":12345678901234567890,"thought_signature":"SECRET"}}`: {
			`"extra_content":{"google":{"n":12345678901234567890}}`, `"extra_content":{"google":{"thought_signature":"SECRET"}}`},
		`"provider_specific_fields":{"thought_signatures":["SECRET"]}`: {`"provider_specific_fields":{"citations":[1],"thought_signatures":["SECRET"]}`},
		`"thinking_blocks":[{"signature":"SECRET","thinking":"ab","type":"thinking"}],"reasoning_content":"ab"`: {
			`"reasoning_content":"a","thinking_blocks":[{"type":"thinking","thinking":"a"}]`, `"reasoning_content":"b","thinking_blocks":[{"type":"thinking","thinking":"b"}]`,
			`"thinking_blocks":[{"type":"thinking","thinking":"","signature":"SECRET"}]`},
		`"reasoning_details":[{"type":"reasoning.text","index":0,"text":"ab","signature":"SECRET"}]`: {
			`"reasoning":"a","reasoning_details":[{"type":"reasoning.text","text":"a"}]`, `"reasoning":"b","reasoning_details":[{"type":"reasoning.text","text":"b","signature":"SECRET"}]`},
	} {
		var events []string
		for _, fields := range deltas {
			events = append(events, delta(fields))
		}
		url := serveText(t, sse(append(events, content("Hi"), "[DONE]")...))
		c := newTalk()
		c.step(t, chatter(url))
		c.step(t, chatter(url))
		r := render(t, chatter(url), c.Request)
		wantRepairs(t, r, "")
		body := string(r.Body)
		wantIn(t, body, want)
		if strings.Count(body, "SECRET") != 2 || strings.Contains(body, "channel") {
			t.Errorf("sent %s", body)
		}

		withheld := func(why string, m model.Model) {
			t.Helper()
			if r := render(t, m, c.Request); strings.Contains(string(r.Body), "SECRET") || len(r.Repairs) == 0 || r.Repairs[0].Kind != why {
				t.Errorf("want %s, got %+v in %s", why, r.Repairs, r.Body)
			}
		}
		withheld(model.RepairForeignReasoning, chatter("http://127.0.0.1:1"))
		withheld(model.RepairForeignReasoning, chatter(url, func(t *model.Target) { t.ID = "another" }))
		c.Instructions = "Changed."
		withheld(model.RepairStaleReasoning, chatter(url))
	}
}
