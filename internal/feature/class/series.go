package class

import (
	"context"
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
)

// CheckSeries implements engine.Metered, so that a learner does not spend their allowance on half an experiment.
func (m *metered) CheckSeries(ctx context.Context, like model.Rendered, likely wire.Spent) (engine.Pace, error) {
	l, err := m.gate.authorize(ctx, m.caller, m.name)
	if err != nil {
		return engine.Pace{}, err
	}
	rules := l.Class
	if rules.Paused {
		return engine.Pace{}, errPaused
	}
	seat, err := seatTable(rules.ID).Get(ctx, m.gate.classes.store, m.caller)
	if err != nil {
		return engine.Pace{}, err
	}
	byAll, err := m.gate.classes.ClassSpent(ctx, rules)
	if err != nil {
		return engine.Pace{}, err
	}
	// The last call must find room for the most that it could use, after the others have been charged.
	others := float64(likely.Calls-1) / float64(likely.Calls)
	need := plus(wire.Spent{USD: others * likely.USD, Tokens: int(others * float64(likely.Tokens))}, m.estimate(like.Most))
	for _, a := range []struct {
		whose string
		limit Cap
		spent wire.Spent
	}{{ownAllowance, rules.LearnerCap, seat.SpentIn(rules)}, {classAllowance, rules.ClassCap, byAll}} {
		if passes(a.limit, a.spent, need) {
			needed, left := shortfall(a.limit, a.spent, need)
			return engine.Pace{}, fault.New(fault.OverCap, "This needs %s, with room for one long reply, and %s has %s left. Use fewer runs, or ask your teacher to raise the cap.", needed, a.whose, left)
		}
	}
	return pace(seat.Calls, rules.CallsPerMinute, likely.Calls, time.Now()), nil
}

// pace lets each call go a minute after the one that is perMinute places before it. Those made are in Unix milliseconds.
func pace(made []int64, perMinute, calls int, now time.Time) engine.Pace {
	if perMinute == 0 {
		return engine.Pace{}
	}
	starts, last := slices.Clone(made), now.UnixMilli()
	for range calls {
		if before := len(starts) - perMinute; before >= 0 {
			last = max(last, starts[before]+time.Minute.Milliseconds())
		}
		starts = append(starts, last)
	}
	return engine.Pace{PerMinute: perMinute, Wait: time.Duration(last-now.UnixMilli()) * time.Millisecond}
}
