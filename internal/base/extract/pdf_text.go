package extract

import (
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"

	"glassbox/internal/base/textfile"
)

// pageText reads a page's words, given the rules drawn on it.
func pageText(p pdfium.Pdfium, page requests.Page, rules []rule) (pdfPage, error) {
	t := &textPage{pdfium: p}
	t.page = ask(t, p.FPDFText_LoadPage, requests.FPDFText_LoadPage{Page: page}).TextPage
	t.load(ask(t, p.FPDFText_CountChars, requests.FPDFText_CountChars{TextPage: t.page}).Count)
	sampled, failed := 0, 0
	for i := 0; i < len(t.glyphs); i += len(t.glyphs)/40 + 1 {
		if sampled++; t.unmapped(t.glyphs[i].index) {
			failed++
		}
	}
	unmapped := failed*2 > sampled
	result := pdfPage{garbled: unmapped && !looksLikeWords(t.String())}
	if !result.garbled {
		t.identify(unmapped)
		t.orderRightToLeft()
		t.findStrokes()
		t.joinOverprints()
		t.placeAccents()
		t.findScripts()
		t.findStruck(rules)
		t.findUnderlinedSigns(rules)
		result.strokes, result.signs = t.strokes, t.signs
		result.text, result.formulas = plainLetters(spellMarks(t.String())), t.formulas
	}
	ask(t, p.FPDFText_ClosePage, requests.FPDFText_ClosePage{TextPage: t.page})
	return result, t.err
}

// looksLikeWords spares old TeX fonts, whose codes happen to be ASCII.
func looksLikeWords(s string) bool {
	vowels, controls := 0, 0
	for _, r := range s {
		if strings.ContainsRune("aeiou", r) {
			vowels++
		} else if textfile.IsControl(r) && texLigatures[r] == 0 {
			controls++
		}
	}
	return vowels*8 > len(s) && controls*30 < len(s)
}

// plainLetters undoes typesetting, so that the words can be searched: ligatures
// and other display forms become ordinary letters, and accents join theirs.
func plainLetters(raw string) string {
	var out strings.Builder
	for line := range strings.Lines(textfile.UnixLines(raw)) {
		for _, r := range strings.TrimRightFunc(line, unicode.IsSpace) {
			switch {
			case r == 0xfffe || r == 2: // PDFium's marks for a hyphen that ended a line.
				out.WriteByte('-')
			case textfile.IsControl(r) || r == '\u00ad':
			case r == '\u00a0', 0x2e80 <= r && r <= 0x2fdf, 0xfb00 <= r && r <= 0xfdff, 0xfe70 <= r && r <= 0xfefc:
				out.WriteString(norm.NFKC.String(string(r)))
			default:
				out.WriteRune(r)
			}
		}
		out.WriteByte('\n')
	}
	return norm.NFC.String(strings.TrimSpace(out.String()))
}
