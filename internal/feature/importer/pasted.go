package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
)

var (
	fence   = lazy.Regexp("(?m)^```.*$")
	hasCurl = lazy.Regexp(`(?m)(^|[\s/|])curl(\.exe)?\s`)
)

const notCode = "Python and JavaScript cannot be read, nor can comments, single quotes or a comma before a closing bracket. " +
	"From a program, print the request with json.dumps or JSON.stringify."

// findJSON gives the one JSON value in a file: all of it, the body of a curl command, or either in a Markdown code fence.
func findJSON(data []byte) ([]byte, error) {
	if utf8.Valid(data) && json.Valid(data) {
		return bytes.TrimSpace(data), nil
	}
	text, err := textfile.Decode(data)
	if errors.Is(err, textfile.ErrBinary) {
		return nil, unreadable("This file is not text in UTF-8, or in UTF-16 with its byte-order mark. If it is an archive, unpack it first. " + wanted)
	} else if err != nil {
		return nil, unreadable("%v", err)
	}
	if parts := fence().Split(text, 4); len(parts) == 3 {
		text = strings.Repeat("\n", strings.Count(parts[0], "\n")) + parts[1] // a message's line is the file's
	}
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		return nil, unreadable("This is empty. " + wanted)
	case trimmed[0] == '{' || trimmed[0] == '[' || json.Valid([]byte(trimmed)):
		return oneValue(text, "The JSON")
	case strings.EqualFold(trimmed[:min(len(trimmed), 14)], "<!doctype html"):
		return nil, unreadable("This is a web page, which is only for reading. To go on with a session, export it as a session file.")
	case hasCurl().MatchString(text):
		body, err := curlBody(text)
		if err != nil {
			return nil, err
		}
		return oneValue(body, "The JSON in this curl command's body")
	}
	return nil, unreadable("This is neither JSON nor a curl command. %s %s", notCode, wanted)
}

// oneValue gives text if it is one JSON value, and otherwise says on which line it stops being that.
func oneValue(text, what string) ([]byte, error) {
	lineOf := func(at int64) int { return strings.Count(text[:at], "\n") + 1 }
	values := json.NewDecoder(strings.NewReader(text))
	var value json.RawMessage
	err := values.Decode(&value)
	if wrong, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := max(wrong.Offset, 1) - 1
		line, _, _ := strings.Cut(text[at:], "\n")
		return nil, unreadable("%s is broken on line %d, from %.24q on: %v. %s", what, lineOf(at), line, wrong, notCode)
	} else if err != nil {
		return nil, unreadable("%s is cut short. Copy or save all of it.", what)
	}
	end := values.InputOffset()
	switch next, err := values.Token(); {
	case errors.Is(err, io.EOF):
		return value, nil
	case next == json.Delim('{') || next == json.Delim('['):
		return nil, unreadable("This holds more than one JSON object; the first ends on line %d. Keep only the request that you want.", lineOf(end))
	}
	return nil, unreadable("%s closes on line %d, but more follows. Remove that, or look for a missing { or [ before it.", what, lineOf(end))
}
