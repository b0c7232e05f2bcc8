package redact

import (
	"slices"

	"glassbox/internal/base/secret"
)

// keys removes keys and tokens that their shapes give away.
func (s *scan) keys() {
	for _, key := range secret.Find(s.source) {
		from, _ := slices.BinarySearch(s.origin, int32(key.From))
		to, _ := slices.BinarySearch(s.origin, int32(key.To))
		s.removeBytes(from, to, Secret)
	}
}

// valueEnd gives the end of the unspaced value at token i, less the
// sentence's punctuation.
func (s *scan) valueEnd(i int) int {
	end := i
	for end < i+60 && (end == i || s.glued(end)) && s.at(end).class != syllable && !s.at(end).among("\n\",;。"+gap) {
		end++
	}
	for end > i && s.at(end-1).among(".?)':") {
		end--
	}
	return end
}

// statedSecret reads on from "my password is", but leaves "too short".
func (s *scan) statedSecret(h hit) {
	i := s.skip(h.end, nameLead)
	end := s.valueEnd(i)
	if end == i || s.linked[i] {
		return
	}
	value := s.folded[s.at(i).from:s.at(end-1).to]
	first := s.at(i).word
	switch {
	case len(value) < 4:
	case countDigits(value) > 0 && (s.is(h.start, firstPerson) || len(value) >= 8 && countDigits(value) < len(value)):
		s.remove(i, end, Secret)
	case s.is(h.start, firstPerson) && !common(first) && !wordLike(first):
		s.remove(i, end, Secret)
	}
}

// secretFor reads on from "the password for the library is".
func (s *scan) secretFor(h hit) {
	for j := h.end + 1; j <= h.end+5 && !s.startsSentence(j); j++ {
		if w := s.at(j).word; w == "is" || w == ":" {
			s.statedSecret(hit{h.start, j + 1})
			return
		}
	}
}
