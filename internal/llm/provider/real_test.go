//go:build model

package provider

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/codec/anthropic"
	"glassbox/internal/llm/codec/chat"
)

// TestARealLlamaServer runs both codecs and all three ways of reaching
// llama.cpp against a pretrained model. It asks little of the model's wits.
func TestARealLlamaServer(t *testing.T) {
	file, program := os.Getenv("GLASSBOX_TEST_MODEL"), os.Getenv("GLASSBOX_LLAMA_SERVER")
	if file == "" || program == "" {
		t.Fatal("set GLASSBOX_TEST_MODEL to a GGUF file and GLASSBOX_LLAMA_SERVER to llama-server")
	}
	t.Setenv("LLAMA_ARG_THREADS", "1")
	s, env := newSite(t), []string{"GLASSBOX_LLAMA_SERVER", program, "GLASSBOX_LOCAL_WINDOW", "1024", "GLASSBOX_LOCAL_THINKING_BUDGET", "32"}
	r := s.start(env...)
	if err := r.StartLocal(wire.LocalStart{Path: file}); err != nil {
		t.Fatal(err)
	}
	r.Close()
	r = s.start(env...)
	name := r.Default(t.Context())
	if reply := greet(t, resolve(t, r, name)); len(reply.Parts) == 0 || *reply.Usage.CostUSD != 0 {
		t.Errorf("reply %+v", reply)
	}
	server, err := r.local.Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	for _, id := range []string{"llamacpp", "compatible"} {
		entry := wire.KeyEntry{Provider: id, BaseURL: server.BaseURL, Key: "wrong-key"}
		wantFault(t, r.SaveKey(t.Context(), entry), fault.ProviderAuth, "did not accept")
		entry.Key = server.Key
		save(t, r, entry)
		if info := resolve(t, r, r.Default(t.Context())).Info(); info.Name != id+"/"+server.Model || info.Window != 1024 || info.NoTools != server.NoTools {
			t.Errorf("info %+v for server %+v", info, server.Model)
		}
	}

	for base, format := range map[string]model.Format{server.BaseURL: chat.Format, strings.TrimSuffix(server.BaseURL, "/v1"): anthropic.Format} {
		m := model.New(format, model.Target{ID: server.Model, BaseURL: base, Key: server.Key, Info: model.Info{MaxOutput: 96, NoTools: server.NoTools, Counting: model.CountLocal, MaxTemperature: 2}})
		t.Run(m.Endpoint().URL[len(server.BaseURL)+1:], func(t *testing.T) {
			if converse(t, m); !server.NoTools {
				callsForParis(t, m, model.Request{Tools: []session.ToolDef{weatherTool}, Messages: []model.Message{user("Use the tool to get the weather in Paris.")}})
			}
		})
	}
}

func converse(t *testing.T, m model.Model) {
	req := model.Request{
		Instructions: "Answer in one short sentence. <Café, 東京>",
		Tuning:       session.Tuning{Temperature: new(0.7)},
		Tools:        []session.ToolDef{{Name: "lookup", Description: "Finds the secret word.", Schema: []byte(`{"type":"object","properties":{}}`)}},
		Messages: []model.Message{
			user("Look up the secret word."),
			{Role: model.RoleAssistant, Parts: []model.Part{{Kind: model.PartCall, CallID: "t1", ToolName: "lookup", Text: "{}"}}},
			{Role: model.RoleUser, Parts: []model.Part{{Kind: model.PartResult, CallID: "t1", Text: "The secret word is pineapple."}}},
			{Role: model.RoleAssistant, Parts: []model.Part{{Kind: model.PartText, Text: "I found it."}}},
			user("What is the secret word?"),
		},
	}
	// The model samples, so it has a few tries. All but the first must hit the cache.
	cached := func(u *session.Usage) bool {
		return m.Info().Cache != nil && m.Info().Cache.Unreported || u.CacheReadTokens > u.InputTokens
	}
	var prompt int
	var said []model.Part
	knows := false
	for try := 0; try < 2 || try < 6 && !knows; try++ {
		reply, err := send(t, m, req)
		if err != nil || reply.FinishReason == "" || reply.Usage.OutputTokens == 0 || try > 0 && (!cached(reply.Usage) || reply.Usage.Prompt() != prompt) {
			t.Fatalf("reply %+v, usage %+v, %v (%v)", reply, reply.Usage, err, errors.Unwrap(err))
		}
		prompt = reply.Usage.Prompt()
		for _, p := range reply.Parts {
			said, knows = append(said, p), knows || strings.Contains(strings.ToLower(p.Text), "pineapple")
		}
	}
	if !knows {
		t.Errorf("the tool's result did not reach the model: %+v", said)
	}

	if m.Info().Counting != "" {
		r, _ := m.Render(req) // it has just been sent
		if n, err := m.Count(t.Context(), r); err != nil || n != prompt {
			t.Errorf("counted %d tokens (%v), and the call used %d", n, err, prompt)
		}
	}

	_, err := send(t, m, model.Request{Messages: []model.Message{user(strings.Repeat("many words ", 2000))}})
	wantFault(t, err, fault.ContextOverflow, "offstage")
}

var weatherTool = session.ToolDef{
	Name: "get_weather", Description: "Gives the weather in a place.",
	Schema: []byte(`{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]}`),
}

func callsForParis(t *testing.T, m model.Model, req model.Request) {
	var reply model.Reply
	var err error
	for range 6 {
		reply, err = send(t, m, req)
		for _, p := range reply.Parts {
			if err == nil && p.ToolName == "get_weather" && p.CallID != "" && json.Valid([]byte(p.Text)) && strings.Contains(p.Text, "Paris") {
				t.Logf("called with %s", p.Text)
				return
			}
		}
	}
	t.Errorf("no call in six tries; the last gave %+v, %v", reply, err)
}
