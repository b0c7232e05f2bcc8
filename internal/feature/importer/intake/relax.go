package intake

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"glassbox/internal/base/lazy"
)

var (
	word      = lazy.Regexp(`\A[\w.+$-]+`)
	constants = map[string]string{"True": "true", "False": "false", "None": "null", "undefined": "null"}
	escapes   = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", 'b': "\b", 'f': "\f", '\n': "", '/': "/", '\\': `\`, '"': `"`, '\'': "'", '`': "`"}
	hexDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}
)

// relax rewrites the object or list at text[start] as strict JSON, and says where it ended. It takes what
// Python and JavaScript print and people type: other quotes, bare keys, comments and trailing commas.
// It is a loop and not a parser of those languages, so no depth of nesting can exhaust the stack.
func relax(text string, start int) (value []byte, end int, err error) {
	var out bytes.Buffer
	quoter := json.NewEncoder(&out)
	quoter.SetEscapeHTML(false)
	quote := func(s string) {
		_ = quoter.Encode(s) // a string always encodes
		out.Truncate(out.Len() - 1)
	}
	// Line ends are kept, so that a fault in the result is on the same line as in the text.
	depth, comma, i := 0, -1, start
	for depth > 0 || i == start {
		if i >= len(text) {
			return nil, 0, unreadable("The JSON is cut short: it ends on line %d with a { or [ still open. Copy or save all of it.", lineOf(text, len(strings.TrimSpace(text))))
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		rest, next := text[i:], i+size
		switch {
		case unicode.IsSpace(r) || r == '\u200b':
			if i = next; r == '\n' {
				out.WriteByte('\n')
			}
			continue
		case r == '#' || strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment)
			continue
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest, "*/")
			out.WriteString(strings.Repeat("\n", strings.Count(comment, "\n")))
			i += len(comment) + 2
			continue
		case r == '"' || r == '\'' || r == '`' && !strings.HasPrefix(rest, "```"):
			var inside string
			var closed bool
			if inside, next, closed = unquote(text, i); !closed {
				return nil, 0, unreadable("The JSON is cut short, or lacks a quotation mark: the text that opens on line %d never closes.", lineOf(text, i))
			}
			quote(inside)
			out.WriteString(strings.Repeat("\n", strings.Count(text[i:next], "\n")))
		case strings.ContainsRune("{[", r):
			depth++
			out.WriteRune(r)
		case strings.ContainsRune("}]", r):
			if depth--; comma >= 0 {
				out.Bytes()[comma] = ' '
			}
			out.WriteRune(r)
		case r == ',' || r == ':':
			out.WriteRune(r)
		case strings.ContainsRune("“”‘’", r):
			return nil, 0, unreadable(`Line %d has curly quotation marks, as a word processor makes them. Replace them with straight ones (").`, lineOf(text, i))
		default:
			name := word().FindString(rest)
			switch next = i + len(name); {
			case name != "" && strings.HasPrefix(strings.TrimLeft(text[next:], " "), ":"):
				quote(name)
			case constants[name] != "":
				out.WriteString(constants[name] + " ")
			case json.Valid([]byte(name)):
				out.WriteString(name + " ")
			default:
				line, _, _ := strings.Cut(rest, "\n")
				return nil, 0, unreadable("Line %d is not JSON from %.24q on. If that is code or a placeholder, put its value there.", lineOf(text, i), line)
			}
		}
		if i, comma = next, -1; r == ',' {
			comma = out.Len() - 1
		}
	}
	if wrong, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(out.Bytes(), new(json.RawMessage))); ok {
		line := lineOf(text, start) + bytes.Count(out.Bytes()[:wrong.Offset], []byte("\n"))
		return nil, 0, unreadable("The JSON is broken on line %d: %v. Look for a missing comma, colon or bracket there.", line, wrong)
	}
	return out.Bytes(), i, nil
}

// unquote reads the string whose quotation mark is at text[at], with the escapes of JSON, Python and JavaScript.
func unquote(text string, at int) (inside string, end int, closed bool) {
	var out strings.Builder
	for i := at + 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == text[at]:
			return out.String(), i + 1, true
		case c != '\\' || i+1 == len(text):
			out.WriteByte(c)
		default:
			if meant, known := escapes[text[i+1]]; known {
				out.WriteString(meant)
				i++
			} else if r, size := codePoint(text[i:]); size > 0 {
				out.WriteRune(r)
				i += size - 1
			} else {
				out.WriteByte(c)
			}
		}
	}
	return out.String(), len(text), false
}

// codePoint reads an escape such as \u00e9, or two that make a pair. Its size is 0 if text starts with none.
func codePoint(text string) (r rune, size int) {
	one := func(text string) (rune, int) {
		if len(text) < 2 || text[0] != '\\' || len(text) < 2+hexDigits[text[1]] {
			return 0, 0
		}
		size := 2 + hexDigits[text[1]]
		n, err := strconv.ParseUint(text[2:size], 16, 31)
		if err != nil {
			return 0, 0
		}
		return rune(n), size
	}
	r, size = one(text)
	low, more := one(text[size:])
	if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
		return pair, size + more
	}
	return r, size
}
