package foreign_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glassbox/internal/core/foreign"
)

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// samples have what the provider double does not take. Each is written as no encoder would write it.
var samples = map[foreign.Format]string{
	foreign.Messages: ` { "model":"claude-x", "max_tokens":4000, "thinking":{"type":"enabled","budget_tokens":3000}, "novel":[1e0],
 "system":[{"type":"text","text":"x-anthropic-billing-header: cch=1;"},{"type":"text","text":"You are Claude Code, a CLI."},{"type":"text","text":"Caf\u00e9."},{"type":"text","text":"Be kind.",` + marker + `}],
 "tools":[{"type":"web_search_20250305","name":"web_search"},{"name":"find","input_schema":{"properties":{}},` + marker + `},{"name":"late","defer_loading":true,"input_schema":{"type":"object"}}],
 "tool_choice":{"type":"tool","name":"find"},
 "messages":[{"role":"user","content":[{"type":"document","title":"a.pdf","source":{"type":"base64","media_type":"application/pdf","data":"JVBERi0x"}},{"type":"text","text":"Go"}]},
  {"role":"assistant","content":[{"type":"server_tool_use","id":"s1","name":"web_search","input":{}},{"type":"web_search_tool_result","tool_use_id":"s1","content":[]},{"type":"text","text":" "},{"type":"tool_use","id":"a","name":"find","input":{ "q" : 1 }},{"type":"tool_use","id":"b","name":"find","input":{}}]},
  {"role":"user","content":[{"type":"tool_result","tool_use_id":"b","content":[{"type":"tool_reference","tool_name":"late"}]},{"type":"tool_result","tool_use_id":"a","content":[{"type":"text","text":"One"},{"type":"image","source":{"type":"base64","media_type":"image/png","data":"PIXEL"}},{"type":"text","text":"Two"}],` + marker + `}]},
  {"role":"assistant","content":"So"}] }
`,
	foreign.Chat: `{"model":"m","temperature":0.50,"functions":[{"name":"old"}],"messages":[{"role":"developer","content":"Be brief."},{"role":"user","name":"ann","content":"A"},{"role":"user","content":[{"type":"input_audio","input_audio":{"format":"wav","data":"AAAA"}}]},
 {"role":"assistant","content":""},{"role":"assistant","content":null,"refusal":"No."},{"role":"system","content":"Try."},{"role":"assistant","reasoning":"Hm.","function_call":{"name":"old","arguments":"{broken"}},{"role":"function","name":"old","content":[1, 2]}]}`,
	foreign.Responses: `{"model":"gpt-x","previous_response_id":"resp_1","instructions":"Be brief.","tools":[{"type":"mcp","server_label":"docs","authorization":"secret"},{"type":"custom","name":"patch"},
 {"type":"namespace","name":"clock","tools":[{"type":"function","name":"patch","parameters":{"type":"object"}}]}],
 "input":[{"type":"function_call_output","call_id":"earlier","output":"Done"},{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"A"},{"type":"summary_text","text":"B"}],"encrypted_content":"x"},
 {"type":"web_search_call","id":"ws_1","status":"completed"},{"type":"custom_tool_call","id":"ctc_1","call_id":"c","name":"patch","input":"+ a"},{"role":"developer","content":"Mind."},{"type":"custom_tool_call_output","call_id":"c","output":"Ok"},
 {"role":"user","content":[{"type":"input_image","file_id":"file_1"}]}]}`,
	foreign.Gemini: `{"model":"gemini-x","project":"p","request":{"system_instruction":{"parts":{"text":"Be brief."}},"generation_config":{"max_output_tokens":50,"thinking_config":{"thinking_budget":9}},
 "tools":[{"googleSearch":{}},{"function_declarations":[{"name":"add","parameters":{"type":"OBJECT"}}]}],"contents":[{"parts":[{"text":"Go"}]},
 {"role":"model","parts":[{"text":""},{"function_call":{"name":"add","args":{"\u006e":1}},"thought_signature":"c2ln"},{"function_call":{"name":"add","args":{"n":2}}}]},
 {"role":"user","parts":[{"function_response":{"id":"made-up","name":"add","response":{"output":"One"}}},{"function_response":{"name":"add","response":{"n":2},"parts":[{"inline_data":{"mime_type":"image/png","data":"PIXEL"}}]}},{"text":"And?"}]}]}}`,
}

func TestWhatARequestHolds(t *testing.T) {
	for f, want := range map[foreign.Format][]string{
		foreign.Messages: {
			`claude-x "You are Claude Code, a CLI.\n\nCafé.\n\nBe kind." 4000 `, "web_search", "find", "late",
			"document a.pdf: A file of 6 B (application/pdf), which is not shown here", "user : Go",
			`reminder part not understood: {"type":"server_tool_use","id":"s1","name":"web_search","input":{}}`,
			`reminder part not understood: {"type":"web_search_tool_result","tool_use_id":"s1","content":[]}`,
			`tool-call finda: {"q":1}`, "tool-call findb: {}", `tool-result findb: {"type":"tool_reference","tool_name":"late"}`,
			"tool-result finda: One\nTwo", "document picture-1.png: A picture, 2 × 1 pixels", "assistant : So",
		},
		foreign.Chat: {
			`m "Be brief." 0 `, "old", "user : A", "document document: A file of 3 B (audio/wav), which is not shown here", "assistant : No.",
			"reminder system message: Try.", "reasoning : Hm.", "tool-call old: {broken", "tool-result old: [1,2]",
		},
		foreign.Responses: {
			`gpt-x "Be brief." 0 resp_1`, "docs", "patch", "patch_2", "tool-result unknownearlier: Done", "reasoning : A\n\nB",
			`reminder part not understood: {"type":"web_search_call","id":"ws_1","status":"completed"}`, `tool-call patchc: {"input":"+ a"}`,
			"reminder developer message: Mind.", "tool-result patchc: Ok", "document picture-1: A picture that the request only points to: file_1",
		},
		foreign.Gemini: {
			`gemini-x "Be brief." 50 `, "googleSearch", "add", "user : Go", `tool-call add: {"n":1}`, `tool-call add: {"n":2}`,
			"tool-result add: One", `tool-result add: {"n":2}`, "document picture-1.png: A picture, 2 × 1 pixels", "user : And?",
		},
	} {
		r := mustRead(t, f, samples[f])
		detected, _ := foreign.Detect(r.Body)
		got := []string{fmt.Sprintf("%s %q %d %s", r.Model, r.Instructions, r.Tuning.MaxOutput, r.Continues)}
		for _, def := range r.Tools {
			if got = append(got, def.Name); !strings.HasPrefix(string(def.Schema), `{"type":"object"`) || strings.Contains(def.Description, "secret") {
				t.Errorf("%s is given as %s %s", def.Name, def.Description, def.Schema)
			}
		}
		for _, p := range r.Parts {
			m := p.Card.Metadata
			got = append(got, fmt.Sprintf("%s %s: %s", p.Card.Type, m.Author+m.FileName+m.ToolName+m.CallID, p.Card.Content))
		}
		same(t, got, want)
		same(t, []any{detected, r.Flaw}, []any{f, nil})
	}
}

func TestAKeyIgnoresWhatClientsDoToAnEcho(t *testing.T) {
	frames := map[foreign.Format]string{
		foreign.Messages: `{"messages":[{"role":"assistant","content":%s}]}`, foreign.Chat: `{"messages":[{"role":"assistant",%s}]}`,
		foreign.Responses: `{"input":[%s]}`, foreign.Gemini: `{"contents":[{"role":"model","parts":[%s]}]}`,
	}
	for _, c := range []struct {
		format            foreign.Format
		said, echo, other string
	}{
		{foreign.Messages, `"Hi\n"`, `[{"text":"H\u0069","type":"text","citations":null,` + marker + `}]`, `"hi"`},
		{
			foreign.Messages, `[{"type":"tool_use","id":"a","name":"f","input":{"x":1,"y":2},"caller":{}}]`,
			`[{"input":{"y": 2, "x": 1},"name":"f","id":"a","type":"tool_use"}]`, `[{"type":"tool_use","id":"a","name":"f","input":{"x":2,"y":1}}]`,
		},
		{foreign.Chat, `"reasoning":"Hm"`, `"reasoning_content":"Hm ","content":""`, `"content":"Hm"`},
		{
			foreign.Responses, `{"type":"message","id":"msg_1","status":"completed","role":"assistant","content":[{"type":"output_text","text":"Hi","annotations":[]}]}`,
			`{"role":"assistant","content":"Hi"}`, `{"role":"user","content":"Hi"}`,
		},
		{foreign.Responses, `{"type":"web_search_call","id":"ws_1","status":"completed","action":{"q":1}}`, `{"action":{"q":1},"type":"web_search_call","more":null}`, `{"type":"web_search_call"}`},
		{foreign.Gemini, `{"functionCall":{"name":"f"}}`, `{"function_call":{"id":"f-1","name":"f","args":{}},"thoughtSignature":"skip"}`, `{"functionCall":{"name":"g"}}`},
	} {
		key := func(block string) foreign.Key {
			return mustRead(t, c.format, fmt.Sprintf(frames[c.format], block)).Parts[0].Key
		}
		if key(c.said) != key(c.echo) || key(c.said) == key(c.other) {
			t.Errorf("%s should match %s and not %s", c.said, c.echo, c.other)
		}
	}
}

func TestWhatIsNoRequestIsRefused(t *testing.T) {
	for body, want := range map[string]string{
		`{"messages":[`: "not JSON", `[]`: "not a JSON object", `{"messages":5}`: "messages must be a list",
		`{"messages":[` + strings.Repeat("1,", 500_001) + `1]}`: "more than 500,000 values",
	} {
		if _, err := foreign.Read(foreign.Chat, []byte(body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gave %v, and not %q", body, err, want)
		}
	}
	mustRead(t, foreign.Responses, `{"input":"`+strings.Repeat(`\",`, 500_001)+`"}`)
}

func BenchmarkRequest(b *testing.B) {
	c := clients["Claude Code"]
	history := []string{fmt.Sprintf(c.asks[0], "Go")}
	for i := range 100 {
		history = append(history, fmt.Sprintf(`{"role":"assistant","content":[{"type":"tool_use","id":"t%d","name":"look","input":{"q":"a"}}]}`, i),
			fmt.Sprintf(c.results, fmt.Sprintf(c.answers[0], fmt.Sprint("t", i), strings.Repeat(`A line of a file.\n`, 100))))
	}
	r := mustRead(b, c.format, string(c.body(history)))
	b.Run("Read", func(b *testing.B) {
		for b.SetBytes(int64(len(r.Body))); b.Loop(); {
			_, _ = foreign.Read(c.format, r.Body)
		}
	})
	b.Run("Rewrite", func(b *testing.B) {
		change := unchanged(r)
		for b.SetBytes(int64(len(r.Body))); b.Loop(); {
			_, _ = r.Rewrite(change)
		}
	})
}
