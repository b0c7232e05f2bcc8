package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"

	tea "charm.land/bubbletea/v2"
)

const (
	// typingPause is how long the person must have stopped typing before a question takes the keyboard.
	typingPause = time.Second
	// readingTime is how long a question is on the screen before a bare Enter answers it.
	readingTime = 400 * time.Millisecond
)

// prompt puts a question to the person. No single key answers it, so words
// that were meant for the input can at worst deny a call.
type prompt struct {
	wire.Question
	choices []choice
	chosen  int
	field   editor
	shownAt time.Time
	// above is set when the question was too long for the screen, and was printed whole.
	above bool
	sent  bool
}

// choice is an answer, and the words that pick it. The first of them is shown.
type choice struct {
	words  []string
	label  string
	answer engine.ToolAnswer
}

func newPrompt(q wire.Question) *prompt {
	p := &prompt{Question: q, field: newEditor()}
	if q.Kind == string(session.AskResult) {
		p.field.Placeholder = "Your answer"
		for i, text := range q.Choices {
			p.choices = append(p.choices, choice{[]string{fmt.Sprint(i + 1)}, plain.Line(text, 300), engine.ToolAnswer{Result: new(wire.Text(text))}})
		}
		return p
	}
	p.field.Placeholder = "Choose and press Enter, or write why not"
	allow := func(scope session.Scope, grant string) engine.ToolAnswer {
		return engine.ToolAnswer{Approve: new(true), Scope: scope, Grant: grant}
	}
	p.choices = []choice{{[]string{"y", "yes"}, "Allow once", allow(session.Once, q.Grant)}}
	if q.Grant != "" {
		p.choices = append(p.choices,
			choice{[]string{"s"}, "Allow for this session (" + plain.Line(q.Grant, 200) + ")", allow(session.ForSession, q.Grant)},
			choice{[]string{"a"}, "Always allow that in this project", allow(session.ForProject, q.Grant)})
	}
	if q.Wider != "" {
		p.choices = append(p.choices,
			choice{[]string{"w"}, "Allow more widely for this session (" + plain.Line(q.Wider, 200) + ")", allow(session.ForSession, q.Wider)},
			choice{[]string{"p"}, "Always allow those in this project", allow(session.ForProject, q.Wider)})
	}
	p.choices = append(p.choices, choice{[]string{"n", "no"}, "Deny", engine.ToolAnswer{Approve: new(false)}})
	return p
}

// dismiss takes away a question that is no longer open. It follows every change
// of state, because a sub-agent's requests, and a command's, come one after another through one card.
func (m *model) dismiss() {
	p := m.prompt
	if p == nil || slices.ContainsFunc(m.state.Questions, func(q wire.Question) bool { return q.CardID == p.CardID && q.Reason == p.Reason }) {
		return
	}
	if m.prompt = nil; !p.sent {
		m.editor.restore(p.field.text())
	}
}

// ask shows the first open question.
func (m *model) ask() {
	open := m.state.Questions
	if m.prompt != nil || len(open) == 0 || m.picker != nil && m.picker.first {
		return
	}
	if m.typing.held || m.editor.Value() != "" && m.now().Sub(m.typing.at) < typingPause {
		return // the spinner's next turn looks again
	}
	p := newPrompt(open[0])
	p.field.fit(m.look, m.height)
	m.prompt, p.shownAt = p, m.now()
	if lines := m.look.Question(p.Question); len(lines)+len(p.choices)+len(m.footer())+4 > m.height {
		p.above = true
		m.print(lines)
	}
}

// pick gives the choice that Enter would make, or -1 for words of the person's own.
func (p *prompt) pick() int {
	typed := strings.ToLower(strings.TrimSpace(p.field.text()))
	if typed == "" && len(p.choices) > 0 {
		return p.chosen
	}
	i := slices.IndexFunc(p.choices, func(c choice) bool { return slices.Contains(c.words, typed) })
	if i < 0 && p.Kind == string(session.AskPermission) {
		return len(p.choices) - 1
	}
	return i
}

func (p *prompt) press(k tea.KeyPressMsg) {
	if p.field.Value() != "" || !moveChoice(k.String(), &p.chosen, len(p.choices)) {
		p.field.press(k)
	}
}

// commandAtQuestion takes a command that was typed in place of an answer, and leaves the question open.
// A near miss may be a real answer, such as the route /models, but is no reason to deny a call.
func (m *model) commandAtQuestion() bool {
	text, before := m.prompt.field.text(), m.picker
	c, _, typo := m.parse(text)
	if c == nil && (typo == "" || m.prompt.Kind != string(session.AskPermission)) {
		return false
	}
	m.prompt.field.set("")
	m.prompt.shownAt = m.now() // so that a second Enter allows nothing
	m.history.add(text)
	m.submit(text)
	switch {
	case c != nil && !c.looks:
		m.note(c.name + " is queued. The question is still open.")
	case m.picker != before:
		m.prompt, m.picker.first = nil, true
	}
	return true
}

func (m *model) answer() {
	if m.commandAtQuestion() {
		return
	}
	p := m.prompt
	text, i := strings.TrimSpace(p.field.text()), p.pick()
	if p.sent || text == "" && (i < 0 || m.now().Sub(p.shownAt) < readingTime) {
		return
	}
	cmd := engine.ToolAnswer{Result: new(wire.Text(text))}
	if i >= 0 {
		if cmd = p.choices[i].answer; cmd.Approve != nil && !slices.Contains(p.choices[i].words, strings.ToLower(text)) {
			cmd.Reason = strings.TrimPrefix(text, "n ")
		}
	}
	cmd.CallID, p.sent = p.CardID, true
	m.alongside(cmd, func(*model) { p.sent = false })
}

// lines draws all but the field.
func (p *prompt) lines(l look.Look, height int) (lines []string) {
	var rows []look.Row
	for _, c := range p.choices {
		rows = append(rows, look.Row{Label: c.words[0] + "  " + c.label})
	}
	choices := l.List(rows, p.pick(), max(2, height-2))
	if lines = l.Question(p.Question); p.above || len(lines)+len(choices) > height {
		lines = []string{lines[0], l.Hint("Too long to fit here. Ctrl+O shows all of it.")}
		if p.above {
			lines[1] = l.Hint("All of it is printed above.")
		}
	}
	return append(lines, choices...)
}
