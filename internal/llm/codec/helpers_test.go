package codec_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/llm/codec/anthropic"
	"glassbox/internal/llm/codec/chat"
	"glassbox/internal/llm/codec/ollama"
	"glassbox/internal/testkit/double"
)

// A maker builds a model of one format at a server's address.
type maker func(url string, changes ...func(*model.Target)) model.Model

func build(f model.Format, t model.Target, changes []func(*model.Target)) model.Model {
	t.Label, t.Key, t.KeyVariable, t.Options.Retries = "The provider", double.Key, "THE_KEY", 3
	t.Info.OutputLimit = 64_000
	for _, change := range changes {
		change(&t)
	}
	return model.New(f, t)
}

func claude(url string, changes ...func(*model.Target)) model.Model {
	return build(anthropic.Format, model.Target{ID: double.ClaudeModel, BaseURL: url, Options: model.Options{Thinking: model.ThinkingAdaptive}}, changes)
}

func chatter(url string, changes ...func(*model.Target)) model.Model {
	return build(chat.Format, model.Target{ID: double.ChatModel, BaseURL: url + "/v1"}, changes)
}

func ollamer(url string, changes ...func(*model.Target)) model.Model {
	return build(ollama.Format, model.Target{ID: double.OllamaModel, BaseURL: url, Info: model.Info{Window: 100_000}}, changes)
}

func hosted(provider, id string) maker {
	return func(url string, changes ...func(*model.Target)) model.Model {
		return build(chat.Format, model.Target{Provider: provider, ID: id, BaseURL: url + "/" + provider + "/v1"}, changes)
	}
}

// makers hold each format, and each hosted provider of the chat format. TestEveryProviderHasAMaker holds them to providers.toml.
var makers = map[string]maker{
	"anthropic": claude, "chat": chatter, "ollama": ollamer, "openai": gpt, "gemini": geminier,
	"mistral":           hosted("mistral", "mistral-medium-2604"),
	"groq":              hosted("groq", "openai/gpt-oss-120b"),
	"deepseek":          hosted("deepseek", "deepseek-flash"),
	"fireworks":         hosted("fireworks", "accounts/fireworks/models/glm-5p3"),
	"together":          hosted("together", "zai-org/GLM-5.3-Flash"),
	"openrouter":        hosted("openrouter", "google/gemini-3.8-flash"),
	"openrouter-claude": hosted("openrouter", "anthropic/claude-sonnet-5.5"),
}

func noRetries(t *model.Target) { t.Options.Retries = 0 }

func noTools(t *model.Target) { t.Info.NoTools = true }

func eachFormat(t *testing.T, test func(*testing.T, maker, *double.Server)) {
	for name, connect := range makers {
		t.Run(name, func(t *testing.T) { test(t, connect, double.New(t)) })
	}
}

// via reports whether this run of eachFormat is for one of the named makers.
func via(t *testing.T, names ...string) bool { return slices.Contains(names, path.Base(t.Name())) }

var addTool = session.ToolDef{Name: "add", Description: "Adds <two> numbers.", Schema: json.RawMessage(`{"type": "object"}`)}

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatalf(string, ...any)
	Context() context.Context
}

// talk is a conversation that keeps Request's guarantees as it grows.
type talk struct {
	model.Request
	cards int
}

func newTalk() *talk {
	c := &talk{Request: model.Request{Instructions: "Be brief.", Tools: []session.ToolDef{addTool}}}
	return c.say("Hello")
}

func (c *talk) add(role model.Role, p model.Part) {
	c.cards++
	p.CardID = fmt.Sprint("c", c.cards)
	if n := len(c.Messages); n == 0 || c.Messages[n-1].Role != role {
		c.Messages = append(c.Messages, model.Message{Role: role})
	}
	last := &c.Messages[len(c.Messages)-1]
	last.Parts = append(last.Parts, p)
}

func (c *talk) say(text string) *talk {
	c.add(model.RoleUser, model.Part{Kind: model.PartText, Text: text})
	return c
}

// hear adds a reply, then results for its calls or else a new question.
func (c *talk) hear(parts ...model.Part) *talk {
	for _, p := range parts {
		c.add(model.RoleAssistant, p)
	}
	calls := model.Message{Parts: parts}.Only(model.PartCall)
	for _, p := range calls {
		c.add(model.RoleUser, model.Part{Kind: model.PartResult, CallID: p.CallID, ToolName: p.ToolName, Text: "42"})
	}
	if len(calls) == 0 {
		c.say("Go on")
	}
	return c
}

// step sends the conversation, which must succeed, and adds the reply.
func (c *talk) step(t tester, m model.Model) (model.Rendered, model.Reply) {
	t.Helper()
	r := render(t, m, c.Request)
	c.Earlier = r.Memo
	reply, err := m.Stream(t.Context(), r, func(model.Delta) {})
	if err != nil {
		t.Fatalf("%v\n%s", err, r.Body)
	}
	c.hear(reply.Parts...)
	return r, reply
}

// render also holds that a memo changes nothing, and that the request is left as it was.
func render(t tester, m model.Model, req model.Request) model.Rendered {
	t.Helper()
	before := clone(req)
	r, err := m.Render(req)
	if err != nil || !reflect.DeepEqual(req.Messages, before.Messages) {
		t.Fatalf("render: %v, and left %+v", err, req.Messages)
	}
	before.Earlier = nil
	afresh, err := m.Render(before)
	if afresh.Memo = r.Memo; err != nil || !reflect.DeepEqual(r, afresh) {
		t.Fatalf("with a memo: %s %+v\nwithout: %s %+v %v", r.Body, r.Binding, afresh.Body, afresh.Binding, err)
	}
	return r
}

func call(id, args string) model.Part {
	return model.Part{Kind: model.PartCall, CallID: id, ToolName: "add", Text: args}
}

// ask sends a first message and returns all that came of it.
func ask(t *testing.T, m model.Model) (reply model.Reply, deltas []model.Delta, err error) {
	t.Helper()
	reply, err = m.Stream(t.Context(), render(t, m, newTalk().Request), func(d model.Delta) { deltas = append(deltas, d) })
	return reply, deltas, err
}

func only(deltas []model.Delta, kind model.DeltaKind) []model.Delta {
	return slices.DeleteFunc(slices.Clone(deltas), func(d model.Delta) bool { return d.Kind != kind })
}

func words(deltas []model.Delta, kind model.DeltaKind) string {
	var b strings.Builder
	for _, d := range only(deltas, kind) {
		b.WriteString(d.Text)
	}
	return b.String()
}

// outline writes parts as "kind:text|kind:text".
func outline(parts []model.Part) string {
	var all []string
	for _, p := range parts {
		all = append(all, string(p.Kind)+":"+p.ToolName+p.Text)
	}
	return strings.Join(all, "|")
}

// wantRepairs compares repairs written as "kind[c1 c2] kind[c3]".
func wantRepairs(t *testing.T, r model.Rendered, want string) {
	t.Helper()
	var all []string
	for _, repair := range r.Repairs {
		all = append(all, fmt.Sprint(repair.Kind, repair.CardIDs))
	}
	if got := strings.Join(all, " "); got != want {
		t.Errorf("repairs = %q, want %q\n%s", got, want, r.Body)
	}
}

func wantFault(t *testing.T, err error, code fault.Code, words ...string) {
	t.Helper()
	if !fault.Is(err, code) {
		t.Fatalf("got %v (%s), want %s", err, fault.From(err).Code, code)
	}
	wantIn(t, err.Error(), words...)
}

func wantIn[T string | []byte](t *testing.T, text T, words ...string) {
	t.Helper()
	for _, w := range words {
		if !strings.Contains(string(text), w) {
			t.Errorf("want %s in:\n%s", w, text)
		}
	}
}

// serve is for answers that no sound provider would give.
func serve(t *testing.T, h http.HandlerFunc) string {
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return s.URL
}

func serveText(t *testing.T, body string) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
}

func sse(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }
