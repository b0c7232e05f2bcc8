package look

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"glassbox/internal/core/session"
	"glassbox/internal/tui/plain"

	"charm.land/lipgloss/v2"
	"github.com/dustin/go-humanize/english"
)

// A panel shows this many characters of its arguments and result, and this many lines of a diff.
const (
	argumentsShown = 80
	resultShown    = 120
	diffShown      = 24
	typedShown     = 40
	runningShown   = 8
)

// Call is a tool call and, once it has ended, its result.
type Call struct {
	Name string
	// Args are JSON, or a check's command.
	Args string
	// Result is, until it has ended, what it has printed so far.
	Result string
	Facts  session.Facts
	Ended  bool
	Failed bool
	// Typed says that the person ran it, and so wants to read its output.
	Typed bool
	// Spinner is the frame to show while it runs. With none, it waits.
	Spinner string
}

func (c Call) exitedBadly() bool { return c.Facts.ExitCode != nil && *c.Facts.ExitCode != 0 }

func (l Look) heading(c Call) string {
	mark := l.Dim.Render("○")
	switch {
	case c.Failed || c.exitedBadly():
		mark = l.Bad.Render("✗")
	case c.Ended:
		mark = l.Good.Render("✓")
	case c.Spinner != "":
		mark = l.Agent.Render(c.Spinner)
	}
	return mark + " " + l.Bold.Render(plain.Line(c.Name, 40))
}

// Panel is a call in brief.
func (l Look) Panel(c Call) []string {
	head := l.heading(c)
	if args := plain.Line(plain.Arguments(json.RawMessage(c.Args)), argumentsShown); args != "" {
		head += " " + args
	}
	if c.exitedBadly() {
		head += l.Bad.Render(fmt.Sprint("  exit ", *c.Facts.ExitCode))
	}
	inner, diff := l.inset(4), readDiff(c.Facts.Diff)
	var body []string
	if c.Ended && (len(diff) == 0 || c.Facts.ExitCode != nil || c.Failed) {
		body = inner.brief(c)
	} else if !c.Ended && c.Result != "" {
		body = inner.lastLines(c.Result)
	}
	if len(diff) > 0 {
		head += "  " + l.diffStat(diff)
		if len(c.Facts.Changed) == 1 && c.Facts.ExitCode == nil { // the heading names it
			diff = slices.DeleteFunc(diff, func(d diffLine) bool { return d.isFile })
		}
		body = append(body, inner.shorten(inner.diffLines(diff), diffShown)...)
	}
	rail := gutter + l.Dim.Render("│ ")
	return append(hang("", gutter, l.inset(2).flow(head)), hang(rail, rail, body)...)
}

// lastLines is the end of each of a running command's streams, so that neither hides the other.
func (l Look) lastLines(output string) (lines []string) {
	for i, stream := range strings.SplitN("\n"+output, "\n[stderr]\n", 2) {
		if i > 0 {
			lines = append(lines, "[stderr]")
		}
		if stream = strings.TrimLeft(stream, "\n"); stream != "" {
			all := l.Verbatim(lipgloss.NewStyle(), stream)
			lines = append(lines, all[max(0, len(all)-runningShown):]...)
		}
	}
	return lines
}

func (l Look) brief(c Call) []string {
	result, style := strings.TrimSpace(c.Result), l.Dim
	if code := c.Facts.ExitCode; code != nil { // the heading tells it
		result = strings.TrimSpace(strings.TrimPrefix(result, fmt.Sprintf("Exit code %d.", *code)))
	}
	if c.Typed && result != "" {
		return l.shorten(l.Verbatim(lipgloss.NewStyle(), result), typedShown)
	}
	text := plain.Line(result, resultShown)
	if text == "" {
		return nil
	}
	if strings.HasSuffix(text, "…") {
		if c.exitedBadly() || c.Facts.Check {
			text = ending(result)
		}
		text += " (" + english.Plural(strings.Count(result, "\n")+1, "line", "") + ", Ctrl+O)"
	}
	if c.Failed {
		style = l.Bad
	}
	return l.Prose(style, text)
}

// ending is the end of a command's output, where its verdict is, less the lines that only rule it off.
func ending(output string) string {
	lines := strings.Split(strings.ToValidUTF8(output[max(0, len(output)-16*resultShown):], ""), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Trim(line, "-=_~^* \r") == "" })
	runes := []rune(plain.Line(strings.Join(lines, " "), 64*resultShown))
	return "…" + string(runes[max(0, len(runes)-resultShown+1):])
}

// Whole is a call with nothing left out.
func (l Look) Whole(c Call) []string {
	lines := []string{l.heading(c)}
	var args map[string]json.RawMessage
	if json.Unmarshal([]byte(c.Args), &args) != nil {
		lines = append(lines, l.Verbatim(lipgloss.NewStyle(), c.Args)...)
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		value := string(args[name])
		_ = json.Unmarshal(args[name], &value) // what is no string stays JSON
		lines = slices.Concat(lines, l.Verbatim(l.Dim, name), hang(gutter, gutter, l.inset(2).Verbatim(lipgloss.NewStyle(), value)))
	}
	if c.Ended {
		lines = append(append(lines, "", l.Bold.Render("Result")), l.Verbatim(lipgloss.NewStyle(), c.Result)...)
	}
	if c.Facts.Diff != "" {
		lines = append(append(lines, ""), l.Diff(c.Facts.Diff)...)
	}
	return lines
}
