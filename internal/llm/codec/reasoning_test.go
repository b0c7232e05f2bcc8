package codec_test

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

// thoughtful holds three rounds. Their reasoning is in cards c2, c6 and c10,
// each followed by text, a call and its result.
func thoughtful(t *testing.T, m model.Model, s *double.Server) *talk {
	c := newTalk()
	for i := range 3 {
		s.Queue(double.Reply{Reasoning: fmt.Sprint("thought", i+1), Text: "Adding.", Calls: []double.Call{{Name: "add", Args: `{"b": 1, "a": 2}`}}})
		c.step(t, m)
	}
	return c
}

func thoughtsIn(r model.Rendered) string {
	return strings.Join(regexp.MustCompile(`thought\d`).FindAllString(string(r.Body), -1), " ")
}

func TestSignedThinkingAfterAChange(t *testing.T) {
	drop := func(m *model.Message, i int) { m.Parts = slices.Delete(m.Parts, i, i+1) }
	for name, c := range map[string]struct {
		change        func(*talk)
		sent, repairs string
	}{
		"nothing":             {func(*talk) {}, "thought1 thought2 thought3", ""},
		"arguments respelled": {func(c *talk) { c.Messages[3].Parts[2].Text = `{"b":1,"a":2}` }, "thought1 thought2 thought3", ""},
		"instructions":        {func(c *talk) { c.Instructions += "!" }, "", "stale_reasoning[c2 c6 c10]"},
		"a tool":              {func(c *talk) { c.Tools[0].Description += "!" }, "", "stale_reasoning[c2 c6 c10]"},
		"an earlier result":   {func(c *talk) { c.Messages[2].Parts[0].Text = "43" }, "thought1", "stale_reasoning[c6 c10]"},
		"the last result":     {func(c *talk) { c.Messages[6].Parts[0].Text = "43" }, "thought1 thought2 thought3", ""},
		"oldest offstage":     {func(c *talk) { drop(&c.Messages[1], 0) }, "thought2 thought3", ""},
		"middle offstage":     {func(c *talk) { drop(&c.Messages[3], 0) }, "thought1", "stale_reasoning[c10]"},
		"marked as altered":   {func(c *talk) { c.Messages[5].Parts[0].Altered = true }, "thought1 thought2", "altered_reasoning[c10]"},
		"its call removed": {func(c *talk) {
			drop(&c.Messages[5], 2)
			c.Messages = c.Messages[:6]
			c.say("Never mind")
		}, "thought1 thought2", "altered_reasoning[c10]"},
		"reasoning edited": {func(c *talk) {
			c.Messages[3].Parts[0] = model.Part{Kind: model.PartReasoning, CardID: "edit", Text: "thought9"}
		}, "thought1 thought9", "reasoning_as_text[edit] stale_reasoning[c10]"},
	} {
		run := func(t *testing.T) {
			s := double.New(t)
			m := makers[path.Base(t.Name())](s.URL)
			talk := thoughtful(t, m, s)
			c.change(talk)
			// What was left out stays out, and thinking that comes afterwards goes back.
			s.Queue(double.Reply{Reasoning: "thought4", Text: "Done."})
			for _, want := range []string{c.sent, strings.TrimSpace(c.sent + " thought4")} {
				r, _ := talk.step(t, m)
				wantRepairs(t, r, c.repairs)
				if got := thoughtsIn(r); got != want {
					t.Errorf("sent %q, want %q", got, want)
				}
			}
		}
		t.Run(name+"/anthropic", run)
		t.Run(name+"/openrouter-claude", run)
	}
}

func TestThinkingPutBackDoesNotBreakTheRun(t *testing.T) {
	s := double.New(t)
	c := thoughtful(t, claude(s.URL), s)
	whole := c.Messages[5].Parts
	c.Messages[5].Parts = whole[1:]
	s.Queue(double.Reply{Reasoning: "thought4", Text: "Done."})
	c.step(t, claude(s.URL))
	c.Messages[5].Parts = whole
	r, _ := c.step(t, claude(s.URL))
	wantRepairs(t, r, "stale_reasoning[c14]")
}

func TestEmptyAndRedactedThinkingGoBack(t *testing.T) {
	s := double.New(t)
	m, c := claude(s.URL, func(t *model.Target) { t.Options.Thinking = "" }), newTalk()
	s.Queue(double.Reply{Reasoning: "not shown", Redacted: true, Text: "Done."})
	c.step(t, m)
	r, _ := c.step(t, m)
	wantRepairs(t, r, "")
	wantIn(t, r.Body, `{"type":"thinking","thinking":"","signature":"`, `{"type":"redacted_thinking","data":"`)
}

func TestBudgetedThinking(t *testing.T) {
	s := double.New(t)
	for limit, want := range map[int]string{32000: `"budget_tokens":4096}`, 1500: `"budget_tokens":1024}`, 1024: `"stream":true,"tools"`} {
		c := newTalk()
		c.Tuning.MaxOutput = limit
		r, _ := c.step(t, claude(s.URL, func(t *model.Target) {
			t.ID, t.Info.MaxOutput, t.Options.Thinking, t.Options.ThinkingBudget = "claude-haiku-4-5", 32000, model.ThinkingBudgeted, 4096
		}))
		wantIn(t, r.Body, want)
		wantRepairs(t, r, map[int]string{1024: "tuning[]"}[limit])
	}
}

func TestSwitchingModelsAndBack(t *testing.T) {
	s := double.New(t)
	c := thoughtful(t, claude(s.URL), s)
	s.Queue(double.Reply{Reasoning: "thought4", Text: "Chat here."}, double.Reply{Reasoning: "thought5", Text: "Opus here."})
	r, _ := c.step(t, chatter(s.URL))
	wantRepairs(t, r, "foreign_reasoning[c2 c6 c10]")
	r, _ = c.step(t, claude(s.URL, func(t *model.Target) { t.ID = "claude-opus-5-5" }))
	wantRepairs(t, r, "foreign_reasoning[c2 c6 c10 c14]")
	r, _ = c.step(t, claude(s.URL))
	wantRepairs(t, r, "foreign_reasoning[c14 c17]")
	if got := thoughtsIn(r); got != "thought1 thought2 thought3" {
		t.Errorf("sent %q", got)
	}
}
