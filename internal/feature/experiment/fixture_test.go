package experiment

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"glassbox/internal/agent/harness"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// fixture is a real engine with one session, and a Service on it.
type fixture struct {
	*rig.Rig
	*rig.Direct
	t       *testing.T
	service *Service
}

func extend(r *rig.Rig) *Service {
	x := New(r.Engine)
	r.Engine.Extend(x.Feature().Extension)
	return x
}

func newFixture(t *testing.T, modelName string) *fixture {
	t.Parallel()
	r := rig.New(t, rig.Options{Hooks: []engine.Hook{harness.Budget{}}})
	b := &fixture{Rig: r, t: t, service: extend(r)}
	b.Direct = r.NewSession()
	b.Do(engine.SettingsUpdate{SelectedModel: &modelName, EnabledTools: []string{}})
	return b
}

// notes adds that many messages, and gives their ids.
func (b *fixture) notes(n int) (ids []string) {
	for i := range n {
		ids = append(ids, b.Say(fmt.Sprintf("Note <%d>.", i)))
	}
	return ids
}

// knows makes the double say the word exactly when a request holds one of the clues.
func (b *fixture) knows(clues ...string) {
	b.Double.Respond(func(seen double.Seen) double.Reply {
		if slices.ContainsFunc(clues, func(clue string) bool { return bytes.Contains(seen.Body, []byte(clue)) }) {
			return double.Reply{Text: "It is a zebra."}
		}
		return double.Reply{Text: "I cannot tell."}
	})
}

func (b *fixture) ask(kind Kind, samples int, contains string) ExperimentAsk {
	ask := ExperimentAsk{Kind: string(kind), Subjects: []TakeName{{Step: b.Last().StepNumber}}, Short: check.Short{Contains: contains}}
	if samples > 0 {
		ask.Samples = &samples
	}
	return ask
}

func (b *fixture) start(ask ExperimentAsk) string {
	b.t.Helper()
	x, err := b.service.Start(b.t.Context(), b.Session, ask)
	rig.Must(b.t, err)
	return x.ID
}

func (b *fixture) await(id string) Experiment {
	b.t.Helper()
	rig.Must(b.t, b.Session.Await(b.t.Context(), func(v engine.View) bool { return StateOf(v.Session).Experiment(id).End != nil }))
	x, err := b.service.Get(b.t.Context(), b.Session, id)
	rig.Must(b.t, err)
	return x
}

func (b *fixture) run(ask ExperimentAsk) Experiment {
	b.t.Helper()
	return b.await(b.start(ask))
}

func (b *fixture) plan(ask ExperimentAsk) Estimate {
	b.t.Helper()
	plan, err := b.service.Estimate(b.t.Context(), b.Session, ask)
	rig.Must(b.t, err)
	return plan
}

func (b *fixture) why() *Attribution {
	b.t.Helper()
	a, err := b.service.Why(b.t.Context(), b.Session, TakeName{Step: b.Last().StepNumber}, WhyAsk{Short: check.Short{Contains: "zebra"}})
	rig.Must(b.t, err)
	return a
}

func withVerdict(a *Attribution, verdict string) (ids []string) {
	for _, c := range a.Cards {
		if c.Verdict == verdict && c.Significant == (verdict == "matters") {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
