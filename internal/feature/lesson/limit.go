package lesson

import (
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// Limit refuses a model step whose request is over its lesson's token limit.
// A summary may read more, or nothing too large could ever be made to fit.
type Limit struct{ engine.NoHook }

// BeforeStep implements engine.Hook.
func (Limit) BeforeStep(v engine.View, p engine.NextStep) error {
	if lessonOf(v.Session) == "" || p.Kind != session.ModelStep {
		return nil
	}
	if limit := v.Session.Origin.TokenLimit; limit > 0 && p.OwnTokens > limit {
		return fault.New(fault.LimitReached, "This request is ~%d tokens and the challenge allows %d, so the model was not called. Move a card offstage, or summarize one.", p.OwnTokens, limit)
	}
	return nil
}
