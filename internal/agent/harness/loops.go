package harness

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const (
	// LoopsAuthor names the rule on its cards.
	LoopsAuthor = "loop detection"
	// SameCalls is which identical call is the first not to run.
	SameCalls = 3
	// loopWarnings is which warning about one loop ends the run.
	loopWarnings = 3
	// EditRounds is how many steps may edit one file, with no passing check, between warnings.
	EditRounds = 5
	// loopMemory is how many cards back a loop is looked for, so that a step's cost does not grow.
	loopMemory = 200
)

// Loops stops an agent that repeats a call, or keeps editing one file to no avail.
type Loops struct {
	engine.NoHook
	// Polls reports a call whose answer changes by itself, such as a background job's output.
	Polls func(*session.Card) bool
}

// BeforeTool implements engine.Hook. Only calls in context count: a model may ask again for what it can no longer see.
func (l Loops) BeforeTool(v engine.View, call *session.Card) engine.Verdict {
	context := v.Session.Active.Context
	at := slices.Index(context, call.ID)
	if at < 0 || l.Polls(call) {
		return engine.Verdict{}
	}
	same, recent := 1, context[max(0, at-loopMemory):at+1]
	news := func(c *session.Card) bool { return isNews(c) && !failedAgain(v.Session, c, recent) }
	for _, id := range slices.Backward(recent[:len(recent)-1]) {
		c := v.Session.Cards[id]
		// The result of an earlier call of this step is no card yet.
		if finished, ok := v.Session.Running.Results[id]; news(c) || ok && news(&finished.Result) {
			break
		}
		if c.Type == session.ToolCall && identical(c, call) {
			same++
		}
	}
	if same < SameCalls {
		return engine.Verdict{}
	}
	return engine.Verdict{Ruling: engine.Deny, Rule: LoopsAuthor, Reason: "You have already made this exact call twice, and nothing has changed since."}
}

// isNews reports a card after which the same call could have another result.
func isNews(c *session.Card) bool {
	switch c.Type {
	case session.ToolResult:
		return edits(c) || c.Did().Job != "" && c.Metadata.ToolName == "bash"
	case session.Reminder:
		return c.Metadata.Author != LoopsAuthor && c.Metadata.Author != badCallsAuthor
	}
	return c.Type == session.User || c.Type == session.Document
}

// hidesStatus is the end of a command after which its exit code says nothing.
var hidesStatus = lazy.Regexp(`(\| *(tail|head|grep)\b[^|>;&]*|\|\| *(true|:)|; *echo [^|>;&]*\$\?[^|>;&]*)\s*$`)

// Failed reports the result of a call that went wrong, or of a command that did not exit 0 or hid whether it had.
func Failed(s *session.Session, c *session.Card) bool {
	call := s.Cards[c.Metadata.PairID]
	if c.Type != session.ToolResult || call == nil {
		return false
	} else if f := c.Did(); c.Metadata.IsError || f.ExitCode == nil || !succeeded(f) {
		return c.Metadata.IsError || f.ExitCode != nil
	}
	var args struct{ Command string }
	return json.Unmarshal([]byte(call.Content), &args) == nil && hidesStatus().MatchString(args.Command)
}

// failedAgain reports the failure of a call that stands more than once among those cards.
// The files that it touches, such as its log, are no edit by the agent.
func failedAgain(s *session.Session, result *session.Card, among []string) bool {
	call := s.Cards[result.Metadata.PairID]
	return Failed(s, result) && slices.ContainsFunc(among, func(id string) bool {
		other := s.Cards[id]
		return other != call && other.Type == session.ToolCall && identical(other, call)
	})
}

// identical looks past the order and spacing of arguments.
func identical(a, b *session.Card) bool {
	if a.Metadata.ToolName != b.Metadata.ToolName || a.Content == b.Content {
		return a.Metadata.ToolName == b.Metadata.ToolName
	}
	if !sameLetters(a.Content, b.Content) {
		return false
	}
	var x, y any
	return json.Unmarshal([]byte(a.Content), &x) == nil && json.Unmarshal([]byte(b.Content), &y) == nil && reflect.DeepEqual(x, y)
}

// sameLetters spares most pairs of calls from being parsed.
func sameLetters(a, b string) bool {
	sum := func(text string) (n int) {
		for _, c := range []byte(text) {
			if c > ' ' {
				n += int(c) * int(c)
			}
		}
		return n
	}
	return sum(a) == sum(b)
}

// AfterStep implements engine.Hook.
func (Loops) AfterStep(v engine.View, produced []session.Card) []engine.Reminder {
	if stepKind(v) != session.ToolsStep {
		return nil
	}
	if i := slices.IndexFunc(produced, func(c session.Card) bool { return c.Did().RefusedBy == LoopsAuthor }); i >= 0 {
		return []engine.Reminder{repeatWarning(v, produced, produced[i].Metadata.ToolName)}
	}
	for _, c := range produced {
		for _, path := range EditedByHand(&c) {
			if rounds := roundsOn(v, produced, path); rounds > 0 && rounds%EditRounds == 0 {
				return []engine.Reminder{editWarning(path, rounds)}
			}
		}
	}
	return nil
}

func repeatWarning(v engine.View, produced []session.Card, toolName string) engine.Reminder {
	warnings, seen := 1, 0
	for c := range thisRun(v, produced) {
		if seen++; edits(c) || seen > loopMemory {
			break
		}
		if c.Type == session.Reminder && c.Did().RefusedBy == LoopsAuthor {
			warnings++
		}
	}
	r := engine.Reminder{Author: LoopsAuthor, Facts: &session.Facts{RefusedBy: LoopsAuthor}}
	r.Text = fmt.Sprintf("Warning: you are in a loop. You repeated a call of %s with nothing changed, so it was not run. Use the result that you have, try another way, or say what blocks you.", toolName)
	if warnings >= loopWarnings {
		r.Facts.Halt = fault.Looping
		r.Text = fmt.Sprintf("The run was stopped: the agent is in a loop, and repeated a call of %s after %d warnings.", toolName, warnings-1)
	}
	return r
}

// EditedByHand leaves out what commands change, since a build rewrites the same files every time.
func EditedByHand(c *session.Card) []string {
	if name := c.Metadata.ToolName; name == "edit_file" || name == "write_file" {
		return c.Did().Changed
	}
	return nil
}

// roundsOn counts the steps that edited a file since a check passed. Where a project has none, any command serves.
func roundsOn(v engine.View, produced []session.Card, path string) int {
	terms, steps := v.Session.Workspace.Terms, map[int]bool{}
	for c := range thisRun(v, produced) {
		if f := c.Did(); succeeded(f) && (f.Check || terms.Check == "" || terms.NoCheck) {
			break
		}
		if slices.Contains(EditedByHand(c), path) {
			steps[c.Metadata.StepNumber] = true
		}
	}
	return len(steps)
}

func editWarning(path string, rounds int) engine.Reminder {
	if rounds >= EditRounds*loopWarnings {
		return engine.Reminder{
			Author: LoopsAuthor, Facts: &session.Facts{Halt: fault.Looping},
			Text: fmt.Sprintf("The run was stopped: the agent is in a loop, and edited %s in %d steps without a passing check.", path, rounds),
		}
	}
	return engine.Reminder{
		Author: LoopsAuthor,
		Text:   fmt.Sprintf("Warning: you may be in a loop. You have edited %s in %d steps without a passing check. Run the check, read its failure and the whole file, and rethink before you edit it again.", path, rounds),
	}
}
