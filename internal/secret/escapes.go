package secret

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// view is a text without its escapes, so that a value is found however it was written:
// in JSON at any depth, in an address, for a shell, in colour, or in UTF-16.
type view struct {
	text    string
	escapes []escape
}

// escape is source[from:to], which became text[at:at+size].
type escape struct{ from, to, at, size int }

func unescape(source string) view {
	var v view
	var out strings.Builder
	done := 0
	for i := 0; i < len(source); i++ {
		if c := source[i]; c != '\\' && c != '%' && c != '\x1b' && c != 0 {
			continue
		}
		plain, size := readEscape(source[i:])
		if size == 0 {
			continue
		}
		if done == 0 {
			out.Grow(len(source))
		}
		out.WriteString(source[done:i])
		v.escapes = append(v.escapes, escape{i, i + size, out.Len(), len(plain)})
		out.WriteString(plain)
		done = i + size
		i = done - 1
	}
	if v.text = source; done > 0 {
		out.WriteString(source[done:])
		v.text = out.String()
	}
	return v
}

// readEscape gives what the escape at the start of s stands for, and its length, which is 0 if there is none.
func readEscape(s string) (plain string, size int) {
	switch s[0] {
	case 0:
		return "", 1
	case '%':
		if n, ok := hexAt(s, 1, 2); ok {
			return string([]byte{byte(n)}), 3
		}
		return "", 0
	case '\x1b':
		return "", colourEnd(s, 1)
	}
	size = len(s) - len(strings.TrimLeft(s, `\`))
	if size == len(s) {
		return "", size
	}
	if i := strings.IndexByte("nrt", s[size]); i >= 0 {
		return "\n\r\t"[i : i+1], size + 1
	}
	n, ok := hexAt(s, size+1, 4)
	if s[size] != 'u' || !ok {
		_, width := utf8.DecodeRuneInString(s[size:])
		return s[size : size+width], size + width
	}
	end := size + 5
	if low, ok := hexAt(s, end+size+1, 4); ok && utf16.IsSurrogate(n) && s[end] == '\\' {
		return string(utf16.DecodeRune(n, low)), end + size + 5
	} else if n == '\x1b' && colourEnd(s, end) > 0 {
		return "", colourEnd(s, end)
	}
	return string(n), end
}

func hexAt(s string, at, digits int) (rune, bool) {
	if at+digits > len(s) || strings.Trim(s[at:at+digits], "0123456789abcdefABCDEF") != "" {
		return 0, false
	}
	n, err := strconv.ParseUint(s[at:at+digits], 16, 16)
	return rune(n), err == nil
}

// colourEnd is where a terminal code ends whose bracket is at that offset, or 0.
func colourEnd(s string, at int) int {
	rest, ok := strings.CutPrefix(s[at:], "[")
	if rest = strings.TrimLeft(rest, "0123456789;"); !ok || rest == "" || rest[0] != 'm' && rest[0] != 'K' {
		return 0
	}
	return len(s) - len(rest) + 1
}

// source gives the stretch of the source that became the byte at an offset.
func (v view) source(at int) (from, to int) {
	i := sort.Search(len(v.escapes), func(i int) bool { return v.escapes[i].at > at }) - 1
	if i < 0 {
		return at, at + 1
	}
	e := v.escapes[i]
	if past := at - e.at - e.size; past >= 0 {
		return e.to + past, e.to + past + 1
	}
	return e.from, e.to
}

// locate moves spans of the view to the source. None splits an escape.
func (v view) locate(spans []Span) []Span {
	for i := range spans {
		s := &spans[i]
		from, _ := v.source(s.From)
		_, s.To = v.source(s.To - 1)
		s.From = from
	}
	return spans
}
