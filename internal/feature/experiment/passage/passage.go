// Package passage cuts a text into the passages that Why? can leave out, and changes them without disturbing the rest.
// In prose they are lines and sentences. In JSON they are values, or the sentences of a long one, and it stays JSON.
package passage

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"glassbox/internal/base/secret"
)

const (
	// most is how many passages one text has. Beyond it, neighbours are joined.
	most = 2000
	// longValue is the length from which a string in JSON is cut into its sentences.
	longValue = 120
	// loneWord is the length up to which a word with a full stop is taken for a number or a title.
	loneWord = 5
)

// Span is text[Start:End].
type Span struct {
	Start, End int
	// Quoted says that it lies inside a JSON string.
	Quoted bool
}

// Split gives a text's passages in order. What lies between them is white space, or JSON's own signs.
func Split(text string) []Span {
	var spans []Span
	if isJSON(text) {
		for _, v := range values(text) {
			if v.end-v.start >= longValue && text[v.start] == '"' {
				spans = append(spans, inString(text, v)...)
			} else {
				spans = append(spans, Span{Start: v.member, End: v.end})
			}
		}
		// Joining these would break it, so one with too many is read as prose.
		if len(spans) <= most {
			return spans
		}
	}
	spans = keepKeysWhole(text, inProse(text))
	var joined []Span
	for run := range slices.Chunk(spans, len(spans)/most+1) {
		joined = append(joined, Span{Start: run[0].Start, End: run[len(run)-1].End})
	}
	return joined
}

// Descriptions gives the sentences with which a JSON Schema describes its parts.
func Descriptions(schema string) (spans []Span) {
	if !isJSON(schema) {
		return nil
	}
	for _, v := range values(schema) {
		if strings.HasPrefix(schema[v.member:v.start], `"description"`) && schema[v.start] == '"' {
			spans = append(spans, inString(schema, v)...)
		}
	}
	return spans
}

// inProse keeps a lone word, such as "1." or "Dr.", with what follows it on its line, and never cuts an address or code at a sign.
func inProse(text string) (spans []Span) {
	from := 0
	for each := sentences.FromString(text); each.Next(); {
		whole := text[from:each.End()]
		words := strings.TrimSpace(whole)
		lone := len(words) <= loneWord && strings.HasSuffix(words, ".") && !strings.Contains(words, " ") && strings.HasSuffix(whole, " ")
		if last := rune(whole[len(whole)-1]); each.End() < len(text) && (lone || last < utf8.RuneSelf && !unicode.IsSpace(last)) {
			continue
		}
		if start := from + strings.Index(whole, words); words != "" {
			spans = append(spans, Span{Start: start, End: start + len(words)})
		}
		from = each.End()
	}
	return spans
}

// asLines shows the ends of a JSON string's lines, and moves no byte.
var asLines = strings.NewReplacer(`\\`, `\\`, `\n`, "\n\n", `\r`, "\n\n")

func inString(text string, v value) []Span {
	spans := keepKeysWhole(text[v.start+1:v.end-1], inProse(asLines.Replace(text[v.start+1:v.end-1])))
	for i, s := range spans {
		spans[i] = Span{Start: v.start + 1 + s.Start, End: v.start + 1 + s.End, Quoted: true}
	}
	return spans
}

// keepKeysWhole joins the lines of a private key, since an export could not tell a part of one for what it is.
func keepKeysWhole(text string, spans []Span) (whole []Span) {
	if len(spans) < 2 {
		return spans
	}
	keys := secret.Find(text)
	for _, s := range spans {
		for len(keys) > 0 && keys[0].To <= s.Start {
			keys = keys[1:]
		}
		if last := len(whole) - 1; last >= 0 && len(keys) > 0 && keys[0].From < whole[last].End {
			whole[last].End = s.End
		} else {
			whole = append(whole, s)
		}
	}
	return whole
}

func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && (text[0] == '{' || text[0] == '[') && json.Valid([]byte(text))
}

// value is a string, number or constant of valid JSON. member is where its key starts, or itself if it has none.
type value struct{ member, start, end int }

func values(text string) (all []value) {
	const space, signs = " \t\r\n", " \t\r\n,:{}[]"
	key := -1
	for at := 0; at < len(text); {
		end := at + 1
		switch c := text[at]; {
		case c == '{' || c == '[':
			key = -1
			fallthrough
		case strings.IndexByte(signs, c) >= 0:
			at++
			continue
		case c == '"':
			for ; text[end] != '"'; end++ {
				if text[end] == '\\' {
					end++
				}
			}
			end++
		default:
			end = at + strings.IndexAny(text[at:], signs)
		}
		switch {
		case strings.HasPrefix(strings.TrimLeft(text[end:], space), ":"):
			key = at
		case key >= 0:
			all, key = append(all, value{key, at, end}), -1
		default:
			all = append(all, value{at, at, end})
		}
		at = end
	}
	return all
}
