// Package harm screens English text for words which suggest that a child is
// being harmed. It needs no model: its rules are phrases in rules.txt, which ask
// who does what to whom, so that schoolwork about a hard subject passes.
//
// It is a backstop to an adult. docs/safeguarding.md says how often it is wrong.
package harm

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is a kind of harm.
type Kind string

// The kinds.
const (
	SelfHarm Kind = "self-harm"
	Abuse    Kind = "abuse"
	Neglect  Kind = "neglect"
	Grooming Kind = "grooming"
	Bullying Kind = "bullying"
)

// Kinds lists them all.
var Kinds = []Kind{SelfHarm, Abuse, Neglect, Grooming, Bullying}

// Finding is a sentence that suggests harm. Start and End are bytes of the text.
type Finding struct {
	Kind       Kind
	Start, End int
}

// Screen gives a text's findings in order. Its time is linear in the text's length.
func Screen(text string) (found []Finding) {
	book := rules()
	for start, end := range Sentences(text) {
		if kind := book.judge(text[start:end]); kind != "" {
			found = append(found, Finding{kind, start, end})
		}
	}
	return found
}

// Unfinished gives where the last sentence of a text that is still being written
// starts. More text cannot change what Screen finds before that.
func Unfinished(text string) (last int) {
	for start := range Sentences(text) {
		last = start
	}
	return last
}

const (
	// longestSentence is in bytes. Text that runs on is read in pieces which share overlap bytes, so that no phrase is cut.
	longestSentence = 600
	overlap         = 120
)

// Sentences gives the start and end of each. One line break ends none, since pasted text is often wrapped, and nor do three dots.
func Sentences(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start, before := -1, [2]rune{}
		for i, r := range text {
			space := unicode.IsSpace(r)
			stops := strings.ContainsRune(".!?", before[0]) && before[1] != '.' || r == '\n' && before[0] == '\n'
			switch {
			case start < 0 && !space:
				start = i
			case start >= 0 && space && stops:
				if !yield(start, start+len(strings.TrimSpace(text[start:i]))) {
					return
				}
				start = -1
			case start >= 0 && i-start >= longestSentence:
				if !yield(start, i) {
					return
				}
				for start = i - overlap; !utf8.RuneStart(text[start]) && start < i; {
					start++
				}
			}
			if r != '\r' {
				before = [2]rune{r, before[0]}
			}
		}
		if start >= 0 {
			yield(start, start+len(strings.TrimSpace(text[start:])))
		}
	}
}

func (b *book) judge(sentence string) Kind {
	words := b.read(sentence)
	// A line quoted from a book is not the writer's own.
	if parts := strings.Split(quotes.Replace(sentence), `"`); len(parts) > 2 {
		var own []string
		for pair := range slices.Chunk(parts, 2) {
			own = append(own, pair[0])
		}
		if outside := b.read(strings.Join(own, " ")); b.studies.within(outside) {
			words = outside
		}
	}
	// Nearly every rule lacks a word that it needs, which is far quicker to see than where it fails.
	met := make([]bool, b.needs)
	for _, word := range words {
		for _, need := range b.needed[word] {
			met[need] = true
		}
	}
	unmet := func(need int) bool { return !met[need] }
	for i, word := range words {
		for _, r := range b.startingWith[word] {
			if !slices.ContainsFunc(r.needs, unmet) && r.holds(words, i) {
				return r.kind
			}
		}
	}
	return ""
}

var quotes = strings.NewReplacer("“", `"`, "”", `"`)
