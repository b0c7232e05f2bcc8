package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/lazy"
)

// mark is formatting that changes what text means: 10² is not 102, and a struck
// word is unsaid. Files split marked text into pieces at will, and how a script is
// written depends on what follows it. So readers wrap each piece in a pair of
// Unicode noncharacters, and spellMarks turns those into text at the end.
type mark rune

// A mark is closed by the rune after it.
const (
	superscript mark = 0xfdd0 + 2*iota
	subscript
	struck
	// underlined outlasts spellMarks, for spellUnderlines.
	underlined
)

// maxMarks bounds how deep marks nest.
const maxMarks = 8

func (m mark) isScript() bool { return m == superscript || m == subscript }
func (m mark) opens() bool    { return m.isScript() || m == struck || m == underlined }
func (m mark) closes() bool   { return (m - 1).opens() }

// wrap puts marks, outermost first, around s but inside its white space.
func wrap(s string, marks []mark) string {
	if len(marks) == 0 || blank(s) {
		return s
	}
	inner := strings.TrimSpace(s)
	before, after, _ := strings.Cut(s, inner)
	for i := len(marks) - 1; i >= 0; i-- {
		inner = string(marks[i]) + inner + string(marks[i]+1)
	}
	return before + inner + after
}

// spellMarks writes scripts as LaTeX does and struck text as Markdown does.
func spellMarks(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return mark(r).opens() || mark(r).closes() }) {
		return s
	}
	s = joinMarks(s)
	type opening struct {
		mark
		at int
	}
	var open []opening
	out := make([]byte, 0, len(s))
	for i, r := range s {
		switch m, last := mark(r), len(open)-1; {
		case m.opens() && len(open) < maxMarks:
			open = append(open, opening{m, len(out)})
		case last >= 0 && m == open[last].mark+1:
			at := open[last].at
			before, _ := utf8.DecodeLastRune(out[:at])
			after, _ := utf8.DecodeRuneInString(strings.TrimLeft(s[i+utf8.RuneLen(r):], underlineEnds))
			out, open = append(out[:at], open[last].spell(before, string(out[at:]), after)...), open[:last]
		case !m.opens() && !m.closes():
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// joinMarks makes one piece of neighbours that have the same mark.
func joinMarks(s string) string {
	out := make([]byte, 0, len(s))
	for _, r := range s {
		if mark(r).opens() {
			end := len(out)
			if end > 0 && out[end-1] == ' ' {
				end--
			}
			if last, size := utf8.DecodeLastRune(out[:end]); last == r+1 {
				out = append(out[:end-size], out[end:]...)
				continue
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return string(out)
}

var (
	wholeNumber = lazy.Regexp(`^[-−+]?[0-9]+$`)
	ordinal     = lazy.Regexp(`^(st|nd|rd|th)$`)
	// selfEvident is raised by habit, and means the same on the line.
	selfEvident = lazy.Regexp(`^([®™©°′″'’†‡]+|\[[^]]*\])$`)
)

// spell leaves out the braces where the script's end is plain without them.
func (m mark) spell(before rune, text string, after rune) string {
	sign := "^"
	switch {
	case m == underlined:
		return wrap(text, []mark{m})
	case m == struck:
		return "~~" + text + "~~"
	case m == subscript:
		sign = "_"
	case selfEvident().MatchString(text), unicode.IsDigit(before) && ordinal().MatchString(text):
		return text
	}
	if !unicode.IsDigit(after) && (wholeNumber().MatchString(text) || utf8.RuneCountInString(text) == 1 && !unicode.IsLetter(after)) {
		return sign + text
	}
	return sign + "{" + text + "}"
}
