package provider

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/catalogue"
	"glassbox/internal/testkit/double"
)

const ollamaModel = "ollama/" + double.OllamaModel

// at gives the variables that set one provider up on the site.
func (s *site) at(id string) []string {
	path := "/" + id + "/v1"
	switch id {
	case "anthropic", "google", ollamaID:
		path = ""
	case "openai", "compatible", "llamacpp":
		path = "/v1"
	}
	return []string{config.URLVariable(id), s.URL + path, config.KeyVariable(id), double.Key}
}

func (s *site) configure(toml string) {
	if err := os.WriteFile(filepath.Join(s.home, "config.toml"), []byte(toml), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func serving(t *testing.T, handler http.HandlerFunc) string {
	ts := httptest.NewServer(handler)
	t.Cleanup(ts.Close)
	return ts.URL
}

func names(list wire.ModelList) (all []string) {
	for _, m := range list.Models {
		all = append(all, m.Name)
	}
	return all
}

func TestEveryProviderIsSetUpByItsKey(t *testing.T) {
	for _, row := range providers.All() {
		t.Run(row.ID, func(t *testing.T) {
			s := newSite(t)
			address := s.at(row.ID)[:2]
			if row.ID != ollamaID {
				wantFault(t, s.start(address...).SaveKey(t.Context(), wire.KeyEntry{Provider: row.ID, Key: "wrong-key"}), fault.ProviderAuth, "")
				wantFault(t, s.start(append(address, config.KeyVariable(row.ID), "wrong-key")...).Probe(t.Context(), row.ID), fault.ProviderAuth, config.KeyVariable(row.ID))
			}
			r := s.start(s.at(row.ID)[:2]...)
			save(t, r, wire.KeyEntry{Provider: row.ID, Key: double.Key})
			name := r.Default(t.Context())
			if err := r.Probe(t.Context(), row.ID); err != nil || !row.Own && name != catalogue.Default(row.ID) {
				t.Errorf("default %q, probe %v", name, err)
			}
			list := r.AwaitModels(t.Context())
			if all := names(list); len(all) == 0 || all[0] != name || len(list.Problems) > 0 || !strings.HasPrefix(all[len(all)-1], row.ID+"/") {
				t.Fatalf("listed %v, %v", all, list.Problems)
			}
			for _, info := range list.Models {
				// The double has one list for OpenAI and for Chat Completions.
				if info.Name == name || catalogue.Has(info.Name) {
					takesWhatItOffers(t, resolve(t, r, info.Name))
				}
			}
		})
	}
}

// takesWhatItOffers sends each effort with the highest temperature and limit. The double refuses what the provider would.
func takesWhatItOffers(t *testing.T, m model.Model) {
	info := m.Info()
	for _, effort := range append([]string{""}, info.Efforts...) {
		req := model.Request{Messages: []model.Message{user("Hi")}, Tuning: session.Tuning{Effort: effort, Temperature: &info.MaxTemperature, MaxOutput: info.OutputLimit}}
		if _, err := send(t, m, req); err != nil {
			t.Errorf("%s at effort %q: %v", info.Name, effort, err)
		}
	}
	rendered, _ := m.Render(model.Request{Messages: []model.Message{user("Hi")}})
	if n, err := m.Count(t.Context(), rendered); (info.Counting != "") != (n > 0) {
		t.Errorf("%s counted %d, %v", info.Name, n, err)
	}
}

func TestWhatIsLearnedAboutAModel(t *testing.T) {
	const llama = `"maxTemperature":2,"counting":"local","cache":{"lastOnly":true}`
	for _, c := range []struct {
		options            double.Options
		name, toml         string
		info, absent, body string
		lookups            int
	}{
		{name: "anthropic/claude-haiku-4-5", info: `"minTokens":4096`, absent: "efforts", body: `"budget_tokens":4096`},
		{name: "anthropic/" + double.UnlistedClaude, info: `"window":1000000,"maxOutput":16000`, absent: "price", body: `"adaptive"`, lookups: 1},
		{options: double.Options{Window: 5000}, name: chatModel, info: `"window":5000`, absent: "price", lookups: 1},
		{options: double.Options{Llama: true, NoTools: true}, name: chatModel, info: `"noTools":true,` + llama, absent: "price", lookups: 2},
		{options: double.Options{Llama: true, Vision: true}, name: "llamacpp/any/name", info: `"cacheWrite":0},"images":true,` + llama, absent: "efforts", body: `"model":"any/name"`, lookups: 1},
		{options: double.Options{Llama: true, Window: 5000}, name: "llamacpp/x", toml: "window = 9000\ntools = false", info: `"window":5000,"maxOutput":0,"noTools":true`, absent: "images", lookups: 1},
		{name: chatModel, toml: "max_output = 77\nprice = { input = 1, output = 2 }", info: `"cacheUnknown":true`, absent: "counting", body: `"max_tokens":77`, lookups: 1},
		{name: "ollama/double-ollama", info: `"unreported":true`, absent: "images", body: `"num_ctx":16384`, lookups: 2},
		{name: "ollama/double-ollama", toml: "window = 40000", info: `"window":40000`, absent: "images", body: `"num_ctx":40000`, lookups: 2},
		{options: double.Options{Window: 5000}, name: ollamaModel, toml: "window = 40000", info: `"window":5000`, absent: "images", body: `"num_ctx":5000`, lookups: 2},
	} {
		s := newSite(t)
		s.Configure(c.options)
		if c.toml != "" {
			s.configure("[[models]]\nname = \"" + c.name + "\"\n" + c.toml)
		}
		providerID, _, _ := strings.Cut(c.name, "/")
		r := s.start(s.at(providerID)...)
		resolve(t, r, c.name)
		m := resolve(t, r, c.name)
		greet(t, m)
		info, _ := json.Marshal(m.Info())
		if !strings.Contains(string(info), c.info) || strings.Contains(string(info), c.absent) || !strings.Contains(string(s.Last().Body), c.body) || strings.Count(s.log(), "\n") != c.lookups {
			t.Errorf("%s\ninfo %s\nbody %s\nrequests:\n%s", c.name, info, s.Last().Body, s.log())
		}
	}
}

func TestAWrongNameGetsTheNearest(t *testing.T) {
	s := newSite(t)
	r := s.start(slices.Concat(s.at("anthropic"), s.at("openrouter"), s.at("compatible"), s.at(ollamaID))...)
	for name, words := range map[string]string{
		"claude-sonnet-5-5":           "Did you mean " + sonnet,
		"gemini/gemini-3.8-flash":     "Did you mean google/gemini-3.8-flash",
		"anthropic/claude-sonnet-5.5": "Did you mean " + sonnet,
		"anthropic/claude-sonnet-4-5": "retired on 30 November 2026. Use " + sonnet,
	} {
		wantFault(t, r.Check(name), fault.UnknownModel, words)
	}
	const unheardOf = "anthropic/claude-double-8"
	if err := r.Check(unheardOf); err != nil || s.log() != "" {
		t.Errorf("Check gave %v and asked %q", err, s.log())
	}
	for name, words := range map[string]string{
		unheardOf:             "Did you mean anthropic/" + double.UnlistedClaude,
		"ollama/double-olama": "Did you mean " + ollamaModel,
		"openrouter/sonnet":   "Did you mean openrouter/anthropic/claude-sonnet-5.5",
	} {
		_, err := r.Resolve(t.Context(), name)
		wantFault(t, err, fault.UnknownModel, words)
	}
	wantFault(t, r.Check(unheardOf), fault.UnknownModel, "lists no model")

	resolve(t, r, "compatible/not-listed")
	resolve(t, r, "openrouter/anthropic/claude-sonnet-5.5:nitro")
	resolve(t, s.start("ANTHROPIC_BASE_URL", s.URL+"/gateway", "ANTHROPIC_API_KEY", double.Key), unheardOf)
	s.configure("[[models]]\nname = \"anthropic/claude-sonnet-4-5\"")
	r = s.start(s.at("anthropic")...)
	resolve(t, r, "anthropic/claude-sonnet-4-5")
	if all := names(r.AwaitModels(t.Context())); !slices.Contains(all, "anthropic/claude-sonnet-4-5") {
		t.Errorf("listed %v", all)
	}
}

func TestAnEntryChoosesItsModel(t *testing.T) {
	s := newSite(t)
	r := s.start()
	for _, typed := range []string{"claude-opus-5-5", "anthropic/claude-haiku-4-5"} {
		save(t, r, wire.KeyEntry{Provider: "anthropic", Key: double.Key, Model: typed})
		wantDefault(t, r, "anthropic/"+strings.TrimPrefix(typed, "anthropic/"), "")
	}
	for typed, words := range map[string]string{"opus": "Did you mean anthropic/claude-opus-5-5", "claude-opus-4-1": "retired", "a\nb": "not a model's name"} {
		wantFault(t, r.SaveKey(t.Context(), wire.KeyEntry{Provider: "anthropic", Model: typed}), fault.UnknownModel, words)
	}
	wantDefault(t, r, "anthropic/claude-haiku-4-5", "")
}

func TestTheSecondNameOfGooglesKeyIsTheOneShown(t *testing.T) {
	s := newSite(t)
	m := resolve(t, s.start("GOOGLE_BASE_URL", s.URL, "GEMINI_API_KEY", double.Key), "google/"+double.GeminiModel)
	if greet(t, m); m.Endpoint().Headers[0].KeyVariable != "GEMINI_API_KEY" {
		t.Errorf("got %+v", m.Endpoint())
	}
}

func TestARunningOllamaIsOffered(t *testing.T) {
	s := newSite(t)
	ollama := httptest.NewServer(s)
	defer ollama.Close()
	r := s.start("OLLAMA_BASE_URL", ollama.URL)
	if all := names(r.AwaitModels(t.Context())); !slices.Equal(all, []string{ollamaModel}) {
		t.Errorf("listed %v", all)
	}
	if got := r.Status(t.Context()).Ollama; !got.Running || got.Address != ollama.URL || !slices.Equal(got.Models, []string{ollamaModel}) {
		t.Errorf("got %+v", got)
	}
	wantFault(t, r.SaveKey(t.Context(), wire.KeyEntry{Provider: ollamaID, Model: "double"}), fault.UnknownModel, "Did you mean "+ollamaModel)
	s.Configure(double.Options{OllamaVersion: "0.9.0"})
	wantFault(t, r.SaveKey(t.Context(), wire.KeyEntry{Provider: ollamaID}), fault.ModelNotReady, "Update it")
	wantDefault(t, r, "", "")
	s.Reset()
	save(t, r, wire.KeyEntry{Provider: ollamaID, Model: ollamaModel})
	wantDefault(t, r, ollamaModel, "")

	ollama.Close()
	r.AwaitModels(t.Context()) // ends a question that was already on its way
	if list := r.AwaitModels(t.Context()); len(list.Problems) != 1 || r.Status(t.Context()).Ollama.Running {
		t.Errorf("after it stopped: %+v", list)
	}
}

func TestAProviderThatHangsHoldsNobodyUp(t *testing.T) {
	s, release := newSite(t), make(chan struct{})
	slow := serving(t, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			s.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	})
	r := s.start("OLLAMA_BASE_URL", slow, "ANTHROPIC_BASE_URL", slow, "ANTHROPIC_API_KEY", double.Key, "LLAMACPP_BASE_URL", closedURL())
	list := r.Models(t.Context())
	if !slices.Equal(names(list), r.catalogue.Names("anthropic")) || len(list.Problems) != 2 || !strings.Contains(list.Problems[0], "anthropic: The server has not answered yet") {
		t.Errorf("got %v, %q", names(list), list.Problems)
	}
	if r.Status(t.Context()).Ollama.Running {
		t.Error("Ollama has not answered")
	}
	close(release)
	if all := names(r.AwaitModels(t.Context())); !slices.Contains(all, "anthropic/"+double.UnlistedClaude) || !slices.Contains(all, ollamaModel) {
		t.Errorf("later: %v", all)
	}
}

func TestOnlyUsableModelsAreListed(t *testing.T) {
	url := serving(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data":[{"id":"new"},{"id":"a\u001b[2J"},{"id":"a\u202eb"},{"id":"text-embedding-3"},{"id":"o3"},
			{"id":"gone","shutdown_date":"2020-01-01"},{"id":"gpt-6.2-sol","shutdown_date":"2999-01-01"}]}`)
	})
	list := newSite(t).start("OPENAI_BASE_URL", url, "OPENAI_API_KEY", double.Key).AwaitModels(t.Context())
	if !slices.Equal(names(list), []string{"openai/gpt-6.2-sol", "openai/new"}) || !strings.Contains(list.Models[0].Notice, "1 January 2999") {
		t.Errorf("got %+v", list)
	}
}
