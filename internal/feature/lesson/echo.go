package lesson

import (
	"slices"
	"strings"
	"unicode"

	"glassbox/internal/core/session"
)

// filler are words that any answer might have, so that finding one there shows nothing.
var filler = strings.Fields(`about again and any are because best but can could did does don for guess had has have
	how its just know like love mine most not now one please really remember say tell than that the them they think
	this told very was well what which who why will with would yes you your`)

// stemLength is how far two words must begin alike to count as one, as "favourite" and "favorite" do.
const stemLength = 4

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}

// ownWords are the words in the learner's messages that the lesson did not start with.
func (j judge) ownWords(in session.Point) (own []string) {
	given := wordsOf(j.lesson.Instructions)
	for _, card := range j.lesson.Cards {
		given = append(given, wordsOf(card.Content)...)
	}
	for _, card := range j.Lookup(in.Context) {
		if card.Type != session.User {
			continue
		}
		for _, word := range wordsOf(card.Content) {
			alike := func(other string) bool {
				return other == word || len(word) > stemLength && strings.HasPrefix(other, word[:stemLength])
			}
			if (len(word) > 2 || strings.Trim(word, "0123456789") == "") && !slices.Contains(filler, word) && !slices.ContainsFunc(given, alike) {
				own = append(own, word)
			}
		}
	}
	return own
}

// echoes reports whether an answer uses one of the learner's own words, in the singular or the plural.
func (j judge) echoes(answer string, in session.Point) bool {
	return slices.ContainsFunc(j.ownWords(in), func(word string) bool {
		one := strings.TrimSuffix(word, "s")
		return j.says(answer, one+"|"+one+"s|"+one+"es")
	})
}
