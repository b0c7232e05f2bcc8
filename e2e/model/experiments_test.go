//go:build model

package model

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/experiment"
)

func (l *lab) experiment(ask experiment.ExperimentAsk) experiment.Experiment {
	l.t.Helper()
	route, began := "/api/sessions/"+l.state.SessionID+"/experiments", time.Now()
	plan := callFor[experiment.Estimate](l.t, http.MethodPost, l.g.origin+route+"/plan", l.g.token, ask)
	x := callFor[experiment.Experiment](l.t, http.MethodPost, l.g.origin+route, l.g.token, ask)
	eventually(l.t, "the experiment to end", 15*time.Minute, func() bool {
		x = get[experiment.Experiment](l.t, l.g, route+"/"+x.ID)
		return x.Status != "running"
	})
	l.t.Logf("%s: %d calls in %.0f s, planned as %d in %.0f s: %+v", x.Kind, x.Done, time.Since(began).Seconds(), plan.Calls, float64(plan.DurationMs)/1000, x.Sides[0].Groups)
	if x.Status != "done" || !plan.Local || x.Done > plan.MostCalls {
		l.t.Fatalf("it ended %s (%s), with the plan %+v", x.Status, x.Error, plan)
	}
	return x
}

func TestExperimentsFindTheFact(t *testing.T) {
	l := start(t, setting(t, "GLASSBOX_TEST_MODEL")).newSession(t)
	path := "/api/sessions/" + l.state.SessionID
	// With no randomness the verdicts are the same every time.
	l.do(engine.SettingsUpdate{Tuning: &session.Tuning{Temperature: new(0.0), MaxOutput: 16}})
	l.say("My dog is called Biscuit.")
	l.say("It is raining.")
	l.say("What is my dog called?")
	callFor[experiment.Prediction](t, http.MethodPost, l.g.origin+path+"/predictions", l.g.token, experiment.Guess{Kind: "mentions", Text: "biscuit", Confidence: 90})
	l.take(engine.StepExecute{})
	if record := get[experiment.PredictionRecord](t, l.g, "/api/predictions"); record.Right != 1 {
		t.Fatalf("the record is %+v", record)
	}
	step, probe := []experiment.TakeName{{Step: 4, Take: 1}}, check.Short{Contains: "biscuit"}

	prompt, text := get[wire.PromptTokens](t, l.g, path+"/steps/4/prompt").Tokens, ""
	for _, token := range prompt {
		text += token.Text
	}
	if t.Logf("%d tokens: %q", len(prompt), text); len(prompt) != l.lastStep().Usage.Prompt() || prompt[0].Text != "<|im_start|>" {
		t.Fatalf("the step read %d", l.lastStep().Usage.Prompt())
	}

	tokens := l.experiment(experiment.ExperimentAsk{Kind: "tokens", Subjects: step})
	text = ""
	for _, token := range tokens.Tokens {
		if text += token.Text; token.Probability == nil || len(token.Likeliest) != 5 {
			t.Fatalf("the token %q has %v", token.Text, token.Likeliest)
		}
	}
	if t.Logf("%+v", tokens.Tokens[0].Likeliest); text != tokens.Sides[0].Groups[0].Replies[0].Text || !strings.Contains(text, "Biscuit") {
		t.Fatalf("the tokens spell %q", text)
	}

	l.do(engine.ContextUpdate{ContextIDs: l.state.ContextIDs[1:]})
	l.do(engine.SettingsUpdate{Tuning: &session.Tuning{MaxOutput: 16}})
	l.take(engine.StepRetry{})
	retry := experiment.TakeName{Step: 4, Take: 2}
	l.experiment(experiment.ExperimentAsk{Kind: "repeat", Subjects: []experiment.TakeName{retry}})
	if c := l.experiment(experiment.ExperimentAsk{Kind: "compare", Subjects: append(step, retry), Short: probe}).Contrast; c.Verdict != "different" {
		t.Fatalf("the sides compare as %+v", c)
	}
}
