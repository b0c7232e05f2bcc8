package experiment

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// The verdicts of a prediction that has no score yet.
const (
	waiting  = "waiting"
	unjudged = "unjudged"
)

var errNoSuchPrediction = fault.New(fault.NotFound, "This session has no such prediction.")

// Predict commits a guess about the active branch's next model call, in place of
// any that still waits there. It is refused during a step, whose words may be showing.
func Predict(ctx context.Context, s *engine.Session, branchID string, guess Guess) (Prediction, error) {
	guess, err := checkGuess(guess)
	if err != nil {
		return Prediction{}, err
	}
	made := &PredictionMade{ID: engine.NewID("p", 12), Guess: guess}
	err = s.Record(ctx, engine.When{}, func(v engine.View) (e engine.Effect, err error) {
		if active := v.Session.Active; branchID != "" && branchID != active.ID {
			return e, fault.New(fault.Conflict, "That is not the active branch, which is %q. Switch to it first.", active.Name)
		}
		for _, p := range StateOf(v.Session).Predictions {
			if _, take := p.Outcome(v.Session); take == nil && p.BranchID == v.Session.Active.ID {
				e.Events = append(e.Events, &PredictionWithdrawn{ID: p.ID})
			}
		}
		e.Events = append(e.Events, made)
		return e, nil
	})
	if err != nil {
		return Prediction{}, err
	}
	return readPrediction(s, made.ID)
}

func checkGuess(g Guess) (Guess, error) {
	if g.Kind == "" && !g.Check.Empty() {
		g.Kind = GuessCheck
	}
	if g.Text = strings.TrimSpace(g.Text); g.Kind == GuessAnswers || g.Kind == GuessCheck {
		g.Text = ""
	}
	switch {
	case !slices.Contains(GuessKinds, g.Kind):
		return g, fault.New(fault.BadRequest, "There is no guess of kind %.40q. The kinds are: %s.", g.Kind, strings.Join(GuessKinds, ", "))
	case g.Confidence < 50 || g.Confidence > 100:
		return g, fault.New(fault.BadRequest, "Give a confidence from 50 (a coin toss) to 100 (certain). If you are less sure than 50, guess the opposite.")
	case g.Kind != GuessCheck && !g.Check.Empty():
		return g, fault.New(fault.BadRequest, `A guess with a "check" is of kind "check", not %q.`, g.Kind)
	case g.Kind != GuessAnswers && g.Text == "" && g.Check.Empty():
		return g, fault.New(fault.BadRequest, "The guess is empty. Write what you expect.")
	case utf8.RuneCountInString(g.Text) > check.MaxLength:
		return g, fault.New(fault.TooLarge, "A guess may have at most %d characters.", check.MaxLength)
	}
	return g, validate(g.Expected())
}

// Withdraw takes back a guess before the model has answered.
func Withdraw(ctx context.Context, s *engine.Session, id string) error {
	return s.Record(ctx, engine.When{}, func(v engine.View) (e engine.Effect, err error) {
		p := StateOf(v.Session).Prediction(id)
		if p == nil {
			return e, errNoSuchPrediction
		}
		if _, take := p.Outcome(v.Session); take != nil {
			return e, fault.New(fault.Conflict, "The model has answered, so this guess stays in your record. Wrong guesses teach the most.")
		}
		return engine.Effect{Events: []session.Body{&PredictionWithdrawn{ID: id}}}, nil
	})
}

// Judge stores a person's verdict on their own free guess. They may change it.
func Judge(ctx context.Context, s *engine.Session, id, verdict string) (Prediction, error) {
	err := s.Record(ctx, duringStep, func(v engine.View) (engine.Effect, error) {
		switch p := StateOf(v.Session).Prediction(id); {
		case p == nil:
			return engine.Effect{}, errNoSuchPrediction
		case !slices.Contains(Verdicts, verdict):
			return engine.Effect{}, fault.New(fault.BadRequest, "A verdict is one of: %s.", strings.Join(Verdicts, ", "))
		case p.Kind != GuessFree:
			return engine.Effect{}, fault.New(fault.Conflict, "Glassbox checks this kind of guess itself.")
		case score(v.Session, p).Verdict == waiting:
			return engine.Effect{}, fault.New(fault.Conflict, "The model has not answered yet. Take the step, then judge your guess.")
		}
		return engine.Events(&PredictionJudged{ID: id, Verdict: verdict})
	})
	if err != nil {
		return Prediction{}, err
	}
	return readPrediction(s, id)
}

func readPrediction(s *engine.Session, id string) (view Prediction, err error) {
	s.Read(func(v engine.View) {
		if p := StateOf(v.Session).Prediction(id); p != nil {
			view = score(v.Session, p)
		} else {
			err = errNoSuchPrediction
		}
	})
	return view, err
}

// Predictions scores a session's predictions, oldest first.
func Predictions(s *session.Session) []Prediction {
	all := make([]Prediction, len(StateOf(s).Predictions))
	for i, p := range StateOf(s).Predictions {
		all[i] = score(s, p)
	}
	return all
}

func score(s *session.Session, p *StoredPrediction) Prediction {
	view := Prediction{ID: p.ID, SessionID: s.ID, BranchID: p.BranchID, Timestamp: p.Timestamp, Guess: p.Guess, Verdict: waiting}
	if view.Claim = p.Text; p.Kind != GuessFree {
		view.Claim = "it will " + p.Expected().Will()
	}
	step, take := p.Outcome(s)
	if take == nil {
		return view
	}
	view.Outcome = new(subjectOf(p.BranchID, step, take))
	if p.Kind == GuessFree {
		view.Verdict = cmp.Or(p.Judged, unjudged)
		return view
	}
	if view.Result, view.Verdict = new(p.Expected().Judge(AsTrial(s, take).Reply())), Wrong; view.Result.Passed {
		view.Verdict = Right
	}
	return view
}
