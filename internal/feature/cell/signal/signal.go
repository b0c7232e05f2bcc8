// Package signal works out what a history of runs shows about a learner. It is
// pure, and takes no one's word: whose code a run was is decided by comparing it
// with everything that a model had written before.
//
// Where the history could be read two ways, it gives no signal.
package signal

import (
	"fmt"
	"slices"

	"glassbox/internal/feature/cell/runner"
)

// Authorship says whose code a run was.
type Authorship string

// The authorships.
const (
	// Given is a model's code, unchanged but for layout, comments or names.
	Given Authorship = "given"
	// Adapted is a model's code that the learner changed.
	Adapted Authorship = "adapted"
	Own     Authorship = "own"
)

// Kind is what a signal shows.
type Kind string

// The kinds.
const (
	OwnCode    Kind = "own-code"
	Debugged   Kind = "debugged"
	Prediction Kind = "prediction"
	Variation  Kind = "variation"
)

// Strength is how much a kind of signal says.
func (k Kind) Strength() string {
	return map[Kind]string{OwnCode: "strong", Debugged: "very strong", Prediction: "transfer", Variation: "transfer"}[k]
}

// Signal is one piece of evidence.
type Signal struct {
	Kind   Kind
	CellID string
	// RunIDs are the runs that show it, oldest first.
	RunIDs []string
	// Text says it to the learner.
	Text string

	program *program
}

// program is what a cell's runs share for as long as each is a version of the one before.
type program struct {
	// tags are a model's concepts, and seen those that its keywords show.
	tags, seen []string
}

// Run is a program that ran to its end or to a failure.
type Run struct {
	ID, CellID string
	Language   runner.Language
	Code       string
	Success    bool
	// Predicted is set if the learner said beforehand what it would print.
	Predicted, PredictedRight bool
}

type run struct {
	Run
	code    Code
	program *program
}

// cellHistory is what matters of one cell's past.
type cellHistory struct {
	last *run
	// failures are the program's runs since the last that worked, and offers the code that a model wrote since the first of them.
	failures []*run
	offers   []string
	hinted   bool
}

// History takes a session's events, oldest first, through Offer, Hint and Add.
type History struct {
	Signals []Signal

	// offers wait to be parsed until a run says in which language.
	offers []string
	given  map[runner.Language]*givenCode
	// helped is the code that a model has commented on.
	helped      corpus
	authorships map[string]Authorship
	outcomes    map[outcome]bool
	cells       map[string]*cellHistory
	// programs is by run.
	programs map[string]*program
	last     *run
}

type outcome struct {
	code    string
	success bool
}

type givenCode struct {
	corpus
	renamed map[string]bool
	read    int
}

// New returns an empty History.
func New() *History {
	return &History{
		given: map[runner.Language]*givenCode{}, helped: newCorpus(),
		authorships: map[string]Authorship{}, outcomes: map[outcome]bool{}, cells: map[string]*cellHistory{}, programs: map[string]*program{},
	}
}

func (h *History) cell(id string) *cellHistory {
	if h.cells[id] == nil {
		h.cells[id] = &cellHistory{}
	}
	return h.cells[id]
}

// Offer notes code that a model wrote, anywhere and for any reason. To quote
// the latest run is not to write it.
func (h *History) Offer(source string) {
	if h.last != nil && h.last.code.Contains(Parse(h.last.Language, source)) {
		return
	}
	h.offers = append(h.offers, source)
	for _, c := range h.cells {
		if len(c.failures) > 0 {
			c.offers = append(c.offers, source)
		}
	}
}

// Hint notes that a model spoke about a cell's run.
func (h *History) Hint(cellID string) {
	c := h.cell(cellID)
	if c.hinted = true; c.last != nil {
		h.helped.add(c.last.code)
	}
}

// Authorship says whose code this would be, if it ran now. Code keeps the authorship
// of its first run, so a model that quotes the learner does not take it over.
func (h *History) Authorship(language runner.Language, source string) Authorship {
	return h.authorship(language, Parse(language, source))
}

func (h *History) authorship(language runner.Language, code Code) Authorship {
	if authorship, ran := h.authorships[code.key()]; ran {
		return authorship
	}
	given := h.given[language]
	if given == nil {
		given = &givenCode{corpus: newCorpus(), renamed: map[string]bool{}}
		h.given[language] = given
	}
	for ; given.read < len(h.offers); given.read++ {
		offer := Parse(language, h.offers[given.read])
		given.add(offer)
		given.renamed[offer.unnamed().key()] = true
	}
	switch {
	case given.holds(code) || given.renamed[code.unnamed().key()]:
		return Given
	case given.supports(code):
		return Adapted
	}
	return Own
}

const (
	// fewestTokens is the size of print(1), below which there is no program.
	fewestTokens = 4
	// A variation is at least this like the run before.
	variationLikeness = 0.7
	// A fix may do no more than take out a stray bracket or keyword.
	mostRemoved = 3
)

// Add notes a run, and any signal that it completes.
func (h *History) Add(added Run) {
	r, c := &run{added, Parse(added.Language, added.Code), &program{}}, h.cell(added.CellID)
	if c.last != nil && c.last.Language == r.Language && r.code.continues(c.last.code, c.last.Success) {
		r.program = c.last.program
	} else {
		c.failures, c.offers = nil, nil
	}
	h.programs[r.ID] = r.program
	authorship := h.authorship(r.Language, r.code)
	h.authorships[r.code.key()] = authorship
	// Renaming makes nothing new, unless it changes the outcome, as mending a misspelt name does.
	key := outcome{r.code.unnamed().key(), r.Success}
	ranBefore := h.outcomes[key]
	h.outcomes[key] = true
	r.program.seen = append(r.program.seen, conceptsIn(r.code)...)

	if !ranBefore && authorship != Given && len(r.code) >= fewestTokens {
		h.judge(c, r, authorship)
	}
	if h.last, c.last = r, r; r.Success {
		c.failures, c.offers = nil, nil
	} else {
		c.failures = append(c.failures, r)
	}
}

// judge looks at a run of code that is new, and at least partly the learner's.
func (h *History) judge(c *cellHistory, r *run, authorship Authorship) {
	if r.PredictedRight {
		h.note(Prediction, "You predicted the output, and were right.", r)
	} else if r.Predicted {
		h.note(Prediction, "You tested a prediction, and the run showed something else.", r)
	}
	if !r.Success {
		return
	}
	if authorship == Own && !c.hinted && !h.helped.supports(r.code) && !slices.ContainsFunc(h.Signals, func(s Signal) bool { return s.Kind == OwnCode && s.CellID == r.CellID }) {
		h.note(OwnCode, "You wrote working code of your own, without hints.", r)
	}
	switch {
	case c.mendedBy(r):
		text := "You found and fixed a failure."
		if len(c.failures) > 1 {
			text = fmt.Sprintf("You kept at it through %d failed runs, and fixed it.", len(c.failures))
		}
		h.note(Debugged, text, append(c.failures, r)...)
	case c.last == nil || !c.last.Success || c.last.program != r.program || Likeness(c.last.code, r.code) < variationLikeness:
	case h.find(Variation, r.program) == nil:
		h.note(Variation, "You changed working code to see what would happen.", c.last, r)
	default:
		s := h.find(Variation, r.program)
		s.RunIDs = slices.Compact(append(s.RunIDs, c.last.ID, r.ID))
	}
}

// mendedBy is false for luck, for cutting out what failed, and for a fix that a model wrote.
func (c *cellHistory) mendedBy(r *run) bool {
	if len(c.failures) == 0 || slices.Equal(c.last.code, r.code) {
		return false
	}
	failed := c.last.code
	kept := shared(failed, r.code)
	if kept == len(r.code) && len(failed)-kept > mostRemoved {
		return false
	}
	return !slices.ContainsFunc(c.offers, func(source string) bool {
		offer := Parse(r.Language, source)
		return len(offer) > 0 && r.code.Contains(offer) && !failed.Contains(offer)
	})
}

func (h *History) note(kind Kind, text string, runs ...*run) {
	s := Signal{Kind: kind, CellID: runs[0].CellID, Text: text, program: runs[0].program}
	for _, r := range runs {
		s.RunIDs = append(s.RunIDs, r.ID)
	}
	h.Signals = append(h.Signals, s)
}

func (h *History) find(kind Kind, p *program) *Signal {
	if i := slices.IndexFunc(h.Signals, func(s Signal) bool { return s.Kind == kind && s.program == p }); i >= 0 {
		return &h.Signals[i]
	}
	return nil
}
