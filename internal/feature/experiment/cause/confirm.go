package cause

import "slices"

// A false cause is a part that is named although the two requests of its test, which differ in that part
// alone, have the same rate. One search names any with a chance of at most 1%, if runs are independent:
//
//  1. A test's runs are made after its claim is fixed, so nothing that the search saw bears on them.
//  2. A test bets on each pair of runs. For an effect from a to b, with m halfway between, it multiplies its
//     stake by a/m or (1-a)/(1-m) for the run with the part, and b/m or (1-b)/(1-m) for the run without. If both
//     have the rate p, these have the means 1+d and 1-d, where d = (a-m)(p-m)/(m(1-m)), and the product's
//     is 1-d² ≤ 1. So the stake, summed over the effects, is a supermartingale that starts at 1, and by Ville's
//     inequality it ever reaches k with a chance of at most 1/k, however often we look.
//  3. A claim's tests count in a fixed order, up to the first that fails. So to name any false part, the
//     first false one must pass, and the claim as a whole errs at most once in k, although its tests share runs.
//  4. There are at most two claims, and 1/150 + 1/300 = 1%.
//
// Skipping the runs that made no call leaves independent runs with the rate given a call, so the same holds for an argument.
var thresholds = [MostClaims]float64{150, 300}

const (
	// MostClaims is how many claims a search may make.
	MostClaims = 2
	// MostTests is how many tests a claim can have.
	MostTests = mostEither * mostTogether
	// fewestPairs is what the clearest result needs.
	fewestPairs = 5
	// hopeless is the stake at which a test is given up.
	hopeless = 0.02
)

// Claim is what a search believes, as tests to be passed in order.
type Claim struct {
	Tests []Test
	// Needs are what the call depends on, when the tests are about its arguments. They are not tested.
	Needs [][]int
}

// Test sets two requests against each other that differ in one part.
type Test struct {
	// Part is its pieces.
	Part []int
	// Group is shared by parts of which any one is enough, so each is tested without the others. Every group is needed.
	Group int
	// Open says that both requests also lack the pieces after the group's last part, which may repeat it.
	Open          bool
	With, Without int
}

// Evidence is what a test's fresh runs showed.
type Evidence struct {
	Passed bool
	// Pairs is how many runs of each request were weighed, and With and Without are the hits among them.
	Pairs, With, Without int
	// Stake is what the bet came to. Luck gets so far at most once in that many tries.
	Stake float64
}

// Weigh judges a test of the claim with that index by the runs that followed the claim. It reads no further than it takes to pass.
func Weigh(claim int, with, without []Outcome) Evidence {
	with, without = called(with), called(without)
	e := Evidence{Stake: 1}
	for ; e.Pairs < min(len(with), len(without)) && !e.Passed; e.Passed = e.Stake >= thresholds[claim] {
		if with[e.Pairs] == Hit {
			e.With++
		}
		if without[e.Pairs] == Hit {
			e.Without++
		}
		e.Pairs++
		a, b := tally{e.With, e.Pairs - e.With}, tally{e.Without, e.Pairs - e.Without}
		e.Stake = 0
		for _, bet := range effects {
			e.Stake += bet.weight * a.chance(bet.with) * b.chance(bet.without) / a.plus(b).chance((bet.with+bet.without)/2)
		}
	}
	return e
}

func called(runs []Outcome) []Outcome {
	return slices.DeleteFunc(slices.Clone(runs), func(o Outcome) bool { return o == NoCall })
}

// Best chooses among claims, given how many tests each has and how many of them passed in a row:
// the one that passed whole, or else the one that got furthest. It is -1 if none names anything.
func Best(tests, passed []int) int {
	best := -1
	for i, n := range passed {
		if n > 0 && (best < 0 || n == tests[i] || n >= passed[best]) {
			best = i
		}
	}
	return best
}

// claim turns groups into tests. Of an argument, it claims only those that change its value, since one that stops the call says nothing of that.
func (s *search) claim(groups []group) (c Claim) {
	stopsCall := func(g group) bool {
		runs := s.runs[s.request(g.out)]
		return 2*len(called(runs)) < len(runs)
	}
	for i, g := range groups {
		if stopsCall(g) {
			c.Needs = append(c.Needs, g.parts...)
			continue
		}
		for _, part := range g.parts {
			if s.err != nil {
				return Claim{}
			}
			t := Test{Part: part, Group: i, Open: g.open}
			if t.With, t.Without, s.err = s.model.Pair(g.out.less(part), g.out); t.With != t.Without && min(t.With, t.Without) != Unsendable {
				c.Tests = append(c.Tests, t)
			}
		}
	}
	return c
}

// confirm reports whether every test passed.
func (s *search) confirm(c Claim, index int) bool {
	if s.err != nil {
		return false
	}
	s.err = s.model.Claim(c)
	stale := map[int]int{}
	for request, runs := range s.runs {
		stale[request] = len(runs)
	}
	for _, t := range c.Tests {
		fresh := func(request int) []Outcome { return s.runs[request][stale[request]:] }
		// reach runs a request until it has n runs that count.
		reach := func(request, n int) bool {
			for {
				runs := called(fresh(request))
				if len(runs) >= n || !s.run(request, n-len(runs)) {
					return len(runs) >= n
				}
			}
		}
		for pairs := fewestPairs; ; pairs++ {
			more := reach(t.With, pairs) && reach(t.Without, pairs)
			if e := Weigh(index, fresh(t.With), fresh(t.Without)); e.Passed {
				break
			} else if !more || e.Stake < hopeless {
				return false
			}
		}
	}
	return true
}
