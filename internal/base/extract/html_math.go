package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// mathReader gathers a MathML element from a page's tokens.
type mathReader struct {
	// open starts with the math element.
	open        []*mathNode
	nodes, size int
}

// localName drops the prefix of XHTML's m:math.
func localName(t html.Token) string { return t.Data[strings.LastIndex(t.Data, ":")+1:] }

// read takes the next token, and reports whether that closed the math element.
func (m *mathReader) read(t html.Token) (closed bool, err error) {
	name := localName(t)
	if t.Type == html.EndTagToken {
		for i := len(m.open) - 1; i >= 0; i-- {
			if m.open[i].name == name {
				m.open = m.open[:max(i, 1)]
				return i == 0, nil
			}
		}
		return false, nil
	}
	n := &mathNode{name: name, attributes: map[string]string{}}
	switch t.Type {
	case html.TextToken:
		n = &mathNode{text: t.Data}
	case html.CommentToken, html.DoctypeToken:
		return false, nil
	}
	if m.nodes, m.size = m.nodes+1, m.size+len(n.text); m.nodes > maxMathNodes || m.size > maxMathBytes {
		return false, errVastEquation
	} else if len(m.open) > maxDepth {
		return false, errTooComplex
	}
	for _, a := range t.Attr {
		n.attributes[a.Key] = a.Val
	}
	if last := len(m.open) - 1; last >= 0 && (n.name != "" || !blank(n.text)) {
		m.open[last].children = append(m.open[last].children, n)
	}
	if t.Type == html.StartTagToken {
		m.open = append(m.open, n)
	}
	return false, nil
}

func (m *mathReader) String() string {
	whole := m.open[0]
	return equation(cmp.Or(mathML(whole), whole.attributes["alttext"]), whole.attributes["display"] == "block")
}

func (n *mathNode) allText() string {
	return n.text + strings.Join(n.each("", (*mathNode).allText), "")
}

func mathML(n *mathNode) string {
	switch n.name {
	case "", "mi", "mn", "mo":
		text := strings.TrimSpace(n.allText())
		if first, _ := utf8.DecodeRuneInString(text); first >= 0x2100 {
			return mathText(text, "") // ℝ is in its alphabet already
		}
		return mathText(text, n.attributes["mathvariant"])
	case "mtext", "ms":
		return when(len(n.children) > 0, `\text{`+mathEscapes.Replace(n.allText())+"}")
	case "mspace":
		return " "
	case "mphantom", "annotation", "annotation-xml":
		return ""
	case "semantics":
		for _, c := range n.children {
			if c.name == "annotation" && c.attributes["encoding"] == "application/x-tex" && len(c.children) > 0 {
				return texSource(c.allText())
			}
		}
	}
	parts := n.each("", mathML)
	all, first := strings.Join(parts, ""), slices.Concat(parts, make([]string, 3)) // a missing part is empty
	switch n.name {
	case "mfrac":
		if thickness, err := strconv.ParseFloat(strings.TrimRight(n.attributes["linethickness"], "empxt%"), 64); err == nil && thickness == 0 {
			return stack(first[0], first[1])
		}
		return command(`\frac`, first[0], first[1])
	case "msqrt":
		return root("", all)
	case "mroot":
		return root(first[1], first[0])
	case "msub", "msubsup":
		return scripted(first[0], first[1], first[2])
	case "msup":
		return scripted(first[0], "", first[1])
	case "mover":
		return over(first[0], first[1])
	case "munder":
		return under(first[0], first[1])
	case "munderover":
		if takesLimits(first[0]) {
			return scripted(first[0], first[1], first[2])
		}
		return over(under(first[0], first[1]), first[2])
	case "mmultiscripts":
		return multiscripts(n, first)
	case "mtable":
		return environment("matrix", parts)
	case "mtr", "mlabeledtr":
		return strings.Join(parts, " & ")
	case "mfenced":
		sign := func(name, otherwise string) string {
			if given, found := n.attributes[name]; found {
				otherwise = given
			}
			return mathEscapes.Replace(otherwise)
		}
		between, _, _ := strings.Cut(sign("separators", ","), " ")
		return sign("open", "(") + strings.Join(parts, when(len(between) < 8, between)) + sign("close", ")")
	case "menclose":
		switch notation := n.attributes["notation"]; {
		case strings.Contains(notation, "strike"):
			return command(`\cancel`, all)
		case notation == "radical":
			return root("", all)
		case notation == "top":
			return over(all, "¯")
		}
		return command(`\boxed`, all)
	}
	return all
}

// multiscripts reads a base, pairs of lower and upper scripts, and after mprescripts the pairs that precede it.
func multiscripts(n *mathNode, parts []string) string {
	var before, after strings.Builder
	side := &after
	for i := 1; i < len(n.children); i += 2 {
		if n.children[i].name == "mprescripts" {
			side, i = &before, i+1
		}
		side.WriteString(scripted("", parts[i], parts[i+1]))
	}
	return before.String() + parts[0] + after.String()
}

// texSource drops comments, which would swallow the rest once the source is on one line.
func texSource(source string) string {
	var out strings.Builder
	for line := range strings.Lines(source) {
		for i := range len(line) {
			if line[i] == '%' && (i == 0 || line[i-1] != '\\') {
				line = line[:i]
				break
			}
		}
		out.WriteString(line)
	}
	return out.String()
}
