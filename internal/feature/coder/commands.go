package coder

import (
	"context"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// handle declares a command of the owner's, for a coding session that can run and is no sub-agent's.
func handle[P wire.Command, Pointer engine.PointerTo[P]](decide func(*agent, context.Context, engine.View, P) (engine.Effect, error)) engine.Handler {
	return engine.Handle[P, Pointer](wire.OwnerAlone, func(ctx context.Context, v engine.View, cmd P) (engine.Effect, error) {
		if a, ok := v.Runtime.Own.(*agent); ok {
			return decide(a, ctx, v, cmd)
		}
		return engine.Effect{}, fault.New(fault.BadRequest, "The command %s is only for coding sessions.", cmd.CommandType())
	})
}

// Compact has a coding session's older cards summarised now.
type Compact struct{}

func (Compact) CommandType() string { return "context:compact" }

func (*agent) compact(_ context.Context, v engine.View, _ Compact) (e engine.Effect, err error) {
	e.Compaction, err = harness.Compaction{Pinned: pinned}.Now(v)
	return e, err
}

// Plan turns a coding session's plan mode on or off.
type Plan struct {
	Plan *bool `json:"plan,omitempty" jsonschema:"required"`
}

func (Plan) CommandType() string { return "agent:plan" }

func (*agent) plan(_ context.Context, v engine.View, cmd Plan) (engine.Effect, error) {
	terms := v.Session.Workspace.Terms
	if cmd.Plan == nil {
		return engine.Effect{}, fault.Missing("plan")
	} else if terms.Plan == *cmd.Plan {
		return engine.Effect{}, nil
	}
	terms.Plan = *cmd.Plan
	return engine.Effect{Events: []session.Body{&TermsChanged{Terms: terms}}, Reminders: []engine.Reminder{harness.PlanNotice(terms)}}, nil
}

// Waive lets a coding session's edits so far go unchecked.
type Waive struct{}

func (Waive) CommandType() string { return "agent:waive" }

func (*agent) waive(_ context.Context, v engine.View, _ Waive) (engine.Effect, error) {
	if !harness.Unverified(v) {
		return engine.Effect{}, fault.New(fault.BadRequest, "No edits are waiting for a check.")
	}
	return engine.Effect{Reminders: []engine.Reminder{harness.Waiver()}}, nil
}
