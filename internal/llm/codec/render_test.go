package codec_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
)

const marker = `,"cache_control":{"type":"ephemeral"}`

func TestExactBytesAndSpans(t *testing.T) {
	c := newTalk().say("<rules> & é\u2028\x00\xff\"").hear(model.Part{Kind: model.PartText, Text: "Sum:"}, call("t1", `{ "b": 1.0, "a": "\u003c\ud800" }`))
	const odd, args = "<rules> & é\u2028\\u0000\uFFFD\\\"", "{\"b\":1.0,\"a\":\"<\uFFFD\"}"
	// «source|bytes» marks a span.
	for want, m := range map[string]model.Model{
		`{"model":"claude-sonnet-5-5","max_tokens":8192,"stream":true,"thinking":{"type":"adaptive","display":"summarized"},` +
			`"tools":[«tool:add|{"name":"add","description":"Adds <two> numbers.","input_schema":{"type":"object"}}»],` +
			`"system":[«instructions|{"type":"text","text":"Be brief."` + marker + `}»],"messages":[` +
			`{"role":"user","content":[«c1|{"type":"text","text":"Hello"}»,«c2|{"type":"text","text":"` + odd + `"` + marker + `}»]},` +
			`{"role":"assistant","content":[«c3|{"type":"text","text":"Sum:"}»,«c4|{"type":"tool_use","id":"t1","name":"add","input":` + args + `}»]},` +
			`{"role":"user","content":[«c5|{"type":"tool_result","tool_use_id":"t1","content":"42"` + marker + `}»]}]}`: claude(""),
		`{"model":"double-chat","stream":true,"stream_options":{"include_usage":true},` +
			`"tools":[«tool:add|{"type":"function","function":{"name":"add","description":"Adds <two> numbers.","parameters":{"type":"object"}}}»],` +
			`"messages":[{"role":"system","content":"«instructions|Be brief.»"},{"role":"user","content":"«c1|Hello»\n\n«c2|` + odd + `»"},` +
			`{"role":"assistant","content":"«c3|Sum:»","tool_calls":[«c4|{"id":"t1","type":"function","function":{"name":"add","arguments":"` + strings.ReplaceAll(args, `"`, `\"`) + `"}}»]},` +
			`«c5|{"role":"tool","tool_call_id":"t1","content":"42"}»]}`: chatter(""),
		`{"model":"double-ollama:latest","stream":true,"truncate":false,"shift":false,"options":{"num_ctx":100000},` +
			`"tools":[«tool:add|{"type":"function","function":{"name":"add","description":"Adds <two> numbers.","parameters":{"type":"object"}}}»],` +
			`"messages":[{"role":"system","content":"«instructions|Be brief.»"},{"role":"user","content":"«c1|Hello»\n\n«c2|` + odd + `»"},` +
			`{"role":"assistant","content":"«c3|Sum:»","tool_calls":[«c4|{"id":"t1","function":{"name":"add","arguments":` + args + `}}»]},` +
			`«c5|{"role":"tool","tool_name":"add","tool_call_id":"t1","content":"42"}»]}`: ollamer(""),
		`{"model":"gpt-6.2-sol","stream":true,"store":false,"include":["reasoning.encrypted_content"],"reasoning":{"summary":"auto"},` +
			`"tools":[«tool:add|{"type":"function","name":"add","description":"Adds <two> numbers.","parameters":{"type":"object"},"strict":false}»],` +
			`"instructions":«instructions|"Be brief."»,"input":[` +
			`{"type":"message","role":"user","content":[«c1|{"type":"input_text","text":"Hello"}»,«c2|{"type":"input_text","text":"` + odd + `"}»]},` +
			`«c3|{"type":"message","role":"assistant","content":"Sum:"}»,` +
			`«c4|{"type":"function_call","call_id":"t1","name":"add","arguments":"` + strings.ReplaceAll(args, `"`, `\"`) + `"}»,` +
			`«c5|{"type":"function_call_output","call_id":"t1","output":"42"}»]}`: gpt(""),
		`{"generationConfig":{"thinkingConfig":{"includeThoughts":true}},` +
			`"tools":[{"functionDeclarations":[«tool:add|{"name":"add","description":"Adds <two> numbers.","parametersJsonSchema":{"type":"object"}}»]}],` +
			`"systemInstruction":{"parts":[«instructions|{"text":"Be brief."}»]},"contents":[` +
			`{"role":"user","parts":[«c1|{"text":"Hello"}»,«c2|{"text":"` + odd + `"}»]},` +
			`{"role":"model","parts":[«c3|{"text":"Sum:"}»,«c4|{"functionCall":{"id":"t1","name":"add","args":` + args + `},` + standIn + `}»]},` +
			`{"role":"user","parts":[«c5|{"functionResponse":{"id":"t1","name":"add","response":{"output":"42"}}}»]}]}`: geminier(""),
	} {
		r := render(t, m, c.Request)
		got, at := "", 0
		for _, s := range r.Spans {
			got, at = got+fmt.Sprintf("%s«%s|%s»", r.Body[at:s.Start], s.Source, r.Body[s.Start:s.End]), s.End
		}
		if got += string(r.Body[at:]); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		r.Repairs = slices.DeleteFunc(r.Repairs, isStandIn)
		wantRepairs(t, r, "")
	}
}

func TestEachRequestExtendsTheLastAndHitsTheCache(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		m := connect(s.URL, func(t *model.Target) {
			t.Info.Price = &model.Price{Input: 2, Output: 10, CacheRead: 0.1, CacheWrite: 2.5}
		})
		c := newTalk()
		c.Instructions = strings.Repeat("Be brief. ", 1700)
		var before []byte
		var prompt int
		for i := range 6 {
			s.Queue(double.Reply{Reasoning: "Let me add.", Text: "Adding now.", Calls: []double.Call{{Name: "add"}, {Name: "add", Args: `{"a": 1}`}}[:i%3]})
			r, reply := c.step(t, m)
			wantRepairs(t, r, "")
			if !bytes.Equal(r.Body, s.Last().Body) {
				t.Fatal("the bytes sent are not the bytes rendered")
			}
			body := bytes.ReplaceAll(r.Body, []byte(marker), nil)
			if !bytes.HasPrefix(body, before) || bytes.Count(body, []byte("Let me add.")) != i {
				t.Fatalf("request %d does not extend the last:\n%s\n%s", i, before, body)
			}
			u := reply.Usage
			if via(t, "ollama") { // which reports no cache
				prompt = 0
			}
			if u.CacheReadTokens != prompt || u.Prompt() > len(body)/4+20 {
				t.Errorf("step %d: usage %+v after a prompt of %d tokens", i, u, prompt)
			}
			cost := float64(u.InputTokens)*2 + float64(u.OutputTokens)*10 + float64(u.CacheReadTokens)*0.1 + float64(u.CacheWriteTokens)*2.5
			if via(t, "openrouter", "openrouter-claude") {
				cost = double.OpenRouterCost * 1e6
			}
			if math.Abs(*u.CostUSD-cost/1e6) > 1e-12 {
				t.Errorf("cost = %v, want %v", *u.CostUSD, cost/1e6)
			}
			before, prompt = bytes.TrimSuffix(body, []byte("]}")), u.Prompt()
		}
	})
}

func TestWithoutInstructionsTheToolsAreMarked(t *testing.T) {
	c := newTalk()
	c.Instructions = " \n"
	body := render(t, claude(""), c.Request).Body
	wantIn(t, body, `{"type":"object"}`+marker+`}],"messages"`)
}

func TestCost(t *testing.T) {
	url := serveText(t, sse(`{"choices":[],"usage":{"prompt_tokens":1000,"completion_tokens":100,"prompt_tokens_details":{"cached_tokens":900}}}`, "[DONE]"))
	usual, long := &model.Price{Input: 10, Output: 20, CacheRead: 1}, &model.Price{Input: 100}
	for want, change := range map[string]func(*model.Target){
		``:                  func(*model.Target) {},
		`,"costUsd":0`:      func(t *model.Target) { t.Info.Price = &model.Price{} },
		`,"costUsd":0.0039`: func(t *model.Target) { t.Info.Price, t.Options.LongPrice, t.Options.LongPrompt = usual, long, 1000 },
		`,"costUsd":0.01`:   func(t *model.Target) { t.Info.Price, t.Options.LongPrice, t.Options.LongPrompt = usual, long, 999 },
	} {
		reply, _, _ := ask(t, chatter(url, change))
		got, _ := json.Marshal(reply.Usage)
		wantIn(t, got, `{"inputTokens":100,"cacheReadTokens":900,"cacheWriteTokens":0,"outputTokens":100`+want+`}`)
	}
}

func TestToolHistoryWithoutTools(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		history := func() *talk { return newTalk().hear(call("t1", `{"a":1}`)) }
		off := history()
		off.Tools = nil
		switchedOff, _ := off.step(t, connect(s.URL))
		wantRepairs(t, switchedOff, "tools_as_text[c2 c3]")
		unable, _ := history().step(t, connect(s.URL, noTools))
		wantRepairs(t, unable, "no_tools[] tools_as_text[c2 c3]")
		for _, r := range []model.Rendered{switchedOff, unable} {
			wantIn(t, r.Body, `[Called the tool add with {\"a\":1}]`, `[The tool add answered]\n42`)
			if bytes.Contains(r.Body, []byte(`"tools"`)) {
				t.Errorf("tools were sent: %s", r.Body)
			}
		}
	})
}

func TestForeignIDsAndNames(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		odd := call("shortid03", "{}")
		odd.ToolName = "functions.add"
		c := newTalk().hear(call("functions.add:0", "{}"), call(strings.Repeat("x", 41), "{}"), odd)
		r, _ := c.step(t, connect(s.URL))
		r.Repairs = slices.DeleteFunc(r.Repairs, isStandIn)
		wantRepairs(t, r, "call_id[c2 c3] tool_name[c4]")

		// A later call whose own id is an earlier replacement must not collide with it.
		taken := regexp.MustCompile(`id":"(\w{9})"`).FindSubmatch(r.Body)[1]
		r, _ = c.hear(call(string(taken), "{}")).step(t, connect(s.URL))
		r.Repairs = slices.DeleteFunc(r.Repairs, isStandIn)
		wantRepairs(t, r, "call_id[c2 c3 c10] tool_name[c4]")
	})
}

func TestAFailedResultIsStillAFailure(t *testing.T) {
	s := double.New(t)
	for _, c := range []struct {
		connect             maker
		text, want, repairs string
	}{
		{claude, "No such city.", `"content":"No such city.","is_error":true`, ""},
		{claude, "", `"content":"Error","is_error":true`, "failed_result[c3]"},
		{chatter, "No such city.", `"content":"Error: No such city."`, "failed_result[c3]"},
		{ollamer, "No such city.", `"content":"Error: No such city."`, "failed_result[c3]"},
		{gpt, "No such city.", `"output":"Error: No such city."`, "failed_result[c3]"},
		{chatter, "error 5", `"content":"error 5"`, ""},
	} {
		talk := newTalk().hear(call("t1", "{}"))
		talk.Messages[2].Parts[0].Text, talk.Messages[2].Parts[0].IsError = c.text, true
		r, _ := talk.step(t, c.connect(s.URL))
		wantIn(t, r.Body, c.want)
		wantRepairs(t, r, c.repairs)
	}
}

func TestToolDefinitions(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		with := func(name, schema string) *talk {
			c := newTalk()
			c.Tools = []session.ToolDef{{Name: name, Schema: json.RawMessage(schema)}}
			return c
		}
		for _, schema := range []string{"", "{}", `{"properties":{}}`} {
			r, _ := with("mine", schema).step(t, connect(s.URL))
			wantRepairs(t, r, "tool_schema[]")
		}
		aliased, _ := with("my tool", `{"type":"object","properties":{}}`).step(t, connect(s.URL))
		wantIn(t, aliased.Body, `"my_tool"`)
		for _, c := range []*talk{with("mine", "null"), with("mine", "{"), with("mine", `{"type":"string"}`)} {
			_, err := connect(s.URL).Render(c.Request)
			wantFault(t, err, fault.BadRequest, c.Tools[0].Name)
		}
	})
}

func TestEndpointNamesTheKeyAndDoesNotHoldIt(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		withKey, _ := json.Marshal(connect(s.URL).Endpoint())
		without, _ := json.Marshal(connect(s.URL, func(t *model.Target) { t.Key = "" }).Endpoint())
		if bytes.Contains(withKey, []byte(double.Key)) || !bytes.Contains(withKey, []byte("THE_KEY")) || bytes.Contains(without, []byte("THE_KEY")) {
			t.Errorf("with a key: %s\nwithout: %s", withKey, without)
		}
	})
}

func BenchmarkRender(b *testing.B) {
	c := newTalk()
	for i := range 500 {
		c.hear(model.Part{Kind: model.PartText, Text: strings.Repeat("Some words. ", 300)}, call(fmt.Sprint("t", i), `{"a":1}`))
	}
	for name, m := range map[string]model.Model{"anthropic": claude(""), "chat": chatter("")} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.SetBytes(int64(len(render(b, m, c.Request).Body)))
			}
		})
	}
}
