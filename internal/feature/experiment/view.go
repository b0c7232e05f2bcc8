package experiment

import (
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// How much of a text stands for the whole, in characters.
const (
	previewLength = 120
	exampleLength = 400
)

var errNoSuchExperiment = fault.New(fault.NotFound, "This session has no such experiment.")

// List gives the experiments that have changed after a seq, oldest first, and every prediction.
func (l *Service) List(ctx context.Context, s *engine.Session, after int64) ExperimentList {
	closeAbandoned(ctx, s)
	list := ExperimentList{Experiments: []Experiment{}}
	s.Read(func(v engine.View) {
		list.Seq, list.Predictions = StateOf(v.Session).Seq, Predictions(v.Session)
		for _, x := range StateOf(v.Session).Experiments {
			if calls, here := l.lines.Load(x.ID); here && x.End == nil {
				list.Waiting = calls.(*line).waiting()
			}
			if x.Seq > after {
				list.Experiments = append(list.Experiments, View(v.Session, x))
			}
		}
	})
	return list
}

// Get gives one experiment.
func (l *Service) Get(ctx context.Context, s *engine.Session, id string) (view Experiment, err error) {
	closeAbandoned(ctx, s)
	s.Read(func(v engine.View) {
		if x := StateOf(v.Session).Experiment(id); x != nil {
			view = View(v.Session, x)
		} else {
			err = errNoSuchExperiment
		}
	})
	return view, err
}

// View works out an experiment's results from its trials.
func View(s *session.Session, x *Stored) Experiment {
	view := Experiment{
		ID: x.ID, Kind: string(x.Kind), Timestamp: x.Timestamp, Subjects: x.Subjects, Probe: x.Probe, Samples: x.Samples,
		Status: string(session.InFlight), Planned: len(x.Subjects) * x.Samples, Spent: spending(x.Arms...),
	}
	sought := x.Sought()
	if !sought.Empty() {
		view.Sought = &Sought{Check: sought, Name: sought.Name(), Did: sought.Did()}
	}
	if x.End != nil {
		view.Status, view.Error, view.ErrorCode = string(x.End.Status), x.End.Error, x.End.ErrorCode
	}
	for _, arm := range x.Arms {
		view.Done += len(finished(arm))
	}
	for subject := range x.Subjects {
		arm := &Arm{}
		if i := unchanged(x, subject); i >= 0 {
			arm = x.Arms[i]
		}
		view.Sides = append(view.Sides, tally(sought, arm))
		if trials := finished(arm); x.Kind == KindTokens && len(trials) > 0 {
			view.Tokens = trials[0].Tokens
		}
	}
	repaired := x.Arms
	switch x.Kind {
	case KindCompare:
		if a, b := view.Sides[0].Share, view.Sides[1].Share; a != nil && b != nil {
			view.Contrast = new(contrast(*a, *b, view.Done == view.Planned))
		}
		if x.Fix != nil {
			view.Fix = fixOf(x, view)
		}
	case KindCases:
		view.Cases, view.Planned = x.caseResults(), x.Cases
	case KindWhy:
		r := readWhy(s, x)
		view.Why, view.Planned, repaired = r.attribution(), view.Done, r.repairedArms()
		if x.Search != nil && x.Searched == nil {
			view.Planned = x.Search.MostCalls
		}
	}
	for _, arm := range repaired {
		for _, repair := range arm.Repairs {
			if !slices.ContainsFunc(view.Repairs, func(r session.Repair) bool { return r.Message == repair.Message }) {
				view.Repairs = append(view.Repairs, repair)
			}
		}
	}
	return view
}

// unchanged indexes the arm that sends a subject's whole input, which is its first, or is -1.
func unchanged(x *Stored, subject int) int {
	return slices.IndexFunc(x.Arms, func(a *Arm) bool { return a.Subject == subject && a.To == 0 })
}

func finished(arm *Arm) []Trial {
	return slices.DeleteFunc(slices.Clone(arm.Trials), func(t Trial) bool { return t.Unfinished })
}

func proportion(c check.Check, trials []Trial) Proportion {
	if len(trials) == 0 {
		return Proportion{}
	}
	hits := 0
	for _, t := range trials {
		if c.Judge(t.Reply()).Passed {
			hits++
		}
	}
	return wilson(hits, len(trials))
}

func tally(c check.Check, arm *Arm) Tally {
	trials := finished(arm)
	t := Tally{Runs: len(trials), Groups: group(c, trials), Words: varyingWords(trials), Spent: spending(arm)}
	if !c.Empty() && len(trials) > 0 {
		t.Share = new(proportion(c, trials))
	}
	return t
}

func spending(arms ...*Arm) wire.Totals {
	var t session.Totals
	for _, arm := range arms {
		for _, trial := range arm.Trials {
			trial.addTo(&t)
			t.DurationMs += trial.DurationMs
		}
	}
	return wire.Totals{ModelCalls: t.ModelCalls, Usage: t.Usage, UnpricedCalls: t.UnpricedCalls, DurationMs: t.DurationMs}
}

// ArmRequest returns what one arm of an experiment sent, from the log alone.
func ArmRequest(s *engine.Session, id string, arm int) (request wire.RequestDetails, err error) {
	s.Read(func(v engine.View) {
		if x := StateOf(v.Session).Experiment(id); x == nil || arm < 0 || arm >= len(x.Arms) || x.Arms[arm].Request == nil {
			err = fault.New(fault.NotFound, "That experiment sent no such request.")
		} else {
			request, err = v.Sent(x.Arms[arm].Seq, x.Subjects[x.Arms[arm].Subject].Model)
		}
	})
	return request, err
}
