// Package clip shortens text, and never splits a character.
package clip

import (
	"unicode"
	"unicode/utf8"
)

const mark = "…"

// Head returns at most n bytes from the start of text, with no mark.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for back := 1; back < utf8.UTFMax && n > 0 && !utf8.RuneStart(text[n]); back++ {
		n--
	}
	return text[:n]
}

// Bytes is Head, and then an ellipsis if anything was left out.
func Bytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return Head(text, n) + mark
}

// Chars returns at most n characters, and then an ellipsis if anything was left out.
func Chars(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i] + mark
		}
	}
	return text
}

// OneLine gives the text trimmed and as valid UTF-8, with each run of white space and control codes as one space.
func OneLine(text string) string { return Line(text, len(text)) }

// Line is Chars of OneLine, and reads no more of the text than that takes.
func Line(text string, n int) string {
	var line []rune
	gap := false
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			gap = len(line) > 0
			continue
		}
		if gap {
			line, gap = append(line, ' '), false
		}
		if line = append(line, r); len(line) > n {
			return string(line[:n]) + mark
		}
	}
	return string(line)
}

// Tail returns at most n characters from the end of text, after an ellipsis if anything was left out.
func Tail(text string, n int) string {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	if start == 0 {
		return text
	}
	return mark + text[start:]
}
