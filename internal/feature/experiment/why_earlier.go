package experiment

import (
	"slices"
)

// The first release's Why left out ranges of units, Samples times each, and took a range apart if it mattered.
// A range of k units out of m matters at p ≤ alpha·k/m, which holds the error of the whole at alpha.

const earlierTest = "Fisher's exact test, two-sided, with a family-wise error of 1% shared equally among the cards"

// readEarlier fills in what such an experiment found, and gives each card's effect.
func (r reading) readEarlier(a *Attribution) map[string]CardEffect {
	units := float64(max(1, len(r.Units)))
	a.Test, a.Threshold, a.Outcome = earlierTest, alpha/units, outcomeEachCard
	effects := map[string]CardEffect{}
	for unit, ids := range r.Units {
		for _, id := range ids {
			effects[id] = CardEffect{ID: id, Unit: unit, Verdict: "untested"}
		}
	}
	base := r.share(unchanged(r.Stored, 0))
	var mattering []*Arm
	// Parts follow their range, so each unit ends with the narrowest finding about it.
	for i, arm := range r.Arms {
		found := CardEffect{Verdict: "needed"}
		if without := r.share(i); without.Runs == r.Samples && base.Runs == r.Samples && arm.To > 0 {
			found.Verdict, found.Effect = "noise", shareOf(base)-shareOf(without)
			found.Without = &Absence{
				Proportion: without, P: fisher(base.Hits, base.Runs, without.Hits, without.Runs),
				Among: arm.To - arm.From, Arm: i, Example: r.example(finished(arm), 2*without.Hits > without.Runs),
			}
			if found.Without.P <= alpha*float64(found.Without.Among)/units {
				found.Verdict, found.Significant, mattering = "matters", true, append(mattering, arm)
			}
		} else if arm.Request != nil {
			continue
		}
		for found.Unit = arm.From; found.Unit < arm.To; found.Unit++ {
			for _, found.ID = range r.Units[found.Unit] {
				effects[found.ID] = found
			}
		}
	}
	for _, arm := range mattering {
		ids := slices.Concat(r.Units[arm.From:arm.To]...)
		if arm.To-arm.From > 1 && !slices.ContainsFunc(ids, func(id string) bool { return effects[id].Verdict != "noise" }) {
			a.Together = append(a.Together, ids)
		}
	}
	return effects
}
