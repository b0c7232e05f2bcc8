package engine

import (
	"context"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
)

// Effect is what a Decider wants done: events and reminders to commit, or else a step to take.
type Effect struct {
	Events     []session.Body
	Reminders  []Reminder
	Compaction *Compaction

	// work is the rest of a step that Events start, and next describes it.
	work work
	next NextStep
	// loops lets further steps follow, when the branch continues through tools.
	loops bool
}

// Events is the answer of a Decider that only commits them.
func Events(events ...session.Body) (Effect, error) { return Effect{Events: events}, nil }

// Step takes a step that calls no model. run is called without the lock, and its cards start from meta.
func Step(kind session.StepKind, run func(ctx context.Context, meta session.Metadata) (session.StepFinished, error)) Effect {
	return step(&session.StepStarted{Kind: kind}, false, run)
}

func step(started *session.StepStarted, loops bool, do func(context.Context, session.Metadata) (session.StepFinished, error)) Effect {
	return Effect{Events: []session.Body{started}, next: NextStep{Kind: started.Kind}, loops: loops, work: func(ctx context.Context, r *run) (res result) {
		if res.StepFinished, res.err = do(ctx, r.meta); res.err == nil {
			res.FinishReason = finishDone
		}
		return res
	}}
}

// MessageStep gives the events of a step that only adds what end holds. Its cards start from View.NextMeta.
func MessageStep(end session.StepFinished) []session.Body {
	end.Outcome = session.Outcome{Status: session.Done, FinishReason: finishDone}
	return []session.Body{&session.StepStarted{Kind: session.MessageStep}, &end}
}

func (e Effect) bodies(m *secret.Masker) []session.Body {
	bodies := e.Events
	for _, r := range maskReminders(m, e.Reminders) {
		bodies = append(bodies, &session.CardAdded{Card: r.card(session.Metadata{}), Offstage: r.Offstage})
	}
	return bodies
}
