package redact

import (
	"unicode"
	"unicode/utf8"
)

// strength is how surely a cue is followed by a name.
type strength int

const (
	weak   strength = iota // "I am": more often "I am Canadian"
	likely                 // "my friend": a name or else a verb
	titled                 // "Mrs": a surname, which may be any noun
	stated                 // "my name is"
)

var (
	particles    = setOf("$particle")
	personVerbs  = setOf("$personverb")
	objects      = setOf("$object")
	clauseOpener = setOf("$opener")
	beVerbs      = setOf("is", "are", "was", "were", "can", "have", "has")
	afterModal   = setOf("be", "have", "not")
	nameLead     = setOf(":", "-", "=", `"`, "'", "(", "*", "**")
	listJoin     = setOf(",", "and", "&", ",_and", "y", "et", "und", "e", "和")
	relations    = setOf("$relation")
	notBeforeMs  = setOf("$notbeforetitle")
	hanSurnames  = setOf("$hansurname")
	syllableStop = setOf("$syllablestop")
	farewells    = setOf("$farewell")
)

func (t *text) skipHonorific(i int) int {
	end := t.skip(i, honorifics)
	if end > i && t.at(end).word == "." && t.at(i).to-t.at(i).from <= 4 {
		end++
	}
	return end
}

// nameAt gives the tokens of the name that follows a cue, or an empty range.
func (s *scan) nameAt(i int, level strength) (start, end int) {
	for range 2 {
		i = s.skip(i, nameLead)
	}
	if next := s.skipHonorific(i); next > i {
		i, level = next, max(level, titled)
	}
	if i >= len(s.tokens) || s.linked[i] {
		return i, i
	}
	if s.at(i).class == syllable {
		return i, s.syllableNameEnd(i, level)
	}
	if !s.beginsName(i, level) {
		return i, i
	}
	end = s.namePartEnd(i)
	for range 4 {
		next := end
		for next < end+2 && s.is(next, particles) {
			next++
		}
		if s.at(next).word == "." && len(s.at(next-1).word) == 1 && s.at(next+1).capital && !ordinary(s.at(next+1).word) {
			next++
		}
		if !s.continuesName(next, level) {
			if next = end; !s.continuesName(next, level) {
				break
			}
		}
		end = s.namePartEnd(next)
	}
	return i, end
}

// namePartEnd takes in "Anne-Marie" and "D'Souza".
func (s *scan) namePartEnd(i int) int {
	for range 3 {
		switch {
		case s.glued(i+1) && s.at(i+1).class == word:
			i++
		case s.at(i+1).word == "-" && s.glued(i+1) && s.glued(i+2) && s.at(i+2).class == word:
			i += 2
		}
	}
	return i + 1
}

func (s *scan) beginsName(i int, level strength) bool {
	tok := s.at(i)
	w := tok.word
	switch {
	case tok.class != word:
		return false
	case givenNames.has(w):
		return true
	case wordNames.has(w):
		return tok.capital || level >= titled && (!functionWords.has(w) || !s.is(i+1, verbs) && !s.is(i+1, afterModal)) ||
			level == likely && s.is(i+1, personVerbs) && !functionWords.has(s.at(i+1).word)
	case level >= titled && (s.is(i, particles) || len(w) == 1) && (tok.capital && w != "i" || s.namePartEnd(i) > i+1 || listedNames.has(s.at(i+1).word)):
		return true
	case functionWords.has(w) || honorifics.has(w) || len(w) == 1:
		return false
	case ordinary(w):
		return level >= titled && tok.capital || level == titled && !inflects(w, verbs) && !relations.has(w)
	case level >= titled:
		return true
	case level == weak:
		return tok.capital && !wordLike(w) && !endsIn(w, "ian", "ese", "ish", "can")
	case tok.capital || listedNames.has(w):
		return true
	}
	return s.is(i+1, personVerbs) || !wordLike(w) && !endsIn(w, "s")
}

func (s *scan) continuesName(i int, level strength) bool {
	tok := s.at(i)
	w := tok.word
	closed := s.at(i+1).class == symbol || s.is(i+1, clauseOpener)
	switch {
	case tok.class != word || s.linked[i] || farewells.has(w):
		return false
	case len(w) == 1:
		return w != "i" && (tok.capital || !functionWords.has(w) && closed) || s.glued(i+1) && s.at(i+1).class == word
	case functionWords.has(w):
		return wordNames.has(w) && tok.capital && closed
	case wordNames.has(w):
		return tok.capital || closed || s.is(i+1, personVerbs)
	case listedNames.has(w):
		return true
	case ordinary(w):
		return tok.capital && closed && !inflects(w, verbs)
	case tok.capital:
		return true
	case s.at(i - 1).capital:
		return false
	case level == stated:
		// In "my name is sam volcanoes are cool" the next sentence has begun.
		return closed || s.is(i+1, functionWords) && !s.is(i+1, beVerbs) && !wordLike(w) || listedNames.has(s.at(i+1).word)
	}
	return s.is(i+1, personVerbs) || closed && !wordLike(w)
}

// syllableNameEnd reads a Chinese, Japanese or Korean name, which only a
// particle or its length can end.
func (s *scan) syllableNameEnd(i int, level strength) int {
	first, _ := utf8.DecodeRuneInString(s.at(i).word)
	han := unicode.Is(unicode.Han, first)
	if level < titled && han && !s.is(i, hanSurnames) {
		return i
	}
	end := i
	for end < i+8 && s.at(end).class == syllable && !s.is(end, syllableStop) {
		end++
	}
	switch {
	case end-i < 2 || level == weak && han && end-i > 3:
		return i
	case han && end-i > 4:
		return i + 3
	}
	return end
}

// learnName removes a name and remembers it whole and by its parts.
func (s *scan) learnName(i, end int) {
	if !s.learn(i, end, Name) {
		return
	}
	s.schoolAfterName(end)
	if s.at(i).class == syllable && end-i == 3 {
		s.learnt = append(s.learnt, term{words: s.words(i+1, end), kind: Name})
	}
	for _, tok := range s.tokens[i:end] {
		if tok.class != word || len(tok.word) < 2 || particles.has(tok.word) {
			continue
		}
		s.learnt = append(s.learnt, term{words: []string{tok.word}, kind: Name})
		// "priyas idea"
		if owner := tok.word + "s"; len(owner) > 3 && !ordinary(tok.word) && !ordinary(owner) {
			s.learnt = append(s.learnt, term{words: []string{owner}, kind: Name})
		}
	}
}
