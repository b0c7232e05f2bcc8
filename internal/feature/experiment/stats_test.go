package experiment

import (
	"math"
	"math/rand/v2"
	"testing"

	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/rig"
)

func TestTheStatisticsMatchKnownValues(t *testing.T) {
	near := func(got, want, within float64) {
		t.Helper()
		if math.Abs(got-want) > within {
			t.Errorf("got %g, want %g", got, want)
		}
	}
	near(fisher(10, 10, 0, 10), 2.0/184756, 1e-12)
	near(fisher(10, 10, 2, 10), 2*66.0/184756, 1e-12)
	near(fisher(3, 4, 1, 4), 34.0/70, 1e-12) // the lady tasting tea
	near(fisher(1, 10, 11, 14), 0.002759, 1e-6)
	near(fisher(50, 50, 50, 50), 1, 1e-9)
	// Newcombe's worked example, 56/70 against 48/80.
	c := contrast(wilson(56, 70), wilson(48, 80), true)
	near(c.Low, 0.0524, 1e-4)
	near(c.High, 0.3339, 1e-4)
	near(wilson(0, 10).High, 0.2775, 1e-4)

	for _, row := range []struct {
		a, b, n  int
		complete bool
		want     string
	}{
		{5, 0, 5, true, "different"}, {4, 0, 4, true, "too_few"}, {7, 3, 10, true, "too_few"},
		{10, 10, 10, true, "too_few"}, {20, 20, 20, true, "alike"}, {20, 0, 20, false, "too_few"},
	} {
		rig.Equal(t, contrast(wilson(row.a, row.n), wilson(row.b, row.n), row.complete).Verdict, row.want)
	}
	// Ten samples can name one of twelve cards, even if it slips twice. Eight can name one of 64, and no more.
	rig.Equal(t, []bool{fisher(10, 10, 2, 10) <= alpha/13, reaches(8, 8, alpha/64), reaches(8, 8, alpha/65)}, []bool{true, true, false})
}

// simulate runs Why's own rounds on coin flips: the check passes with one chance
// when the culprit is left out, and otherwise with another. It gives what was named.
func simulate(random *rand.Rand, units, samples, culprit int, with, without float64) (named []stretch) {
	x := &Stored{ExperimentStarted: ExperimentStarted{Samples: samples, Check: check.Check{Calls: "t"}, Units: make([][]string, units)}}
	q := inquiry{Stored: x, arms: map[stretch]int{}}
	hit := Trial{Calls: []check.Call{{ToolName: "t"}}}
	for round := []stretch{{}}; len(round) > 0; round = q.open() {
		for _, s := range round {
			arm, chance := &Arm{ArmAdded: ArmAdded{Request: &session.StoredRequest{}}, Trials: make([]Trial, samples)}, with
			if s.from <= culprit && culprit < s.to {
				chance = without
			}
			for i := range arm.Trials {
				if random.Float64() < chance {
					arm.Trials[i] = hit
				}
			}
			q.arms[s], x.Arms = len(x.Arms), append(x.Arms, arm)
		}
		q.baseline = proportion(x.Check, x.Arms[0].Trials)
	}
	for _, f := range q.findings(firstRound(units)) {
		if f.significant {
			named = append(named, f.stretch)
		}
	}
	return named
}

func TestGroupedRoundsHoldTheFamilyWiseError(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	const units, culprit, experiments = 40, 17, 400
	random := rand.New(rand.NewPCG(1, 2))
	found, mistaken := 0, 0
	for range experiments {
		wrong := false
		for _, s := range simulate(random, units, 30, culprit, 0.7, 0) {
			wrong = wrong || culprit < s.from || s.to <= culprit
			if s == (stretch{culprit, culprit + 1}) {
				found++
			}
		}
		if wrong {
			mistaken++
		}
	}
	t.Logf("found in %d and mistaken in %d of %d", found, mistaken, experiments)
	if mistaken > experiments/100 || found < experiments*95/100 {
		t.Fail()
	}

	// The proof needs every round to cover its parent once.
	var covers func(parent stretch, parts []stretch)
	covers = func(parent stretch, parts []stretch) {
		at := parent.from
		for _, part := range parts {
			if part.from != at || part.size() < 1 {
				t.Fatalf("%v is cut into %v", parent, parts)
			}
			if at = part.to; part.size() > 1 {
				covers(part, part.parts())
			}
		}
		rig.Equal(t, at, parent.to)
	}
	for n := 1; n < 300; n++ {
		covers(stretch{0, n}, firstRound(n))
	}
}
