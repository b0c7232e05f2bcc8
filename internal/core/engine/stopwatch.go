package engine

import (
	"time"

	"glassbox/internal/core/model"
)

// stopwatch times work, less any wait for its turn in a class's line.
type stopwatch struct {
	began  time.Time
	queued bool
}

func startStopwatch() stopwatch { return stopwatch{began: time.Now()} }

func (w *stopwatch) see(d model.Delta) {
	if d.Kind == model.DeltaQueued {
		w.began, w.queued = time.Now(), d.Text != ""
	}
}

func (w *stopwatch) milliseconds() int64 {
	if w.queued {
		return 0
	}
	return time.Since(w.began).Milliseconds()
}
