package experiment

import (
	"fmt"
	"slices"

	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
)

// Guess is what a person expects of the next model call.
type Guess struct {
	// Kind is "check" for a guess that Check holds, and "free" for a claim in Text that only its author can judge. The others are short
	// forms of a check: Text is a tool that will be called, or words that will or will not appear. "answers" expects no tool call.
	Kind  string      `json:"kind" jsonschema:"enum=check,enum=calls,enum=answers,enum=mentions,enum=omits,enum=free"`
	Text  string      `json:"text,omitempty"`
	Check check.Check `json:"check,omitzero"`
	// Confidence is how sure they are, in percent, from 50 to 100.
	Confidence int `json:"confidence"`
}

// Expected is the check that the reply is expected to pass. It is empty for a free guess.
func (g Guess) Expected() check.Check {
	switch g.Kind {
	case GuessCalls:
		return check.Check{Calls: g.Text}
	case GuessAnswers:
		return check.Check{Avoids: []string{check.AnyTool}}
	case GuessMentions:
		return check.Check{Says: []string{check.Literal(g.Text)}}
	case GuessOmits:
		return check.Check{Omits: []string{check.Literal(g.Text)}}
	}
	return g.Check
}

// The kinds of guess.
const (
	GuessCheck    = "check"
	GuessCalls    = "calls"
	GuessAnswers  = "answers"
	GuessMentions = "mentions"
	GuessOmits    = "omits"
	GuessFree     = "free"
)

// GuessKinds lists them.
var GuessKinds = []string{GuessCheck, GuessCalls, GuessAnswers, GuessMentions, GuessOmits, GuessFree}

// The verdicts on a guess.
const (
	Right  = "right"
	Partly = "partly"
	Wrong  = "wrong"
)

// Verdicts lists them.
var Verdicts = []string{Right, Partly, Wrong}

// StoredPrediction is a guess that was committed before the call that it is about.
type StoredPrediction struct {
	PredictionMade
	Seq       int64
	Timestamp int64
	BranchID  string
	// Judged is its author's verdict on a free guess.
	Judged string
}

// Outcome finds the take that a prediction is about: the first model call to
// finish on its branch after it was made. Until then take is nil.
func (p *StoredPrediction) Outcome(s *session.Session) (step int, take *session.Take) {
	for _, candidate := range slices.Backward(s.Branch(p.BranchID).Steps) {
		if candidate.Takes[len(candidate.Takes)-1].Seq < p.Seq {
			break
		}
		i := slices.IndexFunc(candidate.Takes, func(t *session.Take) bool { return t.Seq > p.Seq && t.Status == session.Done })
		if candidate.Kind == session.ModelStep && i >= 0 {
			step, take = candidate.Number, candidate.Takes[i]
		}
	}
	return step, take
}

// TakeEnded tells followers when a take that has just ended is the outcome of the branch's latest guess.
func (st *State) TakeEnded(s *session.Session, ended *session.Take) {
	for _, p := range slices.Backward(st.Predictions) {
		if p.BranchID == s.Active.ID {
			if _, take := p.Outcome(s); take == ended {
				StateOf(s).Seq = s.Seq
			}
			return
		}
	}
}

// Prediction returns the prediction with that id, or nil.
func (st *State) Prediction(id string) *StoredPrediction {
	if i := slices.IndexFunc(st.Predictions, func(p *StoredPrediction) bool { return p.ID == id }); i >= 0 {
		return st.Predictions[i]
	}
	return nil
}

// PredictionMade commits a guess on the active branch.
type PredictionMade struct {
	ID string `json:"id"`
	Guess
}

func (*PredictionMade) EventType() string { return "prediction.made" }

func (e *PredictionMade) Apply(s *session.Session, at int64, _ *session.Change) error {
	switch {
	case s.Running != nil:
		return session.ErrRunning
	case e.ID == "" || StateOf(s).Prediction(e.ID) != nil:
		return fmt.Errorf("prediction id %q is empty or taken", e.ID)
	case !slices.Contains(GuessKinds, e.Kind) || e.Confidence < 50 || e.Confidence > 100:
		return fmt.Errorf("a guess cannot be of kind %q with confidence %d", e.Kind, e.Confidence)
	}
	s.Searched++
	StateOf(s).Predictions = append(StateOf(s).Predictions, &StoredPrediction{PredictionMade: *e, Seq: s.Seq, Timestamp: at, BranchID: s.Active.ID})
	StateOf(s).Seq = s.Seq
	return nil
}

// PredictionWithdrawn takes back a guess that has no outcome yet.
type PredictionWithdrawn struct {
	ID string `json:"id"`
}

func (*PredictionWithdrawn) EventType() string { return "prediction.withdrawn" }

func (e *PredictionWithdrawn) Apply(s *session.Session, _ int64, _ *session.Change) error {
	withdrawn := StateOf(s).Prediction(e.ID)
	if withdrawn == nil {
		return fmt.Errorf("no prediction %q", e.ID)
	}
	StateOf(s).Predictions = slices.DeleteFunc(StateOf(s).Predictions, func(p *StoredPrediction) bool { return p == withdrawn })
	StateOf(s).Seq = s.Seq
	return nil
}

// PredictionJudged is a person's verdict on their own free guess.
type PredictionJudged struct {
	ID      string `json:"id"`
	Verdict string `json:"verdict"`
}

func (*PredictionJudged) EventType() string { return "prediction.judged" }

func (e *PredictionJudged) Apply(s *session.Session, _ int64, _ *session.Change) error {
	p := StateOf(s).Prediction(e.ID)
	if p == nil || !slices.Contains(Verdicts, e.Verdict) {
		return fmt.Errorf("prediction %q cannot be judged %q", e.ID, e.Verdict)
	}
	p.Judged, StateOf(s).Seq = e.Verdict, s.Seq
	return nil
}
