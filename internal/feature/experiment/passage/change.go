package passage

import (
	"bytes"
	"encoding/json"
	"strings"

	"glassbox/internal/base/plainjson"
)

// Change puts other words in a span's place. With none, it leaves the span out.
type Change struct {
	Span
	Words string
}

// Apply makes changes, which are in order and do not overlap. Where a passage
// is left out, the wider of the gaps around it stays, so lines and paragraphs stay apart.
func Apply(text string, changes []Change) string {
	const space = " \t\r\n"
	out, from, asJSON := make([]byte, 0, len(text)), 0, isJSON(text)
	for _, c := range changes {
		out, from = append(out, text[min(from, c.Start):c.Start]...), max(from, c.End)
		if c.Words != "" {
			out = append(out, c.written()...)
			continue
		}
		head, rest := bytes.TrimRight(out, space), strings.TrimLeft(text[from:], space)
		before, after := string(out[len(head):]), text[from:len(text)-len(rest)]
		lines := strings.Count(before, "\n") - strings.Count(after, "\n")
		switch member := asJSON && !c.Quoted; {
		case member && strings.HasPrefix(rest, ","):
			from = len(text) - len(strings.TrimLeft(rest[1:], space))
		case member:
			out = bytes.TrimSuffix(head, []byte(","))
		case len(head) == 0 || rest != "" && (lines > 0 || lines == 0 && before == ""):
			from += len(after)
		default:
			out = head
		}
	}
	return string(append(out, text[from:]...))
}

func (c Change) written() string {
	if !c.Quoted {
		return c.Words
	}
	quoted, _ := plainjson.Marshal(c.Words) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

// Unquote gives the words of a passage that is Quoted, as a person would type them.
func Unquote(written string) string {
	var words string
	if json.Unmarshal([]byte(`"`+written+`"`), &words) != nil {
		return written
	}
	return words
}
