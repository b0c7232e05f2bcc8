package engine

import (
	"context"
	"slices"

	"glassbox/internal/core/session"
)

// Space limits how much people store.
type Space interface {
	// Admit refuses an addition to an owner's work that does not fit. sessionID is empty
	// unless it goes into a session that exists. size is asked only where a limit holds.
	Admit(ctx context.Context, owner, sessionID string, size func() int) error
}

// Fits is Space.Admit. Without a Space everything fits.
func (e *Engine) Fits(ctx context.Context, owner, sessionID string, size func() int) error {
	if e.Space == nil {
		return nil
	}
	return e.Space.Admit(ctx, owner, sessionID, size)
}

// eventsFit never refuses what stops or ends work that is under way, so a reply that was paid for is kept.
func (e *Engine) eventsFit(ctx context.Context, owner, sessionID string, bodies []session.Body) error {
	if !slices.ContainsFunc(bodies, addsWork) {
		return nil
	}
	return e.Fits(ctx, owner, sessionID, func() (size int) {
		for _, body := range bodies {
			size += sizeOf(body)
		}
		return size
	})
}

func sizeOf(body session.Body) int {
	data, _ := session.EncodeBody(body) // the commit reports an event that cannot be encoded
	return len(data)
}

func addsWork(body session.Body) bool {
	_, settles := body.(session.Settler)
	return !settles
}

func bodiesOf(log []session.Event) []session.Body {
	bodies := make([]session.Body, len(log))
	for i, event := range log {
		bodies[i] = event.Body
	}
	return bodies
}
