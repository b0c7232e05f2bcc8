package model

import (
	"context"
	"time"

	"glassbox/internal/base/fault"
)

// Outcome is how a call went. What had arrived before an error is in its Reply.
type Outcome struct {
	Reply
	// Waited is how long it stood in a class's line, and Took how long it ran after that.
	Waited, Took time.Duration
	// Unsent is set if it failed before anything went to the provider, and so cost nothing.
	Unsent bool
}

// Call is the one way to send a request, for a step, an experiment or a guide. see is given each delta.
func Call(ctx context.Context, m Model, r Rendered, see func(Delta)) (o Outcome, err error) {
	began, queued := time.Now(), false
	o.Reply, err = m.Stream(ctx, r, func(d Delta) {
		if d.Kind == DeltaQueued {
			o.Waited, queued = time.Since(began), d.Text != ""
		}
		see(d)
	})
	if o.Took = time.Since(began) - o.Waited; queued {
		o.Waited, o.Took = o.Waited+o.Took, 0
	}
	o.Unsent = err != nil && (queued || fault.Is(err, fault.OverCap) || fault.Is(err, fault.Paused))
	return o, err
}
