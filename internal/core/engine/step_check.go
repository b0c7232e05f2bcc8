package engine

import (
	"context"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
)

// Check is a command that a rule wants run as a step of its own.
type Check struct {
	Author, Command string
	// Run is called without the lock, and says how the command ended.
	Run func(context.Context) (Reminder, error)
}

func (s *Session) dueLocked() *Check {
	for _, hook := range s.kit.Hooks {
		if check := hook.Due(s.viewLocked()); check != nil {
			return check
		}
	}
	return nil
}

func (s *Session) planCheck(check *Check) decision {
	started := &session.StepStarted{Kind: session.CheckStep, Attempt: session.Attempt{Author: check.Author, Command: check.Command}}
	return decision{events: []session.Body{started}, plan: Plan{Kind: started.Kind}, loops: true, work: func(ctx context.Context, r *run) (res result) {
		var outcome Reminder
		ctx = s.masking(ctx, check.Command)
		if outcome, res.err = check.Run(ctx); res.err == nil {
			res.FinishReason = finishDone
			remind(&res.StepFinished, r.origin, maskReminders(secret.From(ctx), []Reminder{outcome}))
		}
		return res
	}}
}
