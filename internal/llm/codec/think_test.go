package codec_test

import (
	"strings"
	"testing"

	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

// written gives the reply that pieces of content make, and what a screen that followed them shows.
func written(pieces ...string) (reply, shown string) {
	var thought, text string
	draft := model.NewDraft(func(d model.Delta) {
		if d.ReplacesText {
			text = ""
		}
		if d.Kind == model.DeltaText {
			text += d.Text
		} else {
			thought += d.Text
		}
	})
	content := draft.Content(model.Target{ID: "Magistral-Small"}, "chat")
	for _, piece := range pieces {
		content.Write(piece)
	}
	reply = outline(draft.Reply(true).Parts)
	return reply, strings.TrimSuffix(strings.TrimPrefix("reasoning:"+strings.TrimSpace(thought)+"|text:"+text, "reasoning:|"), "|text:")
}

func TestThinkTagsMakeReasoningHoweverTheyAreCut(t *testing.T) {
	const kept = ""
	for content, want := range map[string]string{
		"<think>Surely 1789.</think>Look it up.":        "reasoning:Surely 1789.|text:Look it up.",
		"\n<think>\nÉté < 2\n</think>\n\nA <b>":         "reasoning:Été < 2|text:A <b>",
		"Surely 1789.\n</think>\n\nLook it up.":         "reasoning:Surely 1789.|text:Look it up.",
		"surely 1789</think>Look it up.":                "reasoning:surely 1789|text:Look it up.",
		" It is 1789. </think> Look it up.":             "reasoning:It is 1789.|text:Look it up.",
		"Try\n```\nx\n```\n</think>A":                   "reasoning:Try\n```\nx\n```|text:A",
		"<think>\n\n</think>\n\nA":                      "text:A",
		"</think>A":                                     "text:A",
		"<think>Cut off at </thi":                       "reasoning:Cut off at </thi",
		"<think>a</think>\n<think>b</think>c":           "reasoning:a\n\nb|text:c",
		"<think>On `</think>`, `x`</think>Use </think>": "reasoning:On `</think>`, `x`|text:Use </think>",

		"so it is 1789 </think>\n\nAns":                              "reasoning:so it is 1789|text:Ans",
		"so it is 1789 </think> \r\nAns":                             "reasoning:so it is 1789|text:Ans",
		"Sure!\n<think>secret</think>\nAns":                          "reasoning:secret|text:Sure!\nAns",
		"Sure!\n<think>Cut off":                                      "reasoning:Cut off|text:Sure!\n",
		"<think>a</think>One\n<think>b</think>\n<think>c</think>Two": "reasoning:a\n\nb\n\nc|text:One\nTwo",
		"```\nx\n```\n<think>a</think>b":                             "reasoning:a|text:```\nx\n```\nb",
		"[THINK]Not </think> [1].[/THINK]Ans":                        "reasoning:Not </think> [1].|text:Ans",

		"It ends with </think>\n":                      kept,
		"Use `x </think>\ny`":                          kept,
		"Tags:\n<think> opens it.":                     kept,
		"Tags:\n`<think>` and\n\"<think>a</think>\"":   kept,
		"Code:\n\n    <think>a</think>\nSee?":          kept,
		"````md\n```\n<think>a</think>\n```\n````":     kept,
		"See [THINK] and [/THINK] in [T":               kept,
		"Like this:\n```\n<think>a</think>\n```\nSee?": kept,
		"Like this:\n~~~\n</think>\n~~~":               kept,
		"Like this:\n\n    </think>\n":                 kept,
		"Split on `text.</think>` first.":              kept,
		`Split on "</think>" first.`:                   kept,
		"The tag </think> ends it.":                    kept,
		"Models write <think>\nhm\n</think> first.":    kept,
		"<think> and </think> wrap reasoning.":         kept,
		"<thinking>a</thinking>":                       kept,
		"  <thi":                                       kept,
		"a </":                                         kept,
	} {
		if want == kept {
			want = "text:" + content
		}
		cuts := [][]string{strings.Split(content, "")}
		for i := range len(content) {
			cuts = append(cuts, []string{content[:i], content[i:]})
		}
		for _, pieces := range cuts {
			if reply, shown := written(pieces...); reply != want || shown != want {
				t.Errorf("%q gave %q and showed %q, want %q", pieces, reply, shown, want)
				break
			}
		}
	}
}

func TestTaggedReasoningGoesBackInItsTagsToItsOwnModel(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		s.Queue(double.Reply{Text: "<think>Surely 1789.</think>Look it up."})
		c := newTalk()
		_, reply := c.step(t, connect(s.URL))
		if via(t, "anthropic", "openai", "gemini", "openrouter-claude") { // whose models do not reason in tags
			wantIn(t, outline(reply.Parts), "text:<think>")
			return
		}
		wantIn(t, outline(reply.Parts), "reasoning:Surely 1789.|text:Look it up.")
		r, _ := c.step(t, connect(s.URL))
		wantIn(t, r.Body, `"content":"<think>\nSurely 1789.\n</think>\n\nLook it up."`)
		wantRepairs(t, r, "")
		wantRepairs(t, render(t, claude(s.URL), c.Request), "foreign_reasoning[c2]")
	})
}

func TestAClosingTagIsTextOnceTheReasoningHasComeApart(t *testing.T) {
	reply, _, _ := ask(t, chatter(serveText(t, sse(delta(`"reasoning":"r"`), content("Type.</think>"), "[DONE]"))))
	wantIn(t, outline(reply.Parts), "reasoning:r|text:Type.</think>")
}

func TestBracketsAreTagsOnlyForMistralsModels(t *testing.T) {
	const said = "[THINK]Hm.[/THINK]Yes."
	draft := model.NewDraft(func(model.Delta) {})
	draft.Content(model.Target{ID: "qwen3"}, "chat").Write(said)
	wantIn(t, outline(draft.Reply(true).Parts), "text:"+said)
}

func TestAClosingTagBeforeACallEndsReasoning(t *testing.T) {
	draft := model.NewDraft(func(model.Delta) {})
	draft.Content(model.Target{}, "chat").Write("so look it up </think>\n\n")
	draft.Open(model.Part{Kind: model.PartCall, ToolName: "search"})
	if parts := draft.Reply(true).Parts; len(parts) != 2 || outline(parts[:1]) != "reasoning:so look it up" {
		t.Error(outline(parts))
	}
}

func TestTokensSpellOnlyTheAnswer(t *testing.T) {
	for said, want := range map[string]string{
		"<think>It is 1789.</think> Look it up.":                              "Look it up.",
		"Of course!\n<think>It is 1789.</think>Look it\n<think>b</think> up.": "Of course!\nLook it\nup.",
	} {
		s := double.New(t)
		s.Queue(double.Reply{Text: said})
		c := newTalk()
		c.Tools, c.Alternatives = nil, 2
		_, reply := c.step(t, chatter(s.URL))
		spelled := ""
		for _, token := range reply.Tokens {
			spelled += token.Text
		}
		if spelled != want {
			t.Errorf("the tokens of %q spell %q", said, spelled)
		}
	}
}
