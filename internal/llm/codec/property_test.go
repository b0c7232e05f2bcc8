package codec_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"

	"pgregory.net/rapid"
)

// TestNoArrangementIsRefused never sets Altered, so the codec has to notice changes by itself.
func TestNoArrangementIsRefused(t *testing.T) {
	s := double.New(t)
	opus := func(t *model.Target) { t.ID = "claude-opus-5-5" }
	haiku := func(t *model.Target) { t.ID, t.Options.Thinking = "claude-haiku-4-5", model.ThinkingBudgeted }
	models := []model.Model{claude(s.URL, haiku), claude(s.URL, opus), claude(s.URL, noTools), chatter(s.URL, noTools), ollamer(s.URL, noTools)}
	models = append(models, gpt(s.URL, named(double.GPTLuna)), gpt(s.URL, noTools), geminier(s.URL, named(double.GeminiCarbon)), geminier(s.URL, noTools))
	for _, name := range slices.Sorted(maps.Keys(makers)) {
		models = append(models, makers[name](s.URL), makers[name](s.URL, able))
	}
	text := rapid.OneOf(rapid.SampledFrom([]string{"yes", "<b>no</b>\n", "\xff", strings.Repeat(`"long" `, 12), strings.Repeat("longer\n", 12)}), rapid.StringN(1, 8, -1)).Filter(func(s string) bool { return !model.Blank(s) })
	calls := rapid.Custom(func(t *rapid.T) double.Call {
		return double.Call{
			ID:   rapid.SampledFrom([]string{"", "", "", "same", "functions.add:0"}).Draw(t, "id"),
			Name: rapid.SampledFrom([]string{"add", "add", "add", "a b", ""}).Draw(t, "name"),
			Args: rapid.SampledFrom([]string{"", `{"b": 1.50, "a": "<é>"}`, `{"a":"\ud800"}`, `{"a":`}).Draw(t, "args"),
		}
	})

	rapid.Check(t, func(t *rapid.T) {
		s.Reset()
		s.Configure(double.Options{Thinking: true})
		c, m := newTalk(), models[rapid.IntRange(0, len(models)-1).Draw(t, "model")]
		var earlier []model.Request
		// pick returns a part of some message, after saving the conversation for a later restore.
		pick := func(t *rapid.T) (*model.Message, int) {
			earlier = append(earlier, clone(c.Request))
			m := &c.Messages[rapid.IntRange(0, len(c.Messages)-1).Draw(t, "message")]
			return m, rapid.IntRange(0, len(m.Parts)-1).Draw(t, "part")
		}
		step := func(t *rapid.T) {
			calls := calls
			if strings.Contains(m.Endpoint().URL, "v1beta") { // Gemini fails a reply sooner than send a broken call
				calls = calls.Filter(func(c double.Call) bool { return c.Args != `{"a":` })
			}
			s.Queue(double.Reply{
				Reasoning: rapid.SampledFrom([]string{"hmm", "so", ""}).Draw(t, "reasoning"), Redacted: rapid.Bool().Draw(t, "redacted"),
				Text: rapid.SampledFrom([]string{"Yes.", "", "\n"}).Draw(t, "text"), Calls: rapid.SliceOfN(calls, 0, 2).Draw(t, "calls"),
			})
			before := clone(c.Request)
			r, _ := c.step(t, m)
			checkAccounts(t, m, before, r)
		}
		t.Repeat(map[string]func(*rapid.T){
			"": func(*rapid.T) { c.mend() }, "step": step, "step again": step, "step once more": step,
			"say":    func(t *rapid.T) { c.say(text.Draw(t, "text")) },
			"switch": func(t *rapid.T) { m = models[rapid.IntRange(0, len(models)-1).Draw(t, "model")] },
			"attach": func(t *rapid.T) { c.show(rapid.IntRange(1, 6).Draw(t, "pictures"), 0) },
			"tune": func(t *rapid.T) {
				c.Tuning = session.Tuning{
					Effort:      rapid.SampledFrom([]string{"", "low", "high", "ultra"}).Draw(t, "effort"),
					Temperature: rapid.Ptr(rapid.Float64Range(-1, 3), true).Draw(t, "temperature"),
					MaxOutput:   rapid.SampledFrom([]int{0, 1, 1024, 5000, 1e9}).Draw(t, "output"),
				}
			},
			"offstage": func(t *rapid.T) { m, i := pick(t); m.Parts = slices.Delete(m.Parts, i, i+1) },
			"offstage reasoning": func(t *rapid.T) {
				m, _ := pick(t)
				m.Parts = slices.DeleteFunc(m.Parts, func(p model.Part) bool { return p.Kind == model.PartReasoning })
			},
			"edit": func(t *rapid.T) {
				m, i := pick(t)
				m.Parts[i].Text, m.Parts[i].Seal = text.Draw(t, "text"), nil
			},
			"move": func(t *rapid.T) {
				from, i := pick(t)
				if to, j := pick(t); to.Role == from.Role {
					from.Parts[i], to.Parts[j] = to.Parts[j], from.Parts[i]
				}
			},
			"setup": func(t *rapid.T) {
				c.Instructions = rapid.SampledFrom([]string{"Be brief.", "", " "}).Draw(t, "instructions")
				c.Tools = []session.ToolDef{addTool}[:rapid.IntRange(0, 1).Draw(t, "tools")]
			},
			"restore": func(t *rapid.T) {
				if len(earlier) > 0 {
					old := clone(earlier[rapid.IntRange(0, len(earlier)-1).Draw(t, "point")])
					c.Messages = append(old.Messages, c.Messages[min(len(old.Messages), len(c.Messages)):]...)
				}
			},
		})
	})
}

func clone(r model.Request) model.Request {
	r.Messages = slices.Clone(r.Messages)
	for i := range r.Messages {
		r.Messages[i].Parts = slices.Clone(r.Messages[i].Parts)
	}
	return r
}

// mend restores Request's guarantees in the simplest way, and numbers the cards afresh.
func (c *talk) mend() {
	old, used := c.Messages, map[string]bool{}
	c.Messages = nil
	for _, m := range old {
		parts := slices.DeleteFunc(slices.Clone(m.Parts), func(p model.Part) bool { return p.Kind == model.PartCall || p.Kind == model.PartResult })
		calls := m.Only(model.PartCall)
		if m.Role == model.RoleAssistant && (len(c.Messages) == 0 || len(calls)+len(m.Only(model.PartText)) == 0) {
			continue
		}
		for i := range calls {
			for used[calls[i].CallID] {
				calls[i].CallID += "2"
			}
			used[calls[i].CallID] = true
			if text := calls[i].Text; text[0] != '{' || !json.Valid([]byte(text)) {
				calls[i].Text = "{}"
			}
		}
		if len(calls) > 0 {
			c.hear(append(parts, calls...)...)
			continue
		}
		for _, p := range parts {
			c.add(m.Role, p)
		}
	}
	if n := len(c.Messages); n == 0 || c.Messages[n-1].Role != model.RoleUser {
		c.say("And?")
	}
}

// checkAccounts holds that rendering is pure, and that every card is either sent or named in a repair.
func checkAccounts(t *rapid.T, m model.Model, req model.Request, r model.Rendered) {
	if !bytes.Equal(render(t, m, req).Body, r.Body) {
		t.Fatalf("the same request gave other bytes")
	}
	accounted, end := map[string]bool{}, 0
	for _, s := range r.Spans {
		if s.Start < end || s.End <= s.Start || s.End > len(r.Body) || accounted[s.Source] {
			t.Fatalf("span %+v is out of order or repeated", s)
		}
		accounted[s.Source], end = true, s.End
	}
	for _, repair := range r.Repairs {
		for _, id := range repair.CardIDs {
			accounted[id] = true
		}
	}
	for _, message := range req.Messages {
		for _, p := range message.Parts {
			if !accounted[p.CardID] {
				t.Fatalf("card %+v was dropped without a word", p)
			}
		}
	}
}
