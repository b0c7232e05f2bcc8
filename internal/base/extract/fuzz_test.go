package extract

import (
	"strings"
	"testing"
	"unicode/utf8"

	"glassbox/internal/base/fault"
)

// FuzzMarkup holds that any web page, and any body, styles and numbering of a
// Word file, give clean text or a refusal, and that no refusal hides a panic.
func FuzzMarkup(f *testing.F) {
	f.Add(`<title>a</title><ol start=3><li>a<ul><li><pre>b&#13;</pre></ul></ol><table><tr><td rowspan=2>a<td colspan=2><img alt=b><tr><td>c<sup>2</sup></table>`, "")
	f.Add(`<w:tbl><w:tr><w:gridBefore w:val="1"/><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr><w:p><w:ins>{a}</w:ins><w:r><w:footnoteReference w:id="1"/></w:r></w:p></w:tc></w:tr></w:tbl>`,
		`<footnote id="1"><p>{b}</p></footnote>`)
	f.Add(`<w:p><w:pPr><w:pStyle w:val="s"/><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr>{a}<w:txbxContent><w:p>{b}</w:p></w:txbxContent></w:p>`,
		`<style styleId="s"><name val="heading 1"/><basedOn val="s"/></style><abstractNum abstractNumId="0"><lvl ilvl="1"><start val="4"/><numFmt val="lowerRoman"/><lvlText val="%1.%2"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num>`)
	f.Add(`<oMath><nary><sub>{i}</sub><e><m><mr><e>{1}</e></mr></m></e></nary><r><sym font="Symbol" char="F061"/></r></oMath><r><rPr><strike/></rPr><t>a</t></r>`, "")
	f.Add(`<s>a<sup>b<sub>c</s></sup><math><mmultiscripts><mi>C</mi><mprescripts/><none/><mn>1</mn></mmultiscripts><mfenced><mi>a</mi></mfenced></math>`, "")
	f.Fuzz(func(t *testing.T, body, parts string) {
		other := wordXML(parts)
		word := archive(t, map[string]string{"word/document.xml": wordXML(body), "word/styles.xml": other, "word/numbering.xml": other, "word/footnotes.xml": other})
		for name, data := range map[string][]byte{"a.html": []byte("<p>" + body), "a.docx": word} {
			text, err := Read(t.Context(), name, data, "")
			if err != nil {
				if f := fault.From(err); f.Code == fault.Internal || f.Cause != nil && strings.HasPrefix(f.Cause.Error(), "panic") {
					t.Fatalf("%s: %v (%v)", name, err, f.Cause)
				}
			} else if !utf8.ValidString(text.Content) || strings.ContainsAny(text.Content, "\r\x00") {
				t.Fatalf("%s gave %q", name, text.Content)
			}
		}
	})
}
