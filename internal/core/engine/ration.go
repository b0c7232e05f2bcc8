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

// Rationed is a model whose calls are limited from outside the session, as a class limits a learner's.
type Rationed interface {
	// Foresee refuses a series of calls like this one that should not fit under the limits. It sets nothing aside.
	Foresee(ctx context.Context, like model.Rendered, likely wire.Spent) (Pace, error)
}

// Foresee asks about a series of calls like a trial. A model that is not Rationed allows any.
func (t *Trial) Foresee(ctx context.Context, likely wire.Spent) (Pace, error) {
	if m, ok := t.call.model.(Rationed); ok {
		return m.Foresee(ctx, t.call.Rendered, likely)
	}
	return Pace{}, nil
}
