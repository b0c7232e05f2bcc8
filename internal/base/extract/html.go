package extract

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"glassbox/internal/base/lazy"
)

var (
	htmlStart   = lazy.Regexp(`(?is)\A\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]`)
	hiddenStyle = lazy.Regexp(`(?i)display\s*:\s*none`)
)

func looksLikeHTML(source string) bool {
	return htmlStart().MatchString(source[:min(len(source), 4096)])
}

// htmlReader works on tokens, not a tree. The standard's tree builder copies
// unclosed tags into every paragraph, so a small page can fill the memory.
type htmlReader struct {
	layout
	// skipping names the element whose content is being left out, and
	// skipDepth counts open elements of that name.
	skipping  string
	skipDepth int
	// lists holds each open list's next number, or unnumbered.
	lists []int
	// spans holds, by column, how many more rows a cell from above covers.
	spans  map[int]int
	column int

	marks markStack
	// math is set inside MathML, and tex inside a script that holds an equation's source.
	math *mathReader
	tex  bool

	preformatted, pictures, embedded bool
}

const unnumbered = -1 << 31

func readHTML(ctx context.Context, source string) (Text, error) {
	r := htmlReader{spans: map[int]int{}}
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		if err := ctx.Err(); err != nil {
			return Text{}, err
		}
		token := tokens.Token()
		if token.Type == html.SelfClosingTagToken {
			tokens.NextIsNotRawText()
		}
		if r.math == nil && (r.skipDepth > 0 || token.Type != html.StartTagToken || localName(token) != "math") {
			r.read(token)
		} else if err := r.readMath(token); err != nil {
			return Text{}, err
		}
	}
	r.endMath()
	r.endRow()
	switch {
	case r.full():
		return Text{}, errTooMuchText
	case blank(r.String()):
		return Text{}, unreadable("This web page has no text of its own; it may be built by scripts or pictures. Open it in a browser, print it to PDF, and attach that.")
	}
	note := notes(when(r.pictures, picturesLeftOut), when(r.embedded, "Embedded pages, video or sound were left out."))
	return spellUnderlines(Text{r.String(), note}, false), nil
}

func (r *htmlReader) readMath(t html.Token) error {
	if r.math == nil {
		r.math = &mathReader{}
	} else if t.Type != html.TextToken && isBlock[t.DataAtom] {
		r.endMath()
		r.read(t)
		return nil
	}
	closed, err := r.math.read(t)
	if closed {
		r.endMath()
	}
	return err
}

// isBlock holds the common elements at which an equation or a script ends, if it has no end tag.
var isBlock = map[atom.Atom]bool{atom.P: true, atom.Div: true, atom.Li: true, atom.Td: true, atom.Body: true}

func (r *htmlReader) endMath() {
	if r.math != nil {
		r.write(wrap(r.math.String(), r.marks.marks))
		r.math = nil
	}
}

func (r *htmlReader) read(t html.Token) {
	switch {
	case r.skipDepth > 0:
		if t.Data == r.skipping && t.Type == html.StartTagToken {
			r.skipDepth++
		} else if t.Data == r.skipping && t.Type == html.EndTagToken {
			r.skipDepth--
		}
	case r.tex:
		r.write(when(t.Type == html.TextToken, equation(texSource(t.Data), false)))
		r.tex = false
	case t.DataAtom == atom.Script && t.Type == html.StartTagToken && holdsTeX(t):
		r.tex = true
	case t.Type == html.TextToken:
		r.text(strings.ReplaceAll(t.Data, "\u00ad", ""))
	case t.Type == html.StartTagToken && unseen(t):
		r.skipping, r.skipDepth = t.Data, 1
		r.embedded = r.embedded || t.DataAtom == atom.Iframe
	case t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken:
		r.edge(t.DataAtom)
		r.marks.open(t)
		r.open(t)
	case t.Type == html.EndTagToken:
		r.marks.close(t.DataAtom)
		r.close(t.DataAtom)
		r.edge(t.DataAtom)
	}
}

func (r *htmlReader) text(s string) {
	if !r.preformatted {
		r.words(s, r.marks.marks...)
		return
	}
	if r.newlines > 0 {
		s = strings.TrimPrefix(s, "\n")
	}
	r.write(wrap(s, r.marks.marks))
}

// holdsTeX is true of the scripts in which MathJax keeps equations.
func holdsTeX(t html.Token) bool {
	kind, _ := attribute(t, "type")
	return strings.HasPrefix(kind, "math/tex")
}

// unseen is true only of elements that must have an end tag, since skipping
// one that has none would lose the rest of the page.
func unseen(t html.Token) bool {
	switch t.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes:
		return true
	case atom.Div, atom.Span:
		_, hidden := attribute(t, "hidden")
		style, _ := attribute(t, "style")
		class, _ := attribute(t, "class")
		// KaTeX draws each equation a second time, beside its MathML.
		return hidden || hiddenStyle().MatchString(style) || class == "katex-html"
	}
	return t.Data == "xml" // Word keeps a document's settings there.
}

// edge separates an element from its surroundings, at both its ends.
func (r *htmlReader) edge(tag atom.Atom) {
	switch tag {
	case atom.P, atom.Ul, atom.Ol, atom.Dl:
		if len(r.lists) > 0 {
			r.paragraphGap(1)
		} else {
			r.paragraphGap(2)
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Title, atom.Pre, atom.Blockquote, atom.Hr:
		r.paragraphGap(2)
	case atom.Div, atom.Li, atom.Dt, atom.Dd, atom.Section, atom.Article, atom.Aside, atom.Header, atom.Footer,
		atom.Nav, atom.Main, atom.Figure, atom.Figcaption, atom.Caption, atom.Address, atom.Form, atom.Fieldset,
		atom.Legend, atom.Details, atom.Summary, atom.Option, atom.Center, atom.Textarea:
		r.paragraphGap(1)
	case atom.Button, atom.Label, atom.Rt, atom.Svg:
		r.space = true
	case atom.Table:
		r.tableEdge()
		r.spans = map[int]int{}
	case atom.Tr:
		r.endRow()
		r.column = 0
	}
}

func (r *htmlReader) open(t html.Token) {
	switch t.DataAtom {
	case atom.Br:
		r.lineBreak()
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		r.marker = strings.Repeat("#", int(t.Data[1]-'0')) + " "
	case atom.Pre:
		r.preformatted = true
	case atom.Svg, atom.Canvas:
		r.pictures = true
	case atom.Object, atom.Embed, atom.Video, atom.Audio:
		r.embedded = true
	case atom.Input:
		if kind, _ := attribute(t, "type"); kind == "checkbox" || kind == "radio" {
			_, ticked := attribute(t, "checked")
			r.write(checkBox(ticked))
		}
	case atom.Ul:
		r.lists = append(r.lists, unnumbered)
	case atom.Ol:
		r.lists = append(r.lists, number(t, "start", 1))
	case atom.Li:
		last := len(r.lists) - 1
		r.marker = indent(last) + "- "
		if last >= 0 && r.lists[last] != unnumbered {
			n := number(t, "value", r.lists[last])
			r.marker, r.lists[last] = indent(last)+strconv.Itoa(n)+". ", n+1
		}
	case atom.Td, atom.Th:
		r.cell(min(max(number(t, "colspan", 1), 1), 100), number(t, "rowspan", 1))
	case atom.Img:
		r.pictures = true
		if alt, _ := attribute(t, "alt"); !blank(alt) {
			r.words("[picture: " + alt + "]")
		}
	}
}

// cell keeps later cells under their headings by leaving the places that a
// merged cell covers empty.
func (r *htmlReader) cell(columns, rows int) {
	for ; r.spans[r.column] > 0; r.column++ {
		r.spans[r.column]--
		r.addCells(1)
	}
	r.addCells(1)
	if r.column < maxColumns {
		r.spans[r.column] = rows - 1
		for i := 1; i < columns; i++ {
			r.spans[r.column+i] = max(rows, 1)
		}
	}
	r.column++
}

func (r *htmlReader) close(tag atom.Atom) {
	switch tag {
	case atom.Pre:
		r.preformatted = false
	case atom.Ul, atom.Ol:
		r.lists = r.lists[:max(len(r.lists)-1, 0)]
	case atom.Li, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		r.marker = ""
	}
}

func attribute(t html.Token, name string) (string, bool) {
	for _, a := range t.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func number(t html.Token, name string, otherwise int) int {
	value, _ := attribute(t, name)
	if n, err := strconv.Atoi(strings.TrimSpace(value)); err == nil {
		return n
	}
	return otherwise
}
