package tui

import (
	"strings"

	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"

	tea "charm.land/bubbletea/v2"
)

const pickerHeight = 16

// picker is a list to choose from, which typing narrows.
type picker struct {
	// caption, if set, gives a line to go under the title.
	caption func() string
	// view gives the title and the rows as they now are, since the session can change under an open list.
	view func() (title string, rows []look.Row)
	hint string
	// keys act on the chosen row, by its place among all the rows.
	keys   map[string]func(row int)
	filter string
	// chosen counts the rows that match.
	chosen int
	// first is set when it was asked for at a question, which then waits for it to close.
	first bool
}

func (p *picker) search(filter string) { p.filter, p.chosen = filter, 0 }

func (p *picker) matches() (title string, rows []look.Row, places []int) {
	title, all := p.view()
	for i, row := range all {
		if strings.Contains(strings.ToLower(row.Label+" "+row.About), strings.ToLower(p.filter)) {
			rows, places = append(rows, row), append(places, i)
		}
	}
	return title, rows, places
}

func (m *model) pickerKey(k tea.KeyPressMsg) {
	p, name := m.picker, k.String()
	_, _, places := p.matches()
	switch act := p.keys[name]; {
	case name == "esc", name == "ctrl+c":
		m.picker = nil
	case moveChoice(name, &p.chosen, len(places)):
	case act != nil:
		if p.chosen < len(places) {
			act(places[p.chosen])
		}
	case name == "backspace":
		runes := []rune(p.filter)
		p.search(string(runes[:max(0, len(runes)-1)]))
	case k.Text != "":
		p.search(p.filter + k.Text)
	}
}

func (p *picker) lines(l look.Look, height int) []string {
	title, rows, _ := p.matches()
	lines := []string{l.Fit(l.Bold.Render(plain.Line(title, l.Width)))}
	if p.caption != nil {
		lines = append(lines, l.Hint(p.caption()))
	}
	lines = append(lines, l.List(rows, p.chosen, max(1, min(pickerHeight, height-2-len(lines))))...)
	if len(rows) == 0 {
		lines = append(lines, l.Hint("Nothing matches. Backspace widens the search."))
	}
	return append(lines, l.Hint(p.hint+" · type to search · Esc closes"), l.Fit(l.You.Bold(true).Render(look.YouMark)+plain.Line(p.filter, l.Width)))
}
