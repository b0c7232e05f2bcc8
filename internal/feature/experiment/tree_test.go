package experiment

import (
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

func TestEachBranchCountsOnlyWhatWasSpentOnIt(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.notes(2)
	b.knows("<0>")
	first, main := b.Step(), b.State.BranchID
	b.Do(engine.BranchCreate{Name: "retried"})
	spent := b.Retry().Usage.Plus(b.Retry().Usage)
	b.Do(engine.BranchCreate{Name: "unused"})
	ask := b.ask(KindRepeat, 3, "zebra")
	ask.Subjects = []TakeName{{BranchID: main, Step: 3}}
	b.run(ask)

	var tree BranchTree
	var all session.Totals
	b.Session.Read(func(v engine.View) { tree, all = Tree(v.Session), v.Session.Totals })
	one, two := tree.Branches[0].Totals, tree.Branches[1].Totals
	rig.Equal(t, []int{one.ModelCalls, one.Usage.Total()}, []int{4, 4 * first.Usage.Total()})
	rig.Equal(t, []any{two.ModelCalls, two.Usage}, []any{2, spent})
	rig.Equal(t, tree.Branches[2].Totals, wire.Totals{})
	rig.Equal(t, one.Usage.Total()+two.Usage.Total(), all.Usage.Total())
}
