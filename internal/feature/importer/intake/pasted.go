package intake

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
)

var (
	// opener is where an object, or a list of objects, starts. Braces in prose and in $VARIABLES have no key after them.
	opener = lazy.Regexp(`(\[\s*)?\{\s*(["'“‘]|//|#|\w+\s*:)`)
	// shellBody is where a curl command's quoted body starts, or that of the printf which the lab's own command pipes to it.
	shellBody = lazy.Regexp(`(?:\s(?:-d|--data|--data-raw|--data-binary|--json)(?:[\s=]|\\\n)*|^printf '%s' )(\$?['"])\s*\{`)
	command   = lazy.Regexp(`\bcurl(\.exe)?\s`)
	another   = lazy.Regexp(`(?m)\A\s*[{\[]|^\{\s*["']`)
	stray     = lazy.Regexp(`\A\s*(,\s*["']|[}\]])`)
)

// findJSON gives the one JSON value in a file, as it was saved or pasted: in any
// Unicode encoding, inside a fence, prose or a curl command, or as Python or JavaScript prints it.
func findJSON(data []byte) ([]byte, error) {
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); utf8.Valid(data) && json.Valid(data) {
		return bytes.TrimSpace(data), nil
	}
	text, err := textfile.Decode(data)
	switch trimmed := strings.TrimSpace(text); {
	case err != nil:
		return nil, unreadable("This file is not text in UTF-8 or UTF-16. If it is an archive, unpack it first. " + wanted)
	case trimmed == "":
		return nil, unreadable("This is empty. " + wanted)
	case json.Valid([]byte(trimmed)):
		return []byte(trimmed), nil
	case strings.HasPrefix(strings.ToLower(trimmed[:min(len(trimmed), 14)]), "<!doctype html"):
		return nil, unreadable("This is a web page, which is only for reading. To go on with a session, export it as a session file.")
	}
	first := opener().FindStringIndex(text)
	if at := shellBody().FindStringSubmatchIndex(text); at != nil && (first == nil || first[0] >= at[2] || command().MatchString(text[:first[0]])) {
		text = shellWord(text[at[2]:])
		first = opener().FindStringIndex(text)
	}
	if first == nil {
		return nil, errNoJSON
	}
	value, end, err := relax(text, first[0])
	switch rest := text[end:]; {
	case err != nil:
		return nil, err
	case another().MatchString(rest):
		return nil, unreadable("This holds more than one JSON object; the first ends on line %d. Keep only the request that you want.", lineOf(text, end))
	case stray().MatchString(rest):
		return nil, unreadable("The JSON closes on line %d, but more of it follows. Look for a missing { or [ before that.", lineOf(text, end))
	}
	return value, nil
}

func lineOf(text string, at int) int { return strings.Count(text[:at], "\n") + 1 }

// shellWord takes the quoting off the first word of a command line. Nothing is expanded or run.
func shellWord(line string) string {
	var word strings.Builder
	for i := 0; i < len(line); {
		switch c := line[i]; {
		case c == ' ' || c == '\t' || c == '\n':
			return word.String()
		case c == '\'':
			inside, _, _ := strings.Cut(line[i+1:], "'")
			word.WriteString(inside)
			i += len(inside) + 2
		case strings.HasPrefix(line[i:], "$'"):
			inside, end, _ := unquote(line, i+1) // without its end, the JSON inside is reported as cut short
			word.WriteString(inside)
			i = end
		case c == '"':
			for i++; i < len(line) && line[i] != '"'; i++ {
				if line[i] == '\\' && i+1 < len(line) && strings.IndexByte("\"\\$`", line[i+1]) >= 0 {
					i++
				}
				word.WriteByte(line[i])
			}
			i++
		case c == '\\' && i+1 < len(line):
			word.WriteByte(line[i+1])
			i += 2
		default:
			word.WriteByte(c)
			i++
		}
	}
	return word.String()
}
