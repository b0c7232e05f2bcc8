package extract

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/requests"
)

// spacingAccents gives the combining form of each accent that can be drawn by itself.
var spacingAccents = map[rune]rune{
	'`': 0x300, '´': 0x301, 'ˆ': 0x302, '^': 0x302, '˜': 0x303, '~': 0x303, '¯': 0x304, 'ˉ': 0x304, '‾': 0x304,
	'˘': 0x306, '˙': 0x307, '¨': 0x308, '˚': 0x30a, '˝': 0x30b, 'ˇ': 0x30c, '¸': 0x327, '˛': 0x328,
}

// accentReach is how many glyphs from its letter PDFium may list an accent, which is about a line.
const accentReach = 150

// placeAccents gives each accent to the character that it is drawn on. TeX draws é as ´ and then e, and ≠ as / and then =.
func (t *textPage) placeAccents() {
	const placed = -1
	for i := range t.glyphs {
		g := &t.glyphs[i]
		combining, spacing := spacingAccents[g.char]
		if !spacing {
			if combining = g.char; (g.char < 0x300 || g.char > 0x36f) && (g.char < 0x20d0 || g.char > 0x20ef) {
				continue
			}
		}
		at := t.bearer(i, spacing)
		if at < 0 {
			continue
		}
		base := &t.glyphs[at]
		if base.char == 'ı' {
			base.char = 'i' // it shed its dot to take the accent
		}
		if at > i {
			base.accents = string(combining) + base.accents
		} else {
			base.accents += string(combining)
		}
		// The space before the accent passes to what follows it, unless it parts the accent from its own letter.
		if next := i + 1; next == at || next < len(t.glyphs) && at != i-1 && (t.glyphs[next].gap == "" || strings.Contains(g.gap, "\n") && at > i) {
			t.glyphs[next].gap = g.gap
		}
		g.char = placed
	}
	t.glyphs = slices.DeleteFunc(t.glyphs, func(g glyph) bool { return g.char == placed })
}

// bearer finds the glyph over whose room an accent's middle lies, or -1.
func (t *textPage) bearer(i int, spacing bool) int {
	g := &t.glyphs[i]
	style := t.style(g)
	if style.dx < 0.99 {
		return -1
	}
	box := ask(t, t.pdfium.FPDFText_GetCharBox, requests.FPDFText_GetCharBox{TextPage: t.page, Index: g.index})
	middle, best := (box.Left+box.Right)/2, -1
	if spacing {
		from, to := t.span(g) // its ink leans in italics
		middle = (from + to) / 2
	}
	for j := max(0, i-accentReach); j < min(len(t.glyphs), i+accentReach); j++ {
		c := &t.glyphs[j]
		_, isAccent := spacingAccents[c.char]
		if c.char < 0 || isAccent || unicode.IsMark(c.char) || spacing && !unicode.IsLetter(c.char) && !unicode.IsDigit(c.char) {
			continue
		}
		if math.Abs(c.y-g.y) < 0.6*style.size && c.x <= middle && middle < c.x+1.2*style.size && (best < 0 || c.x > t.glyphs[best].x) {
			best = j
		}
	}
	if best >= 0 {
		if _, to := t.span(&t.glyphs[best]); middle < to {
			return best
		}
	}
	return -1
}
