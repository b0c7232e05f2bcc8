package secret

import (
	"html"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"glassbox/internal/base/lazy"
)

var (
	entity = lazy.Regexp(`^&(?:[a-zA-Z]{2,8}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});`)
	// meta is a character of several bytes as cat -v shows it, and byteCode one byte as Python or a shell does.
	meta     = lazy.Regexp(`^M-[B-t](?:M-(?:\^[@-_]|[ -?])){1,3}`)
	byteCode = lazy.Regexp(`^(?:x[0-9a-fA-F]{2}|[23][0-7]{2})`)
)

// view is a text without its escapes, so that a value is found however it was written:
// in JSON at any depth, in an address, in HTML, for a shell, as bytes, in colour, or in UTF-16.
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
		if c := source[i]; c != '\\' && c != '%' && c != '\x1b' && c != 0 && c != '&' && c != '\'' && c != 'M' {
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
	case '&':
		code := entity().FindString(s)
		if plain = html.UnescapeString(code); plain == code {
			return "", 0
		}
		return plain, len(code)
	case '\'':
		for _, quote := range []string{`'"'"'`, `'\''`} {
			if strings.HasPrefix(s, quote) {
				return "'", len(quote)
			}
		}
		return "", 0
	case 'M':
		return readMeta(s)
	}
	size = len(s) - len(strings.TrimLeft(s, `\`))
	if size == len(s) {
		return "", size
	}
	if i := strings.IndexByte("nrt", s[size]); i >= 0 {
		return "\n\r\t"[i : i+1], size + 1
	}
	if code := byteCode().FindString(s[size:]); code != "" {
		n, _ := strconv.ParseUint("0"+code, 0, 8) // the pattern admits only bytes
		if n == '\x1b' && colourEnd(s, size+len(code)) > 0 {
			return "", colourEnd(s, size+len(code))
		}
		return string([]byte{byte(n)}), size + len(code)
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

func readMeta(s string) (plain string, size int) {
	if !strings.HasPrefix(s, "M-") {
		return "", 0
	}
	code := meta().FindString(s)
	var char []byte
	for rest := code; rest != ""; rest = rest[3:] {
		c := rest[2]
		if c == '^' && char != nil {
			c, rest = rest[3]-'@', rest[1:]
		}
		char = append(char, c|0x80)
	}
	if !utf8.Valid(char) {
		return "", 0
	}
	return string(char), len(code)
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
