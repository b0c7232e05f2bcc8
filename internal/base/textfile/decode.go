package textfile

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"glassbox/internal/base/lazy"
)

// Decode reads plain text, such as a settings file, as UTF-8 with "\n" line
// ends and no byte-order mark. It takes UTF-8, UTF-16, UTF-32 and Windows-1252.
// It has no note in which to own up to a bolder guess, so other encodings and
// binary data give fault.UnreadableFile. Empty data is empty text.
func Decode(data []byte) (string, error) {
	text, err := decode(data, "")
	if text.Note != "" && text.Note != readAsWestern {
		return "", errUnknownEncoding
	}
	return text.Content, err
}

var (
	errUnknownEncoding = unreadable("This file's text is not in UTF-8, and its encoding is not certain. Open it, save it as UTF-8 (in Excel, “CSV UTF-8”), and try again.")

	utf16LE = xunicode.UTF16(xunicode.LittleEndian, xunicode.IgnoreBOM)
	utf16BE = xunicode.UTF16(xunicode.BigEndian, xunicode.IgnoreBOM)
)

// decode trusts the bytes before the declared charset, which is often left
// over from before a file was converted.
func decode(data []byte, declared string) (Text, error) {
	if at := Appended(data); at > 0 {
		if tail, err := utf16LE.NewDecoder().Bytes(data[at:]); err == nil {
			data = slices.Concat(data[:at], tail)
		}
	}
	wide := wideEncoding(data)
	if wide != nil {
		converted, err := wide.NewDecoder().Bytes(data)
		if err != nil {
			return Text{}, errBinary
		}
		data = converted
	}
	// DOS programs end a file with Ctrl-Z.
	data = bytes.TrimRight(bytes.TrimLeft(data, "\ufeff"), "\x1a")
	if isBinary(data) {
		return Text{}, errBinary
	}
	var text Text
	if utf8.Valid(data) {
		text.Content = string(data)
		text.Note = when(wide != nil && strings.ContainsRune(text.Content, utf8.RuneError), "Some characters are damaged and appear as \ufffd.")
	} else if content, ok := decodeAs(declared, data); ok {
		text.Content = content
	} else if text, ok = guess(data); !ok {
		return Text{}, errUnknownEncoding
	}
	text.Content = unixLines(text.Content)
	return text, nil
}

// unixLines also mends "\r\r\n", which is "\r\n" converted once too often.
func unixLines(s string) string {
	if !strings.Contains(s, "\r") {
		return s
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(s)
}

// decodeAs fails if the charset is unknown or data is not valid in it.
func decodeAs(charset string, data []byte) (string, bool) {
	e, err := htmlindex.Get(charset)
	if err != nil || strings.HasPrefix(strings.ToLower(charset), "utf") || strings.EqualFold(charset, "unicode") {
		return "", false
	}
	content, err := e.NewDecoder().Bytes(data)
	return string(content), err == nil && !bytes.ContainsRune(content, utf8.RuneError)
}

var charsetDeclaration = lazy.Regexp(`(?i)(?:<meta\s[^>]*charset|<\?xml\s[^>]*encoding|\A(?:.*\n)?#.*coding)\s*[=:]\s*["']?([\w-]+)`)

// declaredCharset finds what an HTML, XML, Python or Ruby file says of itself.
func declaredCharset(data []byte) string {
	if m := charsetDeclaration().FindSubmatch(data[:min(len(data), 16<<10)]); m != nil {
		return strings.Replace(string(m[1]), "latin-1", "latin1", 1)
	}
	return ""
}

// isControl is false for white space, and for what terminal logs are full of.
func isControl(r rune) bool { return r < '\a' || '\r' < r && r < ' ' && r != 0x1b }

func isBinary(data []byte) bool {
	controls := 0
	for _, b := range data {
		if b == 0 {
			return true
		}
		if isControl(rune(b)) {
			controls++
		}
	}
	return controls*20 > len(data)
}

// Appended gives where UTF-16 lines begin in a UTF-8 file, as Windows PowerShell's >> leaves
// them, or 0. Read as UTF-16 from its start, such a file would turn into Chinese.
func Appended(data []byte) int {
	at := bytes.IndexByte(data, 0) - 1
	if at < 2 || !bytes.HasSuffix(data, []byte("\r\x00\n\x00")) || (len(data)-at)%2 != 0 || !utf8.Valid(data[:at]) {
		return 0
	}
	// UTF-16 may start with bytes that pass for ASCII, but not an odd number, and only in Punjabi are they line ends.
	if at%2 == 0 && (data[at-1] != '\n' || data[1] == '\n') || utf16Evidence(data[at:], binary.LittleEndian) == 0 {
		return 0
	}
	return at
}

// wideEncoding recognises UTF-32 by its mark, and UTF-16 with or without one.
func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case hasPrefix(data, "\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case hasPrefix(data, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case hasPrefix(data, "\xff\xfe"):
		return utf16LE
	case hasPrefix(data, "\xfe\xff"):
		return utf16BE
	case len(data)%2 != 0:
		return nil
	}
	sample := data[:min(len(data), 64<<10)]
	little, big := utf16Evidence(sample, binary.LittleEndian), utf16Evidence(sample, binary.BigEndian)
	switch {
	case little > big:
		return utf16LE
	case big > little:
		return utf16BE
	}
	return nil
}

// utf16Evidence counts the ASCII characters in data read as UTF-16. Each has a
// zero byte, which no other text has. It is 0 if that reading is not text.
func utf16Evidence(data []byte, order binary.ByteOrder) int {
	ascii, narrowWords, wantLow := 0, 0, false
	inWord := func(b byte) bool { return b == ' ' || 'a' <= b && b <= 'z' }
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if isControl(r) && r != 0x1a || wantLow != (0xdc00 <= r && r <= 0xdfff) || r >= 0xfffe {
			return 0
		}
		wantLow = 0xd800 <= r && r <= 0xdbff
		if r <= unicode.MaxASCII {
			ascii++
		}
		if inWord(data[i]) && inWord(data[i+1]) {
			narrowWords++
		}
	}
	// Ordinary text with a stray zero byte would otherwise pass for Chinese.
	if units := len(data) / 2; narrowWords*4 > units || ascii*200 < units {
		return 0
	}
	return ascii
}
