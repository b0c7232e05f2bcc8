package textfile

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode/utf32"

	"glassbox/internal/base/fault"
)

func encode(t *testing.T, e encoding.Encoding, s string) []byte {
	t.Helper()
	data, err := e.NewEncoder().Bytes([]byte(s))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func encodeAs(t *testing.T, charset, s string) []byte {
	t.Helper()
	e, err := htmlindex.Get(charset)
	if err != nil {
		t.Fatal(err)
	}
	return encode(t, e, s)
}

func TestUnicodeFormsReadAlike(t *testing.T) {
	for _, clean := range []string{"a\n", "name = \"café\"\n\nfrog = \"🐸\"\n", "Лягушки в пруду\n", "池には一匹の蛙がいます。\n"} {
		for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
			saved := strings.ReplaceAll(clean, "\n", end)
			for _, data := range [][]byte{
				[]byte(saved), []byte("\ufeff" + saved), []byte(saved + "\x1a"),
				encode(t, utf16LE, saved), encode(t, utf16LE, "\ufeff"+saved),
				encode(t, utf16BE, saved), encode(t, utf16BE, "\ufeff"+saved),
				encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), saved),
			} {
				wantText(t, "a.txt", data, Text{Content: clean})
				if got, err := Decode(data); got != clean {
					t.Errorf("Decode(%q) = %q, %v", data, got, err)
				}
			}
		}
	}
}

func TestLinesThatPowerShellAppendedAreRead(t *testing.T) {
	for _, head := range []string{"# Notes\n", "# Café\r\n", "# Frogs\n\n", "\ufeffodd.\n"} {
		data := append([]byte(head), encode(t, utf16LE, "use tabs, café\r\n")...)
		wantText(t, "a.md", data, Text{Content: unixLines(strings.TrimPrefix(head, "\ufeff")) + "use tabs, café\n"})
	}
	for _, whole := range []string{"上海 is large\r\n", "ਪਾਣੀ is water\r\n", "いけ is a pond\r\n"} {
		wantText(t, "a.md", encode(t, utf16LE, whole), Text{Content: unixLines(whole)})
	}
}

func TestWindows1252(t *testing.T) {
	for _, s := range []string{
		"café", "£5", "Größe: 5 m², 20 °C, ½ Maß. „Gruß“ für Jürgen", "A população não é só de São João; ações.",
		"L’été, l’œuvre a été créée « déjà ».", "¿Qué año? ¡Mañana! 1º", "Hyvää päivää, älä mene.", "“a”—b… €5 ™ a×b",
		"José;Zürich\nSøren;Århus\n",
	} {
		data := encode(t, charmap.Windows1252, s)
		wantText(t, "a.csv", data, Text{s, "Read as Windows-1252."})
		if got, err := Decode(data); got != s {
			t.Errorf("Decode(%q) = %q, %v", data, got, err)
		}
	}
	wantText(t, "a.txt", []byte("café\ncaf\xe9"), Text{"café\ncafé", "The file mixes UTF-8 with other bytes, which were read as Windows-1252."})
}

func TestOtherEncodingsAreNamedAsGuesses(t *testing.T) {
	for charset, s := range map[string]string{
		"Shift_JIS":    "池には十二匹の蛙が住んでいます。毎朝、子どもたちが数を数えに来ます。",
		"GB18030":      "池塘里住着十二只青蛙。每天早上，孩子们都会来数一数它们，然后把结果写在本子上。",
		"Big5":         "池塘裡住著十二隻青蛙。每天早上，孩子們都會來數一數它們，然後把結果寫在本子上。",
		"EUC-KR":       "연못에는 개구리 열두 마리가 살고 있습니다. 아이들은 매일 아침 개구리를 세러 옵니다.",
		"Windows-1251": "В пруду живут двенадцать лягушек. Каждое утро дети приходят их считать.",
		"Windows-1250": "V rybníku žije dvanáct žab. Každé ráno je děti přicházejí počítat a výsledek si zapisují do sešitu.",
		"Windows-1254": "Gölette on iki kurbağa yaşıyor. Çocuklar her sabah onları saymaya geliyor ve sonucu bir deftere yazıyor.",
	} {
		data := encodeAs(t, charset, s)
		wantText(t, "a.txt", data, Text{s, "Read as " + charset + ", which is a guess. If the letters look wrong, save the file as UTF-8."})
		if got, err := Decode(data); !fault.Is(err, fault.UnreadableFile) {
			t.Errorf("Decode of %s = %q, %v", charset, got, err)
		}
	}
}

func TestTooLittleToGuessFromIsRefused(t *testing.T) {
	for s, charset := range map[string]string{
		"名前,年齢\n太郎,12\n": "shift_jis", "東京都": "shift_jis", "你好": "gbk", "name,city\nLi,北京\n": "gbk", "да": "windows-1251",
	} {
		wantFault(t, "a.csv", encodeAs(t, charset, s), fault.UnreadableFile, "save it as UTF-8")
	}
	wantFault(t, "a.txt", []byte("some plain text\n\x00 and more of it"), fault.UnreadableFile, "zero bytes")
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"", "a\r\nb\r", "\ufeffé", "\xff\xfea\x00", "a\x00b\x00", "\xfe\xff\xd8\x00", "caf\xe9", "\x93\x8c\x8b\x9e", "\xff\xfe\x00\x00a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Decode(data)
		if err != nil && !fault.Is(err, fault.UnreadableFile) {
			t.Fatalf("error = %v", err)
		}
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\r\x00") || strings.HasPrefix(got, "\ufeff") {
			t.Fatalf("Decode(%q) = %q", data, got)
		}
		clean := utf8.Valid(data) && !strings.ContainsFunc(string(data), func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
		if clean && got != string(data) {
			t.Fatalf("clean text %q became %q, %v", data, got, err)
		}
		if wide, err := Decode(encode(t, utf16LE, "\ufeff"+strings.ReplaceAll(got, "\n", "\r\n"))); clean && wide != got {
			t.Fatalf("%q became %q, %v, when saved as Windows does", got, wide, err)
		}
	})
}
