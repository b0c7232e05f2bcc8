package experiment

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// atOnce is how many calls a hosted provider is sent together.
const atOnce = 4

// errMostSpent ends a Why whose calls are so much dearer than its step's that it would pass the cost it named.
var errMostSpent = errors.New("the most has been spent")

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
	// spent is what its calls have cost, as far as is known.
	spent float64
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
	return r.session.Record(ctx, engine.When{DuringStep: r.Fix == nil}, func(v engine.View) (engine.Effect, error) {
		if running(v.Session) != nil {
			return engine.Effect{}, errOneAtATime
		} else if r.Fix != nil {
			return engine.Events(append(r.branchWithFix(ctx, v.Session), &r.ExperimentStarted)...)
		}
		return engine.Events(&r.ExperimentStarted)
	})
}

func (r *run) work(ctx context.Context) error {
	for i, trial := range r.trials {
		if r.expect(r.calls[i].tokens, r.calls[i].cost); r.Kind == KindWhy {
			return r.search(ctx)
		}
		added := &ArmAdded{Subject: i}
		if r.Kind == KindCases {
			added = &ArmAdded{Case: &r.cases[i]}
		}
		arm, err := r.add(ctx, added, trial)
		if err == nil {
			_, err = r.sample(ctx, arm, trial, r.Samples)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// add stores a request, and gives its number.
func (r *run) add(ctx context.Context, arm *ArmAdded, trial *engine.Trial) (int, error) {
	arm.ID, arm.Request = r.ID, trial.Request
	for _, repair := range trial.Repairs {
		arm.Repairs = append(arm.Repairs, session.Repair{Kind: repair.Kind, Message: repair.Message})
	}
	r.arms++
	return r.arms - 1, r.note(ctx, arm)
}

func (r *run) note(ctx context.Context, event session.Body) error {
	return r.session.Record(ctx, duringStep, func(engine.View) (engine.Effect, error) { return engine.Events(event) })
}

// sample sends a stored request several times. A failed call ends the
// experiment: drawing again in its place could favour one kind of reply.
func (r *run) sample(ctx context.Context, arm int, trial *engine.Trial, times int) (all []Trial, _ error) {
	for len(all) < times {
		n := min(times-len(all), r.width(trial))
		if err := ctx.Err(); err != nil {
			return nil, err
		} else if most := r.estimate.MostCostUSD; most != nil && r.spent+float64(n)*r.dearest.usd > *most {
			return nil, errMostSpent
		}
		trials, err := r.wave(ctx, arm, trial, n)
		if err != nil {
			return nil, err
		}
		all = append(all, trials...)
	}
	return all, nil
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
func (r *run) wave(ctx context.Context, arm int, trial *engine.Trial, n int) ([]Trial, error) {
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
	ran := &TrialsRan{ID: r.ID, Arm: arm}
	for _, t := range results {
		if t == nil {
			continue
		}
		if ran.Trials = append(ran.Trials, *t); t.Usage != nil {
			r.expect(t.Usage.Total(), t.Usage.CostUSD)
			r.spent += *cmp.Or(t.Usage.CostUSD, new(0.0))
		}
	}
	if len(ran.Trials) > 0 {
		if err := r.note(context.WithoutCancel(ctx), ran); err != nil {
			return nil, err
		}
	}
	return ran.Trials, cmp.Or(failures...)
}
