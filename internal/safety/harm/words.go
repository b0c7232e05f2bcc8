package harm

import (
	"slices"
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
	return slices.Concat([]string{opening}, b.respell(split(sentence)), []string{pause})
}

func (b *book) respell(typed []string) (words []string) {
	for _, word := range typed {
		if meant, ok := b.spellings[word]; ok {
			words = append(words, meant...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

// split drops case, accents and apostrophes, and gives each pause as a word.
func split(text string) (words []string) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			words, word = append(words, squeeze(word)), word[:0]
		}
	}
	for _, r := range norm.NFKD.String(text) {
		switch {
		case strings.ContainsRune("'’‘ʼ`", r) || r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Cf):
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			word = append(word, unicode.ToLower(r))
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

// squeeze writes a repeated letter once, so that "dieee" is "die" and "bulied" is "bullied".
// Two of e, o or f stay, or "noose" would be "nose" and "off" would be "of".
func squeeze(word []rune) string {
	short := make([]rune, 0, len(word))
	for start, end := 0, 0; start < len(word); start = end {
		for end < len(word) && word[end] == word[start] {
			end++
		}
		if r := word[start]; unicode.IsDigit(r) || end-start == 2 && strings.ContainsRune("eof", r) {
			short = append(short, word[start:end]...)
		} else {
			short = append(short, r)
		}
	}
	return string(short)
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
