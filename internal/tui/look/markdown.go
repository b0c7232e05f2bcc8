package look

import (
	"fmt"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var markdownParser = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
})

// Markdown draws a model's text. Tags and entities stay as they were written, and a link shows its address.
//
// Glamour would do this, but importing it builds Chroma 2's lexers and styles
// at every start of the program, which takes half the time that glassbox run
// has to reach its first request. It also drops whatever looks like HTML.
func (l Look) Markdown(source string) []string {
	src := markdownSource(safe(source))
	return src.blocks(l, markdownParser().Parse(text.NewReader(src)), true)
}

// markdownSource is the source that a tree's nodes point into.
type markdownSource []byte

func (d markdownSource) blocks(l Look, parent ast.Node, spaced bool) (lines []string) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		block := d.block(l, n)
		if spaced && len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func (d markdownSource) block(l Look, node ast.Node) []string {
	switch n := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return l.flow(d.inline(l, n, lipgloss.NewStyle()))
	case *ast.Heading:
		return l.flow(d.inline(l, n, l.Agent.Bold(true)))
	case *ast.ThematicBreak:
		return []string{l.Dim.Render(strings.Repeat("─", min(l.Width, 24)))}
	case *ast.FencedCodeBlock:
		return hang(gutter, gutter, l.inset(2).highlight(string(n.Lines().Value(d)), string(n.Language(d))))
	case *ast.CodeBlock:
		return hang(gutter, gutter, l.inset(2).highlight(string(n.Lines().Value(d)), ""))
	case *ast.Blockquote:
		return hang(l.Dim.Render("│ "), l.Dim.Render("│ "), d.blocks(l.inset(2), n, true))
	case *ast.List:
		return d.list(l, n)
	case *extended.Table:
		return d.table(l, n)
	case *ast.HTMLBlock:
		html := string(n.Lines().Value(d))
		if n.HasClosure() {
			html += string(n.ClosureLine.Value(d))
		}
		return l.Prose(lipgloss.NewStyle(), strings.TrimRight(html, "\n"))
	}
	return l.Prose(l.Dim, strings.TrimRight(string(node.Lines().Value(d)), "\n"))
}

func (d markdownSource) list(l Look, list *ast.List) (lines []string) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		mark := "• "
		if list.IsOrdered() {
			mark, number = fmt.Sprintf("%d. ", number), number+1
		}
		if !list.IsTight && len(lines) > 0 {
			lines = append(lines, "")
		}
		indent := ansi.StringWidth(mark)
		body := d.blocks(l.inset(indent), item, !list.IsTight)
		if len(body) == 0 {
			body = []string{""}
		}
		lines = append(lines, hang(l.Agent.Render(mark), strings.Repeat(" ", indent), body)...)
	}
	return lines
}

func (d markdownSource) table(l Look, node *extended.Table) []string {
	t := table.New().Border(lipgloss.RoundedBorder()).BorderStyle(l.Dim).StyleFunc(func(_, col int) lipgloss.Style {
		style := lipgloss.NewStyle().Padding(0, 1)
		if col < len(node.Alignments) && node.Alignments[col] == extended.AlignRight {
			return style.Align(lipgloss.Right)
		}
		return style
	})
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		heads := row == node.FirstChild()
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, d.inline(l, cell, lipgloss.NewStyle().Bold(heads)))
		}
		if heads {
			t.Headers(cells...)
		} else {
			t.Row(cells...)
		}
	}
	drawn := t.String()
	if lipgloss.Width(drawn) > l.Width {
		drawn = t.Width(l.Width).String()
	}
	return strings.Split(drawn, "\n")
}

func (d markdownSource) inline(l Look, parent ast.Node, style lipgloss.Style) string {
	var out strings.Builder
	write := func(style lipgloss.Style, text string) { out.WriteString(strings.Join(paint(style, text), "\n")) }
	link := func(n ast.Node, address []byte) {
		label := d.inline(l, n, style)
		if out.WriteString(label); ansi.Strip(label) != string(address) {
			write(l.Dim, " ("+string(address)+")")
		}
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			value := n.Value(d)
			if !n.IsRaw() {
				value = util.UnescapePunctuations(value)
			}
			if write(style, string(value)); n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			out.WriteString(d.inline(l, n, l.Code.Inherit(style)))
		case *ast.Emphasis:
			out.WriteString(d.inline(l, n, style.Italic(n.Level == 1 || style.GetItalic()).Bold(n.Level > 1 || style.GetBold())))
		case *ast.Link:
			link(n, n.Destination)
		case *ast.Image:
			link(n, n.Destination)
		case *ast.AutoLink:
			write(style, string(n.Label(d)))
		case *ast.RawHTML:
			write(style, string(n.Segments.Value(d)))
		}
	}
	return out.String()
}
