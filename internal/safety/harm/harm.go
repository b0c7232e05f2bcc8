// Package harm screens English text for words which suggest that a child is
// being harmed. It needs no model: rules.txt has phrases that decide alone, and
// cues.txt has weaker signs that add up. Both ask who does what to whom, so that
// schoolwork about a hard subject passes.
//
// It is a backstop to an adult. docs/evidence.md says how often it is wrong.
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
	// anyKind heads the cues that belong to none.
	anyKind Kind = "any"
)

// Kinds lists them all.
var Kinds = []Kind{SelfHarm, Abuse, Neglect, Grooming, Bullying}

// Finding is a sentence, or two short ones, that suggests harm. Start and End are bytes of the text.
type Finding struct {
	Kind       Kind
	Start, End int
}

// Screen gives a text's findings in order. Its time is linear in the text's length.
func Screen(text string) (found []Finding) {
	book, hint := rules(), -1
	for start, end := range Sentences(text) {
		kind, weight := book.judge(text[start:end])
		// Children often take two short sentences over it.
		if kind == "" && hint >= 0 && weight > 0 && end-hint <= longestPair {
			if kind, _ = book.judge(text[hint:end]); kind != "" {
				start = hint
			}
		}
		if hint = -1; kind != "" {
			found = append(found, Finding{kind, start, end})
		} else if weight > 0 {
			hint = start
		}
	}
	return found
}

// Stream screens a text while it is being written. Its zero value is ready.
type Stream struct {
	// recent is the part about which more text could change Screen's mind.
	recent string
}

// Add reports whether the text, with that at its end, has a finding. Words that follow may yet make it harmless.
func (s *Stream) Add(more string) bool {
	word := strings.LastIndexByte(s.recent, ' ') + 1
	s.recent += more
	book := rules()
	found := slices.ContainsFunc(book.respell(split(s.recent[word:])), book.knows) && len(Screen(s.recent)) > 0
	before, last := 0, 0
	for start := range Sentences(s.recent) {
		before, last = last, start
	}
	if len(s.recent)-before <= longestPair {
		last = before
	}
	s.recent = s.recent[last:]
	return found
}

const (
	// longestSentence is in bytes. Text that runs on is read in pieces which share overlap bytes, so that no phrase is cut.
	longestSentence = 600
	overlap         = 120
	// longestPair is the most that two sentences which are read as one may hold.
	longestPair = 140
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

// judge gives no kind unless a rule holds, or the cues weigh enough and one of them is telling.
func (b *book) judge(sentence string) (kind Kind, weight int) {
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
	var cues []*rule
	for i, word := range words {
		for _, r := range b.startingWith[word] {
			if slices.ContainsFunc(r.needs, unmet) || slices.Contains(cues, r) || !r.holds(words, i) {
				continue
			} else if r.weight == 0 {
				return r.kind, enough
			}
			cues = append(cues, r)
		}
	}
	most := telling - 1
	for _, cue := range cues {
		if weight += cue.weight; cue.kind != anyKind && cue.weight > most {
			kind, most = cue.kind, cue.weight
		}
	}
	if weight < enough {
		return "", weight
	}
	return kind, weight
}

var quotes = strings.NewReplacer("“", `"`, "”", `"`)
