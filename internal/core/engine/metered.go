package engine

import (
	"context"
	"time"

	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
)

// Pace is how a limit on calls will slow a series of them. The zero value says that none will.
type Pace struct {
	PerMinute int
	// Wait is how long it will be until the last one may start.
	Wait time.Duration
}

// Metered is a model whose calls are limited from outside the session, as a class limits a learner's.
type Metered interface {
	// CheckSeries refuses a series of calls like this one that should not fit under the limits. It sets nothing aside.
	CheckSeries(ctx context.Context, like model.Rendered, likely wire.Spent) (Pace, error)
}

// CheckSeries asks about a series of calls like a trial. A model that is not Metered allows any.
func (t *Trial) CheckSeries(ctx context.Context, likely wire.Spent) (Pace, error) {
	if m, ok := t.call.model.(Metered); ok {
		return m.CheckSeries(ctx, t.call.Rendered, likely)
	}
	return Pace{}, nil
}
