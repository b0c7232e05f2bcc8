package provider

import (
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
)

func (s *site) with(id string, env ...string) *Registry { return s.start(append(env, s.at(id)...)...) }

func hello(text string) model.Request { return model.Request{Messages: []model.Message{user(text)}} }

func TestAModelThatHasGoneNamesOthersAndStopsBeingTheDefault(t *testing.T) {
	s := newSite(t)
	s.Configure(double.Options{Gone: double.ClaudeModel})
	r := s.with("anthropic")
	_, err := send(t, resolve(t, r, r.Default(t.Context())), hello("Hi"))
	wantFault(t, err, fault.UnknownModel, "Try anthropic/claude-opus-5-5 or ")
	wantDefault(t, r, "anthropic/claude-opus-5-5", "")
	greet(t, resolve(t, r, r.Default(t.Context())))
}

func TestADefaultGivesWayOnItsLastDay(t *testing.T) {
	r := newSite(t).with("mistral")
	r.catalogue.Now = func() time.Time { return time.Date(2027, 4, 30, 0, 0, 0, 0, time.UTC) }
	wantDefault(t, r, "mistral/mistral-large-4", "")
}

func TestAnOverdueClaudeIsNotTakenForRetired(t *testing.T) {
	s := newSite(t)
	s.Configure(double.Options{Overdue: double.UnlistedClaude})
	greet(t, resolve(t, s.with("anthropic"), "anthropic/"+double.UnlistedClaude))
}

func TestAKeyOfSeveralWorkspacesNamesOne(t *testing.T) {
	s := newSite(t)
	s.Configure(double.Options{Workspace: "wrkspc_1"})
	_, err := send(t, resolve(t, s.with("anthropic"), sonnet), hello("Hi"))
	wantFault(t, err, fault.ProviderAuth, "ANTHROPIC_WORKSPACE_ID")

	r := s.with("anthropic", "ANTHROPIC_WORKSPACE_ID", "wrkspc_1")
	m := resolve(t, r, sonnet)
	greet(t, m)
	rendered, _ := m.Render(hello("Hi"))
	if _, err := m.Count(t.Context(), rendered); err != nil || r.Probe(t.Context(), "anthropic") != nil {
		t.Errorf("counting gave %v, and listing %v", err, r.Probe(t.Context(), "anthropic"))
	}
}

func TestGroqsFreePlanServesWhatFitsAndNamesItselfOtherwise(t *testing.T) {
	s := newSite(t)
	s.Configure(double.Options{FreePlan: true})
	m := resolve(t, s.with("groq"), "groq/openai/gpt-oss-20b")
	greet(t, m)
	_, err := send(t, m, hello(strings.Repeat("long ", 8000)))
	if wantFault(t, err, fault.RateLimited, "your plan"); len(s.Requests()) != 2 {
		t.Errorf("%d requests", len(s.Requests()))
	}
}

func TestTogethersDefaultWritesALongAnswer(t *testing.T) {
	s := newSite(t)
	s.Queue(double.Reply{Text: strings.Repeat("long ", 3000)})
	r := s.with("together")
	if greet(t, resolve(t, r, r.Default(t.Context()))).Truncated {
		t.Error("it was cut short")
	}
}

func TestANewGPTIsTakenToReason(t *testing.T) {
	s, req := newSite(t), hello("Hi")
	s.Configure(double.Options{NewGPT: true})
	s.Queue(double.Reply{Reasoning: "Hm.", Text: "Hi"})
	req.Alternatives = 3
	if reply, err := send(t, resolve(t, s.with("openai"), "openai/"+double.UnlistedGPT), req); err != nil || reply.Parts[0].Text != "Hm." {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestDeepSeekTakesATemperatureWithItsThinkingOff(t *testing.T) {
	s, req := newSite(t), hello("Hi")
	req.Tuning = session.Tuning{Effort: "none", Temperature: new(0.5)}
	if _, err := send(t, resolve(t, s.with("deepseek"), "deepseek/deepseek-flash"), req); err != nil || !strings.Contains(string(s.Last().Body), `"thinking":{"type":"disabled"},"temperature":0.5`) {
		t.Errorf("%v: %s", err, s.Last().Body)
	}
}
