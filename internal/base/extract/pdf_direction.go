package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

const lam = 'ل'

func isRightToLeft(g glyph) bool {
	properties, _ := bidi.LookupRune(g.char)
	return unicode.IsLetter(g.char) && (properties.Class() == bidi.R || properties.Class() == bidi.AL)
}

func isCombining(g glyph) bool { return unicode.Is(unicode.Mn, g.char) }

// orderRightToLeft reads each run of Arabic or Hebrew words from where they stand on their line.
// PDFium turns such words round, but not those whose file spells them out beside their shapes.
func (t *textPage) orderRightToLeft() {
	for rest := t.glyphs; ; {
		start := slices.IndexFunc(rest, isRightToLeft)
		if start < 0 {
			return
		}
		end := start + 1
		for end < len(rest) && (isRightToLeft(rest[end]) || isCombining(rest[end])) && !strings.ContainsAny(rest[end].gap, "\r\n") {
			end++
		}
		orderRun(rest[start:end], t.style(&rest[start]))
		rest = rest[end:]
	}
}

func orderRun(run []glyph, line *glyphStyle) {
	// The two letters of a ligature share a place, and lam is the first of its own.
	leftwards := func(a, b glyph) int {
		if by := cmp.Compare(b.x*line.dx+b.y*line.dy, a.x*line.dx+a.y*line.dy); by != 0 || a.char == b.char {
			return by
		} else if a.char == lam || isCombining(b) {
			return -1
		} else if b.char == lam || isCombining(a) {
			return 1
		}
		return 0
	}
	var words [][]glyph
	var gaps []string
	for i, g := range run {
		if i == 0 || g.gap != "" {
			words, gaps = append(words, nil), append(gaps, g.gap)
		}
		g.gap = ""
		words[len(words)-1] = append(words[len(words)-1], g)
	}
	for _, word := range words {
		// A mark may be drawn nearer another letter than its own, so a word that is in order is left alone.
		if !slices.IsSortedFunc(slices.DeleteFunc(slices.Clone(word), isCombining), leftwards) {
			slices.SortStableFunc(word, leftwards)
		}
	}
	slices.SortStableFunc(words, func(a, b []glyph) int { return leftwards(a[0], b[0]) })
	for i, word := range words {
		word[0].gap = gaps[i]
		run = run[copy(run, word):]
	}
}
