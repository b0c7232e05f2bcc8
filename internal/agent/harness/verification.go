package harness

import (
	"context"
	"fmt"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const (
	verificationAuthor = "verification"
	// refusals is which failed attempt to finish ends the run.
	refusals = 3
)

// Verification keeps an agent that has edited files from finishing until the
// project's check has exited 0. Only an exit code makes it pass.
type Verification struct {
	engine.NoHook
	// Find gives the check, or "" if the project has none. unasked says that it may run without the person's leave.
	Find func(session.Terms) (command string, unasked bool)
	// Run runs a command in the sandbox. Its exit code is nil if it did not run to its end.
	Run func(ctx context.Context, command string) (output string, exitCode *int, err error)
	// Before runs it on the files as they were after that step. It is asked when a guessed check has failed.
	Before func(ctx context.Context, command string, step int) CheckRun
	// Late is asked at the agent's last word for a card about the changes that no call's result has told of, if there are any.
	Late func(engine.View) []engine.Reminder
}

// Unverified reports whether files were edited since a check last passed or was waived.
func Unverified(v engine.View) bool {
	if terms := v.Session.Workspace.Terms; terms.NoCheck || terms.Plan {
		return false
	}
	for c := range past(v, nil) {
		switch f := c.Did(); {
		case f.Waived, f.Check && succeeded(f):
			return false
		case edits(c):
			return true
		}
	}
	return false
}

// Waiver is the person's word that the edits so far need no check.
func Waiver() engine.Reminder {
	return engine.Reminder{Author: verificationAuthor, Facts: &session.Facts{Waived: true}, Text: "The person has waived the check for the edits so far."}
}

// Due implements engine.Hook.
func (r Verification) Due(v engine.View) *engine.Check {
	if !Unverified(v) {
		return nil
	}
	command, unasked := r.Find(v.Session.Workspace.Terms)
	if command == "" || !unasked {
		return nil
	}
	last := isLastChance(v)
	var guessed *guess
	if v.Session.Workspace.CheckDetected {
		guessed = new(guessOf(v, command))
	}
	return &engine.Check{Author: verificationAuthor, Command: command, Run: func(ctx context.Context) (engine.Reminder, error) {
		output, code, err := r.Run(ctx, command)
		facts := &session.Facts{ExitCode: code, Check: true}
		if err != nil || succeeded(*facts) {
			return engine.Reminder{Author: verificationAuthor, Facts: facts, Offstage: true, Text: fmt.Sprintf("Verified: `%s` exited 0.\n\n%s", command, output)}, err
		}
		how, note := "did not run to its end", ""
		if code != nil {
			how = fmt.Sprintf("exited %d", *code)
		}
		if guessed != nil {
			var excuse *engine.Reminder
			if excuse, note = guessed.excuse(ctx, r, CheckRun{output, code}); ctx.Err() != nil {
				return engine.Reminder{}, ctx.Err()
			} else if excuse != nil {
				return *excuse, nil
			}
		}
		return refusal(facts, last, fmt.Sprintf("the check `%s` %s.%s", command, how, note), "Find the cause and fix it. Do not weaken the check.", output), nil
	}}
}

// AfterStep implements engine.Hook, for the endings at which no check is run.
func (r Verification) AfterStep(v engine.View, produced []session.Card) []engine.Reminder {
	if !Finishing(v, produced) {
		return nil
	}
	late := r.Late(v)
	if terms := v.Session.Workspace.Terms; terms.NoCheck || terms.Plan || len(late) == 0 && !Unverified(v) {
		return late
	}
	return append(late, r.withoutCheck(v)...)
}

func (r Verification) withoutCheck(v engine.View) []engine.Reminder {
	switch command, unasked := r.Find(v.Session.Workspace.Terms); {
	case command == "":
		return []engine.Reminder{{
			Author: verificationAuthor, Facts: &session.Facts{Waived: true}, Offstage: true,
			Text: "This project has no check, so the edits were not verified. Name one with --verify.",
		}}
	case !unasked:
		why := fmt.Sprintf("the check `%s` has not passed since the last edit.", command)
		return []engine.Reminder{refusal(&session.Facts{}, isLastChance(v), why, "Run exactly that command with bash.", "")}
	}
	return nil
}

func isLastChance(v engine.View) bool {
	attempt := 1
	for c := range thisRun(v, nil) {
		if c.Type == session.Reminder && c.Metadata.Author == verificationAuthor {
			attempt++
		}
	}
	return attempt >= refusals
}

func refusal(facts *session.Facts, last bool, why, advice, output string) engine.Reminder {
	text := fmt.Sprintf("You cannot finish yet: %s %s", why, advice)
	if last {
		facts.Halt = fault.Unverified
		text = fmt.Sprintf("The run was stopped and the work is unverified: after %d attempts to finish, %s", refusals, why)
	}
	if output != "" {
		text += "\n\n" + output
	}
	return engine.Reminder{Author: verificationAuthor, Text: text, Facts: facts}
}
