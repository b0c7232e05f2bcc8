package tui

import (
	"slices"
	"strings"
	"time"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/core/session"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/dustin/go-humanize/english"
)

const queueShown = 3

func (m *model) View() tea.View {
	switch {
	case m.leaving || m.state.SessionID == "":
		return tea.NewView("")
	case m.pager != nil && !m.scroll.printing: // a print would land on the alternate screen, and be lost with it
		news := ""
		if m.prompt != nil {
			news = "A question is waiting"
		}
		return tea.View{Content: m.pager.view(m.look, m.height, news), AltScreen: true}
	}
	// The frame stays shorter than the screen, or its top would scroll away for good.
	footer := m.footer()
	room := m.height - len(footer) - 2
	input, cursor := m.input(room)
	lines := slices.Concat(m.above(room-len(input)), []string{""}, input, footer)
	cursor.Y += len(lines) - len(input) - len(footer)
	if over := len(lines) - m.height; over > 0 {
		lines, cursor.Y = lines[over:], max(0, cursor.Y-over)
	}
	return tea.View{Content: strings.Join(lines, "\n"), Cursor: cursor}
}

// input draws whatever has the keyboard.
func (m *model) input(room int) ([]string, *tea.Cursor) {
	switch {
	case m.prompt != nil:
		field := m.prompt.field.lines()
		lines, cursor := m.prompt.lines(m.look, room-len(field)), m.prompt.field.Cursor()
		cursor.Y += len(lines)
		return append(lines, field...), cursor
	case m.picker != nil:
		lines := m.picker.lines(m.look, room)
		return lines, tea.NewCursor(lipgloss.Width(lines[len(lines)-1]), len(lines)-1)
	}
	m.editor.Placeholder = "Ask for a change, or type / for commands and @ for files"
	if m.busy() {
		m.editor.Placeholder = "Type to queue a message"
	}
	lines := m.editor.lines()
	return append(lines, m.look.List(m.menu.rows, m.menu.chosen, max(1, min(menuHeight, room-len(lines))))...), m.editor.Cursor()
}

// above draws the running step and the queue, or as much of their end as there is room for.
func (m *model) above(room int) (lines []string) {
	blocks := [][]string{m.stepLines(), append(m.activity(), m.queueLines()...)}
	if m.prompt != nil {
		if blocks = blocks[:1]; len(m.runningStep().CallIDs) == 1 {
			return nil // the question says it all
		}
	}
	for _, block := range blocks {
		if len(block) > 0 {
			lines = append(append(lines, ""), block...)
		}
	}
	return lines[min(len(lines), max(0, len(lines)-room)):]
}

func (m *model) queueLines() (lines []string) {
	l, queue := m.look, m.work.queue
	for _, text := range queue[:min(len(queue), queueShown)] {
		lines = append(lines, l.Fit(l.Dim.Render("  queued: ")+l.You.Render(plain.Line(text, l.Width))))
	}
	if len(queue) > queueShown {
		lines = append(lines, l.Hint("and "+english.Plural(len(queue)-queueShown, "other", "")))
	}
	switch {
	case len(queue) == 0, m.work.urgent:
		return lines
	case m.busy():
		return append(lines, l.Hint("Sent when the agent has finished. Enter: after this step. ↑: take back."))
	}
	return append(lines, l.Hint("The agent has not finished. Enter: send now. ↑: take back."))
}

func (m *model) footer() []string {
	l := m.look
	lines := []string{l.Dim.Render(strings.Repeat("─", l.Width-1))}
	if m.state.Unsaved != "" {
		lines = append(lines, l.Problem(m.state.Unsaved+" /lab can export the session.")...)
	}
	return append(lines, l.StatusBar(m.status())...)
}

func (m *model) status() look.Status {
	s := look.Status{
		Used: m.forecast.Tokens, Window: m.info.Window, Counted: m.forecast.Basis == "counted",
		Totals: m.state.Totals, NoCache: m.info.Cache == nil || m.info.Cache.Unreported,
		Elapsed: time.Duration(m.state.Totals.DurationMs)*time.Millisecond + m.inStep(),
		Model:   m.state.SelectedModel, Sandbox: string(m.session.Sandbox.Name), Unconfined: m.session.Sandbox.Name == sandbox.None,
	}
	// Another process may have resumed the session with another sandbox.
	if kind := m.terms().Sandbox; kind != m.session.Terms.Sandbox {
		s.Sandbox, s.Unconfined = kind, kind == string(sandbox.None)
	}
	for _, step := range m.state.Steps {
		if step.Kind == string(session.MessageStep) {
			s.Turns++
		}
	}
	if m.terms().Plan {
		s.Modes = append(s.Modes, "plan")
	}
	if !m.state.ThroughTools {
		s.Modes = append(s.Modes, "stepping")
	}
	if len(m.state.Branches) > 1 {
		s.Modes = append(s.Modes, "branch "+m.branchName())
	}
	return s
}
