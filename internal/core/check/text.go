package check

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/lazy"
)

// Text is a text in which words are looked for. It is split into them once, at the first search.
type Text struct {
	source string
	tokens func() tokens
}

// NewText makes a Text.
func NewText(source string) *Text {
	return &Text{source, sync.OnceValue(func() tokens { return tokenize(source) })}
}

// Says reports whether the text has those words, by the rule of Check.Says.
func (t *Text) Says(words string) bool { return len(t.find(words)) > 0 }

// Words lists the text's words and numbers, in small letters.
func (t *Text) Words() []string {
	return slices.DeleteFunc(strings.Split(t.tokens().joined, gap), func(token string) bool { return !strings.ContainsFunc(token, isWordly) })
}

// Literal writes words so that a bar in them is looked for, and does not stand between choices.
func Literal(words string) string { return strings.ReplaceAll(words, "|", `\|`) }

// phrase is one of the choices in some words.
type phrase struct {
	text string
	// beginning is set when its last word may go on.
	beginning bool
}

// starred is words that end in a star which closes no emphasis.
var starred = lazy.Regexp(`^[^*]*[\pL\pM\pN]\*$`)

func alternatives(words string) (all []phrase) {
	for one := range strings.SplitSeq(strings.ReplaceAll(words, `\|`, gap), "|") {
		p := phrase{text: strings.TrimSpace(strings.ReplaceAll(one, gap, "|"))}
		if p.beginning = starred().MatchString(p.text); p.beginning {
			p.text = strings.TrimSuffix(p.text, "*")
		}
		all = append(all, p)
	}
	return all
}

// find gives the first places at which one of the choices stands as whole words.
func (t *Text) find(words string) (spans []span) {
	in := t.tokens()
	for _, p := range alternatives(words) {
		sought := strings.TrimSuffix(tokenize(p.text).joined, gap)
		for from := 0; sought != "" && len(spans) < mostMatches; {
			i := strings.Index(in.joined[from:], sought)
			if i < 0 {
				break
			}
			start, end := from+i, from+i+len(sought)
			// Korean writes its particles onto the end of a word, so there a word may always go on.
			next, _ := utf8.DecodeRuneInString(in.joined[end:])
			if from = start + 1; p.beginning || string(next) == gap || unicode.Is(unicode.Hangul, next) {
				spans, from = append(spans, in.covering(start, end)), end
			}
		}
	}
	return spans
}
