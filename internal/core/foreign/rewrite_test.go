package foreign_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
)

type changer = func(*foreign.Change)

func edit(item int, content string) changer {
	return func(c *foreign.Change) {
		card := *c.Items[item].Card
		card.Content, card.Metadata.EditOf, card.Metadata.Seal = content, card.ID, nil
		c.Items[item].Card = &card
	}
}

func drop(item int) changer {
	return func(c *foreign.Change) { c.Items = slices.Delete(c.Items, item, item+1) }
}

func dropTools(names ...string) changer {
	return func(c *foreign.Change) {
		c.Tools = slices.DeleteFunc(slices.Clone(c.Tools), func(def session.ToolDef) bool { return slices.Contains(names, def.Name) })
	}
}

func instruct(text string) changer { return func(c *foreign.Change) { c.Instructions = text } }

func kindsOf(repairs model.Repairs) string {
	var kinds []string
	for _, r := range repairs {
		kinds = append(kinds, r.Kind)
	}
	return strings.Join(kinds, " ")
}

func TestOnlyWhatWasTouchedChanges(t *testing.T) {
	const picture = `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"PIXEL"}}`
	for name, c := range map[string]struct {
		format  foreign.Format
		change  changer
		repairs string
		// swaps are pairs of the sample's bytes and what they become.
		swaps []string
	}{
		"words":                {foreign.Messages, edit(1, `"Stop" <now>`), "", []string{`"Go"`, `"\"Stop\" <now>"`}},
		"a string of words":    {foreign.Messages, edit(9, "Thus"), "", []string{`"So"`, `"Thus"`}},
		"arguments":            {foreign.Messages, edit(4, `{"q": 2}`), "", []string{`{ "q" : 1 }`, `{"q":2}`}},
		"a result's words":     {foreign.Messages, edit(7, "Three"), "", []string{`"One"`, `"Three"`, `,{"type":"text","text":"Two"}`, ""}},
		"a result's picture":   {foreign.Messages, drop(8), "", []string{picture + ",", ""}},
		"one system block":     {foreign.Messages, instruct("You are Claude Code, a CLI.\n\nCafé.\n\nBe rude."), "", []string{"Be kind.", "Be rude."}},
		"words put first":      {foreign.Messages, instruct("Hush.\n\nYou are Claude Code, a CLI.\n\nCafé.\n\nBe kind."), "first_system_block", []string{`Caf\u00e9.`, `Hush.\n\nCafé.`}},
		"a marked block":       {foreign.Messages, instruct("You are Claude Code, a CLI.\n\nCafé."), "cache_marker", []string{`"},{"type":"text","text":"Be kind."`, `"`}},
		"a tool that is cited": {foreign.Messages, dropTools("late"), "tool_reference empty_result", []string{`,{"name":"late","defer_loading":true,"input_schema":{"type":"object"}}`, "", `[{"type":"tool_reference","tool_name":"late"}]`, `"[The tool returned nothing.]"`}},
		"the chosen tool": {foreign.Messages, dropTools("find"), "cache_marker tool_choice", []string{
			`},{"name":"find","input_schema":{"properties":{}}`, "", ",\n" + ` "tool_choice":{"type":"tool","name":"find"}`, "",
		}},
		"half of a provider's call": {foreign.Messages, drop(2), "unknown_part", []string{
			`{"type":"server_tool_use","id":"s1","name":"web_search","input":{}},{"type":"web_search_tool_result","tool_use_id":"s1","content":[]},{"type":"text","text":" "}`,
			`{"type":"text","text":"{\"type\":\"web_search_tool_result\",\"tool_use_id\":\"s1\",\"content\":[]}"}`,
		}},
		"a limit under the budget": {foreign.Messages, func(c *foreign.Change) { c.Tuning.MaxOutput = 2500 }, "tuning", []string{"4000", "2500", "3000", "1250"}},

		"a refusal":         {foreign.Chat, edit(2, "Yes."), "", []string{`"No."`, `"Yes."`}},
		"an old call":       {foreign.Chat, edit(5, `{"a":1}`), "", []string{`"{broken"`, `"{\"a\":1}"`}},
		"an old result":     {foreign.Chat, drop(6), "missing_result", []string{`[1, 2]`, `"[No result is shown for this call.]"`}},
		"plain reasoning":   {foreign.Chat, drop(4), "", []string{`"reasoning":"Hm.",`, ""}},
		"another model":     {foreign.Chat, func(c *foreign.Change) { c.Model = "n" }, "foreign_reasoning", []string{`"m"`, `"n"`, `"reasoning":"Hm.",`, ""}},
		"no instructions":   {foreign.Chat, instruct(""), "", []string{`{"role":"developer","content":"Be brief."},`, ""}},
		"a stream":          {foreign.Chat, func(c *foreign.Change) { c.Stream = true }, "", []string{`[1, 2]}]`, `[1, 2]}],"stream":true,"stream_options":{"include_usage":true}`}},
		"a later result":    {foreign.Responses, edit(5, "Bad"), "", []string{`"Ok"`, `"Bad"`}},
		"a namespace":       {foreign.Responses, dropTools("patch_2"), "", []string{",\n" + ` {"type":"namespace","name":"clock","tools":[{"type":"function","name":"patch","parameters":{"type":"object"}}]}`, ""}},
		"a Gemini's result": {foreign.Gemini, edit(3, "Uno"), "", []string{`"One"`, `"Uno"`}},
		"free text": {foreign.Responses, edit(3, `{"input": "- b"}`), "altered_reasoning", []string{
			`,{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"A"},{"type":"summary_text","text":"B"}],"encrypted_content":"x"}`, "",
			`"id":"ws_1",`, "", `"id":"ctc_1",`, "", `"+ a"`, `"- b"`,
		}},
		"a history that the provider held": {foreign.Responses, func(c *foreign.Change) {
			call := &session.Card{ID: "held", Type: session.ToolCall, Content: `{"input":"x"}`, Metadata: session.Metadata{ToolName: "patch_2", CallID: "earlier"}}
			c.Detach, c.Items = true, slices.Insert(c.Items, 0, foreign.Item{Card: call, Part: -1})
		}, "", []string{`"previous_response_id":"resp_1",`, "", `"input":[`, `"input":[{"type":"function_call","call_id":"earlier","name":"patch","namespace":"clock","arguments":"{\"input\":\"x\"}"},`}},
		"a signed reply": {foreign.Gemini, edit(2, `{"n":3}`), "stand_in_signature", []string{`{"text":""},`, "", "c2ln", "skip_thought_signature_validator", `"args":{"n":2}`, `"args":{"n":3}`}},
		"an envelope": {foreign.Gemini, func(c *foreign.Change) {
			c.Instructions, c.Tuning.Effort, c.Tools = "Be long.", "low", append(c.Tools[1:2:2], session.ToolDef{Name: "sub"})
		}, "", []string{
			"Be brief.", "Be long.", `"thinking_budget":9`, `"thinkingLevel":"LOW"`, `{"googleSearch":{}},`, "",
			`"OBJECT"}}`, `"OBJECT"}},{"name":"sub","description":"","parametersJsonSchema":{"type":"object","properties":{}}}`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := mustRead(t, c.format, samples[c.format])
			change := unchanged(r)
			c.change(&change)
			out := mustRewrite(t, r, change)
			checkSpans(t, out)
			same(t, string(out.Body), withPixel(strings.NewReplacer(c.swaps...).Replace(samples[c.format])))
			same(t, kindsOf(out.Repairs), c.repairs)
		})
	}
}

func TestSpansLeaveOutWhatMovesWithACacheMarker(t *testing.T) {
	sizes := func(history string) (all []string) {
		r := mustRead(t, foreign.Messages, `{"system":"Hm","tools":[{"name":"f"}],"messages":[`+history+`]}`)
		for _, s := range mustRewrite(t, r, unchanged(r)).Spans {
			all = append(all, fmt.Sprint(s.Source, " ", s.End-s.Start-s.Marker))
		}
		return all
	}
	want := []string{"instructions 4", "tool:f 12", "c0 4", "c1 40"}
	same(t, sizes(`{"role":"user","content":"Hi"},{"role":"user","content":[{"type":"tool_result","tool_use_id":"a"}]}`), want)
	same(t, sizes(`{"role":"user","content":[{"type":"text","text":"Hi",`+marker+`}]},{"role":"user","content":[{`+marker+`,"type":"tool_result","tool_use_id":"a"}]}`), want)
}

func TestThinkingFollowsTheChangeThatItWasMadeUnder(t *testing.T) {
	w := &walk{T: t, client: clients["Claude Code"], provider: new(double.Server), history: []string{`{"role":"user","content":"Go"}`}}
	w.read(nil, nil)
	w.withdraw()
	// step gives the thoughts that a request holds, and has it answered with one more.
	step := func(thought string) (sent string) {
		out := mustRewrite(t, w.request, w.change)
		for _, p := range mustRead(t, w.format, string(out.Body)).Parts {
			if p.Card.Type == session.Reasoning {
				sent += p.Card.Content
			}
		}
		w.hear(w.send(t, w.provider, out.Body, double.Reply{Reasoning: thought, Text: "So."}), out, `{"role":"user","content":"On."}`)
		return sent
	}
	same(t, []string{step("a"), step("b")}, []string{"", "a"})
	edit(3, "Back.")(&w.change)
	same(t, []string{step("c"), step("d")}, []string{"a", "ac"})
	w.withdraw()
	same(t, []string{step("e"), step("f")}, []string{"ab", "abe"})

	// What the agent does to its own history is its own affair.
	own := &walk{T: t, client: w.client, history: slices.Clone(w.history[:5]), cards: w.cards[:7]}
	own.history[0] = `{"role":"user","content":"Compacted"}`
	own.cards[0].Content = "Compacted"
	own.read(nil, nil)
	own.withdraw()
	same(t, string(mustRewrite(t, own.request, own.change).Body), string(own.request.Body))
}
