// Package harm screens English text for words which suggest that a child is
// being harmed. It needs no provider: at first use it trains a linear classifier
// on the sentences in examples/, read through the word classes in words.txt.
//
// It is a backstop to an adult. docs/evidence.md says how often it is wrong.
package harm

import (
	"iter"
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

// Finding is a sentence, or two short ones, that suggests harm. Start and End are bytes of the text.
type Finding struct {
	Kind       Kind
	Start, End int
}

// Train does now what the first use would otherwise wait for.
func Train() { trained() }

// Screen gives a text's findings in order. Its time is linear in the text's length.
// A sentence must be plainer to be found in a long text than when it stands alone.
func Screen(text string) []Finding {
	return trained().screen(text, caution(len(text)), speechRise)
}

// screen raises the bar by forSpeech for a sentence that has a quotation mark or stands between two.
func (c *classifier) screen(text string, caution, forSpeech float64) (found []Finding) {
	// before is the start of the sentence before, unless that is in a finding.
	before, riseBefore := -1, 0.0
	read, quoting := 0, false
	for start, end := range Sentences(text) {
		// A quotation that is never closed ends with its paragraph.
		quoting = quoting && strings.Count(text[min(read, start):start], "\n") < 2
		marks, rise := strings.Count(straightened(text[min(read, end):end]), `"`), 0.0
		if quoting || marks > 0 {
			rise = forSpeech
		}
		read, quoting = end, quoting != (marks%2 == 1)

		kind := c.judge(text[start:end], caution, rise)
		// Children often take two sentences over it.
		if kind == "" && before >= 0 && end-before <= longestPair {
			if kind = c.judge(text[before:end], caution, pairRise+max(rise, riseBefore)); kind != "" {
				start = before
			}
		}
		if before, riseBefore = start, rise; kind != "" {
			found, before = append(found, Finding{kind, start, end}), -1
		}
	}
	return found
}

// Stream screens a text while it is being written. Its zero value is ready.
type Stream struct {
	// recent is the part about which more text could change Screen's mind.
	recent string
	reader *classifier
}

// Add reports whether the text, with that at its end, has a finding. Words that follow may yet make it harmless.
// Since half a sentence is easily mistaken, it asks as much as Screen does of a long text: Screen may find more in a short one.
func (s *Stream) Add(more string) bool {
	if s.recent += more; s.reader == nil {
		s.reader = new(*trained())
		s.reader.lexicon = new(*s.reader.lexicon)
		s.reader.starts = new([3]start)
	}
	found := len(s.reader.screen(s.recent, 1, 0)) > 0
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
	longestPair = 200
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
