package harness_test

import (
	"testing"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var execute = engine.StepExecute{}

func capped(t *testing.T, budget session.Budget) (*rig.Rig, *rig.Direct) {
	r := rig.New(t, rig.Options{Hooks: []engine.Hook{harness.Budget{}}})
	c := r.NewSession()
	c.Say("Go")
	c.Do(engine.SnapshotCreate{Name: "before the cap"})
	c.Do(engine.SettingsUpdate{Budget: &budget})
	return r, c
}

func TestACapStopsTheNextCallUntilItIsRaised(t *testing.T) {
	for _, budget := range []session.Budget{{Tokens: 10}, {USD: 0.00001}} {
		r, c := capped(t, budget)
		r.Double.Queue(double.Reply{Calls: []double.Call{{Name: "current_time"}}})
		c.Step()
		rig.Equal(t, c.Step().Kind, "tools")
		rig.Holds(t, c.Refuse(fault.OverBudget, execute), "Raise the budget", true)
		c.Refuse(fault.OverBudget, engine.CardSummarize{CardIDs: c.State.ContextIDs})
		c.Do(engine.SnapshotRestore{SnapshotID: c.State.Snapshots[0].ID})
		c.Refuse(fault.OverBudget, execute)
		rig.Equal(t, len(r.Double.Requests()), 1)

		c.Do(engine.SettingsUpdate{Budget: &session.Budget{USD: 5, Tokens: 100_000}})
		rig.Equal(t, c.Step().Status, "done")
	}
}

func TestADollarCapRefusesAnUnknownPriceAndLetsAFreeModelOn(t *testing.T) {
	_, c := capped(t, session.Budget{USD: 0.00001})
	use := func(name string) { c.Do(engine.SettingsUpdate{SelectedModel: &name}) }
	use(rig.Chat)
	rig.Holds(t, c.Refuse(fault.OverBudget, execute), "unknown", true)
	use(rig.Claude)
	c.Step()
	use("llamacpp/" + double.ChatModel)
	rig.Equal(t, c.Retry().Status, "done")
}

func TestAnAnswerWithNoUsageStillCountsAgainstATokenCap(t *testing.T) {
	r, c := capped(t, session.Budget{Tokens: 10})
	c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Chat)})
	r.Double.Queue(double.Reply{Text: "Cut short", Cut: true})
	rig.Equal(t, c.Step().UsageReported, false)
	rig.Holds(t, c.Refuse(fault.OverBudget, execute), "used ~", true)
}
