package cause

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/testkit/rig"
)

var experiments = flag.Int("experiments", 100, "how many experiments to simulate for each row; make bench-accuracy gives the figures of docs/evidence.md")

// toy is a model whose rate depends only on whether its rule holds.
type toy struct {
	random *rand.Rand
	run    func(has func(piece int) bool) Outcome
	sets   []Set
	runs   [][]Outcome
	calls  int
	claims []Claim
	// stale counts each request's runs at each claim.
	stale [][]int
}

func (m *toy) Request(without Set) (int, error) {
	i := slices.IndexFunc(m.sets, func(s Set) bool { return slices.Equal(s, without) })
	if i < 0 {
		i, m.sets, m.runs = len(m.sets), append(m.sets, without), append(m.runs, nil)
	}
	return i, nil
}

func (m *toy) Pair(with, without Set) (a, b int, _ error) {
	a, _ = m.Request(with)
	b, _ = m.Request(without)
	return a, b, nil
}

func (m *toy) Run(request, times int) (outcomes []Outcome, _ error) {
	for range times {
		outcomes = append(outcomes, m.run(func(piece int) bool { return !m.sets[request][piece] }))
	}
	m.runs[request], m.calls = append(m.runs[request], outcomes...), m.calls+times
	return outcomes, nil
}

func (*toy) Suspect([]int, [][]int) {}

func (m *toy) Claim(c Claim) error {
	stale := make([]int, len(m.runs))
	for i, runs := range m.runs {
		stale[i] = len(runs)
	}
	m.claims, m.stale = append(m.claims, c), append(m.stale, stale)
	return nil
}

// named writes the result as in "3|7&9": either of 3 and 7, together with 9.
func (m *toy) named() (words string, parts [][]int) {
	var tests, passed []int
	for i, c := range m.claims {
		fresh := func(request int) []Outcome { return m.runs[request][m.stale[i][request]:] }
		n := slices.IndexFunc(c.Tests, func(t Test) bool { return !Weigh(i, fresh(t.With), fresh(t.Without)).Passed })
		if n < 0 {
			n = len(c.Tests)
		}
		tests, passed = append(tests, len(c.Tests)), append(passed, n)
	}
	best := Best(tests, passed)
	if best < 0 {
		return "", nil
	}
	groups := make([]string, mostTogether)
	for _, t := range m.claims[best].Tests[:passed[best]] {
		groups[t.Group], parts = strings.TrimPrefix(fmt.Sprintf("%s|%d", groups[t.Group], t.Part[0]), "|"), append(parts, t.Part)
	}
	groups = slices.DeleteFunc(groups, func(g string) bool { return g == "" })
	slices.Sort(groups)
	return strings.Join(groups, "&"), parts
}

func (m *toy) at(rate float64) Outcome {
	if m.random.Float64() < rate {
		return Hit
	}
	return Miss
}

const (
	usualSamples = 30
	// furniture is the pieces before the cards: five tools of four pieces each, and three sentences of instructions.
	furniture = 5*4 + 3
)

// request has five tools, instructions of that many lines, and that many cards.
func request(lines, cards int) (pieces []Piece) {
	for tool := range 5 {
		pieces = append(pieces, Piece{Unit: tool, Head: true}, Piece{Unit: tool}, Piece{Unit: tool}, Piece{Unit: tool})
	}
	pieces = append(pieces, slices.Repeat([]Piece{{Unit: 5}}, lines)...)
	for card := range cards {
		pieces = append(pieces, Piece{Unit: 6 + card})
	}
	return pieces
}

func (m *toy) find(t *testing.T, q Question) Result {
	q.Limit = MostCalls(len(q.Pieces), q.Samples)
	result, err := Find(q, m)
	rig.Must(t, err)
	if m.calls > q.Limit || slices.ContainsFunc(m.runs, func(runs []Outcome) bool { return len(runs) > q.Samples }) {
		t.Fatalf("%d calls of %d, or more than %d of one request", m.calls, q.Limit, q.Samples)
	}
	return result
}

// plant is a kind of cause, put among the pieces from to to.
type plant struct {
	name     string
	pieces   []Piece
	from, to int
	// join is "" for one piece, and otherwise as in named.
	join string
	// most is the calls allowed with a model that always follows its cause.
	most int
}

var plants = []plant{
	{"One of 12 cards", request(3, 12), furniture, furniture + 12, "", 40},
	{"One of 30", request(3, 30), furniture, furniture + 30, "", 60},
	{"One of 200", request(3, 200), furniture, furniture + 200, "", 60},
	{"Either of two in 12", request(3, 12), furniture, furniture + 12, "|", 70},
	{"Either of two in 200", request(3, 200), furniture, furniture + 200, "|", 90},
	{"Two together in 40", request(3, 40), furniture, furniture + 40, "&", 90},
	{"One line of 120", request(120, 3), 20, 140, "", 70},
}

// try plants the cause at a and b, and reports whether just that was named, and whether anything else was.
func (p plant) try(t *testing.T, random *rand.Rand, a, b, samples int, with, without float64) (calls int, found, wrong bool) {
	want := []string{fmt.Sprint(a)}
	if p.join == "" {
		b = a
	} else if want = []string{fmt.Sprint(min(a, b)), fmt.Sprint(max(a, b))}; p.join == "&" {
		slices.Sort(want)
	}
	m := &toy{random: random}
	m.run = func(has func(int) bool) Outcome {
		if has(a) && has(b) || p.join == "|" && (has(a) || has(b)) {
			return m.at(with)
		}
		return m.at(without)
	}
	m.find(t, Question{Pieces: p.pieces, Samples: samples})
	words, parts := m.named()
	return m.calls, words == strings.Join(want, p.join), slices.ContainsFunc(parts, func(part []int) bool {
		return with == without || !slices.Contains(part, a) && !slices.Contains(part, b)
	})
}

type figures struct{ calls, most, found, wrong int }

func (p plant) simulate(t *testing.T, with, without float64) (f figures) {
	random := rand.New(rand.NewPCG(uint64(len(p.pieces)), uint64(1000*with+10*without)))
	for range *experiments {
		at := random.Perm(p.to - p.from)
		calls, found, wrong := p.try(t, random, p.from+at[0], p.from+at[1], usualSamples, with, without)
		f.calls, f.most = f.calls+calls, max(f.most, calls)
		if wrong {
			f.wrong++
		} else if found {
			f.found++
		}
	}
	n := float64(*experiments)
	t.Logf("%-21s %3.0f%% → %3.0f%%: %5.1f calls, at most %3d; found %5.1f%%; false %.2f%%",
		p.name, 100*with, 100*without, float64(f.calls)/n, f.most, 100*float64(f.found)/n, 100*float64(f.wrong)/n)
	if f.wrong > *experiments/100 {
		t.Errorf("%s: %d false causes", p.name, f.wrong)
	}
	return f
}

func TestSimulatedCauses(t *testing.T) {
	for _, p := range plants {
		if f := p.simulate(t, 1, 0); f.found < *experiments || f.most > p.most {
			t.Errorf("%s: %+v", p.name, f)
		}
		if f := p.simulate(t, 0.9, 0.1); f.found < *experiments*9/10 {
			t.Errorf("%s, with noise: %+v", p.name, f)
		}
		p.simulate(t, 0.5, 0.5)
	}
	for _, rates := range [][2]float64{{0.8, 0.2}, {0.5, 0}, {1, 0.5}, {0.7, 0.3}} {
		plants[1].simulate(t, rates[0], rates[1])
	}
}

func TestSimulatedModelsWithNoCause(t *testing.T) {
	for _, p := range []plant{plants[0], plants[2]} {
		for _, rate := range []float64{0.1, 0.3, 0.7, 0.9, 1} {
			p.simulate(t, rate, rate)
		}
	}
}

// The search seldom claims anything of a model with no cause, so this holds the bound where it is tight: every claim is false.
func TestSimulatedFalseClaimsSeldomPass(t *testing.T) {
	m := &toy{random: rand.New(rand.NewPCG(1, 2))}
	for _, rate := range []float64{0.1, 0.3, 0.5, 0.7, 0.9} {
		passed, tries := 0, 10**experiments
		runs := func() (all []Outcome) {
			for range 50 {
				all = append(all, m.at(rate))
			}
			return all
		}
		for range tries {
			if Weigh(0, runs(), runs()).Passed || Weigh(1, runs(), runs()).Passed {
				passed++
			}
		}
		if t.Logf("at %.0f%%, %.2f%% pass", 100*rate, 100*float64(passed)/float64(tries)); passed > tries/100 {
			t.Fail()
		}
	}
	sum, spent := 0.0, 0.0
	for _, e := range effects {
		sum += e.weight
	}
	for _, k := range thresholds {
		spent += 1 / k
	}
	rig.Equal(t, fmt.Sprintf("%.6f %.6f", sum, spent), "1.000000 0.010000")
}

func TestEveryPositionIsFoundWithinItsCalls(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, p := range plants {
		most := 0
		for a := p.from; a < p.to; a++ {
			for b := a + 1; b == a+1 && p.join == "" || b < p.to && p.join != ""; b += max(1, (p.to-p.from)*10 / *experiments) {
				for _, samples := range []int{8, usualSamples} {
					calls, found, _ := p.try(t, random, a, b, samples, 1, 0)
					if most = max(most, calls); !found || calls > p.most {
						t.Fatalf("%s at %d and %d, with %d samples: %d calls, found: %v", p.name, a, b, samples, calls, found)
					}
				}
			}
		}
		t.Logf("%s: at most %d calls", p.name, most)
	}
}

func TestCausesOfOtherShapes(t *testing.T) {
	is := map[bool]Outcome{true: Hit, false: Miss}
	anyOf := func(pieces ...int) func(func(int) bool) Outcome {
		return func(has func(int) bool) Outcome { return is[slices.ContainsFunc(pieces, has)] }
	}
	given := func(call int, value func(func(int) bool) Outcome) func(func(int) bool) Outcome {
		return func(has func(int) bool) Outcome {
			if !has(call) {
				return NoCall
			}
			return value(has)
		}
	}
	always := func(func(int) bool) Outcome { return Hit }
	// The instructions are pieces 20 to 29, and the cards 30 to 59.
	for _, row := range []struct {
		name, want string
		stop       Stop
		run        func(has func(int) bool) Outcome
	}{
		{"never", "", Never, anyOf()},
		{"always", "", Anyway, always},
		{"a tool", "4", Confirmed, anyOf(4)},
		{"a sentence of a tool", "6", Confirmed, anyOf(6)},
		{"the tool that is called", "0", Confirmed, anyOf(0)},
		{"a card, given the tool", "40", Confirmed, func(has func(int) bool) Outcome { return is[has(0) && has(40)] }},
		{"three together", "22&31&55", Confirmed, func(has func(int) bool) Outcome { return is[has(22) && has(31) && has(55)] }},
		{"either, with a third", "31|44&50", Confirmed, func(has func(int) bool) Outcome { return is[(has(31) || has(44)) && has(50)] }},
		{"a card that overrides the one before", "41", Confirmed, func(has func(int) bool) Outcome { return is[!has(40) || has(41)] }},
		{"a line that overrides another", "27", Confirmed, func(has func(int) bool) Outcome { return is[!has(22) || has(27)] }},
		{"a history that repeats it ten times", "31|33|35|37|39|41", Confirmed, anyOf(31, 33, 35, 37, 39, 41, 43, 45, 47, 49)},
		{"instructions that repeat it", "20", Confirmed, anyOf(21, 23, 25, 27)},
		{"an aside of the question", "59", Confirmed, anyOf(59)},
		{"a card, given that aside", "40", Confirmed, func(has func(int) bool) Outcome { return is[has(59) && has(40)] }},
		{"argument: set before what makes the call", "25", Confirmed, given(50, anyOf(25))},
		{"argument: set after", "50", Confirmed, given(25, anyOf(50))},
		{"argument: a card only makes the call", "", OnlyTheCall, given(33, always)},
		{"argument: nothing sets it", "", Anyway, given(0, always)},
	} {
		m := &toy{run: row.run}
		q := Question{Pieces: request(10, 30), Samples: usualSamples, OfArgument: strings.HasPrefix(row.name, "argument")}
		q.Pieces[0].Given, q.Pieces[59].Aside = true, true
		stop := m.find(t, q).Stop
		words, _ := m.named()
		t.Logf("%s: %d calls", row.name, m.calls)
		rig.Equal(t, []any{row.name, words, stop}, []any{row.name, row.want, row.stop})
	}
}
