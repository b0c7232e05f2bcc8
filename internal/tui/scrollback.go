package tui

import (
	"strings"

	"glassbox/internal/base/fault"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
)

// scrollback holds lines on their way to the terminal. Commands run in any
// order, so only one print is under way at a time.
type scrollback struct {
	lines          []string
	held, printing bool
	// noted is set when the last block was a note, which the next note follows closely.
	noted bool
}

// print adds a block, with a blank line above it.
func (m *model) print(lines []string) {
	if len(lines) > 0 {
		m.scroll.lines, m.scroll.noted = append(append(m.scroll.lines, ""), lines...), false
	}
}

func (m *model) note(text string) {
	if lines := m.look.Note(text); m.scroll.noted {
		m.scroll.lines = append(m.scroll.lines, lines...)
	} else {
		m.print(lines)
	}
	m.scroll.noted = true
}

func (m *model) problem(text string) { m.print(m.look.Problem(text)) }

func (m *model) failed(err error) { m.problem(fault.From(err).Message) }

// flush prints what waits, unless the pager has the screen.
func (m *model) flush() {
	s := &m.scroll
	switch {
	case s.printing || m.pager != nil:
	case len(s.lines) > 0 && (!s.held || m.leaving):
		// Bubble Tea fits the colours of its frames to the terminal, but not those of printed lines.
		var text strings.Builder
		_, _ = (&colorprofile.Writer{Forward: &text, Profile: m.profile}).WriteString(strings.Join(s.lines, "\n")) // a Builder cannot fail
		s.lines, s.printing = nil, true
		printed := func() tea.Msg { return change(func(m *model) { m.scroll.printing = false }) }
		m.cmds = append(m.cmds, tea.Sequence(tea.Println(text.String()), printed))
	case m.leaving:
		m.cmds = append(m.cmds, tea.Quit)
	}
}
