package extract

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/klippa-app/go-pdfium"

	"glassbox/internal/base/fault"
)

func TestPDF(t *testing.T) {
	report := Text{Content: "Pond survey\nThe office staff filed five fluffy findings at the café: “naïve” frogs cost €3.\n" +
		"Animal Count\nFrog 12\nNewt 7\n\nSecond page: Лягушки живут в пруду."}
	for name, want := range map[string]Text{
		"chromium.pdf":       report,
		"owner-password.pdf": report, // AES-256, with object streams
		"cjk.pdf":            {"青蛙在池塘里生活。\n개구리는 연못에 산다.", "Page 1 is blank or damaged."},
		"half-scanned.pdf":   {"First page.\n\nSecond page.", "Pages 3 and 4 are pictures and have no text."},
	} {
		wantText(t, name, fixture(t, name), want)
	}
	wantText(t, "misnamed.txt", fixture(t, "chromium.pdf"), report)
	if got, err := Read(t.Context(), "", fixture(t, "libreoffice.pdf"), ""); !strings.Contains(got.Content, "café.^1 The pond holds 10^3 litres.\n1. Net") {
		t.Errorf("raised numbers: %q, %v", got, err)
	}
}

func TestRightToLeftWordsAreReadFromWhereTheyStand(t *testing.T) {
	wantText(t, "arabic.pdf", fixture(t, "arabic.pdf"), Text{Content: "הצפרדע גרה בבריכה עם 12 דגים\nيعيش الضفدع في البركة الكبيرة"})
	got, err := Read(t.Context(), "", fixture(t, "arabic-mixed.pdf"), "")
	for _, want := range []string{"السلام على الأولاد، لا يوجد 12 سمكة هنا.", "الطالبُ عن DNA في عام ٢٠٢٦", "frog is ضفدع صغير in Arabic.", "قورباغه در برکه زندگی"} {
		if !strings.Contains(got.Content, want) || !strings.Contains(got.Note, "vowel marks") {
			t.Errorf("no %q in %q, %v", want, got, err)
		}
	}
}

// onePage builds a PDF with no index, which PDFium rebuilds. Extra objects count from 5.
func onePage(pageEntries, content string, extra ...string) []byte {
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R" + pageEntries + ">>", stream("", content),
	}, extra...)
	out := []byte("%PDF-1.4\n")
	for i, object := range objects {
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return append(out, "trailer<</Root 1 0 R>>\n%%EOF"...)
}

func stream(entries, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>stream\n%s\nendstream", entries, len(content), content)
}

const helvetica = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"

func TestPDFFormFieldsAreRead(t *testing.T) {
	wantText(t, "form.pdf", onePage(helvetica+"/Annots[5 0 R]", "BT/F 12 Tf 50 700 Td(Answer:)Tj ET",
		"<</Type/Annot/Subtype/Widget/FT/Tx/F 4/Rect[110 695 210 715]/AP<</N 6 0 R>>>>",
		stream("/Subtype/Form/BBox[0 0 100 20]"+helvetica, "BT/F 12 Tf 2 5 Td(twelve)Tj ET"),
	), Text{Content: "Answer:\ntwelve"})
}

func TestPDFRefusals(t *testing.T) {
	const unmapped = "/Resources<</Font<</F<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font" +
		"/Subtype/CIDFontType2/BaseFont/X/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>>>>>"
	for want, data := range map[string][]byte{
		"is a scan":       fixture(t, "scan.pdf"),
		"password":        fixture(t, "password.pdf"),
		"damaged":         fixture(t, "chromium.pdf")[:2000],
		"pages are empty": onePage("", ""),
		"garbled":         onePage(unmapped, "BT/F 12 Tf 50 700 Td<002900550052004a0056>Tj ET"),
	} {
		wantFault(t, "a.pdf", data, fault.UnreadableFile, want)
	}
}

// endlessPDF has 20 levels of drawings, each of which draws the next ten times.
func endlessPDF() []byte {
	next := func(object int) string { return fmt.Sprintf("/Resources<</XObject<</X %d 0 R>>>>", object) }
	var drawings []string
	for i := range 20 {
		drawings = append(drawings, stream("/Subtype/Form/BBox[0 0 9 9]"+next(6+i), strings.Repeat("/X Do ", 10)))
	}
	return onePage(next(5), "/X Do", drawings...)
}

func TestAnEndlessPDFStopsAndTheNextIsRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := withPDFium(ctx, func(p pdfium.Pdfium) error {
		time.AfterFunc(100*time.Millisecond, cancel) // By then PDFium is deep in the drawings.
		return new(pdfReport).read(p, endlessPDF())
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	wantText(t, "next.pdf", onePage(helvetica, "BT/F 12 Tf 50 700 Td(Frog)Tj ET"), Text{Content: "Frog"})
}

func TestAboutPages(t *testing.T) {
	if got := aboutPages([]int{1, 2, 5, 6, 7, 9}, "", "%s"); got != "1, 2, 5–7 and 9" {
		t.Error(got)
	}
}

func BenchmarkPDF(b *testing.B) {
	data := fixture(b, "chromium.pdf")
	for b.Loop() {
		if _, err := Read(b.Context(), "", data, ""); err != nil {
			b.Fatal(err)
		}
	}
}
