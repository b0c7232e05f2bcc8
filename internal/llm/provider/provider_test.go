package provider

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
)

const (
	sonnet    = "anthropic/" + double.ClaudeModel
	chatModel = "compatible/" + double.ChatModel
)

// site is a home folder and a double that records every request's path and keys.
type site struct {
	*double.Server
	t    *testing.T
	home string

	mu    sync.Mutex
	asked []string
}

func newSite(t *testing.T) *site {
	s := &site{Server: new(double.Server), t: t, home: t.TempDir()}
	ts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/no-ollama/") {
			http.NotFound(w, r)
			return
		}
		s.mu.Lock()
		s.asked = append(s.asked, r.URL.Path+" "+r.Header.Get("Authorization")+r.Header.Get("X-Api-Key"))
		s.mu.Unlock()
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(ts.Close)
	s.URL = ts.URL
	return s
}

func (s *site) log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.asked, "\n")
}

// start is one run of Glassbox in the site's home. env holds names and values in turn.
func (s *site) start(env ...string) *Registry {
	s.t.Helper()
	env = append(env, "GLASSBOX_HOME", s.home, "ANTHROPIC_BASE_URL", s.URL, "HF_ENDPOINT", s.URL,
		"GLASSBOX_LLAMA_RELEASES_URL", s.URL, "GLASSBOX_LLAMA_SOURCE", "release", "OLLAMA_BASE_URL", s.URL+"/no-ollama")
	cfg, err := config.Load(func(name string) string {
		if i := slices.Index(env, name); i >= 0 {
			return env[i+1]
		}
		return ""
	})
	if err != nil {
		s.t.Fatal(err)
	}
	r := New(cfg, nil)
	s.t.Cleanup(r.Close)
	return r
}

func resolve(t *testing.T, r *Registry, name string) model.Model {
	t.Helper()
	m, err := r.Resolve(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func user(text string) model.Message {
	return model.Message{Role: model.RoleUser, Parts: []model.Part{{Kind: model.PartText, Text: text}}}
}

func send(t *testing.T, m model.Model, req model.Request) (model.Reply, error) {
	t.Helper()
	rendered, err := m.Render(req)
	if err != nil {
		t.Fatal(err)
	}
	return m.Stream(t.Context(), rendered, func(model.Delta) {})
}

func greet(t *testing.T, m model.Model) model.Reply {
	t.Helper()
	reply, err := send(t, m, model.Request{Messages: []model.Message{user("Say hello.")}})
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func save(t *testing.T, r *Registry, e wire.KeyEntry) {
	t.Helper()
	if err := r.SaveKey(t.Context(), e); err != nil {
		t.Fatal(err)
	}
}

func wantFault(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v (%s), want %s with %q", err, fault.From(err).Code, code, words)
	}
}

func wantDefault(t *testing.T, r *Registry, name, problem string) {
	t.Helper()
	s := r.Status(t.Context())
	if r.Default(t.Context()) != name || s.DefaultModel != name || !strings.Contains(s.Problem, problem) || (problem == "") != (s.Problem == "") {
		t.Errorf("default %q and problem %q, want %q and %q", s.DefaultModel, s.Problem, name, problem)
	}
}

func closedURL() string {
	s := httptest.NewServer(nil)
	s.Close()
	return s.URL + "/v1"
}

func TestNothingIsSetUp(t *testing.T) {
	s := newSite(t)
	r := s.start()
	wantDefault(t, r, "", "")
	for name, want := range map[string]struct {
		code  fault.Code
		words string
	}{
		"":                 {fault.NoModel, "setup page"},
		"claude":           {fault.UnknownModel, "provider/model"},
		"anthropic/":       {fault.UnknownModel, "provider/model"},
		"anthropic/a\nb":   {fault.UnknownModel, "provider/model"},
		"antropic/x":       {fault.UnknownModel, "probably anthropic; if not, use one of: anthropic, "},
		"nobody/x":         {fault.UnknownModel, strings.Join(providers.IDs(), ", ") + ", local"},
		sonnet:             {fault.ProviderAuth, "ANTHROPIC_API_KEY"},
		chatModel:          {fault.ModelNotReady, "COMPATIBLE_BASE_URL"},
		"local/qwen3-0.6b": {fault.ModelNotReady, "not downloaded"},
		"local/other":      {fault.UnknownModel, "local/qwen3-0.6b"},
	} {
		_, err := r.Resolve(t.Context(), name)
		wantFault(t, err, want.code, want.words)
	}
	if list, _ := json.Marshal(r.Models(t.Context())); string(list) != `{"models":[],"problems":[]}` || s.log() != "" {
		t.Errorf("list %s, requests %q", list, s.log())
	}
}

func TestWhereTheDefaultComesFrom(t *testing.T) {
	s := newSite(t)
	keyed := []string{"ANTHROPIC_API_KEY", double.Key}
	wantDefault(t, s.start(keyed...), sonnet, "")
	if s.log() != "" {
		t.Errorf("a key in the environment needed a request: %s", s.log())
	}
	wantDefault(t, s.start("COMPATIBLE_BASE_URL", s.URL+"/v1", "COMPATIBLE_API_KEY", double.Key), chatModel, "")
	wantDefault(t, s.start("COMPATIBLE_BASE_URL", s.URL+"/v1"), "", "needs a key")
	wantDefault(t, s.start("COMPATIBLE_API_KEY", double.Key), "", "COMPATIBLE_BASE_URL")
	wantDefault(t, s.start("LLAMACPP_BASE_URL", closedURL()), "", "could not be reached")
	wantDefault(t, s.start("ANTHROPIC_API_KEY", "sk-…"), "", "no key has")
	wantDefault(t, s.start("GLASSBOX_MODEL", "nobody/x"), "", "GLASSBOX_MODEL")

	save(t, s.start(), wire.KeyEntry{Provider: "compatible", BaseURL: s.URL, Key: double.Key})
	wantDefault(t, s.start(keyed...), chatModel, "")
	wantDefault(t, s.start(append(keyed, "GLASSBOX_MODEL", "anthropic/claude-opus-5-5")...), "anthropic/claude-opus-5-5", "")

	if err := os.RemoveAll(filepath.Join(s.home, "keys")); err != nil {
		t.Fatal(err)
	}
	wantDefault(t, s.start(), "", "address")
	wantDefault(t, s.start(keyed...), sonnet, "")
}

func TestAPastedKey(t *testing.T) {
	for _, pasted := range []string{
		" " + double.Key + "\r\n", "“" + double.Key + "”", "\u200b" + double.Key + "\u00a0",
		`export ANTHROPIC_API_KEY="` + double.Key + `"`, "Bearer " + double.Key, double.Key[:9] + "\n" + double.Key[9:],
	} {
		s := newSite(t)
		save(t, s.start(), wire.KeyEntry{Provider: "anthropic", Key: pasted})
		r := s.start()
		wantDefault(t, r, sonnet, "")
		if reply := greet(t, resolve(t, r, sonnet)); *reply.Usage.CostUSD <= 0 {
			t.Errorf("usage %+v", reply.Usage)
		}
		status, _ := json.Marshal(r.Status(t.Context()))
		if strings.Contains(string(status), double.Key) || !strings.Contains(string(status), `"source":"stored"`) {
			t.Errorf("status %s", status)
		}
	}
}

func TestARefusedEntryStoresNothing(t *testing.T) {
	s, public := newSite(t), newSite(t)
	public.Configure(double.Options{Llama: true})
	for _, c := range []struct {
		env   []string
		entry wire.KeyEntry
		code  fault.Code
		words string
	}{
		{nil, wire.KeyEntry{Provider: "local"}, fault.BadRequest, "no provider"},
		{nil, wire.KeyEntry{Provider: "anthropic", Key: " "}, fault.BadRequest, "Paste"},
		{nil, wire.KeyEntry{Provider: "anthropic", Key: "sk-ant-…abc"}, fault.BadRequest, "whole key"},
		{nil, wire.KeyEntry{Provider: "anthropic", Key: "wrong-key"}, fault.ProviderAuth, "invalid x-api-key"},
		{nil, wire.KeyEntry{Provider: "anthropic", Key: double.Key, BaseURL: public.URL}, fault.Conflict, "ANTHROPIC_BASE_URL"},
		{[]string{"ANTHROPIC_API_KEY", "older"}, wire.KeyEntry{Provider: "anthropic", Key: double.Key}, fault.Conflict, "ANTHROPIC_API_KEY"},
		{[]string{"COMPATIBLE_BASE_URL", public.URL}, wire.KeyEntry{Provider: "compatible", BaseURL: s.URL}, fault.Conflict, "COMPATIBLE_BASE_URL"},
		{nil, wire.KeyEntry{Provider: "compatible"}, fault.BadRequest, "address"},
		{nil, wire.KeyEntry{Provider: "compatible", BaseURL: "ftp://127.0.0.1"}, fault.BadRequest, "http://"},
		{nil, wire.KeyEntry{Provider: "compatible", BaseURL: closedURL()}, fault.ProviderUnreachable, "running"},
		{nil, wire.KeyEntry{Provider: "compatible", BaseURL: s.URL + "/api"}, fault.ProviderRefused, "/v1"},
		{nil, wire.KeyEntry{Provider: "compatible", BaseURL: s.URL, Key: "wrong-key"}, fault.ProviderAuth, "[key]"},
		{nil, wire.KeyEntry{Provider: "compatible", BaseURL: public.URL, Key: "wrong-key"}, fault.ProviderAuth, "did not accept"},
		{nil, wire.KeyEntry{Provider: "llamacpp", BaseURL: public.URL}, fault.ProviderAuth, "needs a key"},
	} {
		wantFault(t, s.start(c.env...).SaveKey(t.Context(), c.entry), c.code, c.words)
	}
	if files, _ := os.ReadDir(s.home); len(files) > 0 {
		t.Errorf("stored %v", files)
	}
}

func TestAKeyGoesOnlyToItsOwnAddress(t *testing.T) {
	s, other := newSite(t), newSite(t)
	other.Configure(double.Options{Open: true})
	r := s.start("COMPATIBLE_API_KEY", "from-the-environment", "LLAMACPP_API_KEY", "from-the-environment")
	save(t, r, wire.KeyEntry{Provider: "anthropic", Key: double.Key})
	for _, id := range []string{"compatible", "llamacpp"} {
		save(t, r, wire.KeyEntry{Provider: id, BaseURL: s.URL, Key: double.Key})
		save(t, r, wire.KeyEntry{Provider: id, BaseURL: s.URL})
		greet(t, resolve(t, r, id+"/"+double.ChatModel))
		save(t, r, wire.KeyEntry{Provider: id, BaseURL: other.URL})
		greet(t, resolve(t, r, id+"/"+double.ChatModel))
	}
	_, err := s.start("ANTHROPIC_BASE_URL", other.URL).Resolve(t.Context(), sonnet)
	wantFault(t, err, fault.ProviderAuth, "was entered for "+s.URL)
	if log := other.log(); strings.Contains(log, double.Key) || strings.Contains(log, "environment") {
		t.Errorf("the other address saw:\n%s", log)
	}
}

func TestAKeyFromTheEnvironmentStaysOffTheDisk(t *testing.T) {
	s := newSite(t)
	r := s.start("COMPATIBLE_BASE_URL", s.URL+"/v1", "COMPATIBLE_API_KEY", double.Key)
	save(t, r, wire.KeyEntry{Provider: "compatible"})
	greet(t, resolve(t, r, chatModel))
	if stored, err := r.cfg.Credential("compatible"); stored.Key != "" || err != nil {
		t.Errorf("stored %+v, %v", stored, err)
	}
}

func TestPastedAddresses(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost:8080":                            "http://localhost:8080/v1",
		"192.168.1.5:1234/":                         "http://192.168.1.5:1234/v1",
		"models.example/api/v1":                     "https://models.example/api/v1",
		"HTTP://Models.example/v1/chat/completions": "http://models.example/v1",
	} {
		if got, err := pastedURL(typed, true); got != want {
			t.Errorf("%s: got %s, %v", typed, got, err)
		}
	}
}

func TestLlamaCppIsNotCalledBlind(t *testing.T) {
	s := newSite(t)
	s.Configure(double.Options{Llama: true})
	_, err := s.start("LLAMACPP_BASE_URL", closedURL()).Resolve(t.Context(), "llamacpp/x")
	wantFault(t, err, fault.ModelNotReady, "could not be reached")
	_, err = s.start("LLAMACPP_BASE_URL", s.URL).Resolve(t.Context(), "llamacpp/x")
	wantFault(t, err, fault.ProviderAuth, "LLAMACPP_API_KEY")
}

func TestRetriesFollowTheSettings(t *testing.T) {
	s := newSite(t)
	s.Respond(func(double.Seen) double.Reply { return double.Reply{Status: 529, RetryAfter: "0"} })
	m := resolve(t, s.start("ANTHROPIC_API_KEY", double.Key, "GLASSBOX_RETRIES", "1"), sonnet)
	if _, err := send(t, m, model.Request{Messages: []model.Message{user("Hi")}}); err == nil || len(s.Requests()) != 2 {
		t.Errorf("%d requests, %v", len(s.Requests()), err)
	}
}
