package harness

import (
	"fmt"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const (
	badCallsAuthor = "bad call"
	// fruitlessSteps is how many steps in a row may end with nothing run.
	fruitlessSteps = 8
)

// BadCalls corrects a reply that cannot be acted on, and stops an agent that gives no other kind.
// The engine itself refuses broken JSON and unknown tools.
type BadCalls struct {
	engine.NoHook
	// Check says what is wrong with a call's arguments.
	Check func(*session.Card) error
}

// BeforeTool implements engine.Hook.
func (b BadCalls) BeforeTool(_ engine.View, call *session.Card) engine.Verdict {
	if err := b.Check(call); err != nil {
		return engine.Verdict{Ruling: engine.Deny, Rule: badCallsAuthor, Reason: err.Error()}
	}
	return engine.Verdict{}
}

// AfterStep implements engine.Hook.
func (BadCalls) AfterStep(v engine.View, produced []session.Card) (reminders []engine.Reminder) {
	switch stepKind(v) {
	case session.ModelStep:
		if reminders = corrections(v, produced); len(reminders) == 0 {
			return nil
		}
	case session.ToolsStep:
	default:
		return nil
	}
	wasted := map[int]bool{}
	if len(reminders) > 0 {
		wasted[len(v.Session.Active.Steps)] = true
	}
	for c := range thisRun(v, produced) {
		if c.Did().RefusedBy != "" {
			wasted[c.Metadata.StepNumber] = true
		} else if c.Type == session.ToolResult {
			break
		}
	}
	if len(wasted) >= fruitlessSteps {
		reminders = append(reminders, engine.Reminder{
			Author: badCallsAuthor, Facts: &session.Facts{Halt: fault.Looping},
			Text: fmt.Sprintf("The run was stopped: %d replies in a row held nothing that could be run.", len(wasted)),
		})
	}
	return reminders
}

// corrections withdraw a call that can have no result, since a result would need an id that the model never gave.
func corrections(v engine.View, produced []session.Card) (reminders []engine.Reminder) {
	correct := func(text string, withdraws ...string) {
		reminders = append(reminders, engine.Reminder{Author: badCallsAuthor, Text: text, Withdraws: withdraws, Facts: &session.Facts{RefusedBy: badCallsAuthor}})
	}
	for _, c := range produced {
		switch m := c.Metadata; {
		case c.Type != session.ToolCall:
		case m.Partial:
			correct(fmt.Sprintf("Your call of %q was cut off by the output limit, so it was not run. Do the work in smaller parts.", m.ToolName), c.ID)
		case m.CallID == "" && !v.Model.NoCallIDs:
			correct(fmt.Sprintf("Your call of %q had no id, so it was not run. Make the call again, with an id.", m.ToolName), c.ID)
		}
	}
	if !hasType(produced, session.ToolCall) && !hasType(produced, session.Assistant) {
		correct("Your reply was empty. Call a tool, or give your answer.")
	}
	return reminders
}
