package builtin

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold removes differences of case, width and accent.
func fold(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s)))
}

// unspaced reports whether spaces fail to mark off words in r's script.
func unspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// terms yields what a text is matched by: the stem of each word, and in
// unspaced scripts each character and each pair of neighbours.
func terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := fold(text) + " "
		word, previous := -1, -1
		for i, r := range text {
			alone := unspaced(r)
			inWord := !alone && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r))
			if inWord && word < 0 {
				word = i
			} else if !inWord && word >= 0 {
				if !yield(stem(text[word:i])) {
					return
				}
				word = -1
			}
			if !alone {
				previous = -1
				continue
			}
			end := i + utf8.RuneLen(r)
			if !yield(text[i:end]) || previous >= 0 && !yield(text[previous:end]) {
				return
			}
			previous = i
		}
	}
}

// stem strips common English endings, so that "hope", "hopes" and "hoping" meet.
func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "s", "e", "y", "i"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 {
			word = rest
		}
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] && 'a' <= word[n-1] && word[n-1] <= 'z' {
		return word[:n-1]
	}
	return word
}

// fillers are the words of a question that say nothing about its subject.
const fillers = "a about an and are as at be by did do does for from how i in is it many me much my of on or s " +
	"that the this to was were what when where which who why with 的 了 是 在 吗 什么 什 么"

// queryTerms numbers the query's terms from 0, less fillers and lone kana or letters
// unless it has nothing else.
func queryTerms(query string) map[string]int {
	weak := map[string]bool{}
	for term := range terms(fillers) {
		weak[term] = true
	}
	all, strong := map[string]int{}, map[string]int{}
	for term := range terms(query) {
		if _, seen := all[term]; seen {
			continue
		}
		all[term] = len(all)
		r, size := utf8.DecodeRuneInString(term)
		letter := size == len(term) && unspaced(r) && !unicode.Is(unicode.Han, r)
		if !weak[term] && !letter {
			strong[term] = len(strong)
		}
	}
	if len(strong) == 0 {
		return all
	}
	return strong
}
