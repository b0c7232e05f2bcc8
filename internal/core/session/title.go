package session

import (
	"strings"
	"unicode"
)

const titleRunes = 60

// TitleFrom names a session after the start of its first message.
func TitleFrom(message string) string {
	var title []rune
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		runes := []rune(word)
		switch {
		case len(title) == 0 && len(runes) > titleRunes:
			return string(runes[:titleRunes]) + "…"
		case len(title) == 0:
			title = runes
		case len(title)+1+len(runes) > titleRunes:
			return string(title) + "…"
		default:
			title = append(append(title, ' '), runes...)
		}
	}
	return string(title)
}
