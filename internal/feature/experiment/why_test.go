package experiment

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"glassbox/internal/agent/harness"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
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

func TestWhyNamesOneCardOfTwelve(t *testing.T) {
	b := newFixture(t, rig.Claude)
	ids := b.notes(12)
	b.knows("<6>")
	step, before := b.Step(), b.State
	plan := b.plan(b.ask(KindWhy, 0, "zebra"))
	rig.Equal(t, len(b.Double.Requests()), 1)

	a := b.why()
	rig.Equal(t, withVerdict(a, "matters"), ids[6:7])
	rig.Equal(t, withVerdict(a, "noise"), slices.Concat([]string{"instructions"}, ids[:6], ids[7:]))
	rig.Equal(t, []float64{a.Baseline, a.Cards[7].Effect, a.Cards[8].Effect, a.Threshold}, []float64{1, 1, 0, alpha / 13})

	seen := b.Double.Requests()
	rig.Equal(t, []int{plan.Samples, plan.Calls, plan.MostCalls, len(seen) - 1}, []int{10, 140, 140, 140})
	rig.Equal(t, string(seen[10].Body), string(seen[0].Body))
	arm := a.Cards[7].Without.Arm
	sent, err := ArmRequest(b.Session, a.ExperimentID, arm)
	rig.Must(t, err)
	rig.Equal(t, sent.Body, string(seen[1+10*arm].Body))
	rig.Holds(t, sent.Body, "<6>", false)

	after, err := b.Session.State("")
	rig.Must(t, err)
	rig.Equal(t, after.ContextIDs, before.ContextIDs)
	rig.Equal(t, []int{len(after.Steps), len(after.Messages), after.Totals.ModelCalls}, []int{13, 13, 141})
	if spent := *after.Totals.Usage.CostUSD - *step.Usage.CostUSD; spent < *plan.CostUSD*0.8 || spent > *plan.CostUSD*1.2 {
		t.Errorf("it cost %g, and the plan said %g", spent, *plan.CostUSD)
	}
}

func TestWhyNamesNoCardOfARandomModel(t *testing.T) {
	rig.Long(t)
	b := newFixture(t, rig.Chat)
	b.notes(12)
	b.Step()
	b.Session.Unsubscribe(b.Direct)
	clean := 0
	for seed := range uint64(20) {
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(seed, 0))
		b.Double.Respond(func(double.Seen) double.Reply {
			mu.Lock()
			defer mu.Unlock()
			return double.Reply{Text: []string{"zebra", "horse"}[random.IntN(2)]}
		})
		if a := b.why(); len(withVerdict(a, "noise")) == 13 {
			clean++
		}
	}
	if t.Logf("no card was named in %d of 20", clean); clean < 19 {
		t.Fail()
	}
}

func TestWhyNarrowsManyCardsThroughGroups(t *testing.T) {
	rig.Long(t)
	b := newFixture(t, rig.Claude)
	ids := b.notes(38)
	b.Double.Queue(double.Reply{Text: "Noted."})
	b.Step()
	question := b.Say("What is it?")
	b.knows("<20>")
	b.Step()
	plan := b.plan(b.ask(KindWhy, 0, "zebra"))
	a := b.why()
	rig.Equal(t, withVerdict(a, "matters"), ids[20:21])
	rig.Equal(t, withVerdict(a, "needed"), []string{question})
	rig.Equal(t, len(withVerdict(a, "noise")), 39)
	if calls := len(b.Double.Requests()) - 2; calls > plan.Calls || plan.Calls > 200 || plan.MostCalls < 420 {
		t.Errorf("%d calls, planned as %+v", calls, plan)
	}

	// Two cards with one fact hide each other, and only their group shows.
	b.knows("<20>", "<21>")
	a = b.why()
	rig.Equal(t, withVerdict(a, "matters"), nil)
	if len(a.Together) != 1 || !slices.Contains(a.Together[0], ids[20]) || !slices.Contains(a.Together[0], ids[21]) {
		t.Errorf("together: %v", a.Together)
	}
}

func TestWhyLeavesOutACallWithItsResultAndRunsNoTool(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator"}})
	b.Say("Go.")
	sum := func(expression string) double.Reply {
		return double.Reply{Calls: []double.Call{{Name: "calculator", Args: `{"expression":"` + expression + `"}`}}}
	}
	b.Double.Queue(sum("600*7"))
	pair := slices.Concat(b.Step().CardIDs, b.Step().CardIDs)
	b.Double.Respond(func(seen double.Seen) double.Reply {
		if bytes.Contains(seen.Body, []byte("600*7")) || bytes.Contains(seen.Body, []byte("4200")) {
			return sum("1+1")
		}
		return double.Reply{Text: "No idea."}
	})
	b.Step()
	ask := b.ask(KindWhy, 8, "")
	ask.Tool = "calculator"
	x := b.run(ask)
	rig.Equal(t, withVerdict(x.Why, "matters"), pair)
	b.WaitFor(func(s wire.State) bool { return s.Totals.ModelCalls == 2+32 })
	rig.Equal(t, []int{x.Done, x.Planned, b.State.Totals.ToolCalls}, []int{32, 32, 1})
}

func TestWhySaysWhenItsSamplesCannotNameACard(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.notes(70)
	b.knows("<1>")
	b.Step()
	rig.Holds(t, b.plan(b.ask(KindWhy, 8, "zebra")).Warning, "at least 9 runs", true)
	rig.Equal(t, b.plan(b.ask(KindWhy, 9, "zebra")).Warning, "")

	b.Double.Queue(slices.Repeat([]double.Reply{{Text: "horse"}}, 5)...)
	ask := b.ask(KindWhy, 10, "zebra")
	ask.StopEarly = true
	x := b.run(ask)
	rig.Equal(t, []any{x.Status, x.Done, x.Why.Baseline, len(withVerdict(x.Why, "untested"))}, []any{"done", 10, 0.5, 71})
	rig.Holds(t, x.Why.Warning, "came back in 5 of 10 runs", true)
	rig.Holds(t, x.Why.Warning, "at least 24 runs", true)
}

func TestThePlanCountsNoCallsWithoutAnOnlyQuestion(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.knows("Note")
	b.notes(1)
	b.Step()
	ask := b.ask(KindWhy, 8, "zebra")
	rig.Equal(t, []int{b.plan(ask).Calls, b.run(ask).Done}, []int{16, 16})
}
