package experiment

import (
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// MaxCases is how many questions one experiment may put.
const MaxCases = 10

// Case is a question, and what the first reply to it must have.
type Case struct {
	Ask   string      `json:"ask"`
	Check check.Check `json:"check"`
}

// CaseResult is a case that has been answered. Arm numbers its request.
type CaseResult struct {
	Arm   int        `json:"arm"`
	Ask   string     `json:"ask"`
	Reply TrialReply `json:"reply"`
}

// StartCases puts each question once to the active branch's instructions, tools and model, with no other card.
// The experiment is filed under the branch's last answer, and a case is stored only as it is sent.
func (l *Service) StartCases(ctx context.Context, s *engine.Session, cases []Case) (Experiment, error) {
	closeAbandoned(ctx, s)
	d := &design{ExperimentStarted: ExperimentStarted{Kind: KindCases, Samples: 1, Cases: len(cases)}, cases: cases}
	var take *session.Take
	var input session.Point
	s.Read(func(v engine.View) { take, input = d.planCases(v.Session) })
	if take == nil {
		return Experiment{}, fault.New(fault.BadRequest, "Let the agent answer a message first. Then it can be tested.")
	}
	for _, c := range cases {
		v := newVariant(d.Subjects[0])
		v.Input, v.Texts = &input, map[string]string{input.Context[0]: c.Ask}
		trial, err := s.Prepare(ctx, v)
		if err != nil {
			return Experiment{}, err
		}
		s.Read(func(v engine.View) { d.calls = append(d.calls, forecastOf(v.Session, take, trial)) })
		d.trials = append(d.trials, trial)
	}
	d.addUp()
	id, _, err := l.launch(ctx, s, d)
	if err != nil {
		return Experiment{}, err
	}
	return l.Get(ctx, s, id)
}

// planCases finds the last answer to a message. That message's card holds each question in turn.
func (d *design) planCases(s *session.Session) (*session.Take, session.Point) {
	b := s.Active
	for _, step := range slices.Backward(b.Steps) {
		take := step.Take()
		if step.Kind != session.ModelStep || take.Status != session.Done {
			continue
		}
		cards := s.Lookup(take.Input.Context)
		if i := slices.IndexFunc(cards, func(c *session.Card) bool { return c.Type == session.User }); i >= 0 {
			subject := subjectOf(b.ID, step.Number, take)
			subject.Model = b.Setup.SelectedModel
			d.Subjects = []Subject{subject}
			return take, session.Point{Setup: b.Setup, Context: []string{cards[i].ID}}
		}
	}
	return nil, session.Point{}
}

func (x *Stored) caseResults() (results []CaseResult) {
	for i, arm := range x.Arms {
		if trials := finished(arm); arm.Case != nil && len(trials) > 0 {
			results = append(results, CaseResult{Arm: i, Ask: arm.Case.Ask, Reply: replyView(arm.Case.Check, trials[0])})
		}
	}
	return results
}

// CasesPassed counts the cases whose replies have passed so far.
func (x *Stored) CasesPassed() (n int) {
	for _, r := range x.caseResults() {
		if r.Reply.Result != nil && r.Reply.Result.Passed {
			n++
		}
	}
	return n
}
