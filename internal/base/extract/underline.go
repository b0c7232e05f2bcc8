package extract

import (
	"strings"

	"glassbox/internal/base/lazy"
)

// underlinedSigns are how people type the signs that a keyboard lacks.
var underlinedSigns = map[string]rune{"<": '≤', ">": '≥', "+": '±'}

const (
	underlineEnds = string(underlined) + string(underlined+1)
	signsRead     = "An underlined <, > or + was read as ≤, ≥ or ±."
)

var underlinedPiece = lazy.Regexp(string(underlined) + "[^" + underlineEnds + "]*" + string(underlined+1) + "|[" + underlineEnds + "]")

// spellUnderlines writes a sign that is underlined by itself as the one that it stands for, and drops all other underlining.
// lost says that some was dropped already.
func spellUnderlines(t Text, lost bool) Text {
	signs := false
	content := underlinedPiece().ReplaceAllStringFunc(t.Content, func(piece string) string {
		piece = strings.Trim(piece, underlineEnds)
		if sign := underlinedSigns[piece]; sign != 0 {
			signs = true
			return string(sign)
		}
		lost = true
		return piece
	})
	return Text{content, notes(t.Note, when(signs, signsRead), when(lost, "Underlining of text was left out."))}
}
