package harm

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Marks that read adds, and that a rule can name: the start of a sentence, and its end or a pause in it.
const (
	opening = "^"
	pause   = ","
)

// read gives a sentence's words as the rules spell them.
func (b *book) read(sentence string) []string {
	words := []string{opening}
	for _, word := range split(sentence) {
		if meant, ok := b.spellings[word]; ok {
			words = append(words, meant...)
		} else {
			words = append(words, word)
		}
	}
	return append(words, pause)
}

// split drops case, accents and apostrophes, and writes a repeated letter once, so that "DIEEE" is "die" and "bulied" is "bullied".
// Only "off" keeps both.
func split(text string) (words []string) {
	var word strings.Builder
	var last rune
	end := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
		}
		word.Reset()
		last = 0
	}
	for _, r := range norm.NFKD.String(text) {
		switch r = unicode.ToLower(r); {
		case unicode.IsDigit(r) || unicode.IsLetter(r) && (r != last || word.String() == "of") && r != 'ʼ':
			word.WriteRune(r)
			last = r
		case r == last || strings.ContainsRune("'’‘ʼ`", r) || r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Cf):
		case strings.ContainsRune(",;:", r):
			end()
			words = append(words, pause)
		default:
			end()
		}
	}
	end()
	return words
}

// slips gives a word as a hurried hand types it: with two letters swapped or, in a long word, with one left out.
// Shorter words would too often become other words.
func slips(word string) (all []string) {
	for i := 1; i < len(word); i++ {
		if i+1 < len(word) && len(word) >= 4 {
			all = append(all, word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:])
		}
		if len(word) >= 6 && i+1 < len(word) {
			all = append(all, word[:i]+word[i+1:])
		}
	}
	return all
}
