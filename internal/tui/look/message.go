package look

import (
	"strings"

	"glassbox/internal/tui/plain"

	"charm.land/lipgloss/v2"
	"github.com/dustin/go-humanize/english"
)

// Each role has a mark of its own, so that none depends on colour.
const (
	YouMark   = "❯ "
	agentMark = "● "
	noteMark  = "· "
	gutter    = "  "
)

// longestMessage is how many lines of the person's own message are repeated to them.
const longestMessage = 30

// User is the person's message.
func (l Look) User(text string) []string {
	lines := l.inset(2).Prose(l.You, strings.TrimRight(text, "\r\n"))
	return hang(l.You.Bold(true).Render(YouMark), gutter, l.inset(2).shorten(lines, longestMessage))
}

// Reply is the agent's Markdown. One that continues an earlier part has no mark.
func (l Look) Reply(markdown string, continues bool) []string {
	mark := l.Agent.Render(agentMark)
	if continues {
		mark = gutter
	}
	return hang(mark, gutter, l.inset(2).Markdown(markdown))
}

// Streaming is a Reply that is still arriving, with a cursor at its end.
func (l Look) Streaming(markdown string, continues bool) []string {
	lines := l.inset(1).Reply(markdown, continues)
	if len(lines) == 0 {
		lines = []string{gutter}
	}
	lines[len(lines)-1] += l.Agent.Render("▌")
	return lines
}

// Thinking is the last lines of reasoning that is still arriving.
func (l Look) Thinking(text string, most int) []string {
	text = strings.ToValidUTF8(text[max(0, len(text)-4*most*l.Width):], "")
	lines := l.inset(2).Prose(l.Dim.Italic(true), strings.Join(strings.Fields(text), " "))
	return hang(l.Dim.Render("▾ "), gutter, lines[max(0, len(lines)-most):])
}

// Thought is reasoning, folded.
func (l Look) Thought(text string) []string {
	words := len(strings.Fields(text))
	if words == 0 {
		return []string{l.Fit(l.Dim.Render("▸ Thought, in words that the provider withholds"))}
	}
	return []string{l.Fit(l.Dim.Render("▸ Thought for "+english.Plural(words, "word", "")+" (Ctrl+O): ") + l.Dim.Italic(true).Render(plain.Line(text, l.Width)))}
}

// Note is something that Glassbox says.
func (l Look) Note(text string) []string { return l.marked(l.System, noteMark, text) }

// Problem is something that went wrong.
func (l Look) Problem(text string) []string { return l.marked(l.Bad, "! ", text) }

func (l Look) marked(style lipgloss.Style, mark, text string) []string {
	return hang(style.Render(mark), gutter, l.inset(2).Prose(style, text))
}

// shorten keeps the first lines, and says how many are left out.
func (l Look) shorten(lines []string, most int) []string {
	if len(lines) <= most+1 {
		return lines
	}
	return append(lines[:most:most], l.Fit(l.Dim.Render("… "+english.Plural(len(lines)-most, "more line", "")+" (Ctrl+O)")))
}

// Facts is a titled list of names and what they stand for.
func (l Look) Facts(title string, rows ...[2]string) []string {
	widest := 0
	for _, row := range rows {
		widest = min(max(widest, lipgloss.Width(row[0])), l.Width/2-2)
	}
	lines := l.Prose(l.Bold, title)
	for _, row := range rows {
		value := l.inset(widest+4).Prose(lipgloss.NewStyle(), row[1])
		lines = append(lines, hang(gutter+l.You.Render(column(row[0], widest))+gutter, strings.Repeat(" ", widest+4), value)...)
	}
	return lines
}
