package look

import (
	"fmt"
	"strings"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/tui/plain"

	"charm.land/lipgloss/v2"
	"github.com/dustin/go-humanize/english"
)

// Status is what the status bar tells.
type Status struct {
	// Used is the size of the next request, an estimate unless Counted. Either number is 0 when unknown.
	Used, Window int
	Counted      bool
	Totals       wire.Totals
	// NoCache is set when the provider is not known to report cache hits.
	NoCache bool
	Turns   int
	Elapsed time.Duration

	Model, Sandbox string
	Unconfined     bool
	// Modes are whatever differs from the usual, such as "plan".
	Modes []string
}

// StatusBar takes one line if that is enough, and otherwise as many as it needs.
func (l Look) StatusBar(s Status) (lines []string) {
	sandbox := l.Dim.Render("sandbox " + plain.Line(s.Sandbox, 20))
	if s.Unconfined {
		sandbox = l.Bad.Render("no sandbox")
	}
	parts := []string{
		l.contextBar(s), l.cacheRate(s), l.Dim.Render(Tokens(s.Totals.Usage.Total()) + " tokens"),
		l.Dim.Render(english.Plural(s.Turns, "turn", "")), l.Dim.Render(english.Plural(s.Totals.ToolCalls, "tool", "")),
		l.Dim.Render(Spent(s.Totals)), l.Dim.Render(Elapsed(s.Elapsed)), sandbox, l.Dim.Render(plain.Line(s.Model, 60)),
	}
	for _, mode := range s.Modes {
		parts = append(parts, l.Warn.Render(plain.Line(mode, 30)))
	}
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && lipgloss.Width(lines[last]+part)+3 <= l.Width {
			lines[last] += l.Dim.Render(" · ") + part
		} else {
			lines = append(lines, l.Fit(part))
		}
	}
	return lines
}

func (l Look) contextBar(s Status) string {
	const cells = 10
	used := Tokens(s.Used)
	if !s.Counted {
		used = "~" + used
	}
	switch {
	case s.Used == 0:
		return l.Dim.Render("context –")
	case s.Window == 0:
		return l.Dim.Render("context " + used + "/?")
	}
	percent, style := 100*s.Used/s.Window, l.Bad
	if percent < 60 {
		style = l.Good
	} else if percent < 80 {
		style = l.Warn
	}
	full := min(cells, percent*cells/100+1)
	return style.Render(strings.Repeat("█", full)) + l.Dim.Render(strings.Repeat("░", cells-full)) +
		style.Render(fmt.Sprintf(" %d%% ", percent)) + l.Dim.Render(used+"/"+Tokens(s.Window))
}

func (l Look) cacheRate(s Status) string {
	u := s.Totals.Usage
	if u.Prompt() == 0 || s.NoCache && u.CacheReadTokens == 0 {
		return l.Dim.Render("cache –")
	}
	percent, style := 100*u.CacheReadTokens/u.Prompt(), l.Bad
	if percent > 80 {
		style = l.Good
	} else if percent > 50 {
		style = l.Warn
	}
	return l.Dim.Render("cache ") + style.Render(fmt.Sprintf("%d%%", percent))
}

// Spent gives the cost so far. An unknown price is never zero.
func Spent(t wire.Totals) string {
	switch cost := t.Usage.CostUSD; {
	case cost == nil && t.UnpricedCalls > 0:
		return "cost unknown"
	case cost == nil:
		return plain.Cost(0)
	case t.UnpricedCalls > 0:
		return "at least " + plain.Cost(*cost)
	default:
		return plain.Cost(*cost)
	}
}
