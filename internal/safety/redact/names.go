package redact

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/safety/redact/lexicon"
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
	return i, s.nameEnd(i, level)
}

// nameEnd reads on from a name's first word.
func (s *scan) nameEnd(i int, level strength) int {
	end := s.namePartEnd(i)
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
	return end
}

// namePartEnd takes in "Anne-Marie" and "D'Souza".
func (t *text) namePartEnd(i int) int {
	for range 3 {
		switch {
		case t.glued(i+1) && t.at(i+1).class == word:
			i++
		case t.at(i+1).word == "-" && t.glued(i+1) && t.glued(i+2) && t.at(i+2).class == word:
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
	case level == weak && entry(w).Is(lexicon.Thing) && !entry(w).Is(lexicon.Popular):
		return false
	case given(w):
		return true
	case wordName(w):
		return tok.capital || level >= titled && (!functionWords.has(w) || !s.is(i+1, verbs) && !s.is(i+1, afterModal)) ||
			level == likely && s.is(i+1, personVerbs) && (!functionWords.has(s.at(i+1).word) || !functionWords.has(w))
	case level >= titled && (s.is(i, particles) || len(w) == 1) && (tok.capital && w != "i" || s.namePartEnd(i) > i+1 || listedName(s.at(i+1).word)):
		return true
	case functionWords.has(w) || honorifics.has(w) || len(w) == 1:
		return false
	case common(w):
		return level >= titled && tok.capital || level == titled && !isVerb(w) && !relations.has(w)
	case level >= titled:
		return true
	case level == weak:
		return tok.capital && !wordLike(w) && !endsIn(w, "ian", "ese", "ish", "can")
	case tok.capital || listedName(w):
		return true
	}
	return s.is(i+1, personVerbs) || !wordLike(w) && !endsIn(w, "s") && (!entry(w).Is(lexicon.Everyday) || entry(w).Is(lexicon.Given))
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
		return wordName(w) && tok.capital && closed
	case wordName(w):
		return tok.capital || closed || s.is(i+1, personVerbs)
	case listedName(w):
		return true
	case common(w):
		return tok.capital && (closed || surname(w) || !entry(w).Is(lexicon.Everyday)) && !isVerb(w)
	case tok.capital:
		return true
	case s.at(i - 1).capital:
		return false
	case level == stated:
		// In "my name is sam volcanoes are cool" the next sentence has begun.
		return closed || s.is(i+1, functionWords) && !s.is(i+1, beVerbs) && !wordLike(w) || listedName(s.at(i+1).word)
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

// learnName removes a name, and learns it whole and by its parts. It is sure if the writer said whose it is.
func (s *scan) learnName(i, end int, sure bool) {
	if s.learnAs(i, end, term{kind: Name, sure: sure}) {
		s.learnt = append(s.learnt, nameParts(s.words(i, end), sure)...)
	}
}

func nameParts(words []string, sure bool) (parts []term) {
	if first, _ := utf8.DecodeRuneInString(words[0]); isSyllable(first) {
		if len(words) == 3 {
			parts = append(parts, term{words: words[1:], kind: Name, sure: sure})
		}
		return parts
	}
	for _, w := range words {
		if first, size := utf8.DecodeRuneInString(w); !unicode.IsLetter(first) || size == len(w) || particles.has(w) {
			continue
		}
		parts = append(parts, term{words: []string{w}, kind: Name, sure: sure})
		// "priyas idea"
		if owner := w + "s"; len(owner) > 3 && !ordinary(w) && !ordinary(owner) {
			parts = append(parts, term{words: []string{owner}, kind: Name, sure: sure})
		}
	}
	return parts
}

func (s *scan) statedName(h hit) {
	i, end := s.nameAt(h.end, stated)
	s.learnName(i, end, true)
}

// labelledName reads a form's "Name: Ana", but not "Scientific name: Apis".
func (s *scan) labelledName(h hit) {
	i, end := s.nameAt(h.end, likely)
	// A pupil may share a full name with someone in the lexicon, but hardly with Albert Einstein.
	if s.at(h.start-1).class != word && !s.sourced.holds(i, end) && !s.listed.holds(i, end) {
		s.learnName(i, end, true)
	}
}

func (s *scan) relationName(h hit) {
	i, end := s.nameAt(h.end, likely)
	// An unknown word between a subject and its object is a misspelt verb:
	// "my teacher thort it was good".
	subject := s.at(h.start-1).class != word || s.is(h.start-1, clauseOpener)
	if subject && i == h.end && end == i+1 && !s.at(i).capital && !listedName(s.at(i).word) && s.is(end, objects) {
		return
	}
	// "my dads Toyota" lacks an apostrophe, so a plural wants a list of names.
	plural := slices.ContainsFunc(s.tokens[h.start:h.end], func(t token) bool {
		return endsIn(t.word, "s") && relations.has(t.word) && !endsIn(t.word, "ss")
	})
	if plural && i == h.end && !listedName(s.at(i).word) && !s.is(end, listJoin) {
		return
	}
	s.learnName(i, end, true)
	for n := 0; plural && n < 8 && end > i && s.is(end, listJoin); n++ {
		if i = s.skip(end, listJoin); !listedName(s.at(i).word) || functionWords.has(s.at(i).word) && !s.at(i).capital {
			return
		}
		end = s.nameEnd(i, likely)
		s.learnName(i, end, true)
	}
}

func (s *scan) titledName(h hit) {
	// "I miss London" and "20 ms delay" hold no title.
	if w := s.at(h.start).word; w != "mr" && w != "mrs" && !s.at(h.start).capital {
		name := s.at(s.skipHonorific(h.start)).word
		if s.at(h.start-1).class == number || s.is(h.start-1, notBeforeMs) || wordLike(name) || entry(name).Is(lexicon.Everyday) && !wordName(name) && !surname(name) || common(name) && !wordName(name) {
			return
		}
	}
	if i, end := s.nameAt(h.start, titled); !s.isStudied(h.start, i+1) && !s.isStudied(i, max(end, i+2)) {
		s.learnName(i, end, false)
	}
}

// nameBeforeTitle reads 王老师, "teacher Wang".
func (s *scan) nameBeforeTitle(h hit) { s.remove(h.start, h.start+1, Name) }

func (s *scan) possibleName(h hit) {
	if i, end := s.nameAt(h.end, weak); end > i && !s.isStudied(h.start, end) {
		s.learnName(i, end, !s.isStudied(i, end))
	}
}
