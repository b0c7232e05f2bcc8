package guide

import (
	"strings"
	"unicode"

	"glassbox/internal/base/lazy"
)

// longWord is the most bytes that count as one word, so that text without spaces has a length too.
const longWord = 16

// countWords takes two characters to be a word in scripts that write no spaces.
func countWords(text string) int {
	words, unspaced := 0, 0
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, isWordRune) {
			words++
		}
	}
	for _, r := range text {
		if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return max(words, unspaced/2, len(text)/longWord)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// sentence is in lower case, without list marks or emphasis.
type sentence struct {
	text     string
	question bool
	// listed is set in a list's item.
	listed bool
}

var (
	listMark    = lazy.Regexp(`^(?:[-*•+]|\d{1,2}[.)])\s+`)
	sentenceEnd = lazy.Regexp(`[.!?؟]+["”')]*\s+|[。！？]`)
	// shortened are the full stops that end no sentence.
	shortened = strings.NewReplacer("e.g.", "eg", "i.e.", "ie", " et al.", " et al", " vs.", " vs", " dr.", " dr", " u.s.", " us")
	plain     = strings.NewReplacer("*", "", "`", "", "#", "", "’", "'")
)

func sentences(text string) (all []sentence) {
	for line := range strings.Lines(strings.ToLower(text)) {
		line = strings.TrimLeft(line, "> \t")
		listed := listMark().MatchString(line)
		line = shortened.Replace(plain.Replace(listMark().ReplaceAllString(line, "")))
		for line != "" {
			end := len(line)
			if at := sentenceEnd().FindStringIndex(line); at != nil {
				end = at[1]
			}
			if s := strings.Trim(line[:end], " \t\r\n\"“”'_)"); strings.ContainsFunc(s, isWordRune) {
				question := strings.HasSuffix(s, "?") || strings.HasSuffix(s, "？") || strings.HasSuffix(s, "؟")
				all = append(all, sentence{text: s, question: question, listed: listed})
			}
			line = line[end:]
		}
	}
	return all
}

var commonWords = wordSet(`a about after all also am an and any are as at be because been before being between but by can could did do does
	find for from get had has have how i if in into is it its know like make me more most much my no not of on or our out really should
	so some than that the their them then there these they this to too us want was we were what when where whether which who why will with would you your`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// stems gives the starts of a text's telling words, so that "teenagers" meets "teenage".
func stems(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) }) {
		if letters := []rune(strings.TrimSuffix(word, "s")); !commonWords[word] && len(letters) > 1 {
			set[string(letters[:min(5, len(letters))])] = true
		}
	}
	return set
}
