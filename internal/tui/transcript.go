package tui

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/agent/harness"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"
)

// How many of the last cards are shown again after a resume, and after a switch of branch.
const (
	resumeCards = 60
	recapCards  = 4
)

func (m *model) welcome() {
	l, dir := m.look, m.state.Workspace.Dir
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(dir, home+string(os.PathSeparator)) {
		dir = "~" + dir[len(home):]
	}
	m.print(append([]string{l.Fit(l.Agent.Bold(true).Render("Glassbox") + " in " + plain.Line(dir, 200))},
		l.Prose(l.Dim, "Sandbox: "+m.session.Sandbox.Label+". /help lists the commands, and /context shows all that the model will see.")...))
	if m.session.Resumed {
		m.note(fmt.Sprintf("Resumed “%s”, with %s.", plain.Line(m.state.Title, 60), english.Plural(len(m.state.Steps), "step", "")))
		m.replay(resumeCards)
		if n := len(m.state.Steps); n > 0 && m.state.Steps[n-1].Status == string(session.Failed) {
			m.stepFailed(m.state.Steps[n-1].ErrorCode, m.state.Steps[n-1].Error)
		} else if why := m.session.Paused; why != "" {
			m.print(l.Prose(l.Warn, "It had stopped: "+why))
		}
	}
	for _, warning := range m.session.Warnings {
		m.print(l.Prose(l.Warn, "Warning: "+warning))
	}
}

// replay shows the last cards of the conversation as it now stands.
func (m *model) replay(most int) {
	inContext := setOf(m.state.ContextIDs)
	cards := slices.DeleteFunc(slices.Clone(m.state.Messages), func(c session.Card) bool {
		return c.Metadata.StepNumber == 0 || !inContext[c.ID] && !c.Did().Check && !m.typed(c)
	})
	if len(cards) > most {
		m.note(english.Plural(len(cards)-most, "earlier card", "") + " can be read with /context.")
	}
	for _, c := range cards[max(0, len(cards)-most):] {
		c.Metadata.EditOf = "" // it is shown as what it now says
		m.show(c)
	}
}

// show prints a card. A call is printed with its result.
func (m *model) show(c session.Card) {
	meta, facts := c.Metadata, c.Did()
	switch {
	case meta.EditOf != "":
		m.note(fmt.Sprintf("Edited: a %s card now reads “%s”", c.Type, m.gist(c, 200)))
	case c.Type == session.User:
		m.print(m.look.User(c.Content))
	case c.Type == session.Assistant:
		rest, continues := m.live.remainder(c.Content)
		m.print(m.look.Reply(rest, continues))
	case c.Type == session.Reasoning:
		if !m.live.folded {
			m.print(m.look.Thought(c.Content))
		}
	case c.Type == session.Reminder && meta.Author == coder.ShellAuthor: // it repeats the result
	case c.Type == session.ToolCall, c.Type == session.Document && meta.StepNumber > 0:
	case c.Type == session.ToolResult:
		m.print(m.look.Panel(m.callOf(c)))
	case c.Type == session.Summary && !meta.Partial:
		m.note(fmt.Sprintf("Compaction: a summary of ~%s tokens stands for %s. Ctrl+O shows it.", look.Tokens(c.TokenEstimate), english.Plural(len(meta.Summarizes), "card", "")))
	case facts.Check:
		if m.print(m.look.Panel(m.callOf(c))); facts.Halt != "" {
			m.problem(firstLine(c.Content))
		}
	case facts.Halt != "", meta.Author == harness.CutAuthor:
		m.problem(meta.Author + ": " + firstLine(c.Content))
	case meta.Author == coder.UndoAuthor, meta.Author == coder.RedoAuthor:
		m.note(plain.Visible(c.Content))
	case meta.Author == coder.PromptAuthor:
		name, _, _ := strings.Cut(firstLine(c.Content), ". The person")
		m.note(meta.Author + ": " + plain.Line(strings.TrimSuffix(name, ":"), 400))
	case c.Type == session.Reminder:
		m.note(meta.Author + ": " + plain.Line(c.Content, 400))
	default:
		m.note(fmt.Sprintf("Added a %s card: %s", c.Type, m.gist(c, 80)))
	}
	if meta.EditOf == "" {
		for _, warning := range plain.Warnings(c) {
			m.problem(warning)
		}
	}
}

// callOf describes the call that a result answers, or the check that a reminder reports.
func (m *model) callOf(c session.Card) look.Call {
	call := look.Call{Name: c.Metadata.ToolName, Result: c.Content, Facts: c.Did(), Ended: true, Failed: c.Metadata.IsError}
	if n := c.Metadata.StepNumber; !call.Facts.Check || c.Type != session.Reminder {
		call.Args, call.Typed = m.calls[c.Metadata.PairID].Content, m.typed(c)
	} else if n >= 1 && n <= len(m.state.Steps) {
		call.Name, call.Args, call.Failed = "check", m.state.Steps[n-1].Command, call.Facts.ExitCode == nil
		if _, output, _ := strings.Cut(c.Content, "\n\n"); call.Facts.ExitCode != nil {
			call.Result = output
		}
	}
	return call
}

// typed reports the result of a command that the person ran.
func (m *model) typed(c session.Card) bool {
	return m.calls[c.Metadata.PairID].Metadata.Author == coder.ShellAuthor
}

// gist is a card on one line.
func (m *model) gist(c session.Card, width int) string {
	text := c.Content
	switch meta := c.Metadata; c.Type {
	case session.ToolCall:
		text = meta.ToolName + " " + plain.Arguments(json.RawMessage(text))
	case session.ToolResult, session.Reminder, session.Document:
		text = cmp.Or(meta.ToolName, meta.FileName, meta.Author) + ": " + text[:min(len(text), 32*width)]
	}
	return plain.Line(text, width)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
