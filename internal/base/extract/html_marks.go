package extract

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"glassbox/internal/base/lazy"
)

var (
	markedTags     = map[atom.Atom]mark{atom.Sup: superscript, atom.Sub: subscript, atom.S: struck, atom.Strike: struck, atom.Del: struck, atom.U: underlined}
	markedStyles   = lazy.Regexp(`(?i)(vertical-align\s*:\s*super)|(vertical-align\s*:\s*sub)|(line-through)`)
	underlineStyle = lazy.Regexp(`(?i)text-decoration(-line)?\s*:\s*underline`)
)

// markStack follows the open elements that raise, lower, strike or underline text, outermost first.
type markStack struct {
	marks    []mark
	elements []markedElement
}

type markedElement struct {
	tag atom.Atom
	// nested counts the open elements inside it that have its tag and add no mark.
	nested int
}

func markOf(t html.Token) mark {
	style, _ := attribute(t, "style")
	if found := markedStyles().FindStringSubmatch(style); found != nil && t.DataAtom == atom.Span {
		return []mark{superscript, subscript, struck}[slices.Index(found[1:], found[0])]
	}
	if t.DataAtom == atom.Span && underlineStyle().MatchString(style) {
		return underlined
	}
	return markedTags[t.DataAtom]
}

func (s *markStack) open(t html.Token) {
	s.endBlock(t.DataAtom)
	if t.Type != html.StartTagToken {
		return
	}
	if m := markOf(t); m != 0 && len(s.marks) < maxMarks && (m.isScript() || !slices.Contains(s.marks, m)) {
		s.marks, s.elements = append(s.marks, m), append(s.elements, markedElement{tag: t.DataAtom})
	} else if i := s.innermost(t.DataAtom); i >= 0 {
		s.elements[i].nested++
	}
}

func (s *markStack) close(tag atom.Atom) {
	s.endBlock(tag)
	if i := s.innermost(tag); i >= 0 && s.elements[i].nested > 0 {
		s.elements[i].nested--
	} else if i >= 0 {
		s.marks, s.elements = slices.Delete(s.marks, i, i+1), slices.Delete(s.elements, i, i+1)
	}
}

// endBlock ends a script that was left open, as a browser does. A line may cover whole blocks.
func (s *markStack) endBlock(tag atom.Atom) {
	if i := slices.IndexFunc(s.marks, mark.isScript); i >= 0 && isBlock[tag] {
		s.marks, s.elements = s.marks[:i], s.elements[:i]
	}
}

func (s *markStack) innermost(tag atom.Atom) int {
	for i, e := range slices.Backward(s.elements) {
		if e.tag == tag {
			return i
		}
	}
	return -1
}
