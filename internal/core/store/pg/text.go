package pg

import (
	"strings"
	"unicode/utf8"
)

// PostgreSQL's text holds neither NUL nor invalid UTF-8, and a file name, a title
// or a URL can hold both. Each such byte is stored as one of the last 256 code
// points, and so are the bytes of those code points, which makes it reversible.
// All other text is stored as it is, and can be read and searched in psql.
const (
	firstEscape = utf8.MaxRune - 0xff
	// escapeLead starts the UTF-8 of every escape.
	escapeLead = "\xf4\x8f"
)

func escape(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, "\x00") && !strings.Contains(text, escapeLead) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || r >= firstEscape || r == utf8.RuneError && size == 1 {
			r, size = firstEscape+rune(text[0]), 1
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}

func unescape(text string) string {
	if !strings.Contains(text, escapeLead) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if r >= firstEscape {
			out.WriteByte(byte(r - firstEscape))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
