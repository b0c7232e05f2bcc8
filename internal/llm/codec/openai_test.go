package codec_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/llm/codec/openai"
	"glassbox/internal/testkit/double"
)

func gpt(url string, changes ...func(*model.Target)) model.Model {
	return build(openai.Format, model.Target{ID: double.GPTModel, BaseURL: url + "/v1", Info: model.Info{Efforts: []string{"low", "high"}}}, changes)
}

func named(id string) func(*model.Target) { return func(t *model.Target) { t.ID = id } }

// changesToAReply each spoil the second round of thoughtful: reasoning c6, text c7 and call c8.
var changesToAReply = map[string]func(*talk){
	"edited text":   func(c *talk) { p := &c.Messages[3].Parts[1]; p.Text, p.Seal = "Edited.", nil },
	"edited call":   func(c *talk) { p := &c.Messages[3].Parts[2]; p.Text, p.Seal = `{"a":3}`, nil },
	"text offstage": func(c *talk) { c.Messages[3].Parts = slices.Delete(c.Messages[3].Parts, 1, 2) },
	"flagged":       func(c *talk) { c.Messages[3].Parts[1].Altered = true },
	"swapped text":  func(c *talk) { a, b := c.Messages[3].Parts, c.Messages[1].Parts; a[1].Seal = b[1].Seal },
	"reordered":     func(c *talk) { p := c.Messages[3].Parts; p[0], p[1] = p[1], p[0] },
}

func TestOpenAIGetsToolsWithReasoningThroughResponses(t *testing.T) {
	s := double.New(t)
	m := gpt(s.URL)
	r := render(t, m, thoughtful(t, m, s).Request)
	wantRepairs(t, r, "")
	wantIn(t, m.Endpoint().URL+" "+s.Last().Format, "/v1/responses openai")
	wantIn(t, r.Body, `{"type":"reasoning","id":"rs_000001_0","summary":[{"type":"summary_text","text":"thought1"}],"encrypted_content":"gAAAAA`,
		`{"type":"message","role":"assistant","phase":"commentary","id":"msg_000001_0_after_rs_000001_0","status":"completed","content":[{"type":"output_text","text":"Adding.","annotations":[]}]},`+
			`{"type":"function_call","id":"fc_000001_1_after_rs_000001_0","call_id":"call_000001_0","name":"add","arguments":"{\"b\":1,\"a\":2}"}`)
}

func TestEncryptedReasoningGoesBackWithItsFollowersOrNotAtAll(t *testing.T) {
	for name, change := range changesToAReply {
		t.Run(name, func(t *testing.T) {
			s := double.New(t)
			c := thoughtful(t, gpt(s.URL), s)
			change(c)
			r, _ := c.step(t, gpt(s.URL))
			wantRepairs(t, r, "altered_reasoning[c6]")
			if thoughtsIn(r) != "thought1 thought3" || bytes.Contains(r.Body, []byte("rs_000002")) {
				t.Errorf("sent %s", r.Body)
			}
		})
	}
}

func TestFollowersOfMissingReasoningLoseTheirIDsAndKeepTheirPhase(t *testing.T) {
	for repairs, change := range map[string]func(*model.Message){
		"":                      func(m *model.Message) { m.Parts = m.Parts[1:] },
		"reasoning_as_text[c6]": func(m *model.Message) { m.Parts[0].Seal = nil },
	} {
		s := double.New(t)
		c := thoughtful(t, gpt(s.URL), s)
		change(&c.Messages[3])
		r, _ := c.step(t, gpt(s.URL))
		wantRepairs(t, r, repairs)
		wantIn(t, r.Body, `{"type":"message","role":"assistant","phase":"commentary","content":"Adding."},{"type":"function_call","call_id":"call_000002_0"`)
	}
}

func TestOpenAIReasoningOutlivesChangesBeforeItButNotItsModel(t *testing.T) {
	s := double.New(t)
	c := thoughtful(t, gpt(s.URL), s)
	c.Instructions, c.Messages[0].Parts[0].Text = "Be long.", "Goodbye"
	r, _ := c.step(t, gpt(s.URL))
	wantRepairs(t, r, "")
	r, _ = c.step(t, gpt(s.URL, named(double.GPTLuna)))
	wantRepairs(t, r, "foreign_reasoning[c2 c6 c10]")
}

func TestOpenAIReasoningThatCannotBePairedIsLeftOut(t *testing.T) {
	for name, reply := range map[string]double.Reply{
		"a blank follower": {Reasoning: "hmm", Text: "\n", Calls: []double.Call{{Name: "add"}}},
		"cut":              {Reasoning: "hmm", Text: "So", Cut: true},
		"truncated":        {Reasoning: "hmm", Text: "So", Truncated: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := double.New(t)
			s.Queue(reply)
			got, _, _ := ask(t, gpt(s.URL))
			r, _ := newTalk().hear(got.Parts...).step(t, gpt(s.URL))
			wantRepairs(t, r, "altered_reasoning[c2]")
		})
	}
}

func TestOpenAITakesAReplyOnlyOnce(t *testing.T) {
	s, c := double.New(t), newTalk()
	s.Queue(double.Reply{Reasoning: "One.\n\nTwo.", Redacted: true, Text: "Yes."})
	_, reply := c.step(t, gpt(s.URL))
	if got := outline(reply.Parts); got != "reasoning:One.\n\nTwo.|reasoning:|text:Yes." || !reply.Parts[0].Summarized {
		t.Errorf("got %q", got)
	}
	r, _ := c.hear(reply.Parts...).step(t, gpt(s.URL))
	wantRepairs(t, r, "altered_reasoning[c6 c7]")
	wantIn(t, r.Body, `"summary":[],"encrypted_content"`, `"phase":"final_answer"`)
}

func TestOpenAISettings(t *testing.T) {
	for _, c := range []struct {
		id            string
		efforts       []string
		tuning        session.Tuning
		want, repairs string
	}{
		{double.GPTModel, []string{"low"}, session.Tuning{Effort: "low", Temperature: new(1.0), MaxOutput: 700}, `"max_output_tokens":700,"include":["reasoning.encrypted_content"],"reasoning":{"effort":"low","summary":"auto"}`, "tuning[]"},
		{double.GPTLuna, []string{"none", "low"}, session.Tuning{Temperature: new(1.0)}, `"include":["reasoning.encrypted_content"],"reasoning":{"summary":"auto"}`, "tuning[]"},
		{double.GPTLuna, []string{"none", "low"}, session.Tuning{Effort: "none", Temperature: new(0.0)}, `"reasoning":{"effort":"none"},"temperature":0`, ""},
		{double.GPTPlain, nil, session.Tuning{Temperature: new(0.5), MaxOutput: 1}, `"max_output_tokens":16,"temperature":0.5`, "tuning[]"},
	} {
		talk := newTalk()
		talk.Tuning = c.tuning
		r, _ := talk.step(t, gpt(double.New(t).URL, func(t *model.Target) { t.ID, t.Info.Efforts, t.Info.MaxTemperature = c.id, c.efforts, 2 }))
		wantIn(t, r.Body, `"store":false,`+c.want+`,"tools"`)
		wantRepairs(t, r, c.repairs)
	}
}

func TestOpenAIsListSaysWhatRetiresAndWhatDoesNotChat(t *testing.T) {
	list, err := openai.Format.ParseList([]byte(`{"data":[{"id":"gpt-4o","owned_by":"system","shutdown_date":"2027-01-15"},{"id":"text-embedding-3-small","shutdown_date":null},{}]}`))
	if want := []model.Listed{{ID: "gpt-4o", Owner: "system", Retires: "2027-01-15"}, {ID: "text-embedding-3-small", NoChat: true}}; err != nil || !reflect.DeepEqual(list, want) {
		t.Errorf("got %+v, %v", list, err)
	}
	list, err = model.List(t.Context(), openai.Format, model.Target{BaseURL: double.New(t).URL + "/v1", Key: double.Key})
	if err != nil || list[len(list)-1].ID != double.GPTModel {
		t.Errorf("got %+v, %v", list, err)
	}
	_, err = model.List(t.Context(), openai.Format, model.Target{BaseURL: serveText(t, "{}")})
	wantFault(t, err, fault.ProviderError)
}

func TestCachedTokensAreCountedOnce(t *testing.T) {
	for want, m := range map[string]model.Model{
		"{50 900 50 100 <nil>}": gpt(serveText(t, sse(`{"type":"response.completed","response":{"usage":{"input_tokens":1000,"input_tokens_details":{"cached_tokens":900,"cache_write_tokens":50},"output_tokens":100,"output_tokens_details":{"reasoning_tokens":60}}}}`))),
		"{100 900 0 100 <nil>}": geminier(serveText(t, sse(`{"usageMetadata":{"promptTokenCount":800,"candidatesTokenCount":5}}`,
			`{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":1000,"cachedContentTokenCount":900,"candidatesTokenCount":40,"thoughtsTokenCount":60}}`))),
	} {
		if reply, _, err := ask(t, m); err != nil || fmt.Sprint(*reply.Usage) != want {
			t.Errorf("got %+v, %v, want %s", reply.Usage, err, want)
		}
	}
}

func TestACallThatAFilterCutOffIsNotCompleted(t *testing.T) {
	reply, _, err := ask(t, gpt(serveText(t, sse(output("added", 0, `"type":"function_call","name":"f"`),
		`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`))))
	if !fault.Is(err, fault.ReplyRefused) || len(reply.Parts) > 0 || reply.FinishReason != "content_filter" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestReasoningWithoutItsWholeEncryptedContentHasNoSeal(t *testing.T) {
	reply, _, _ := ask(t, gpt(serveText(t, sse(output("added", 0, `"type":"reasoning","id":"rs_1","encrypted_content":"gAA"`), outputDelta("reasoning_summary_text", 0, "r")))))
	if len(reply.Parts) != 1 || reply.Parts[0].Seal != nil {
		t.Errorf("got %+v", reply.Parts)
	}
}

func output(verb string, index int, fields string) string {
	return fmt.Sprintf(`{"type":"response.output_item.%s","output_index":%d,"item":{%s}}`, verb, index, fields)
}

func outputDelta(kind string, index int, text string) string {
	return fmt.Sprintf(`{"type":"response.%s.delta","output_index":%d,"delta":%q}`, kind, index, text)
}

func init() {
	const completed = `{"type":"response.completed","response":{}}`
	message := output("added", 0, `"type":"message"`)
	failed := func(code string) string {
		return sse(`{"type":"response.failed","response":{"error":{"code":"` + code + `","message":"No"}}}`)
	}
	for name, c := range map[string]oddStream{
		"no deltas": {gpt, sse(output("done", 0, `"type":"reasoning","summary":[{"text":"r"},{"text":"s"}]`), output("done", 1, `"type":"message","content":[{"text":"a"}]`),
			output("done", 2, `"type":"function_call","name":"f","arguments":"{\"a\":1}"`), completed), "reasoning:r\n\ns|text:a|" + `call:f{"a":1}`, ""},
		"unknown events and items": {gpt, sse(`{"type":"response.audio.delta","delta":5}`, output("added", 1, `"type":"hologram","content":5`), outputDelta("output_text", 1, "x"),
			message, outputDelta("function_call_arguments", 0, "x"), outputDelta("output_text", 0, "a"), completed), "text:a", ""},
		"raw reasoning":   {gpt, sse(output("added", 0, `"type":"reasoning"`), outputDelta("reasoning_text", 0, "r"), completed), "reasoning:r", ""},
		"a flat error":    {gpt, sse(message, outputDelta("output_text", 0, "a"), `{"type":"error","code":"server_is_overloaded","message":"No"}`), "text:a", fault.ProviderError},
		"no credit":       {gpt, sse(`{"type":"error","error":{"type":"insufficient_quota","code":"insufficient_quota","message":"No"}}`), "", fault.QuotaExhausted},
		"too fast":        {gpt, failed("rate_limit_exceeded"), "", fault.RateLimited},
		"too long":        {gpt, failed("context_length_exceeded"), "", fault.ContextOverflow},
		"a bad prompt":    {gpt, failed("invalid_prompt"), "", fault.ProviderRefused},
		"a silent defeat": {gpt, strings.Replace(sse(completed), "completed", "failed", 1), "", fault.ProviderError},
	} {
		oddStreams["Responses: "+name] = c
	}
}

func FuzzResponsesStream(f *testing.F) { fuzzStream(f, gpt("")) }
