package look

import (
	"strings"

	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/tui/plain"

	"charm.land/lipgloss/v2"
)

// Question is the whole of what a person is asked, without the choices.
func (l Look) Question(q wire.Question) []string {
	inner := l.inset(2)
	if q.Kind == string(session.AskResult) {
		asked := q.Reason
		if asked == "" { // a tool that is played by hand
			asked = "What is the result of " + q.ToolName + " " + string(q.Args) + "?"
		}
		return hang(l.Warn.Bold(true).Render("? "), gutter, inner.Prose(l.Bold, asked))
	}
	lines := inner.flow(l.Warn.Bold(true).Render("Allow "+plain.Line(q.ToolName, 40)+"?") + " " + safe(q.Reason))
	detail := l.inset(4).Verbatim(lipgloss.NewStyle(), q.Detail)
	// A command is shown letter for letter, even one that is dressed as a diff.
	if (q.ToolName == "edit_file" || q.ToolName == "write_file") && strings.Contains(q.Detail, "\n@@ ") {
		detail = l.inset(4).Diff(q.Detail)
	}
	return hang(l.Warn.Bold(true).Render("? "), gutter, append(lines, hang(l.Warn.Render("│ "), l.Warn.Render("│ "), detail)...))
}
