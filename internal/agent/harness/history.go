package harness

import (
	"iter"
	"slices"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// Rules keep no state. They read the log, so they judge alike after a restart, in another process or on a branch.

// past yields a step's new cards and then the branch's, offstage ones too, newest first.
func past(v engine.View, produced []session.Card) iter.Seq[*session.Card] {
	return func(yield func(*session.Card) bool) {
		for i := range slices.Backward(produced) {
			if !yield(&produced[i]) {
				return
			}
		}
		for _, id := range slices.Backward(v.Session.Active.CardIDs) {
			if !yield(v.Session.Cards[id]) {
				return
			}
		}
	}
}

// thisRun is past, back to the last time that the person spoke or a rule stopped the agent.
func thisRun(v engine.View, produced []session.Card) iter.Seq[*session.Card] {
	return func(yield func(*session.Card) bool) {
		for c := range past(v, produced) {
			if c.Type == session.User || c.Did().Halt != "" || !yield(c) {
				return
			}
		}
	}
}

// edits reports whether a card changed files, or cannot say.
func edits(c *session.Card) bool {
	f := c.Did()
	unknown := f.Interrupted && len(f.Checkpoints) == 0 && slices.Contains([]string{"bash", "write_file", "edit_file", "call_tool"}, c.Metadata.ToolName)
	return len(f.Changed) > 0 || f.MayHaveChanged || unknown
}

func succeeded(f session.Facts) bool { return f.ExitCode != nil && *f.ExitCode == 0 }

func stepKind(v engine.View) session.StepKind { return v.Session.Active.LastStep().Kind }

func hasType(cards []session.Card, t session.CardType) bool {
	return slices.ContainsFunc(cards, func(c session.Card) bool { return c.Type == t })
}

// Finishing reports whether the step that produced those cards is the agent's last word.
func Finishing(v engine.View, produced []session.Card) bool {
	return stepKind(v) == session.ModelStep && hasType(produced, session.Assistant) && !hasType(produced, session.ToolCall)
}

// typed reports a call that the person made: no model's step gave it.
func typed(v engine.View, call *session.Card) bool {
	steps, n := v.Session.Active.Steps, call.Metadata.StepNumber
	return n >= 1 && n <= len(steps) && steps[n-1].Kind == session.ToolsStep
}
