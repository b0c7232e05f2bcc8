package recording_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/recording"
	"glassbox/internal/feature/recording/proxy"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

type object = map[string]any

// bench is a recorder before the double, and a person who has the recording open.
type bench struct {
	*rig.Rig
	t      *testing.T
	person *rig.Direct
	url    string
	// provider is the double, unless a test puts another in its place.
	provider http.Handler
}

func newBench(t *testing.T, o rig.Options) *bench {
	t.Parallel()
	r := apprig.New(t, o)
	recorder, err := recording.Start(t.Context(), r.Engine, recording.Options{Owner: rig.Owner, Agent: "agent", Warn: func(text string) { t.Error(text) }})
	rig.Must(t, err)
	t.Cleanup(recorder.Close)
	b := &bench{Rig: r, t: t, person: r.Join(recorder.SessionID()), provider: r.Double}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { b.provider.ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	upstream, err := url.Parse(server.URL)
	rig.Must(t, err)
	p, err := proxy.Listen("", proxy.Options{Handle: recorder.Handle, Untouched: recorder.Untouched, Upstreams: []proxy.Upstream{{URL: upstream}}})
	rig.Must(t, err)
	t.Cleanup(p.Close)
	b.url = p.URL()
	return b
}

// seen waits until the person has that many steps, and none is running.
func (b *bench) seen(steps int) {
	b.t.Helper()
	b.person.WaitFor(func(s wire.State) bool { return len(s.Steps) == steps && !s.Running })
}

func (b *bench) held() {
	b.t.Helper()
	b.person.WaitFor(func(s wire.State) bool { return s.Held })
}

func (b *bench) describe() recording.Recording {
	view, err := recording.Describe(b.t.Context(), b.Engine, b.person.Session)
	rig.Must(b.t, err)
	return view
}

func (b *bench) changes() (kinds []string) {
	for _, c := range b.describe().Changes {
		kinds = append(kinds, c.Kind)
	}
	return kinds
}

func (b *bench) card(words string) session.Card {
	b.t.Helper()
	for _, id := range b.person.State.ContextIDs {
		if c := b.person.Card(id); strings.Contains(c.Content, words) {
			return c
		}
	}
	b.t.Fatalf("no card in %q holds %q", b.person.Context(), words)
	return session.Card{}
}

func (b *bench) edit(words, text string) {
	b.t.Helper()
	b.person.Do(engine.CardEdit{CardID: b.card(words).ID, Content: &text})
}

func (b *bench) notes() (notes string) {
	b.person.Session.Read(func(v engine.View) { notes = strings.Join(v.Session.Active.LastStep().Take().Notes, " ") })
	return notes
}

func (b *bench) upstream() string { return string(b.Double.Last().Body) }

func (b *bench) post(path string, body object, headers ...string) (sent string, answer []byte) {
	raw, _ := json.MarshalIndent(body, "", " ") // spaced as no part of Glassbox would write it
	request, _ := http.NewRequestWithContext(b.t.Context(), http.MethodPost, b.url+path, strings.NewReader(string(raw)))
	request.Header = http.Header{"Content-Type": {"application/json"}}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.t.Error(err)
		return "", nil
	}
	defer response.Body.Close()
	answer, _ = io.ReadAll(response.Body)
	if refused := b.Double.Last().Refused; refused != "" {
		b.t.Errorf("the provider refused: %s", refused)
	}
	return string(raw), answer
}

// agent speaks Anthropic's format, and resends its whole history as real ones do.
type agent struct {
	*bench
	system   string
	tools    []string
	messages []object
	headers  []string
	// sent is its last body, and result what its tools give.
	sent, result string
	failing      bool
}

func (b *bench) agent() *agent {
	return &agent{bench: b, system: "Be brief.\nThe time is noon.\n", tools: []string{"read", "write"}, result: "The file says 400."}
}

func (a *agent) add(text string) *agent {
	a.messages = append(a.messages, object{"role": "user", "content": text})
	return a
}

// call sends the history, adds the reply and its tools' results to it, and gives what the reply said.
func (a *agent) call(replies ...double.Reply) (said string) {
	a.Double.Queue(replies...)
	body := object{"model": double.ClaudeModel, "max_tokens": 900, "stream": true, "system": a.system, "messages": a.messages, "metadata": object{"user_id": "u1"}}
	for _, name := range a.tools {
		tools, _ := body["tools"].([]object)
		body["tools"] = append(tools, object{"name": name, "description": "It can " + name + ".", "input_schema": object{"type": "object"}})
	}
	var answer []byte
	a.sent, answer = a.post("/v1/messages", body, append([]string{"x-api-key", double.Key, "anthropic-version", "2023-06-01"}, a.headers...)...)
	reply, err := foreign.ReadReply(foreign.Messages, answer)
	if err != nil {
		return string(answer)
	}
	var whole struct{ Content []object }
	_ = json.Unmarshal(reply.Encode(false), &whole)
	a.messages = append(a.messages, object{"role": "assistant", "content": whole.Content})
	for _, block := range whole.Content {
		if text, _ := block["text"].(string); block["type"] == "tool_use" {
			result := object{"type": "tool_result", "tool_use_id": block["id"], "content": a.result, "is_error": a.failing}
			a.messages = append(a.messages, object{"role": "user", "content": []object{result}})
		} else {
			said += text
		}
	}
	return said
}

// later makes a call that may be held, and gives a way to wait for it.
func (a *agent) later(replies ...double.Reply) func() string {
	said := make(chan string, 1)
	go func() { said <- a.call(replies...) }()
	return func() string { return <-said }
}

func says(text string) double.Reply { return double.Reply{Text: text} }

func uses(tool string) double.Reply {
	return double.Reply{Calls: []double.Call{{Name: tool, Args: `{"path":"a.txt"}`}}}
}

// answered waits until the person has seen that answer.
func (b *bench) answered(text string) {
	b.t.Helper()
	b.person.WaitFor(func(s wire.State) bool {
		return !s.Running && slices.ContainsFunc(s.Messages, func(c session.Card) bool { return c.Type == session.Assistant && c.Content == text })
	})
}
