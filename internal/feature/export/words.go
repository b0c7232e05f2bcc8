package export

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"

	"glassbox/internal/base/clip"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

var labels = map[session.CardType]string{
	session.User: "Person", session.Assistant: "Agent", session.Reasoning: "Reasoning", session.ToolCall: "Tool call", session.ToolResult: "Tool result",
	session.Document: "Document", session.Summary: "Summary", session.Reminder: "Reminder", session.Cell: "Code cell",
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

func when(applies bool, words string) string {
	if applies {
		return words
	}
	return ""
}

func headline(kind session.StepKind, t *session.Take, made []*session.Card) string {
	switch {
	case t.Status == session.InFlight:
		return "The step was still running"
	case t.Status == session.Cancelled:
		return "The step was stopped"
	case t.Status == session.Failed:
		return "The step failed"
	case kind == session.ModelStep && slices.ContainsFunc(made, func(c *session.Card) bool { return c.Type == session.ToolCall }):
		return "The model asked for a tool"
	case len(t.CallIDs) > 1:
		return fmt.Sprintf("%d tools ran", len(t.CallIDs))
	}
	return cmp.Or(map[session.StepKind]string{
		session.MessageStep: "The person wrote", session.ModelStep: "The model answered", session.ToolsStep: "The tool ran",
		session.CellStep: "The cell ran", session.CheckStep: "The check ran", session.CompactionStep: "Cards were summarized or cut",
	}[kind], "A step was taken")
}

func facts(t *session.Take) string {
	parts := []string{t.Model, t.Command}
	if name, played := strings.CutPrefix(t.Model, model.RecordingPrefix); played {
		parts[0] = "Recording of " + name
	}
	if u := t.Usage; u != nil {
		parts = append(parts, fmt.Sprintf("%d tokens in", u.Prompt())+when(u.CacheReadTokens > 0, fmt.Sprintf(" (%d cached)", u.CacheReadTokens)), fmt.Sprintf("%d out", u.OutputTokens))
		if u.CostUSD != nil {
			parts = append(parts, fmt.Sprintf("$%.4f", *u.CostUSD))
		}
	}
	return join(" · ", append(parts, when(t.DurationMs >= 50, fmt.Sprintf("%.1f s", float64(t.DurationMs)/1000)), when(t.Truncated, "cut at the output limit"))...)
}

func totalCost(t session.Totals) string {
	unpriced := when(t.UnpricedCalls > 0, english.Plural(t.UnpricedCalls, "call", "")+" of unknown price")
	if t.Usage.CostUSD == nil {
		return unpriced
	}
	return join(" and ", fmt.Sprintf("$%.4f", *t.Usage.CostUSD), unpriced)
}

// detail says above all whether the words are their speaker's own.
func detail(c *session.Card) string {
	m := c.Metadata
	given := m.StepNumber == 0 && c.Type != session.Document && c.Type != session.Reminder
	return join(", ", m.ToolName, m.FileName, when(m.Writer != "", "by "+m.Writer), when(c.Type == session.Reminder, m.Author), when(m.EditOf != "", "edited"),
		when(m.ByHand, "by hand"), when(m.IsError, "error"), when(m.Partial, "partial"), when(given, "from a kit or a request"))
}

func preview(text string) string { return cmp.Or(clip.Line(text, 110), "(no text)") }

// converter knows no HTML, link or picture, so each stays visible as the text that the model wrote.
var converter = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithParser(parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 200), util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400), util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600), util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800), util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewEmphasisParser(), 500)),
)))

// markdown leaves a very long text as it is, since some shapes take quadratic time to parse.
func markdown(text string) template.HTML {
	const longest = 32 << 10
	var out bytes.Buffer
	if len(text) > longest || converter.Convert([]byte(text), &out) != nil {
		return template.HTML(`<p class="words">` + template.HTMLEscapeString(text) + `</p>`)
	}
	return template.HTML(out.String())
}
