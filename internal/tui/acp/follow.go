package acp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/dustin/go-humanize/english"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/plain"
)

// shown is what the editor has been told.
type shown struct {
	replays        bool
	branch, title  string
	mode           sdk.SessionModeId
	model          string
	commands       []sdk.AvailableCommand
	cards, repairs map[string]bool
	// calls are those that have not ended, by their pair's id, and checks the steps that ran one, by their number.
	calls  map[string]call
	checks map[int]wire.Step
	// lastRun is the call that started last.
	lastRun string
	// step is the running one, and streamed the kinds of card whose words it has sent already.
	step     wire.StepStart
	streamed []session.CardType
	// midText is set while the editor would join more text to the last.
	midText bool
}

// see takes the session's next message.
func (t *thread) see(message wire.Message) {
	switch m := message.(type) {
	case task:
		m()
	case wire.SessionState:
		t.arrive(m.State)
	case wire.StateUpdated:
		t.update(m.Partial)
	case wire.StepStart:
		t.step, t.streamed = m, nil
	case wire.StepChunk:
		t.stream(m.Chunk)
	case wire.StepWaiting:
		if m.Reason != "" {
			t.note(fmt.Sprintf("%s Trying again in %.0f s.", m.Reason, float64(m.WaitMs)/1000))
		}
	case wire.ToolExecuting:
		t.running(m.CardID)
	case wire.StepComplete:
		t.completed(m.Step)
	case wire.StepError:
		t.abandonCalls(m.Error)
		if t.streamed = nil; t.prompt == nil && m.Code != fault.Cancelled { // a prompt's answer tells it
			t.note(m.Error)
		}
	case wire.Error:
		t.note(m.Message)
	case wire.SessionDeleted:
		t.note("This session was deleted.")
		t.end()
	}
}

// arrive takes a whole state: at the start, and after a fork, a switch or a restore.
func (t *thread) arrive(state wire.State) {
	first := t.branch == ""
	if first {
		t.mode, t.model = modeOf(state.Workspace.Terms), state.SelectedModel
	} else if i := slices.IndexFunc(state.Branches, func(b wire.Branch) bool { return b.ID == state.BranchID }); t.branch != state.BranchID {
		t.note(fmt.Sprintf("Now on the branch “%s”, with %s. The agent knows only those.", state.Branches[i].Name, english.Plural(len(state.Steps), "step", "")))
	}
	t.branch = state.BranchID
	for _, step := range state.Steps {
		if step.Kind == string(session.CheckStep) {
			t.checks[step.StepNumber] = step
		}
	}
	for _, c := range state.Messages {
		if t.cards[c.ID] {
			continue
		}
		if t.cards[c.ID] = true; !first || t.replays && inHistory(c, state.Steps) {
			t.show(c)
		}
	}
	if first && t.replays {
		t.abandonCalls("It has not run.")
		if t.Paused != "" {
			t.note("It had stopped: " + t.Paused)
		}
	}
	if first && !t.replays {
		t.title = state.Title
	}
	t.status(state.Status, state.SelectedModel)
}

// inHistory leaves out other takes, and what Glassbox told the model between steps.
func inHistory(c session.Card, steps []wire.Step) bool {
	if n := c.Metadata.StepNumber; n > 0 && n <= len(steps) {
		return !steps[n-1].Undone && c.Metadata.Take == steps[n-1].Number
	}
	return c.Type != session.Reminder || c.Metadata.Author == coder.UndoAuthor || c.Metadata.Author == coder.RedoAuthor
}

func (t *thread) update(p wire.Partial) {
	for _, step := range p.Steps {
		if running := step.Status == string(session.InFlight); running && step.Kind == string(session.CheckStep) {
			t.checks[step.StepNumber] = step
			t.running(t.startCheck(step))
		} else if running && step.FallbackFor != "" {
			t.note(fmt.Sprintf("%s stands in for %s.", step.ModelID, step.FallbackFor))
		}
	}
	for _, c := range p.Messages {
		if !t.cards[c.ID] {
			t.cards[c.ID] = true
			t.show(c)
		}
	}
	model := t.model
	if p.SetupView != nil {
		model = p.SelectedModel
	}
	t.status(p.Status, model)
}

func (t *thread) status(s wire.Status, model string) {
	if s.Title != t.title {
		t.title = s.Title
		t.send(sdk.SessionUpdate{SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{Title: sdk.PatchSet(s.Title)}})
	}
	mode := modeOf(s.Workspace.Terms)
	if mode != t.mode {
		t.send(sdk.SessionUpdate{CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: mode}})
	}
	if mode != t.mode || model != t.model {
		t.mode, t.model = mode, model
		t.send(sdk.SessionUpdate{ConfigOptionUpdate: &sdk.SessionConfigOptionUpdate{ConfigOptions: t.options()}})
	}
	t.ask(s.Questions)
}

func (t *thread) stream(c wire.Chunk) {
	kind, text := session.Assistant, c.TextDelta
	if c.Type == wire.ChunkReasoning {
		kind, text = session.Reasoning, c.Text
	}
	if text == "" || t.step.Kind == string(session.CompactionStep) {
		return
	}
	begun := slices.Contains(t.streamed, kind)
	if !begun {
		t.streamed = append(t.streamed, kind)
	}
	switch {
	case c.ReplacesText: // those words have gone out as the answer, and cannot be taken back
		t.note("That was the model's reasoning.")
		t.streamed = []session.CardType{session.Reasoning}
	case kind == session.Reasoning:
		t.think(text)
	case begun:
		t.midText = true
		t.send(sdk.UpdateAgentMessageText(text))
	default:
		t.say(text)
	}
}

func (t *thread) completed(step wire.Step) {
	t.streamed = nil
	for _, r := range step.Repairs {
		if !t.repairs[r.Message] {
			t.repairs[r.Message] = true
			t.note("Repair: " + r.Message)
		}
	}
	if step.Kind == string(session.ModelStep) && step.UsageReported {
		t.reportUsage(step)
	}
}

// show tells of a card.
func (t *thread) show(c session.Card) {
	meta, facts := c.Metadata, c.Did()
	switch {
	case meta.EditOf != "":
		t.note(fmt.Sprintf("Edited in the lab: a %s card now reads “%s”", c.Type, plain.Line(c.Content, 200)))
		return
	case slices.Contains(t.streamed, c.Type) && meta.StepNumber == t.step.StepNumber:
	case c.Type == session.User, c.Type == session.Document && meta.StepNumber == 0:
		if t.prompt == nil { // the editor shows its own
			t.midText = false
			t.send(sdk.SessionUpdate{UserMessageChunk: &sdk.SessionUpdateUserMessageChunk{Content: t.blockOf(c)}})
		}
	case c.Type == session.Assistant:
		t.say(c.Content)
	case c.Type == session.Reasoning:
		t.think(c.Content)
	case c.Type == session.ToolCall && !meta.Partial:
		t.start(call{id: meta.PairID, tool: meta.ToolName, args: c.Content})
	case c.Type == session.ToolResult:
		t.finish(meta.PairID, c)
	case facts.Check:
		t.finish(t.startCheck(t.checks[meta.StepNumber]), c)
	case c.Type == session.Summary && !meta.Partial:
		t.aside(c, "A summary stands for "+english.Plural(len(meta.Summarizes), "card", ""))
	case c.Type != session.Reminder, meta.Author == harness.PlanAuthor, facts.Halt != "": // the mode and the ending tell these
	case meta.Author == coder.ShellAuthor: // it repeats the result
	case facts.Waived, slices.Contains([]string{coder.ServersAuthor, coder.UndoAuthor, coder.RedoAuthor, harness.CutAuthor}, meta.Author):
		t.note(c.Content)
	default:
		t.aside(c, cmp.Or(meta.Author, "Glassbox")+": "+plain.Line(c.Content, 80))
	}
	for _, warning := range plain.Warnings(c) {
		t.note("Warning: " + warning)
	}
}

// say begins a paragraph of Markdown.
func (t *thread) say(text string) {
	if strings.TrimSpace(text) == "" && !t.midText {
		return
	}
	if t.midText {
		text = "\n\n" + text
	}
	t.midText = true
	t.send(sdk.UpdateAgentMessageText(text))
}

// note is something that Glassbox says.
func (t *thread) note(text string) { t.say(quoted(text)) }

func (t *thread) think(text string) {
	if text != "" {
		t.midText = false
		t.send(sdk.UpdateAgentThoughtText(text))
	}
}
