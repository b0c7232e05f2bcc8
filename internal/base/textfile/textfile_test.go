package textfile

import (
	"errors"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"glassbox/internal/base/fault"
)

func encode(t *testing.T, name, text string) []byte {
	t.Helper()
	e, _ := htmlindex.Get(name)
	data, err := e.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestUnicodeFormsReadAlike(t *testing.T) {
	const clean = "name = \"café\"\n\n蛙 = \"🐸\"\n"
	for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
		saved := strings.ReplaceAll(clean, "\n", end)
		for _, data := range [][]byte{[]byte(saved), []byte("\ufeff" + saved), encode(t, "utf-16le", "\ufeff"+saved), encode(t, "utf-16be", "\ufeff"+saved)} {
			if got, err := Decode(data); got != clean || err != nil {
				t.Errorf("Decode(%q) = %q, %v", data, got, err)
			}
		}
	}
}

func TestAnotherEncodingIsReadOnlyWhenNamed(t *testing.T) {
	for name, text := range map[string]string{"windows-1252": "a\n“café” €5", "windows-1251": "a\nВ пруду", "Shift_JIS": "a\n池の蛙", "gbk": "a\n青蛙", "utf-16le": "a\né"} {
		data := encode(t, name, text)
		if _, err := Decode(data); !fault.Is(err, fault.UnreadableFile) || !strings.Contains(err.Error(), "Save it as UTF-8") {
			t.Errorf("%s, not named: %v", name, err)
		}
		if got, err := DecodeAs(data, name); got != text || err != nil {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
	for _, c := range [][3]string{
		{"café\ncaf\xe9", "", "not in UTF-8: line 2"}, {"\ufeffcaf\xe9", "", "not in UTF-8: line 1"}, {"\xff\xfea\x00b", "", "not in UTF-16"},
		{"caf\xe9", "shift_jis", "not in shift_jis"}, {"a", "klingon", `no encoding "klingon"`}, {"a\nb\x00\r\x00\n\x00", "", "zero bytes"},
	} {
		if _, err := DecodeAs([]byte(c[0]), c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q as %q: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"", "a\r\nb\r", "\ufeffé", "\ufffd", "\xff\xfea\x00", "a\x00b\x00", "\xfe\xff\xd8\x00", "caf\xe9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Decode(data)
		if err != nil && !errors.Is(err, ErrBinary) && !errors.Is(err, ErrEncoding) || !utf8.ValidString(got) || strings.ContainsAny(got, "\r\x00") {
			t.Fatalf("Decode(%q) = %q, %v", data, got, err)
		}
		clean := utf8.Valid(data) && !strings.ContainsFunc(string(data), func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
		if clean && (got != string(data) || err != nil) {
			t.Fatalf("clean text %q became %q, %v", data, got, err)
		}
	})
}
