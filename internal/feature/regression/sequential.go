package regression

import "math"

const (
	// falsePass bounds the chance that a test passes although its true rate is below its pass rate.
	falsePass = 0.05
	// falseFail bounds the chance that it fails although its true rate is not. It is the smaller because a suite has many such tests.
	falseFail = 0.01
)

// sequence is a sequential test of whether replies hold a check at least as often as rate.
//
// Each verdict has a likelihood ratio: how much better the replies fit some rates on that side than they fit rate
// itself. While the truth is on the other side that is a supermartingale, so by Ville's inequality it ever reaches
// 1/α with a chance of at most α. Looking after every reply therefore adds no error.
type sequence struct {
	rate    float64
	maxRuns int
}

// verdict is empty while another run could still bring one.
func (s sequence) verdict(hits, misses int) Verdict {
	switch left := s.maxRuns - hits - misses; {
	case s.passes(hits, misses):
		return Pass
	case s.fails(hits, misses):
		return Fail
	case !s.passes(hits+left, misses) && !s.fails(hits, misses+left):
		return Undecided
	}
	return ""
}

// passes takes a rate of 1, which no number of runs could prove, to mean every one of maxRuns.
func (s sequence) passes(hits, misses int) bool {
	if s.rate == 1 {
		return hits >= s.maxRuns
	}
	return evidence(hits, misses, 1-s.rate) >= 1/falsePass
}

func (s sequence) fails(hits, misses int) bool {
	if s.rate == 1 {
		return misses > 0
	}
	return evidence(misses, hits, s.rate) >= 1/falseFail
}

// fewest is how many runs a pass takes when none misses.
func (s sequence) fewest() (runs int) {
	for runs = 1; !s.passes(runs, 0); {
		runs++
	}
	return runs
}

// evidence is the mean likelihood ratio for the claim that what happened against times, and not the other
// along times, is rarer than chance. The rates that it tries have a half, a quarter, a sixteenth and none of chance's odds.
func evidence(along, against int, chance float64) (mean float64) {
	shares := [...]float64{1. / 2, 1. / 4, 1. / 16, 0}
	for _, share := range shares {
		rarer := share * chance / (share*chance + 1 - chance)
		log := float64(along) * math.Log((1-rarer)/(1-chance))
		if against > 0 {
			log += float64(against) * math.Log(rarer/chance)
		}
		mean += math.Exp(log) / float64(len(shares))
	}
	return mean
}
