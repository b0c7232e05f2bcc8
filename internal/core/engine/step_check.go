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
	for _, hook := range s.runtime.Hooks {
		if check := hook.Due(s.viewLocked()); check != nil {
			return check
		}
	}
	return nil
}

func (s *Session) checkStep(check *Check) Effect {
	started := &session.StepStarted{Kind: session.CheckStep, Attempt: session.Attempt{Author: check.Author, Command: check.Command}}
	return step(started, true, func(ctx context.Context, meta session.Metadata) (end session.StepFinished, err error) {
		ctx = s.masking(ctx, check.Command)
		outcome, err := check.Run(ctx)
		if err == nil {
			remind(&end, meta, maskReminders(secret.From(ctx), []Reminder{outcome}))
		}
		return end, err
	})
}
