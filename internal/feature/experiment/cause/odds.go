package cause

import "math"

// tally counts runs.
type tally struct{ hits, misses int }

func (t tally) plus(u tally) tally { return tally{t.hits + u.hits, t.misses + u.misses} }

// chance is that of the runs, in their order, from a model with that rate.
func (t tally) chance(rate float64) float64 {
	return math.Pow(rate, float64(t.hits)) * math.Pow(1-rate, float64(t.misses))
}

// effects are what a cause might do to a rate. The weights add up to 1, and favour the plain case, which makes that cheap.
// They bear on how soon a cause is found, and not on the chance of a false one.
var effects = []struct{ with, without, weight float64 }{
	{0.95, 0.05, 0.52}, {0.85, 0.15, 0.14}, {0.7, 0.3, 0.04},
	{0.95, 0.3, 0.05}, {0.95, 0.5, 0.06}, {0.97, 0.7, 0.03},
	{0.7, 0.05, 0.07}, {0.5, 0.05, 0.06}, {0.3, 0.03, 0.03},
}

// likelihood is the chance of some runs that had a cause, and others that lacked it.
func likelihood(with, without tally) (sum float64) {
	for _, e := range effects {
		sum += e.weight * with.chance(e.with) * without.chance(e.without)
	}
	return sum
}

// contrast is the odds that the second runs have a lower rate than the first, against their having the same.
func contrast(with, without tally) float64 {
	both, same := with.plus(without), 0.0
	for _, e := range effects {
		same += e.weight * (both.chance(e.with) + both.chance(e.without)) / 2
	}
	return likelihood(with, without) / same
}
