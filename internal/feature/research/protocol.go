package research

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research/api"
)

// neededCards is how many complete source cards the second pass needs.
const neededCards = 2

// need is one thing that the student must do, in one state, to reach a later one.
type need struct {
	code, label, text string
	doneIn, opens     api.ResearchState
	// field must not be empty. The source cards have a rule of their own.
	field string
}

// needs is the whole protocol, in order.
var needs = []need{
	{"intent", "a question", "Write your question in your own words.", api.StateIntent, api.StateFirstPass, "worksheet.intent"},
	{"boundary", "a boundary", "Write your boundary: what stays your job, and not the AI's.", api.StateBoundary, api.StateSources, "worksheet.boundary"},
	{"source_cards", "two complete source cards", "", api.StateSources, api.StateSecondPass, ""},
	{"revised_plan", "a revised plan", "Write your new plan.", api.StateSecondPass, api.StateReflection, "worksheet.revised_plan"},
	{"reflect_help", "a reflection on what the AI helped with", "Look back, and say what AI helped you with.", api.StateReflection, api.StateReview, "reflection.reflect_help"},
	{"reflect_verify", "a reflection on what was checked", "Look back, and say what you checked for yourself.", api.StateReflection, api.StateReview, "reflection.reflect_verify"},
	{"reflect_responsibility", "a reflection on what stays theirs", "Look back, and say what is still up to you.", api.StateReflection, api.StateReview, "reflection.reflect_responsibility"},
}

// place is a state's position in the protocol, or -1.
func place(state api.ResearchState) int { return slices.Index(api.ResearchStates, state) }

// filled is false for text that shows nothing, whatever invisible characters it holds.
func filled(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	})
}

// answered is false also for text of which all the words are hidden.
func answered(text string) bool {
	if !hiddenMark().MatchString(text) {
		return filled(text)
	}
	return strings.ContainsFunc(hiddenMark().ReplaceAllString(text, ""), func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) })
}

// missing lists what the state needs and the work lacks.
func (w *work) missing(state api.ResearchState) []api.Missing {
	all, fields := []api.Missing{}, w.studentFields()
	for _, n := range needs {
		if place(n.opens) > place(state) {
			break
		}
		m := api.Missing{Code: n.code, Text: n.text, State: n.doneIn, Fields: []string{n.field}}
		if n.field == "" {
			if m.Text, m.Fields = missingCards(w.SourceCards); m.Text == "" {
				continue
			}
		} else if slices.ContainsFunc(fields, func(f field) bool { return f.path == n.field && answered(*f.text) }) {
			continue
		}
		all = append(all, m)
	}
	return all
}

// cardGaps names the fields that keep a card from being complete.
func cardGaps(c api.SourceCard) (gaps []string) {
	for _, f := range [][2]string{{"title", c.Title}, {"author", c.Author}, {"date", string(c.Date)}, {"evidence", c.Evidence}, {"uncertainty", c.Uncertainty}} {
		if !answered(f[1]) {
			gaps = append(gaps, f[0])
		}
	}
	return gaps
}

// missingCards gives the shortest way to enough complete cards, or "" if there are enough.
func missingCards(cards []api.SourceCard) (text string, fields []string) {
	nearest := make([]int, len(cards))
	for i := range nearest {
		nearest[i] = i
	}
	slices.SortStableFunc(nearest, func(a, b int) int { return len(cardGaps(cards[a])) - len(cardGaps(cards[b])) })
	nearest = nearest[:min(neededCards, len(nearest))]
	slices.Sort(nearest)

	var steps []string
	fields = []string{}
	for _, i := range nearest {
		gaps := cardGaps(cards[i])
		if len(gaps) > 0 {
			steps = append(steps, fmt.Sprintf("Source %d still needs %s.", i+1, listed(gaps)))
		}
		for _, gap := range gaps {
			fields = append(fields, fmt.Sprintf("source_cards.%d.%s", i, gap))
		}
	}
	switch len(cards) {
	case 0:
		steps = append(steps, "You have none yet.")
	case 1:
		steps = append(steps, "Add one more.")
	}
	if len(steps) == 0 {
		return "", nil
	}
	return "Complete two source cards. " + strings.Join(steps, " "), fields
}

// gapWords follow the questions on a source card, so that a student can find each.
var gapWords = map[string]string{
	"title": "its title", "author": "who made it", "date": "its date", "evidence": "its evidence", "uncertainty": "what you are not sure about",
}

func listed(gaps []string) string {
	var words []string
	for _, gap := range gaps {
		words = append(words, gapWords[gap])
	}
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func (w *work) open(state api.ResearchState) bool { return len(w.missing(state)) == 0 }

func (w *work) readiness() api.Readiness {
	return api.Readiness{FirstPass: w.open(api.StateFirstPass), SecondPass: w.open(api.StateSecondPass), Review: w.open(api.StateReview)}
}

// settled is the last open state up to the given one.
func (w *work) settled(state api.ResearchState) api.ResearchState {
	for !w.open(state) {
		state = api.ResearchStates[place(state)-1]
	}
	return state
}

// GateError is a refusal by the protocol. It wraps a fault with the code NotReady.
type GateError struct {
	Missing []api.Missing
	fault   *fault.Error
}

func (e *GateError) Error() string { return e.fault.Message }

func (e *GateError) Unwrap() error { return e.fault }

// Body implements server.DetailedError.
func (e *GateError) Body(f wire.Failure) any { return api.NotReady{Failure: f, Missing: e.Missing} }

func closed(why string, missing []api.Missing) error {
	for _, m := range missing {
		why += " " + m.Text
	}
	return &GateError{Missing: missing, fault: fault.New(fault.NotReady, "%s", why)}
}

// gate refuses unless the work has all that the state needs.
func (w *work) gate(state api.ResearchState) error {
	if missing := w.missing(state); len(missing) > 0 {
		return closed("Not ready yet.", missing)
	}
	return nil
}

// checkState refuses a name that is no state's. It does not repeat the name, which is unredacted text.
func checkState(parameter string, state api.ResearchState) error {
	if place(state) < 0 {
		return fault.New(fault.BadRequest, "%q must be one of the states %v.", parameter, api.ResearchStates)
	}
	return nil
}

// advance goes one state forward or any number back.
func (r *record) advance(to api.ResearchState) error {
	if next := place(r.State) + 1; place(to) > next {
		return closed(fmt.Sprintf("No state can be skipped: %s comes after %s.", api.ResearchStates[next], r.State), r.missing(to))
	}
	if err := r.gate(to); err != nil {
		return err
	}
	r.moveTo(to)
	return nil
}
