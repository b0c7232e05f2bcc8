package coder

import (
	"context"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

func (a *agent) commands(compaction harness.Compaction) map[wire.CommandType]engine.Command {
	return map[wire.CommandType]engine.Command{
		wire.AgentPlan:   plan,
		wire.AgentWaive:  waive,
		wire.AgentReveal: a.reveal,
		wire.AgentUndo:   a.undo,
		wire.AgentRedo:   a.redo,
		wire.ContextCompact: func(_ context.Context, v engine.View, _ wire.Command) (e engine.Effect, err error) {
			e.Compaction, err = compaction.Now(v)
			return e, err
		},
	}
}

func plan(_ context.Context, v engine.View, cmd wire.Command) (engine.Effect, error) {
	terms := v.Session.Workspace.Terms
	if cmd.Plan == nil {
		return engine.Effect{}, fault.New(fault.BadRequest, `This command needs the field "plan".`)
	} else if terms.Plan == *cmd.Plan {
		return engine.Effect{}, nil
	}
	terms.Plan = *cmd.Plan
	return engine.Effect{Events: []session.Body{&session.TermsChanged{Terms: terms}}, Reminders: []engine.Reminder{harness.PlanNotice(terms.Plan)}}, nil
}

func waive(_ context.Context, v engine.View, _ wire.Command) (engine.Effect, error) {
	if !harness.Unverified(v) {
		return engine.Effect{}, fault.New(fault.BadRequest, "No edits are waiting for a check.")
	}
	return engine.Effect{Reminders: []engine.Reminder{harness.Waiver()}}, nil
}
