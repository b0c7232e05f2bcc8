package shell

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/lazy"
)

// terminalCode matches a colour, a cursor movement or a window title.
var terminalCode = lazy.Regexp(`^\x1b(\[[0-9;?]{0,40}[A-Za-z]|\][^\a\x1b\n]{0,300}(\a|\x1b\\)|\(B)`)

// next is data's first character as it is shown, and its length in data.
// Terminal codes are dropped; other controls and invalid bytes are spelt out.
func next(data []byte) (shown string, size int) {
	r, size := utf8.DecodeRune(data)
	switch {
	case r == '\r' && len(data) > 1 && data[1] == '\n':
		return "\n", 2
	case r == '\r' || r == '\n':
		return "\n", 1
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf(`\x%02x`, data[0]), 1
	case r == '\t' || !unicode.IsControl(r):
		return string(data[:size]), size
	case r == '\x1b':
		if code := terminalCode().Find(data[:min(len(data), 400)]); code != nil {
			return "", len(code)
		}
	}
	return fmt.Sprintf(`\x%02x`, r), size
}

// wholeLine is how much is given up so that a cut falls between lines.
const wholeLine = 200

// fromStart shows the start of data in at most room bytes, and says how much of data that was.
func fromStart(data []byte, room int) (text string, used int) {
	var out strings.Builder
	lineOut, lineUsed := 0, 0
	for used < len(data) {
		shown, size := next(data[used:])
		if out.Len()+len(shown) > room {
			if lineOut > 0 && out.Len()-lineOut < wholeLine {
				return out.String()[:lineOut], lineUsed
			}
			break
		}
		out.WriteString(shown)
		if used += size; shown == "\n" {
			lineOut, lineUsed = out.Len(), used
		}
	}
	return out.String(), used
}

// fromEnd is fromStart for the end of data.
func fromEnd(data []byte, room int) (text string, used int) {
	text, used = fromStart(data, 4*len(data))
	drop := func() string {
		shown, size := next(data[len(data)-used:])
		text, used = text[len(shown):], used-size
		return shown
	}
	shown := "\n"
	for len(text) > room {
		shown = drop()
	}
	if end := strings.IndexByte(text, '\n'); end >= 0 && end < min(wholeLine, len(text)-1) {
		for shown != "\n" {
			shown = drop()
		}
	}
	return text, used
}

// isBinary tells a program or a picture from text that has a few odd bytes, such as a list separated by NULs.
func isBinary(data []byte) bool {
	sample := data[:min(len(data), 2000)]
	text, _ := fromStart(sample, 4*len(sample))
	return bytes.IndexByte(sample, 0) >= 0 && len(text) > len(sample)*7/4
}
