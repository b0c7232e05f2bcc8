package experiment

import (
	"fmt"
	"math"
	"slices"

	"glassbox/internal/base/clip"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// Why tests a tree of ranges of units. A range of k units out of m is
// significant at p ≤ alpha·k/m, and its parts are tested only if it is. The
// topmost ranges that truly have no effect never overlap, so their thresholds
// add up to at most alpha, and any false finding needs one of them to pass. That
// holds the family-wise error at alpha over all rounds, although every test
// shares the unchanged runs (Meinshausen's hierarchical testing).
const (
	// allAlone is the most units that are tested one by one from the start.
	allAlone = 16
	// fewAlone is the same for the parts of a group.
	fewAlone   = 6
	mostGroups = 8
)

const whyTest = "Fisher's exact test, two-sided, with a family-wise error of 1% shared equally among the cards"

// stretch is Units[from:to].
type stretch struct{ from, to int }

func (s stretch) size() int { return s.to - s.from }

// firstRound keeps the first and last units apart from any group. They are
// usually the instructions and the question, which would make any group matter.
func firstRound(units int) []stretch {
	if units <= allAlone {
		return stretch{0, units}.cut(units)
	}
	return slices.Concat([]stretch{{0, 1}}, stretch{1, units - 1}.parts(), []stretch{{units - 1, units}})
}

func (s stretch) parts() []stretch {
	switch n := s.size(); {
	case n == 1:
		return nil
	case n <= fewAlone:
		return s.cut(n)
	default:
		return s.cut(min(mostGroups, int(math.Ceil(math.Sqrt(float64(n))))))
	}
}

func (s stretch) cut(n int) []stretch {
	parts := make([]stretch, n)
	for i := range parts {
		parts[i] = stretch{s.from + i*s.size()/n, s.from + (i+1)*s.size()/n}
	}
	return parts
}

// requestsFor counts a round's requests with those that follow if one card matters, and if all do.
func requestsFor(round []stretch) (likely, most int) {
	for _, s := range round {
		l, m := requestsFor(s.parts())
		likely, most = max(likely, l), most+m
	}
	return likely + len(round), most + len(round)
}

// unitsOf lists what a request held. A call and its result are one unit, since half a pair would be sent as a repair.
func unitsOf(s *session.Session, input session.Point, spans []model.Span) [][]string {
	sent := map[string]bool{}
	for _, span := range spans {
		sent[span.Source] = true
	}
	var units [][]string
	if sent[model.SourceInstructions] {
		units = append(units, []string{model.SourceInstructions})
	}
	pairs := map[string]int{}
	for _, c := range s.Lookup(input.Context) {
		pair := c.Metadata.PairID
		if i, paired := pairs[pair]; paired && pair != "" {
			units[i] = append(units[i], c.ID)
		} else if sent[c.ID] {
			pairs[pair], units = len(units), append(units, []string{c.ID})
		}
	}
	return units
}

// inquiry reads a Why. It is made afresh from the log, both to choose the next request and to report.
type inquiry struct {
	*Stored
	// arms indexes Arms. The unchanged request is the empty stretch.
	arms map[stretch]int
	// baseline has no runs until the first has finished.
	baseline Proportion
	// shown says that the step's own reply passed the check.
	shown bool
}

func newInquiry(s *session.Session, x *Stored) inquiry {
	q := inquiry{Stored: x, arms: map[stretch]int{}, shown: x.Sought().Judge(AsTrial(s, s.Call(x.Subjects[0].StartSeq)).Reply()).Passed}
	for i, arm := range x.Arms {
		q.arms[stretch{arm.From, arm.To}] = i
	}
	if i, ok := q.arms[stretch{}]; ok {
		q.baseline = proportion(x.Sought(), finished(x.Arms[i]))
	}
	return q
}

func (q inquiry) threshold(s stretch) float64 {
	return alpha * float64(s.size()) / float64(max(1, len(q.Units)))
}

// finding is what is known of one stretch.
type finding struct {
	stretch
	// needed is set when there is nothing to answer without it.
	needed bool
	// without is nil until all its runs are in. Judging sooner would spoil the test.
	without     *Absence
	significant bool
}

func (q inquiry) judge(s stretch) finding {
	i, ok := q.arms[s]
	if !ok {
		return finding{stretch: s}
	}
	f, trials := finding{stretch: s, needed: q.Arms[i].Request == nil}, finished(q.Arms[i])
	if len(trials) < q.Samples || q.baseline.Runs < q.Samples {
		return f
	}
	p := proportion(q.Sought(), trials)
	typical := slices.IndexFunc(trials, func(t Trial) bool { return q.Sought().Judge(t.Reply()).Passed == (2*p.Hits > p.Runs) })
	f.without = &Absence{
		Proportion: p, P: fisher(q.baseline.Hits, q.Samples, p.Hits, q.Samples),
		Among: s.size(), Arm: i, Example: replyView(q.Sought(), trials[typical]),
	}
	f.without.Example.Text = clip.Chars(f.without.Example.Text, exampleLength)
	f.significant = f.without.P <= q.threshold(s)
	return f
}

// findings lists every stretch that is to be tested, as far as is known, each before its parts.
func (q inquiry) findings(round []stretch) (all []finding) {
	for _, s := range round {
		f := q.judge(s)
		if all = append(all, f); f.significant || f.needed {
			all = append(all, q.findings(s.parts())...)
		}
	}
	return all
}

// open lists the stretches that still need runs.
func (q inquiry) open() (open []stretch) {
	for _, f := range q.findings(firstRound(len(q.Units))) {
		if f.without == nil && !f.needed {
			open = append(open, f.stretch)
		}
	}
	return open
}

// neverPassed reports whether every unchanged run is in and none passed the check, which leaves nothing to explain.
func (q inquiry) neverPassed() bool { return q.baseline.Runs == q.Samples && q.baseline.Hits == 0 }

func (q inquiry) neverPassedWarning() string {
	what, advice := "It", "The step itself did not either. Pick something that it did, or ask why it did not."
	if c := q.Sought(); len(c.Says) > 0 {
		what = "The words"
	} else if c.Calls != "" {
		what = "The call"
	}
	if q.shown {
		advice = "The step itself did, so that was rare. Try one key word in place of a phrase, or more runs."
	}
	return fmt.Sprintf("%s never came back: with nothing changed, 0 of %d runs %s. %s", what, q.Samples, q.Sought().Did(), advice)
}

// warning says when the unchanged runs leave no card a chance of being named as the cause of what the step did.
func (q inquiry) warning() string {
	if q.neverPassed() {
		return q.neverPassedWarning()
	}
	agreeing, what := q.baseline.Hits, "came back"
	if !q.shown {
		agreeing, what = q.Samples-q.baseline.Hits, "stayed away"
	}
	threshold := q.threshold(stretch{0, 1})
	if q.baseline.Runs < q.Samples || reaches(agreeing, q.Samples, threshold) {
		return ""
	}
	seen := fmt.Sprintf("With nothing changed, it %s in %d of %d runs. That is too few to tell a card's effect from luck.", what, agreeing, q.Samples)
	if n := samplesNeeded(q.Samples+1, float64(agreeing)/float64(q.Samples), threshold); n > 0 {
		return fmt.Sprintf("%s At that rate it takes at least %d runs each. A shorter phrase may also help.", seen, n)
	}
	return seen + " Try one key word in place of a phrase."
}

func (q inquiry) attribution(input session.Point) *Attribution {
	a := &Attribution{
		ExperimentID: q.ID, Samples: q.Samples, Cards: []CardEffect{}, Together: [][]string{},
		Test: whyTest, Threshold: q.threshold(stretch{0, 1}), Warning: q.warning(),
	}
	if q.baseline.Runs > 0 {
		a.Baseline = shareOf(q.baseline)
	}
	effects := map[string]CardEffect{}
	findings := q.findings(firstRound(len(q.Units)))
	// Parts follow their group, so each unit ends with the narrowest finding about it.
	for _, f := range findings {
		for unit := f.from; unit < f.to; unit++ {
			for _, id := range q.Units[unit] {
				effects[id] = q.effect(f, id, unit)
			}
		}
		if f.significant && f.size() > 1 && !slices.ContainsFunc(f.parts(), func(s stretch) bool { p := q.judge(s); return p.without == nil || p.significant }) {
			a.Together = append(a.Together, slices.Concat(q.Units[f.from:f.to]...))
		}
	}
	for _, id := range slices.Concat([]string{model.SourceInstructions}, input.Context) {
		if effect, ok := effects[id]; ok {
			a.Cards = append(a.Cards, effect)
		} else if id != model.SourceInstructions {
			a.Cards = append(a.Cards, CardEffect{ID: id, Verdict: "unsent", Unit: len(q.Units) + len(a.Cards)})
		}
	}
	return a
}

func (q inquiry) effect(f finding, id string, unit int) CardEffect {
	e := CardEffect{ID: id, Unit: unit, Verdict: "untested", Without: f.without, Significant: f.significant}
	switch {
	case f.needed:
		e.Verdict = "needed"
	case f.significant:
		e.Verdict = "matters"
	case f.without != nil:
		e.Verdict = "noise"
	}
	if f.without != nil {
		e.Effect = float64(q.baseline.Hits-f.without.Hits) / float64(q.Samples)
	}
	return e
}
