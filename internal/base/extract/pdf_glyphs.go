package extract

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// glyph is a character that a page draws. Lengths are in points, and y rises.
type glyph struct {
	// index is PDFium's.
	index int
	char  rune
	// gap is the white space before it, and accents are combining characters to follow it.
	gap, accents string
	// x and y are its origin, on its baseline.
	x, y    float64
	scripts []mark
	struck  bool
	// style is nil until it has been asked for.
	style *glyphStyle
}

// glyphStyle is a glyph's size, and the direction of its line as a unit vector.
type glyphStyle struct{ size, dx, dy float64 }

// textPage asks PDFium about glyphs. Each question is a call into WebAssembly, so
// only a glyph's character and origin are asked of all. After a failure, which
// err keeps, the answers are zero.
type textPage struct {
	pdfium pdfium.Pdfium
	page   references.FPDF_TEXTPAGE
	err    error
	glyphs []glyph
	// formulas is set if the page sets mathematics in two dimensions.
	formulas bool
	// strokes is set if an l may have been ł, and signs if an underlined sign was read.
	strokes, signs bool
}

func ask[Request, Response any](t *textPage, call func(*Request) (*Response, error), request Request) (answer Response) {
	if t.err == nil {
		var response *Response
		if response, t.err = call(&request); t.err == nil {
			answer = *response
		}
	}
	return answer
}

func (t *textPage) load(count int) {
	gap := ""
	for i := 0; i < count && t.err == nil; i++ {
		r := rune(ask(t, t.pdfium.FPDFText_GetUnicode, requests.FPDFText_GetUnicode{TextPage: t.page, Index: i}).Unicode)
		switch last := len(t.glyphs) - 1; {
		case r == ' ' || r == '\t' || (r == '\r' || r == '\n') && !t.unmapped(i):
			gap = gap[:min(len(gap), 200)] + string(r)
		case last >= 0 && utf16.IsSurrogate(t.glyphs[last].char):
			t.glyphs[last].char = utf16.DecodeRune(t.glyphs[last].char, r)
		default:
			origin := ask(t, t.pdfium.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: t.page, Index: i})
			t.glyphs, gap = append(t.glyphs, glyph{index: i, char: r, gap: gap, x: origin.X, y: origin.Y}), ""
		}
	}
}

// unmapped reports whether a character's font does not say what it is. PDFium then gives its code in the font.
func (t *textPage) unmapped(index int) bool {
	return ask(t, t.pdfium.FPDFText_HasUnicodeMapError, requests.FPDFText_HasUnicodeMapError{TextPage: t.page, Index: index}).HasUnicodeMapError
}

func (t *textPage) style(g *glyph) *glyphStyle {
	if g.style == nil {
		size := ask(t, t.pdfium.FPDFText_GetFontSize, requests.FPDFText_GetFontSize{TextPage: t.page, Index: g.index}).FontSize
		m := ask(t, t.pdfium.FPDFText_GetMatrix, requests.FPDFText_GetMatrix{TextPage: t.page, Index: g.index}).Matrix
		stretch := cmp.Or(math.Hypot(float64(m.A), float64(m.B)), 1)
		g.style = &glyphStyle{math.Abs(size*float64(m.A*m.D-m.B*m.C)) / stretch, float64(m.A) / stretch, float64(m.B) / stretch}
	}
	return g.style
}

// span is where a glyph's room on its line begins and ends.
func (t *textPage) span(g *glyph) (from, to float64) {
	box := ask(t, t.pdfium.FPDFText_GetLooseCharBox, requests.FPDFText_GetLooseCharBox{TextPage: t.page, Index: g.index}).Rect
	if style := t.style(g); math.Abs(style.dy) > math.Abs(style.dx) {
		return float64(box.Bottom), float64(box.Top)
	}
	return float64(box.Left), float64(box.Right)
}

// font is in lower case, and without the tag of a subset.
func (t *textPage) font(g *glyph) string {
	info, err := t.pdfium.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.page, Index: g.index})
	if err != nil {
		return "" // a font need have no name
	}
	return strings.ToLower(info.FontName[strings.LastIndex(info.FontName, "+")+1:])
}

// texLigatures are at these codes in TeX's two text encodings.
var texLigatures = map[rune]rune{0x0b: 'ﬀ', 0x0c: 'ﬁ', 0x0d: 'ﬂ', 0x0e: 'ﬃ', 0x0f: 'ﬄ', 0x1b: 'ﬀ', 0x1c: 'ﬁ', 0x1d: 'ﬂ', 0x1e: 'ﬃ', 0x1f: 'ﬄ'}

// identify settles the glyphs that their fonts do not name. byCode is set for a page
// of old TeX fonts, whose codes are those of ASCII and of Latin-1's letters.
func (t *textPage) identify(byCode bool) {
	isLetter := func(i int) bool { return 0 <= i && i < len(t.glyphs) && unicode.IsLetter(t.glyphs[i].char) }
	for i := range t.glyphs {
		switch g := &t.glyphs[i]; {
		case ' ' < g.char && g.char < 0x7f:
		case isPrivate(g.char):
			g.char = symbolsOf(t.font(g))(g.char)
		case g.char > 0x2fff || !t.unmapped(g.index):
		case byCode && texLigatures[g.char] != 0 && (isLetter(i-1) || isLetter(i+1)):
			g.char = texLigatures[g.char]
		case byCode && g.char == 0xff:
			g.char = 'ß'
		case !byCode || g.char < 0xc0:
			g.char = unknownSymbol
		}
	}
}

func (t *textPage) String() string {
	var out strings.Builder
	for _, g := range t.glyphs {
		marks := g.scripts
		if g.struck {
			marks = append([]mark{struck}, marks...)
		}
		out.WriteString(g.gap + wrap(string(g.char)+g.accents, marks))
	}
	return out.String()
}
