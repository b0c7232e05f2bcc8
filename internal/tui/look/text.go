package look

import (
	"fmt"
	"strings"
	"time"

	"glassbox/internal/tui/plain"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// safe also replaces tabs, whose width depends on where they stand.
func safe(text string) string {
	return strings.ReplaceAll(plain.Visible(text), "\t", "    ")
}

// Prose wraps text between words.
func (l Look) Prose(style lipgloss.Style, text string) []string {
	return paint(style, ansi.Wrap(safe(text), l.Width, ""))
}

// Verbatim wraps text at the edge, and keeps every space.
func (l Look) Verbatim(style lipgloss.Style, text string) []string {
	return paint(style, ansi.Hardwrap(safe(strings.TrimRight(text, "\r\n")), l.Width, true))
}

// paint styles each line alone, since Lip Gloss pads a block's lines with spaces.
func paint(style lipgloss.Style, text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = style.Render(line)
		}
	}
	return lines
}

// flow wraps text that is already safe and styled.
func (l Look) flow(styled string) []string {
	return strings.Split(lipgloss.Wrap(styled, l.Width, ""), "\n")
}

// Fit cuts a line that is already safe and styled.
func (l Look) Fit(styled string) string { return ansi.Truncate(styled, l.Width, "…") }

// hang puts first before the first line, and rest before the others.
func hang(first, rest string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		if out[i] = first + line; line == "" {
			out[i] = strings.TrimRight(first, " ")
		}
		first = rest
	}
	return out
}

// column gives text on one line, exactly width cells wide.
func column(text string, width int) string {
	text = ansi.Truncate(plain.Line(text, 2*width+2), width, "…")
	return text + strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}

// Tokens gives a count as 950, 3.2K, 200K or 1.5M.
func Tokens(n int) string {
	short := func(value float64, unit string) string {
		if value >= 99.95 {
			return fmt.Sprintf("%.0f%s", value, unit)
		}
		return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + unit
	}
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 999_500:
		return short(float64(n)/1e3, "K")
	}
	return short(float64(n)/1e6, "M")
}

// Elapsed gives a time as 7s, 1m05s or 2h03m.
func Elapsed(d time.Duration) string {
	switch s := int(max(d, 0).Seconds()); {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	default:
		return fmt.Sprintf("%dh%02dm", s/3600, s/60%60)
	}
}
