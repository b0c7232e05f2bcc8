package experiment

import (
	"sync"

	"glassbox/internal/core/model"
)

// line knows which of an experiment's open calls wait for their turn in a class. Places change too
// often to be stored, so only the process that makes the calls has them.
type line struct {
	mu sync.Mutex
	// open holds the latest word on each call. It has no text while the call is being answered.
	open map[int]model.Delta
}

// follow notes a call until done is called.
func (l *line) follow(call int) (see func(model.Delta), done func()) {
	see = func(d model.Delta) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if d.Kind == model.DeltaQueued {
			l.open[call] = d
		}
	}
	see(model.Delta{Kind: model.DeltaQueued})
	return see, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.open, call)
	}
}

// waiting says why the foremost call waits, or nothing if any call is being answered.
func (l *line) waiting() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var first model.Delta
	for _, d := range l.open {
		if d.Text == "" {
			return ""
		} else if first.Text == "" || d.Place < first.Place {
			first = d
		}
	}
	return first.Text
}
