// Package plain shows a coding session as lines of text, for glassbox run and
// for logs, and makes anyone's text safe to print.
package plain

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
)

// Visible spells out what a terminal would obey or reorder. Line ends and tabs stay.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\n' || r == '\t':
			out.WriteRune(r)
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\x%02x`, r)
		case unicode.Is(unicode.Bidi_Control, r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Visible on one line of at most width characters, with an ellipsis if it was cut.
func Line(text string, width int) string {
	// Only the start of a long text is looked at.
	text = strings.TrimSpace(text)
	cut := len(text) > 16*width
	runes := []rune(Visible(strings.Join(strings.Fields(text[:min(len(text), 16*width)]), " ")))
	if cut || len(runes) > width {
		return string(runes[:min(len(runes), width-1)]) + "…"
	}
	return string(runes)
}

// Arguments gives the part of a call's arguments that says most about it.
func Arguments(args json.RawMessage) string {
	var a struct {
		Command, Pattern, Path, Question, Query, Role, Task, Name, ID string
		Arguments                                                     json.RawMessage
	}
	_ = json.Unmarshal(args, &a) // what is not understood is shown as it is
	known := strings.Join([]string{a.Command, a.Pattern, a.Name, a.Path, a.Question, a.Query, a.Role, a.Task, a.ID, string(a.Arguments)}, " ")
	if known = strings.TrimSpace(known); known != "" || string(args) == "{}" {
		return known
	}
	return string(args)
}

// Cost gives dollars, with four decimals under a cent.
func Cost(usd float64) string {
	if usd > 0 && usd < 0.0001 {
		return "<$0.0001"
	}
	if usd > 0 && usd < 0.01 {
		return fmt.Sprintf("$%.4f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}

// RoughCost is Cost for an estimate.
func RoughCost(usd float64) string { return strings.Replace("~"+Cost(usd), "~<", "<", 1) }
