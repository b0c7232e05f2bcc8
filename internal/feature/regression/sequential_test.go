package regression

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"glassbox/internal/testkit/rig"
)

func planned(t *testing.T, rate float64) sequence {
	s, err := file{PassRate: &rate}.plan()
	rig.Must(t, err)
	return s
}

// TestErrorRates gives the table in docs/evidence.md.
func TestErrorRates(t *testing.T) {
	const tests = 10_000
	random := rand.New(rand.NewPCG(1, 20))
	for _, row := range []struct {
		rate, truth float64
		// want is the verdict that at least 97% must have, and calls the most that they may take on average.
		want  Verdict
		calls float64
	}{
		{0.9, 1, Pass, 34}, {0.9, 0.99, "", 50}, {0.9, 0.95, "", 75}, {0.9, 0.9, "", 100}, {0.9, 0.89, "", 100},
		{0.9, 0.8, "", 80}, {0.9, 0.7, Fail, 40}, {0.9, 0.5, Fail, 13}, {0.9, 0, Fail, 3},
		{0.8, 1, Pass, 17}, {0.8, 0.95, Pass, 35}, {0.8, 0.8, "", 100}, {0.8, 0.5, Fail, 30},
	} {
		s, known := planned(t, row.rate), map[[2]int]Verdict{}
		counts, calls := map[Verdict]float64{}, 0.0
		for range tests {
			var seen [2]int
			for known[seen] == "" {
				if calls++; random.Float64() < row.truth {
					seen[0]++
				} else {
					seen[1]++
				}
				if _, ok := known[seen]; !ok {
					known[seen] = s.verdict(seen[0], seen[1])
				}
			}
			counts[known[seen]] += 1.0 / tests
		}
		line := fmt.Sprintf("| %g | %g | %.1f%% | %.1f%% | %.1f%% | %.0f |", row.rate, row.truth, 100*counts[Pass], 100*counts[Undecided], 100*counts[Fail], calls/tests)
		if t.Log(line); row.want != "" && counts[row.want] < 0.97 || calls/tests > row.calls {
			t.Errorf("want %q in at most %g calls: %s", row.want, row.calls, line)
		}
	}
}

// The chances are summed over every path, at the pass rate itself, where both errors are at their worst.
func TestTheErrorsAreBoundedAtEveryPassRate(t *testing.T) {
	for _, rate := range []float64{0.01, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99} {
		s, ends := planned(t, rate), map[Verdict]float64{}
		open := map[[2]int]float64{{}: 1}
		for len(open) > 0 {
			next := map[[2]int]float64{}
			for seen, chance := range open {
				if v := s.verdict(seen[0], seen[1]); v != "" {
					ends[v] += chance
					continue
				}
				next[[2]int{seen[0] + 1, seen[1]}] += chance * rate
				next[[2]int{seen[0], seen[1] + 1}] += chance * (1 - rate)
			}
			open = next
		}
		if ends[Pass] > 0.05 || ends[Fail] > 0.01 || ends[Pass] == 0 {
			t.Errorf("at %g: %v", rate, ends)
		}
	}
}

func TestARateOfOneAllowsNoMiss(t *testing.T) {
	s := planned(t, 1)
	rig.Equal(t, []Verdict{s.verdict(99, 0), s.verdict(100, 0), s.verdict(99, 1)}, []Verdict{"", Pass, Fail})
}
