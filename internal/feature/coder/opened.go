package coder

import (
	"cmp"
	"context"
	"io"
	"slices"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// running gives the session's agent.
func (o *Opened) running() (a *agent, err error) {
	if o.Session != nil {
		o.Read(func(v engine.View) { a, _ = v.Runtime.Own.(*agent) })
	}
	if a == nil {
		err = fault.New(fault.NotReady, "This session's folder could not be opened. Open the session again.")
	}
	return a, err
}

// Leave releases the session, and reports whether it is kept. One that was never used is deleted.
func (o *Opened) Leave(ctx context.Context) (kept bool) {
	defer o.Release()
	state, err := o.State("")
	used := err != nil || o.Resumed || len(state.Steps) > 0 || len(state.Branches) > 1 ||
		slices.ContainsFunc(state.Messages, func(c session.Card) bool { return c.Type != session.Reminder || c.Metadata.EditOf != "" })
	return used || o.Delete(ctx) != nil
}

// Rest ends the session's sub-agents, jobs and lent servers, for a caller that leaves it and lives on.
func (o *Opened) Rest() {
	if a, err := o.running(); err == nil {
		a.subagents.stopAndWait()
		a.stopJobs()
		a.lend(nil)
	}
}

// SetMode changes when the agent asks, and whether it only plans. The first holds from the next call on, also
// during a step and for sub-agents. The second is told to the model, and so is refused during a step.
func (o *Opened) SetMode(ctx context.Context, permission session.PermissionMode, plan bool) error {
	a, err := o.running()
	if err != nil {
		return err
	}
	change := func(v engine.View) (e engine.Effect, _ error) {
		terms := v.Session.Workspace.Terms
		if terms.Permission = permission; terms.Plan != plan {
			terms.Plan = plan
			e.Reminders = []engine.Reminder{harness.PlanNotice(terms)}
		}
		if terms != v.Session.Workspace.Terms {
			e.Events = []session.Body{&TermsChanged{Terms: terms}}
		}
		return e, nil
	}
	when := engine.When{DuringStep: a.terms().Plan == plan}
	if err := o.Record(ctx, when, change); err != nil {
		return err
	}
	for _, sub := range a.subagents.all() {
		select {
		case <-sub.done:
		default:
			if err := sub.session.Record(ctx, when, change); err != nil {
				sub.stop() // it must not go on under looser terms than the person chose
			}
		}
	}
	return nil
}

// ReadText gives a text file as read_file would show it, with its secrets masked.
func (o *Opened) ReadText(ctx context.Context, name string) (string, error) {
	a, err := o.running()
	if err != nil {
		return "", err
	}
	masker := o.Masker()
	masker.Prepare(name)
	text, err := a.files.ReadText(secret.With(ctx, masker), name)
	return masker.Mask(text), err
}

// ReadFile gives up to most bytes of a file that read_file could reach. Nothing in them is masked.
func (o *Opened) ReadFile(name string, most int64) (data []byte, _ error) {
	a, err := o.running()
	if err != nil {
		return nil, err
	}
	err = a.files.Follow(name, func(e workspace.Entry) error {
		file, err := e.Open()
		if err != nil {
			return err
		}
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, most))
		return err
	})
	return data, err
}

// MayRead says why a rule keeps a file from the agent, if one does.
func (o *Opened) MayRead(name string) error {
	a, err := o.running()
	if err != nil {
		return err
	}
	if rel, err := a.files.Locate(name); err == nil { // a rule may name where a link leads
		return cmp.Or(a.files.Denied(name), a.files.Denied(rel))
	}
	return a.files.Denied(name)
}
