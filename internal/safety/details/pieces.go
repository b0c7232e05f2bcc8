package details

import (
	"encoding/json"
	"strings"

	"glassbox/internal/base/lazy"
)

// Form says how a text is written, and so which pieces of it may hold a person's words.
type Form int

const (
	// Prose may be JSON, or hold a fenced block of Python or JavaScript.
	Prose Form = iota
	// FileName keeps its extension.
	FileName
	// Python and JavaScript are code, of which only comments and strings can change.
	Python
	JavaScript
	// Data is what a program reads or prints, and is judged as its strings are.
	Data
)

// CodeForm is the form of code in a language, named as a cell, a fence or a file's extension names it. Any other gives Prose.
func CodeForm(language string) Form {
	return map[string]Form{"python": Python, "py": Python, "javascript": JavaScript, "js": JavaScript}[strings.ToLower(language)]
}

// piece is a range of bytes. Whatever is put in place of part of it, the text round it keeps its syntax.
type piece struct {
	from, to int
	// cuesOnly spares the made-up names of a program's data.
	cuesOnly bool
}

const quoted = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

var (
	fence      = lazy.Regexp("(?s)```(\\w+)[ \t\r]*\n(.*?)(?:```|$)")
	extension  = lazy.Regexp(`\.\w{1,4}$`)
	jsonString = lazy.Regexp(`"((?:\\.|[^"\\])*)"(\s*:)?`)
	// The first group of each is a comment.
	wordsInCode = map[Form]lazy.Pattern{
		Python:     lazy.Regexp(`#(.*)|"""(?s:.*?)"""|'''(?s:.*?)'''|` + quoted),
		JavaScript: lazy.Regexp(`//(.*)|/\*(?s:.*?)\*/|` + "`(?s:\\\\.|[^`\\\\])*`|" + quoted),
	}
	// plainRun's group is a stretch with no escape or blank to fill in.
	plainRun = lazy.Regexp(`\\(?:u[0-9a-fA-F]{4}|(?s:.))|\$?\{[^{}]*\}|([^\\{$]+)`)
)

func piecesOf(text string, form Form) (pieces []piece) {
	switch trimmed := strings.TrimSpace(text); {
	case form == Data:
		return []piece{{0, len(text), true}}
	case form == FileName:
		return []piece{{to: len(text) - len(extension().FindString(text))}}
	case form != Prose:
		return codePieces(text, 0, len(text), form)
	case (strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[")) && json.Valid([]byte(text)):
		for _, m := range jsonString().FindAllStringSubmatchIndex(text, -1) {
			if isKey := m[4] >= 0; !isKey {
				pieces = append(pieces, stringPieces(text, m[2], m[3], false)...)
			}
		}
		return pieces
	}
	done := 0
	for _, m := range fence().FindAllStringSubmatchIndex(text, -1) {
		if code := CodeForm(text[m[2]:m[3]]); code != Prose {
			pieces = append(append(pieces, piece{from: done, to: m[0]}), codePieces(text, m[4], m[5], code)...)
			done = m[1]
		}
	}
	return append(pieces, piece{from: done, to: len(text)})
}

func codePieces(text string, from, to int, form Form) (pieces []piece) {
	for _, m := range wordsInCode[form]().FindAllStringSubmatchIndex(text[from:to], -1) {
		start, end := from+m[0], from+m[1]
		switch found := text[start:end]; {
		case m[2] >= 0:
			pieces = append(pieces, piece{from: from + m[2], to: end})
		case found[0] == '/':
			pieces = append(pieces, piece{from: start + 2, to: end - 2})
		case len(found) >= 6 && found[1] == found[0]:
			pieces = append(pieces, stringPieces(text, start+3, end-3, true)...)
		default:
			pieces = append(pieces, stringPieces(text, start+1, end-1, true)...)
		}
	}
	return pieces
}

func stringPieces(text string, from, to int, cuesOnly bool) (pieces []piece) {
	for _, m := range plainRun().FindAllStringSubmatchIndex(text[from:to], -1) {
		if m[2] >= 0 {
			pieces = append(pieces, piece{from + m[2], from + m[3], cuesOnly})
		}
	}
	return pieces
}
