package redact

import (
	"slices"

	"glassbox/internal/base/secret"
)

var (
	// unspaced is a value, less its sentence's punctuation.
	unspaced = anchored(`[^\s",;。\x00\p{Han}]{3,}[^\s",;。\x00\p{Han}.?)':]`)
	forWhat  = anchored(`(?:for|to) (?:[^\s:.]+ ?){1,5}?(?: is\b|:)`)
)

// keys removes keys and tokens that their shapes give away.
func (s *scan) keys() {
	for _, key := range secret.Find(s.source) {
		from, _ := slices.BinarySearch(s.origin, int32(key.From))
		to, _ := slices.BinarySearch(s.origin, int32(key.To))
		s.removeBytes(from, to, Secret)
	}
}

// statedSecret reads on from "my password is" and "the password for the library is", but leaves "too short".
func (s *scan) statedSecret(h hit) {
	i := s.skip(s.past(forWhat, h.end), nameLead)
	value, first := s.ahead(unspaced, s.at(i).from), s.at(i).word
	digits, own := countDigits(value), s.is(h.start, firstPerson)
	if !s.linked[i] && (digits > 0 && (own || len(value) >= 8 && digits < len(value)) || own && unusualWord(first)) {
		s.remove(i, s.past(unspaced, i), Secret)
	}
}
