package experiment

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// atOnce is how many calls a hosted provider is sent together.
const atOnce = 4

// run is one experiment in the process that makes its calls.
type run struct {
	*design
	session *engine.Session
	log     *slog.Logger
	line    *line
	// arms counts those that have been added.
	arms int
	// dearest is the most that one call has taken so far, or is expected to.
	dearest struct{ tokens, usd float64 }
}

// conduct tells began whether the start was stored, and returns why the experiment did not finish.
func (r *run) conduct(serving context.Context, began chan<- error) error {
	saving := context.WithoutCancel(serving)
	err := r.begin(saving)
	if began <- err; err != nil {
		return err
	}

	ctx, stop := context.WithCancel(serving)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer stop()
	helpers.Go(func() {
		// Cancel, in any process, writes the end. A delete fails the wait.
		defer stop()
		_ = r.session.Await(ctx, func(v engine.View) bool { return StateOf(v.Session).Experiment(r.ID).End != nil })
	})

	switch err = r.work(ctx); {
	case err == nil:
	case serving.Err() != nil:
		err = errInterrupted
	case ctx.Err() != nil:
		err = errCancelled
	case fault.From(err).Code == fault.Internal:
		r.log.Error("experiment failed", "session", r.session.ID(), "error", err)
	}
	return cmp.Or(end(saving, r.session, r.ID, err), err)
}

func (r *run) begin(ctx context.Context) error {
	return r.session.Record(ctx, duringStep, func(v engine.View) (engine.Effect, error) {
		if running(v.Session) != nil {
			return engine.Effect{}, errOneAtATime
		}
		return engine.Events(&r.ExperimentStarted)
	})
}

func (r *run) work(ctx context.Context) error {
	for i, trial := range r.trials {
		r.expect(r.calls[i].tokens, r.calls[i].cost)
		if err := r.sample(ctx, &ArmAdded{Subject: i}, trial); err != nil {
			return err
		}
	}
	for r.Kind == KindWhy {
		var round []stretch
		r.session.Read(func(v engine.View) {
			if q := newInquiry(v.Session, StateOf(v.Session).Experiment(r.ID)); !q.neverPassed() && (!r.stopEarly || q.warning() == "") {
				round = q.open()
			}
		})
		if len(round) == 0 {
			break
		}
		for _, s := range round {
			if err := r.leaveOut(ctx, s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) leaveOut(ctx context.Context, s stretch) error {
	arm := &ArmAdded{From: s.from, To: s.to}
	trial, err := r.session.Prepare(ctx, r.without(s))
	if fault.Is(err, fault.NothingToAnswer) {
		return r.add(ctx, arm)
	} else if err != nil {
		return err
	}
	return r.sample(ctx, arm, trial)
}

func (r *run) add(ctx context.Context, arm *ArmAdded) error {
	arm.ID = r.ID
	r.arms++
	return r.note(ctx, arm)
}

func (r *run) note(ctx context.Context, event session.Body) error {
	return r.session.Record(ctx, duringStep, func(engine.View) (engine.Effect, error) { return engine.Events(event) })
}

// sample stores a request and then sends it Samples times. A failed call ends
// the experiment: drawing again in its place could favour one kind of reply.
func (r *run) sample(ctx context.Context, arm *ArmAdded, trial *engine.Trial) error {
	arm.Request = trial.Request
	if err := r.add(ctx, arm); err != nil {
		return err
	}
	for left := r.Samples; left > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := min(left, r.width(trial))
		if err := r.wave(ctx, trial, n); err != nil {
			return err
		}
		left -= n
	}
	return nil
}

// width narrows to one call as the budget nears, so that an experiment overshoots it no further than a step would.
func (r *run) width(trial *engine.Trial) (n int) {
	r.session.Read(func(v engine.View) {
		const margin = 2 * atOnce
		tokens, usd := budgetLeft(v.Session)
		if n = atOnce; isLocal(trial.Info) || tokens < margin*r.dearest.tokens || usd < margin*r.dearest.usd {
			n = 1
		}
	})
	return n
}

func (r *run) expect(tokens int, usd *float64) {
	if r.dearest.tokens = max(r.dearest.tokens, float64(tokens)); usd != nil {
		r.dearest.usd = max(r.dearest.usd, *usd)
	}
}

// wave makes n calls together and stores all that was sent, also after a stop.
func (r *run) wave(ctx context.Context, trial *engine.Trial, n int) error {
	results, failures := make([]*Trial, n), make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		queued, done := r.line.follow(i)
		calls.Go(func() {
			defer done()
			o, err := r.session.Try(ctx, trial, queued)
			if failures[i] = err; !o.Unsent {
				results[i] = trialOf(o, trial.Tokens, err)
			}
		})
	}
	calls.Wait()
	ran := &TrialsRan{ID: r.ID, Arm: r.arms - 1}
	for _, t := range results {
		if t == nil {
			continue
		}
		if ran.Trials = append(ran.Trials, *t); t.Usage != nil {
			r.expect(t.Usage.Total(), t.Usage.CostUSD)
		}
	}
	if len(ran.Trials) > 0 {
		if err := r.note(context.WithoutCancel(ctx), ran); err != nil {
			return err
		}
	}
	return cmp.Or(failures...)
}
