package engine

import (
	"context"
	"maps"

	"glassbox/internal/core/session"
)

// Drain refuses new steps, ends each run with the step that it is on, and waits
// until all have ended or ctx has. Other commands still work. Close follows it.
func (e *Engine) Drain(ctx context.Context) {
	e.mu.Lock()
	e.draining.Store(true)
	e.mu.Unlock()
	for len(e.running()) > 0 {
		select {
		case <-e.ended:
		case <-ctx.Done():
			return
		}
	}
}

// Draining reports whether Drain or Close has been called.
func (e *Engine) Draining() bool { return e.draining.Load() || e.ctx.Err() != nil }

func (e *Engine) running() map[*run]*Session {
	e.mu.Lock()
	defer e.mu.Unlock()
	return maps.Clone(e.runs)
}

func (e *Engine) forget(r *run) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.runs, r)
	nudge(e.ended)
}

// Stats is what this process is doing, and has done since it started.
type Stats struct {
	// Sessions are those in memory. Unsaved counts outputs that wait for the database.
	Sessions, Running, Unsaved int
	Steps                      map[Ending]Tally
}

// Ending is a kind of step and how it ended.
type Ending struct {
	Kind   session.StepKind
	Status session.Status
}

// Tally sums takes.
type Tally struct {
	Count, InputTokens, OutputTokens int
	DurationMs                       int64
}

// Stats takes no session's lock, so it answers while the database does not.
func (e *Engine) Stats() Stats {
	e.mu.Lock()
	defer e.mu.Unlock()
	return Stats{Sessions: len(e.sessions), Running: len(e.runs), Unsaved: int(e.unsaved.Load()), Steps: maps.Clone(e.steps)}
}

func (e *Engine) count(kind session.StepKind, o session.Outcome) {
	e.mu.Lock()
	defer e.mu.Unlock()
	t := e.steps[Ending{kind, o.Status}]
	t.Count++
	t.DurationMs += o.DurationMs
	if o.Usage != nil {
		t.InputTokens += o.Usage.Prompt()
		t.OutputTokens += o.Usage.OutputTokens
	}
	e.steps[Ending{kind, o.Status}] = t
}
