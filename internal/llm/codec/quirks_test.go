package codec_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/codec/anthropic"
	"glassbox/internal/llm/codec/chat"
	"glassbox/internal/llm/codec/ollama"
	"glassbox/internal/testkit/double"
)

func TestEveryProviderHasAMaker(t *testing.T) {
	for _, p := range providers.All() {
		name := p.Format
		if p.Format == "chat" && !p.Own {
			name = p.ID
		}
		if makers[name] == nil {
			t.Errorf("no test here covers the provider %s: add %q to makers in helpers_test.go", p.ID, name)
		}
	}
}

func TestAnyProviderTakesOverFromAnyOther(t *testing.T) {
	eachFormat(t, func(t *testing.T, first maker, s *double.Server) {
		history := thoughtful(t, first(s.URL), s)
		for name, second := range makers {
			c := &talk{Request: clone(history.Request), cards: history.cards}
			r, _ := c.step(t, second(s.URL))
			if kept := thoughtsIn(r) != ""; kept != via(t, name) || !kept && r.Repairs[0].Kind != model.RepairForeignReasoning {
				t.Errorf("%s was sent %q, with the repairs %+v", name, thoughtsIn(r), r.Repairs)
			}
		}
	})
}

func TestReasoningGoesBackInTheProvidersOwnForm(t *testing.T) {
	for name, want := range map[string]string{
		"chat": `"reasoning_content":"thought1"`, "fireworks": `"reasoning_content":"thought1"`,
		"groq": `"reasoning":"thought1"`, "together": `"reasoning":"thought1"`, "ollama": `"thinking":"thought1"`,
		"mistral":           `"content":[{"type":"thinking","thinking":[{"type":"text","text":"thought1"}]},{"type":"text","text":"Adding."}]`,
		"openrouter-claude": `"reasoning_details":[{"type":"reasoning.text","format":"anthropic-claude-v1","index":0,"text":"thought1","signature":"`,
	} {
		s := double.New(t)
		m := makers[name](s.URL)
		wantIn(t, render(t, m, thoughtful(t, m, s).Request).Body, want)
	}
}

func TestDeepSeekGetsEmptyReasoningWhenItWasRemoved(t *testing.T) {
	s := double.New(t)
	m := makers["deepseek"](s.URL)
	c := thoughtful(t, m, s)
	c.Messages[1].Parts = c.Messages[1].Parts[1:]
	r, _ := c.step(t, m)
	wantIn(t, r.Body, `"reasoning_content":""`, `"reasoning_content":"thought2"`)
}

func TestGroqIsNeverSentReasoningContent(t *testing.T) {
	s := double.New(t)
	s.Configure(double.Options{Llama: true})
	// The same model, on a server that uses the other field.
	c := thoughtful(t, chatter(s.URL, func(t *model.Target) { t.ID = "openai/gpt-oss-120b" }), s)
	r, _ := c.step(t, makers["groq"](s.URL))
	wantRepairs(t, r, "foreign_reasoning[c2 c6 c10]")
}

func TestMistralGetsTheSameShortIDForACallAndItsResult(t *testing.T) {
	m, c := makers["mistral"](double.New(t).URL), newTalk().hear(call("call_abc123", "{}"))
	first, _ := c.step(t, m)
	second, _ := c.step(t, m)
	wantRepairs(t, second, "call_id[c2]")
	if !bytes.HasPrefix(second.Body, bytes.TrimSuffix(first.Body, []byte("]}"))) {
		t.Errorf("the id changed:\n%s\n%s", first.Body, second.Body)
	}
}

func TestMistralHearsFromTheAssistantBetweenAResultAndTheUser(t *testing.T) {
	r, _ := newTalk().hear(call("shortid01", "{}")).say("Stop").step(t, makers["mistral"](double.New(t).URL))
	wantRepairs(t, r, "turn_order[c4]")
}

func TestOpenRouterMarksTheCacheOnlyForClaude(t *testing.T) {
	c := newTalk().hear(call("t1", "{}"))
	wantIn(t, render(t, makers["openrouter-claude"](""), c.Request).Body, `"Be brief."`+marker, `"Hello"`+marker, `"42"`+marker)
	if body := render(t, makers["openrouter"](""), c.Request).Body; bytes.Contains(body, []byte(marker)) {
		t.Errorf("a marker in %s", body)
	}
	c.Messages[2].Parts[0].Text = "" // which as a block, the only place for a marker, would be refused
	c.step(t, makers["openrouter-claude"](double.New(t).URL))
}

func TestASignatureThatComesLastGoesBackOnlyWithItsWholeReply(t *testing.T) {
	s := double.New(t)
	m, c := makers["openrouter"](s.URL), newTalk()
	s.Queue(double.Reply{Reasoning: "hmm", Redacted: true, Calls: []double.Call{{Name: "add"}}})
	if _, reply := c.step(t, m); outline(reply.Parts) != "reasoning:hmm|reasoning:|call:add{}" {
		t.Errorf("reply %s", outline(reply.Parts))
	}
	r, _ := c.step(t, m)
	wantIn(t, r.Body, `{"type":"reasoning.encrypted","format":"google-gemini-v1","index":0,"data":"sealed-1"}`)
	c.Messages[1].Parts[1].Altered = true
	wantRepairs(t, render(t, m, c.Request), "altered_reasoning[c2 c3]")
}

func TestOnlyOpenRouterIsTakenAtItsWordOnCost(t *testing.T) {
	for _, c := range []struct{ maker, usage, want string }{
		{"openrouter", `"cost":0`, `"costUsd":0}`},
		{"openrouter", `"cost":0.25,"cost_details":{"upstream_inference_cost":2}`, `"costUsd":0.25}`},
		{"openrouter", `"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":2}`, `"costUsd":2.25}`},
		{"chat", `"cost":7`, `"outputTokens":0}`},
		{"chat", `"cost":{"total":7}`, `"outputTokens":0}`},
	} {
		reply, _, _ := ask(t, makers[c.maker](serveText(t, sse(`{"choices":[],"usage":{`+c.usage+`}}`, "[DONE]"))))
		got, _ := json.Marshal(reply.Usage)
		wantIn(t, got, c.want)
	}
}

func TestLlamaCppIsNeverAskedForLogprobsWithTools(t *testing.T) {
	s := double.New(t)
	s.Configure(double.Options{Llama: true})
	m := chatter(s.URL, able)
	r, _ := newTalk().step(t, m)
	r.Body = bytes.Replace(r.Body, []byte("{"), []byte(`{"logprobs":true,`), 1)
	_, err := m.Stream(t.Context(), r, func(model.Delta) {})
	wantFault(t, err, fault.ProviderRefused, "logprobs")
}

func TestWhatEachProvidersListStates(t *testing.T) {
	s := double.New(t)
	s.Configure(double.Options{Window: 9000})
	for provider, want := range map[string]model.Listed{
		"mistral":   {ID: "mistral-medium-2604", Window: 9000, Images: true},
		"groq":      {ID: "openai/gpt-oss-120b", Window: 9000, MaxOutput: 65_536},
		"deepseek":  {ID: "deepseek-flash"},
		"fireworks": {ID: "accounts/fireworks/models/glm-5p3", Window: 9000},
		"together":  {ID: "zai-org/GLM-5.3-Flash", Window: 9000, Price: &model.Price{Input: 0.15, Output: 0.5, CacheRead: 0.15, CacheWrite: 0.15}},
		"openrouter": {
			ID: "anthropic/claude-sonnet-5.5", Window: 9000, MaxOutput: 128_000, Images: true, Efforts: []string{"low", "medium", "high", "max"},
			Price: &model.Price{Input: 2, Output: 10, CacheRead: 0.1, CacheWrite: 2.5},
		},
	} {
		want.Owner = provider
		list, err := model.List(t.Context(), chat.Format, model.Target{BaseURL: s.URL + "/" + provider + "/v1", Key: double.Key})
		if err != nil || !reflect.DeepEqual(list, []model.Listed{want}) {
			t.Errorf("%s: %+v, %v", provider, list, err)
		}
	}
}

func TestOddListEntries(t *testing.T) {
	for _, c := range []struct {
		format model.Format
		fields string
		want   model.Listed
	}{
		{chat.Format, `"deprecation":"2027-01-31T12:00:00Z","capabilities":{"completion_chat":false,"function_calling":false}`, model.Listed{Retires: "2027-01-31", NoChat: true, NoTools: true}},
		{chat.Format, `"expiration_date":"2027-02-01","supported_parameters":[],"pricing":{"prompt":"-1","completion":"-1"}`, model.Listed{Retires: "2027-02-01", NoTools: true}},
		{chat.Format, `"shutdown_date":"soon","pricing":{"prompt":"0","completion":"0"}`, model.Listed{Price: &model.Price{}}},
		{chat.Format, `"type":"embedding","pricing":{"hourly":3,"input":0,"output":0}`, model.Listed{NoChat: true}},
		{chat.Format, `"pricing":{"input":0.000001,"output":0.000002},"capabilities":["x"],"context_length":7`, model.Listed{Window: 7}},
		{chat.Format, `"reasoning":{"mandatory":true,"supported_efforts":["high",null,"none"]}`, model.Listed{Efforts: []string{"high"}}},
		{
			anthropic.Format, `"retires_at":"2027-01-15T00:00:00Z","capabilities":{"image_input":{"supported":true},"effort":{"supported":true,"max":{"supported":true},"low":{"supported":true}}}`,
			model.Listed{Retires: "2027-01-15", Images: true, Efforts: []string{"low", "max"}},
		},
		{ollama.Format, `"name":"m","capabilities":["embedding"]`, model.Listed{NoChat: true, NoTools: true}},
	} {
		c.want.ID = "m"
		list, err := c.format.ParseList([]byte(strings.ReplaceAll(`{"data":[@],"models":[@]}`, "@", `{"id":"m",`+c.fields+`}`)))
		if err != nil || !reflect.DeepEqual(list, []model.Listed{c.want}) {
			t.Errorf("%s: %+v, %v", c.fields, list, err)
		}
	}
}
