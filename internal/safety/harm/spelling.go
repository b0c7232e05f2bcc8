package harm

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// pause is the word that stands for a comma, a colon or a semicolon.
const pause = ","

// split drops case, accents and apostrophes, and gives each pause as a word.
func split(text string) (words []string) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), word[:0]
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
func squeeze(typed string) string {
	word := []rune(typed)
	kept := make([]rune, 0, len(word))
	for start, end := 0, 0; start < len(word); start = end {
		for end < len(word) && word[end] == word[start] {
			end++
		}
		if r := word[start]; unicode.IsDigit(r) || end-start == 2 && strings.ContainsRune("eof", r) {
			kept = append(kept, word[start:end]...)
		} else {
			kept = append(kept, r)
		}
	}
	return string(kept)
}

// sounds pairs letters with what a young writer puts for them. A space is the word's end.
var sounds = [][2]string{
	{"s ", "z "}, {"y ", "ee "}, {"y ", "ie "}, {"y ", "i "}, {"er ", "a "}, {"le ", "el "}, {"le ", "ul "}, {"ing ", "in "},
	{"ked ", "kt "}, {"hed ", "ht "}, {"ur", "er"}, {"ur", "ir"}, {"ir", "ur"}, {"ir", "er"}, {"ou", "u"}, {"ight", "ite"},
	{"ck", "k"}, {"cl", "kl"}, {"cu", "ku"}, {"cr", "kr"}, {"ki", "ci"}, {"kn", "n"}, {"wh", "w"}, {"wr", "r"}, {"ph", "f"},
}

// slips gives a word as a hurried hand types it: with two letters swapped or, in a long word, with one left out.
// Shorter words would too often become other words. It also gives the word with one part spelled as it sounds.
func slips(word string) (all []string) {
	for _, sound := range sounds {
		if spelled := strings.Replace(word+" ", sound[0], sound[1], 1); spelled != word+" " {
			all = append(all, strings.TrimSpace(spelled))
		}
	}
	for i := 1; i < len(word); i++ {
		if i+1 < len(word) && len(word) >= 4 {
			all = append(all, word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:])
		}
		if len(word) >= 7 && i+1 < len(word) {
			all = append(all, word[:i]+word[i+1:])
		}
	}
	return all
}

// stem gives the forms of a word one spelling, which need not be a word: "bruises" and "bruised" are "bruis".
// A short word keeps its e, or "cane" would be "can" and "scared" would be "scar".
func stem(word string) string {
	for i := 2; i < len(word); i++ {
		if word[i-2:i] == word[i-1:i+1] {
			word = squeeze(word) // drawn out, so its doubled letters tell nothing
			break
		}
	}
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	for _, ending := range []string{"ing", "ed", "e"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 && strings.ContainsAny(rest, vowels) {
			if word = rest; short(rest) {
				word += "e"
			}
			break
		}
	}
	if rest, ok := strings.CutSuffix(word, "i"); ok && len(rest) >= 2 {
		word = rest + "y"
	}
	return squeeze(word)
}

const vowels = "aeiouy"

// short reports whether a word's only vowel comes just before its last letter.
func short(word string) bool {
	return strings.IndexAny(word, vowels) == len(word)-2 && !strings.ContainsAny(word[len(word)-1:], vowels+"wx")
}
