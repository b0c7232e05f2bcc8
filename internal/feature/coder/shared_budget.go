package coder

import (
	"cmp"
	"context"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// sharedBudget holds a sub-agent to its parent's budget and limits, and adds what it spends to its parent's totals.
type sharedBudget struct {
	engine.NoHook
	parent *agent
	// charged is guarded by the sub-agent's session's lock.
	charged session.Totals
}

func (b *sharedBudget) BeforeStep(v engine.View, p engine.NextStep) (err error) {
	if b.parent == nil {
		return fault.New(fault.Forbidden, "A sub-agent works only for its parent. Go on in the session %s.", v.Session.Workspace.ParentID)
	}
	if err = b.settle(v); err == nil {
		b.parent.session.Read(func(parent engine.View) {
			err = cmp.Or(harness.Budget{}.BeforeStep(parent, p), harness.CallLimit{}.BeforeStep(parent, p))
		})
	}
	return err
}

func (b *sharedBudget) settle(v engine.View) error {
	now := v.Session.Totals
	if now.ModelCalls == b.charged.ModelCalls {
		return nil
	}
	err := b.parent.session.Record(context.Background(), engine.When{DuringStep: true}, func(engine.View) (engine.Effect, error) {
		return engine.Events(&session.Charged{
			SessionID: v.Session.ID, ModelCalls: now.ModelCalls - b.charged.ModelCalls, Usage: now.Usage.Minus(b.charged.Usage),
			UnpricedCalls: now.UnpricedCalls - b.charged.UnpricedCalls, UnreportedTokens: now.UnreportedTokens - b.charged.UnreportedTokens,
		})
	})
	if err == nil {
		b.charged = now
	}
	return err
}
