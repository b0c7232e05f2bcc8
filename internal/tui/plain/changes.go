package plain

import (
	"fmt"
	"strings"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder"
)

// AutorunWarning is for changed files that the person's own tools act on unasked.
func AutorunWarning(files []string) string {
	return "Your own tools run these by themselves, outside the sandbox, so read them first: " + Line(strings.Join(files, ", "), 1000)
}

// Warnings are what the person must hear of a card, even if its content is not shown.
func Warnings(c session.Card) (warnings []string) {
	if files := c.Did().Autorun; len(files) > 0 {
		warnings = append(warnings, AutorunWarning(files))
	}
	for _, d := range c.Did().Denials {
		if d.Host != "" && d.Unanswered {
			warnings = append(warnings, Line("A command was refused a host, since nobody answered. "+d.Reason+" "+shell.HowToAllow(d.Host), 1000))
		}
	}
	if c.Type == session.ToolResult || c.Did().Check {
		for _, note := range sandbox.GitPutBack(c.Content) {
			warnings = append(warnings, Line(note, 1000))
		}
	}
	return warnings
}

// Undoing says in a word or two what undo does to a file, and then what the person should know of it.
func Undoing(f coder.FileChange) (action, about string) {
	action = map[coder.FileChangeKind]string{coder.FileAdded: "delete", coder.FileModified: "revert", coder.FileDeleted: "restore"}[f.Kind]
	var parts []string
	if f.Autorun {
		parts = append(parts, "RUNS BY ITSELF, outside the sandbox")
	}
	if f.Files > 0 {
		parts = append(parts, fmt.Sprint(f.Files, " files"))
	}
	if f.Stays != "" {
		action, parts = "stays", append(parts, fmt.Sprintf("was %s, and %s", f.Kind, f.Stays))
	} else if f.Doubt != "" {
		parts = append(parts, f.Doubt)
	}
	return action, strings.Join(parts, "; ")
}

// Path shows a file's name on one line, quoted if it could pass for something else.
func Path(f coder.FileChange) string {
	name := f.Path
	if f.Files > 0 {
		name += "/"
	}
	if quoted := fmt.Sprintf("%q", name); quoted != `"`+name+`"` {
		return quoted
	}
	return name
}
