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
func (l *Lab) List(ctx context.Context, s *engine.Session, after int64) wire.ExperimentList {
	l.closeAbandoned(ctx, s)
	list := wire.ExperimentList{Experiments: []wire.Experiment{}}
	s.Read(func(v engine.View) {
		list.Seq, list.Predictions = v.Session.ExperimentSeq, Predictions(v.Session)
		for _, x := range v.Session.Experiments {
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
func (l *Lab) Get(ctx context.Context, s *engine.Session, id string) (view wire.Experiment, err error) {
	l.closeAbandoned(ctx, s)
	s.Read(func(v engine.View) {
		if x := v.Session.Experiment(id); x != nil {
			view = View(v.Session, x)
		} else {
			err = errNoSuchExperiment
		}
	})
	return view, err
}

// View works out an experiment's results from its trials.
func View(s *session.Session, x *session.Experiment) wire.Experiment {
	view := wire.Experiment{
		ID: x.ID, Kind: string(x.Kind), Timestamp: x.Timestamp, Subjects: x.Subjects, Probe: x.Probe, Samples: x.Samples,
		Status: string(session.InFlight), Planned: len(x.Subjects) * x.Samples, Spent: spending(x.Arms...),
	}
	sought := x.Sought()
	if !sought.Empty() {
		view.Sought = &wire.Sought{Check: sought, Name: sought.Name(), Did: sought.Did()}
	}
	if x.End != nil {
		view.Status, view.Error, view.ErrorCode = string(x.End.Status), x.End.Error, x.End.ErrorCode
	}
	for _, arm := range x.Arms {
		view.Done += len(finished(arm))
	}
	for subject := range x.Subjects {
		arm := &session.Arm{}
		if i := unchanged(x, subject); i >= 0 {
			arm = x.Arms[i]
		}
		view.Sides = append(view.Sides, tally(sought, arm))
		if trials := finished(arm); x.Kind == session.Tokens && len(trials) > 0 {
			view.Tokens = trials[0].Tokens
		}
	}
	switch x.Kind {
	case session.Compare:
		if a, b := view.Sides[0].Share, view.Sides[1].Share; a != nil && b != nil {
			view.Contrast = new(contrast(*a, *b, view.Done == view.Planned))
		}
	case session.Why:
		q := newInquiry(s, x)
		view.Why = q.attribution(s.Call(x.Subjects[0].StartSeq).Input)
		for _, f := range q.findings(firstRound(len(x.Units))) {
			if !f.needed && (f.without != nil || !q.neverPassed()) {
				view.Planned += x.Samples
			}
		}
	}
	return view
}

// unchanged indexes the arm that sends a subject's whole input, or is -1.
func unchanged(x *session.Experiment, subject int) int {
	return slices.IndexFunc(x.Arms, func(a *session.Arm) bool { return a.Subject == subject && a.To == 0 })
}

func finished(arm *session.Arm) []session.Trial {
	return slices.DeleteFunc(slices.Clone(arm.Trials), func(t session.Trial) bool { return t.Unfinished })
}

func proportion(c check.Check, trials []session.Trial) wire.Proportion {
	if len(trials) == 0 {
		return wire.Proportion{}
	}
	hits := 0
	for _, t := range trials {
		if c.Judge(t.Reply()).Passed {
			hits++
		}
	}
	return wilson(hits, len(trials))
}

func tally(c check.Check, arm *session.Arm) wire.Tally {
	trials := finished(arm)
	t := wire.Tally{Runs: len(trials), Groups: group(c, trials), Words: varyingWords(trials), Spent: spending(arm)}
	if !c.Empty() && len(trials) > 0 {
		t.Share = new(proportion(c, trials))
	}
	return t
}

func spending(arms ...*session.Arm) wire.Totals {
	var t session.Totals
	for _, arm := range arms {
		for _, trial := range arm.Trials {
			t.AddTrial(trial)
			t.DurationMs += trial.DurationMs
		}
	}
	return wire.Totals{ModelCalls: t.ModelCalls, Usage: t.Usage, UnpricedCalls: t.UnpricedCalls, DurationMs: t.DurationMs}
}
