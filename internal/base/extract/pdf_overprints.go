package extract

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/requests"
)

// TeX's fonts lack many characters, which it builds by printing one glyph over another.

// joinedSigns are built of two that overlap. The 7 is the code of ↦'s bar, which has no name.
var joinedSigns = map[[2]rune]rune{
	{'7', '→'}: '↦', {'=', '⇒'}: '⟹', {'⇐', '='}: '⟸', {'⇐', '⇒'}: '⟺', {'−', '→'}: '⟶', {'←', '−'}: '⟵',
	{'←', '→'}: '⟷', {',', '→'}: '↪', {'|', '='}: '⊨', {'∼', '='}: '≅',
}

// accentsBelow gives the combining form of what is drawn under a letter.
var accentsBelow = map[rune]string{'.': "\u0323", '¯': "\u0331"}

// joinOverprints makes one glyph of each pair of neighbours that draws one character.
func (t *textPage) joinOverprints() {
	const joined = -1
	for i := 1; i < len(t.glyphs); i++ {
		a, b := &t.glyphs[i-1], &t.glyphs[i]
		switch sign := joinedSigns[[2]rune{a.char, b.char}]; {
		case sign != 0 && math.Abs(t.rise(a, b)) < 0.4 && t.distance(a, b) < -0.08:
			a.char, a.y = sign, b.y
		case a.char == '/' && unicode.Is(unicode.Sm, b.char) && math.Abs(t.rise(a, b)) < 0.2 && t.distance(a, b) < -0.3:
			a.char, a.accents = b.char, "\u0338"
		case accentsBelow[b.char] != "" && unicode.IsLetter(a.char) && b.y < a.y-0.5 && t.style(a).dx > 0.99 && t.rise(a, b) > -0.8 && t.distance(a, b) < -0.2:
			a.accents = accentsBelow[b.char]
			if i+1 < len(t.glyphs) && math.Abs(t.glyphs[i+1].y-a.y) < 0.01 {
				t.glyphs[i+1].gap = when(t.distance(a, &t.glyphs[i+1]) > 0.17, " ")
			}
		default:
			continue
		}
		b.char = joined
	}
	t.glyphs = slices.DeleteFunc(t.glyphs, func(g glyph) bool { return g.char == joined })
}

// findStrokes finds Ł and ł, whose stroke has the code of a space and is drawn just before its letter.
// PDFium drops a space that follows a space, so at the start of a word only Ł, whose stroke is set in a little, still shows.
func (t *textPage) findStrokes() {
	hasStroke := map[string]bool{}
	for i := range t.glyphs {
		g := &t.glyphs[i]
		if g.char != 'l' && g.char != 'L' || !strings.HasSuffix(g.gap, " ") {
			continue
		}
		space := ask(t, t.pdfium.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: t.page, Index: g.index - 1})
		if math.Abs(space.Y-g.y) > 0.01 || space.X < g.x-0.01 {
			continue
		}
		font, inset := t.font(g), (space.X-g.x)/t.style(g).size
		if _, known := hasStroke[font]; !known {
			hasStroke[font] = t.hasStroke(g)
		}
		switch drawn := t.unmapped(g.index - 1); {
		case inset > 0.15 || t.style(g).dx < 0.99:
		case drawn, hasStroke[font] && g.char == 'L' && inset > 0.02:
			g.char = map[rune]rune{'l': 'ł', 'L': 'Ł'}[g.char]
			if g.gap = strings.TrimSuffix(g.gap, " "); g.gap == "" && i > 0 {
				g.gap = when(t.distance(&t.glyphs[i-1], g) > 0.17, " ")
			}
		case hasStroke[font] && g.char == 'l':
			t.strokes = true
		}
	}
}

// hasStroke reports whether a glyph's font is Computer Modern with the stroke in it. The file holds only the glyphs that it uses.
func (t *textPage) hasStroke(g *glyph) bool {
	if !strings.HasPrefix(t.font(g), "cm") {
		return false
	}
	object := ask(t, t.pdfium.FPDFText_GetTextObject, requests.FPDFText_GetTextObject{TextPage: t.page, Index: g.index}).TextObject
	font := ask(t, t.pdfium.FPDFTextObj_GetFont, requests.FPDFTextObj_GetFont{PageObject: object}).Font
	data, err := t.pdfium.FPDFFont_GetFontData(&requests.FPDFFont_GetFontData{Font: font})
	return err == nil && bytes.Contains(data.FontData, []byte("suppress"))
}

// findUnderlinedSigns reads a sign that has a rule of its own just under it.
func (t *textPage) findUnderlinedSigns(rules []rule) {
	for i := range t.glyphs {
		g := &t.glyphs[i]
		sign := underlinedSigns[string(g.char)]
		if sign != 0 && slices.ContainsFunc(rules, func(r rule) bool {
			if r.y > g.y || r.y < g.y-12 || math.Abs(r.left-g.x) > 12 {
				return false
			}
			from, to := t.span(g)
			size := t.style(g).size
			return g.y-r.y < 0.3*size && max(math.Abs(r.left-from), math.Abs(r.right-to)) < 0.15*size
		}) {
			g.char, t.signs = sign, true
		}
	}
}
