package extract

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"glassbox/internal/base/fault"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func encodeAs(t *testing.T, name, text string) []byte {
	t.Helper()
	e, _ := htmlindex.Get(name)
	data, err := e.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wantText(t *testing.T, name string, data []byte, want Text) {
	t.Helper()
	if got, err := Read(t.Context(), name, data, ""); got != want {
		t.Errorf("%s: error %v\n got %.900q\nwant %.900q", name, err, got, want)
	}
}

func wantFault(t *testing.T, name string, data []byte, code fault.Code, part string) {
	t.Helper()
	if got, err := Read(t.Context(), name, data, ""); !fault.Is(err, code) || !strings.Contains(err.Error(), part) {
		t.Errorf("%s: got %.80q, %v; want %s with %q", name, got, err, code, part)
	}
}

func TestRefusalsNameTheCauseWhateverTheFileIsCalled(t *testing.T) {
	for want, data := range map[string][]byte{
		"old format (.doc)": fixture(t, "old.doc"),
		"as CSV":            fixture(t, "sheet.xls"),
		"a spreadsheet":     fixture(t, "sheet.xlsx"),
		"an image":          fixture(t, "picture.png"),
		"as PNG":            []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00"),
		"damaged":           fixture(t, "pandoc.docx")[:3000],
		"password":          append([]byte("\xd0\xcf\x11\xe0"), encodeAs(t, "utf-16le", "EncryptedPackage\x00")...),
		"Unpack it":         archive(t, map[string]string{"a.txt": "a"}),
		"Rich Text":         []byte(`{\rtf1 frog}`),
		"empty":             nil,
		"is empty":          []byte("\ufeff \r\n"),
	} {
		for _, name := range []string{"", "a.txt", "a.docx", "a.html"} {
			wantFault(t, name, data, fault.UnreadableFile, want)
		}
	}
	wantFault(t, "a.txt", []byte("\x7fELF\x02\x01\x01\x00\x00\x00"), fault.UnreadableFile, "binary")
	wantFault(t, "Essay.gdoc", []byte(`{"doc_id":"1a","email":"ada@school.example"}`), fault.UnreadableFile, "only a link")
	wantFault(t, "Frogs.MHTML", []byte("MIME-Version: 1.0\r\nContent-Type: multipart/related"), fault.UnreadableFile, "print it to PDF")
	wantFault(t, "a.pdf", make([]byte, 100), fault.UnreadableFile, "damaged")
}

func TestTextThatResemblesAnotherFormatStaysText(t *testing.T) {
	for name, content := range map[string]string{
		"bmi.csv":  "BMI,age\n21,12\n",
		"spec.md":  "A PDF starts with %PDF-1.7.\n",
		"page.php": "<html><?php echo 1 ?></html>\n",
		"run.log":  "\x1b[31mfailed\x1b[0m\n",
		"main.py":  "if x:\n\tpass  \n\n\n",
	} {
		wantText(t, name, []byte(content), Text{Content: content})
	}
	wantText(t, "a.PDF", []byte("frog"), Text{"frog", "The name ends in .pdf, but the file holds plain text."})
}

func TestSizeLimit(t *testing.T) {
	wantFault(t, "a.txt", make([]byte, MaxBytes+1), fault.TooLarge, "larger than 20 MiB")
	// Each of these bytes is three in UTF-8.
	euros := append([]byte("<meta charset=cp1252>"), bytes.Repeat([]byte{0x80}, MaxBytes/3+1)...)
	wantFault(t, "a", euros, fault.TooLarge, "20 MiB of text")
}
