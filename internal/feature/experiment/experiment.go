// Package experiment tells cause from chance. It sends a step's input again,
// as it was, with parts left out or with a fix, and keeps a person's predictions.
//
// Only what happened is stored, as events of the session: the question, each
// request and each reply. Groups, effects, verdicts and scores are worked out
// from them whenever they are read. An experiment touches no branch, so steps
// may be taken while it runs. A fix only begins by making one.
package experiment

import (
	"context"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// Service runs the experiments of an engine's sessions. It is safe for concurrent use.
type Service struct {
	engine *engine.Engine

	// lines holds a *line for each experiment that this process runs, by its id.
	lines sync.Map

	// mu guards records, which are keyed by owner and then by session.
	mu      sync.Mutex
	records map[string]map[string]sessionRecord
}

// New makes a Service. Closing the engine ends its experiments.
func New(e *engine.Engine) *Service {
	return &Service{engine: e, records: map[string]map[string]sessionRecord{}}
}

// duringStep admits an event that touches no branch.
var duringStep = engine.When{DuringStep: true}

var errOneAtATime = fault.New(fault.Busy, "Another experiment is running in this session. Wait for it to end, or cancel it.")

// Start begins an experiment, which goes on when its client leaves.
func (l *Service) Start(ctx context.Context, s *engine.Session, ask ExperimentAsk) (Experiment, error) {
	id, _, err := l.start(ctx, s, ask)
	if err != nil {
		return Experiment{}, err
	}
	return l.Get(ctx, s, id)
}

// Why runs a whole attribution and waits for it. It is cancelled if ctx ends first.
func (l *Service) Why(ctx context.Context, s *engine.Session, of TakeName, ask WhyAsk) (*Attribution, error) {
	id, ended, err := l.start(ctx, s, ExperimentAsk{Kind: string(KindWhy), Subjects: []TakeName{of}, Check: ask.Check, Short: ask.Short, Samples: ask.Samples})
	if err != nil {
		return nil, err
	}
	select {
	case err = <-ended:
	case <-ctx.Done():
		if err = l.Cancel(context.WithoutCancel(ctx), s, id); err == nil {
			err = errCancelled
		}
	}
	if err != nil {
		return nil, err
	}
	view, err := l.Get(ctx, s, id)
	return view.Why, err
}

// start gives a channel that receives why the experiment did not finish, or nil, once its end is stored.
func (l *Service) start(ctx context.Context, s *engine.Session, ask ExperimentAsk) (id string, ended <-chan error, err error) {
	closeAbandoned(ctx, s)
	d, err := newDesign(ctx, s, ask, false)
	if err != nil {
		return "", nil, err
	}
	return l.launch(ctx, s, d)
}

func (l *Service) launch(ctx context.Context, s *engine.Session, d *design) (id string, ended <-chan error, err error) {
	if err := d.admit(ctx, s); err != nil {
		return "", nil, err
	}
	d.ID = engine.NewID("x", 12)
	r := &run{design: d, session: s, log: l.engine.Log, line: &line{open: map[int]model.Delta{}}}
	began, done := make(chan error, 1), make(chan error, 1)
	if err := s.Go(ctx, d.ID, func(serving context.Context) {
		l.lines.Store(d.ID, r.line)
		defer l.lines.Delete(d.ID)
		done <- r.conduct(serving, began)
	}); err != nil {
		return "", nil, err
	}
	return d.ID, done, <-began
}

// Cancel ends an experiment, in whichever process it runs, and keeps its results so far. One that has ended stays as it is.
func (l *Service) Cancel(ctx context.Context, s *engine.Session, id string) error {
	return end(ctx, s, id, errCancelled)
}

var (
	errCancelled   = fault.New(fault.Cancelled, "The experiment was cancelled before it finished.")
	errInterrupted = fault.New(fault.Interrupted, "Glassbox stopped during this experiment. Run it again for a whole result.")
)

// end records an experiment's end, unless it has one.
func end(ctx context.Context, s *engine.Session, id string, why error) error {
	ended := &ExperimentEnded{ID: id, Status: session.Done}
	if why != nil {
		f := fault.From(why)
		if ended.Status, ended.Error, ended.ErrorCode = session.Failed, f.Message, f.Code; f.Code == fault.Cancelled {
			ended.Status = session.Cancelled
		}
	}
	return s.Record(ctx, duringStep, func(v engine.View) (engine.Effect, error) {
		switch x := StateOf(v.Session).Experiment(id); {
		case x == nil:
			return engine.Effect{}, errNoSuchExperiment
		case x.End != nil:
			return engine.Effect{}, nil
		}
		return engine.Events(ended)
	})
}

func running(s *session.Session) *Stored {
	for _, x := range StateOf(s).Experiments {
		if x.End == nil {
			return x
		}
	}
	return nil
}

// closeAbandoned ends an experiment whose process has died. If that cannot be saved, whoever looks next tries again.
func closeAbandoned(ctx context.Context, s *engine.Session) {
	var id string
	s.Read(func(v engine.View) {
		if x := running(v.Session); x != nil {
			id = x.ID
		}
	})
	if id != "" && s.Abandoned(ctx, id) {
		_ = end(ctx, s, id, errInterrupted)
	}
}
