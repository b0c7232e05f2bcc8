package tui

import (
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/session"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"

	"charm.land/lipgloss/v2"
)

// page is something to read whole.
type page struct {
	title string
	draw  func(look.Look) []string
}

// pager shows one page at a time on the alternate screen, since what has been printed cannot unfold in place.
type pager struct {
	pages   []page
	at, top int
	lines   []string
}

func (m *model) page(pages []page, at int) {
	m.pager = &pager{pages: pages, at: at}
	m.pager.draw(m.look)
}

func (p *pager) draw(l look.Look) { p.lines = p.pages[p.at].draw(l) }

func (m *model) cardPage(c session.Card) page {
	title := string(c.Type)
	if n := c.Metadata.StepNumber; n > 0 {
		title = fmt.Sprintf("Step %d · %s", n, title)
	}
	if c.Metadata.Author != "" {
		title += " · " + c.Metadata.Author
	}
	return page{title, func(l look.Look) []string {
		switch c.Type {
		case session.ToolResult:
			return l.Whole(m.callOf(c))
		case session.ToolCall:
			return l.Whole(look.Call{Name: c.Metadata.ToolName, Args: c.Content})
		}
		return l.Prose(lipgloss.NewStyle(), c.Content)
	}}
}

// unfold opens all that the transcript shortens, at the latest of it.
func (m *model) unfold() {
	var pages []page
	at := -1
	for _, c := range m.state.Messages {
		waits := slices.Contains(m.state.Next.WaitingIDs, c.ID) || slices.Contains(m.runningStep().CallIDs, c.ID)
		if c.Type == session.Assistant || c.Type == session.ToolCall && !waits {
			continue
		}
		if pages = append(pages, m.cardPage(c)); c.Type != session.User || strings.Count(c.Content, "\n") > mostInlineLines {
			at = len(pages) - 1
		}
	}
	if thought := string(m.live.reasoning); thought != "" {
		pages, at = append(pages, m.cardPage(session.Card{Type: session.Reasoning, Content: thought})), len(pages)
	}
	if p := m.prompt; p != nil {
		pages, at = append(pages, page{"The question", func(l look.Look) []string { return l.Question(p.Question) }}), len(pages)
	}
	if at >= 0 {
		m.page(pages, at)
	}
}

func (m *model) pagerKey(name string) {
	p, screen := m.pager, max(1, m.height-2)
	turn := func(to int) {
		if to >= 0 && to < len(p.pages) {
			p.at, p.top = to, 0
			p.draw(m.look)
		}
	}
	switch name {
	case "esc", "q", "ctrl+o", "ctrl+c":
		if m.pager = nil; m.prompt != nil {
			m.prompt.shownAt = m.now()
		}
	case "left", "h":
		turn(p.at - 1)
	case "right", "l":
		turn(p.at + 1)
	case "up", "k":
		p.top--
	case "down", "j", "enter":
		p.top++
	case "pgup", "b":
		p.top -= screen
	case "pgdown", "space":
		p.top += screen
	case "home", "g":
		p.top = 0
	case "end", "G":
		p.top = len(p.lines)
	}
	p.top = max(0, min(p.top, len(p.lines)-screen))
}

func (p *pager) view(l look.Look, height int, news string) string {
	screen := max(1, height-2)
	top := max(0, min(p.top, len(p.lines)-screen))
	end := min(len(p.lines), top+screen)
	title, hint := plain.Line(p.pages[p.at].title, l.Width), "↑↓ scroll · Esc closes"
	if len(p.pages) > 1 {
		title, hint = fmt.Sprintf("%s · %d of %d", title, p.at+1, len(p.pages)), "←→ earlier, later · "+hint
	}
	if len(p.lines) > screen {
		hint += fmt.Sprintf(" · lines %d–%d of %d", top+1, end, len(p.lines))
	}
	lines := make([]string, screen+2)
	lines[0] = l.Fit(l.Bold.Reverse(true).Render(" "+title+" ") + " " + l.Warn.Render(news))
	copy(lines[1:], p.lines[top:end])
	lines[screen+1] = l.Hint(hint)
	return strings.Join(lines, "\n")
}
