package extract

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
)

func archive(t *testing.T, parts map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := w.Create(name)
		if err == nil {
			_, err = io.WriteString(part, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// wordXML wraps a body in which {a} stands for a run of text.
func wordXML(body string) string {
	body = strings.NewReplacer("{", "<w:r><w:t>", "}", "</w:t></w:r>").Replace(body)
	return `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>` + body + `</w:body></w:document>`
}

func docx(t *testing.T, body string) []byte {
	return archive(t, map[string]string{"word/document.xml": wordXML(body)})
}

func TestDocxFromTwoProgramsReadsAlike(t *testing.T) {
	want := Text{Content: `# Pond survey

We counted frogs at the café.[^1] The pond holds 10^3 litres.

1. Net the pond
  a. North side
  b. South side
2. Count

| Animal | Count |
| Frog | 12 |
| Newt | |

- Boots
- Jar

[^1]: On a dry day.`}
	wantText(t, "pandoc.docx", fixture(t, "pandoc.docx"), want)
	wantText(t, "libreoffice.txt", fixture(t, "libreoffice.docx"), want)
}

func TestDocx(t *testing.T) {
	const (
		box     = `<w:txbxContent><w:p>{Box}</w:p></w:txbxContent>`
		tracked = "Tracked changes were read as if accepted."
	)
	for _, c := range []struct{ name, body, content, note string }{
		{"runs", `<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{Fr}<w:proofErr/>{og}<w:r><w:tab/></w:r>{12}<w:r><w:br/></w:r>{a}{ b}</w:p>`, "Frog\t12\na b", ""},
		{"field", `<w:p><w:r><w:instrText>PAGE</w:instrText></w:r><w:hyperlink>{link}</w:hyperlink></w:p>`, "link", ""},
		{"changes", `<w:p><w:del><w:r><w:delText>7</w:delText></w:r></w:del><w:ins>{12}</w:ins><w:moveFrom>{x}</w:moveFrom></w:p>`, "12", tracked},
		{"joined", `<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{a}</w:p><w:p>{b}</w:p>`, "ab", tracked},
		{"box", `<w:p>{po}<w:r><AlternateContent><Choice>` + box + `</Choice><Fallback>` + box + `</Fallback></AlternateContent></w:r>{nd}</w:p>`, "pond\n\nBox", ""},
		{"merged", `<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr><w:p>{a}</w:p><w:p>{b}</w:p></w:tc><w:tc><w:p>{c}</w:p></w:tc></w:tr></w:tbl>`, "| a b | | c |", ""},
		{"left out", `<w:p>{a}<w:r><w:rPr><w:vanish/></w:rPr><w:t>b</w:t></w:r><w:r><blip/><w:commentReference/></w:r></w:p>`, "a", "Comments were left out. Hidden text was left out. Pictures were left out."},
	} {
		wantText(t, c.name, docx(t, c.body), Text{c.content, c.note})
	}
}

func TestDocxPartsAreFoundByTheirLinks(t *testing.T) {
	wantText(t, "a.docx", archive(t, map[string]string{
		"_rels/.rels":                   `<R><Relationship Type="x/officeDocument" Target="/word/document2.xml"/></R>`,
		"word/_rels/document2.xml.rels": `<R><Relationship Type="x/header" Target="h.xml"/><Relationship Type="x/footer" Target="f.xml"/></R>`,
		"word/document2.xml":            string(encodeAs(t, "utf-16le", "\ufeff"+`<?xml version="1.0" encoding="UTF-16"?>`+wordXML(`<w:p>{café}</w:p>`))),
		"word/h.xml":                    wordXML(`<w:p>{Class 7}</w:p>`),
		"word/f.xml":                    wordXML(`<w:p>{1}</w:p>`),
	}), Text{Content: "café\n\n[Header or footer] Class 7"})
}

func TestDocxRefusals(t *testing.T) {
	wantFault(t, "empty", docx(t, `<w:p/>`), fault.UnreadableFile, "empty")
	wantFault(t, "scan", docx(t, `<w:p><blip/></w:p>`), fault.UnreadableFile, "only pictures")
	wantFault(t, "unclosed", docx(t, `<w:p>{a}`), fault.UnreadableFile, "damaged")
	wantFault(t, "deep", docx(t, strings.Repeat("<w:p>", 100_000)), fault.UnreadableFile, "too complex")
	wantFault(t, "long", docx(t, strings.Repeat(`<w:tr><w:gridBefore w:val="16000"/>{a}</w:tr>`, 700)), fault.TooLarge, "20 MiB of text")

	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: 1 << 30}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	wantFault(t, "bomb", bomb.Bytes(), fault.TooLarge, "200 MiB")
}
