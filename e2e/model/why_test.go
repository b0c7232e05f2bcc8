//go:build model

package model

import (
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// searches is how often Why? looks for each planted cause.
const searches = 3

// The model samples as it usually does, so the runs are as noisy as a person's.
func TestWhyFindsPlantedCauses(t *testing.T) {
	g := start(t, setting(t, "GLASSBOX_TEST_MODEL"))
	notes := []string{"It is raining.", "I live in Leeds.", "My bike is red.", "I like tea.", "The shop opens at nine.", "I play chess.", "Today is Monday."}
	const fact, again = "My dog is called Biscuit.", "Biscuit, my dog, sleeps a lot."
	for _, row := range []struct {
		name, kind   string
		instructions string
		cards        []string
		want         []string
	}{
		{"one card of 8", "alone", "Be brief.", slices.Insert(slices.Clone(notes), 3, fact), []string{fact}},
		{"either of two in 9", "either", "Be brief.", slices.Concat(notes[:2], []string{fact}, notes[2:5], []string{again}, notes[5:]), []string{fact, again}},
		{"one line of 8", "alone", strings.Join(slices.Insert(slices.Clone(notes), 4, "The user's dog is called Biscuit."), "\n"), nil, []string{"The user's dog is called Biscuit."}},
	} {
		l := g.newSession(t)
		l.do(engine.SettingsUpdate{Tuning: &session.Tuning{MaxOutput: 12}, EnabledTools: []string{}})
		l.do(engine.InstructionsUpdate{Instructions: &row.instructions})
		for _, text := range append(row.cards, "What is my dog called?") {
			l.say(text)
		}
		l.take(engine.StepExecute{})
		found, step := 0, []experiment.TakeName{{Step: l.lastStep().StepNumber}}
		// One search in several may miss, so a miss is tried again.
		for range searches {
			x := l.experiment(experiment.ExperimentAsk{Kind: "why", Subjects: step, Short: check.Short{Contains: "biscuit"}})
			why, usage := x.Why, x.Spent.Usage
			var named []string
			for _, cause := range why.Causes {
				for _, part := range cause.Parts {
					named = append(named, part.Text)
				}
			}
			t.Logf("PLANTED %s: %d calls, %d of %d tokens cached: %s %q", row.name, why.Calls, usage.CacheReadTokens, usage.Prompt(), why.Headline, named)
			if slices.Equal(named, row.want) && why.Causes[0].Kind == row.kind {
				found++
			}
		}
		if found == 0 {
			t.Errorf("%s was never found", row.name)
		}
	}
}
