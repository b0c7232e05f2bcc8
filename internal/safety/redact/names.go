package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/safety/redact/lexicon"
)

// evidence is how surely the words round a word say that it is a person's name.
// A word is one when that is as much as it needs.
type evidence int

const (
	none   evidence = iota
	placed          // where a person could be: "with Hope"
	doing           // with a verb: "Hope fell"
	acting          // doing what only a person does: "Hope measured"
	near            // in the writer's own day: "Hope forgot our poster"
	known           // someone that the writer knows: "my friend Hope", "Hope and I"
	stated          // "my name is Hope", "Mrs Hope"
	never
)

var (
	particles     = setOf("$particle")
	oftenWords    = setOf("$oftenword")
	alwaysCapital = setOf("april", "may", "june", "august", "christian")
	verbNames     = setOf("$verbname")
	clauseOpener  = setOf("$opener")
	nameLead      = setOf(":", "-", "=", `"`, "'", "(", "*", "**")
	relations     = setOf("$relation")
	people        = setOf("$honorific", "$relation", "$firstperson")
	notBeforeMs   = setOf("$notbeforetitle")
	hanSurnames   = setOf("$hansurname")
	syllableStop  = setOf("$syllablestop")
	farewells     = setOf("$farewell")
)

// needs gives the least evidence that makes token i the start of a name.
func (s *scan) needs(i int) evidence {
	tok, w, e := s.at(i), s.at(i).word, entry(s.at(i).word)
	telling, isGiven, owner := s.capitalTells(i), e.Is(lexicon.Given), strings.TrimSuffix(w, "s")
	// byCase takes what is needed with a capital that tells, with any other capital, and with none.
	byCase := func(told, capital, lower evidence) evidence {
		return either(telling, told, either(tok.capital, capital, lower))
	}
	switch {
	case tok.class != word || s.linked[i] || honorifics.has(w):
		return never
	case s.isDate(i):
		return stated
	case len(w) == 1 || particles.has(w) && (!tok.capital || functionWords.has(w)):
		return either(tok.capital && w != "i" || s.nameEnd(i) > i+1, stated, never)
	case functionWords.has(w) && wordName(w):
		modal := verbs.has(s.at(i+1).word) || s.at(i+1).word == "be"
		return either(telling, placed, either(s.is(i+1, humanVerbs) || s.is(i+1, knownAfter), acting, either(modal, never, stated)))
	case wordName(w) && oftenWords.has(w):
		return either(telling && !alwaysCapital.has(w), none, acting)
	case wordName(w):
		return either(telling, none, either(verbNames.has(w), doing, placed))
	case functionWords.has(w):
		return never
	case common(w) && tok.capital:
		return either(e.Is(lexicon.Everyday) && isGiven && !relations.has(w) && !verbs.has(w), acting, stated)
	case common(w):
		return either(surname(w), stated, never)
	case e.Is(lexicon.Everyday) && !e.Is(lexicon.Person) && (!isGiven || !tok.capital || !e.Is(lexicon.Thing)):
		return either(isGiven, byCase(placed, acting, stated), byCase(acting, known, stated))
	case e.Is(lexicon.Popular):
		return either(e.Is(lexicon.Thing) && s.endsAt(i, beforePlace) || tok.shout && len(w) < 4, acting, none)
	case e.Is(wellKnown) && (isGiven || surname(w)) && (tok.capital || !e.Is(lexicon.Everyday)):
		return either(isGiven || !e.Is(lexicon.Person), near, known)
	case e.Is(wellKnown):
		return stated
	case e.Is(lexicon.Rare):
		return either(isGiven, byCase(none, placed, either(s.is(i+1, auxiliaries), acting, doing)), either(tok.capital || surname(w), acting, stated))
	case isGiven:
		return either(tok.capital || len(w) > 3 && !misspelt(w), none, placed)
	case telling || tok.capital && e.Is(lexicon.Surname) || given(owner) && (len(w) > 5 || entry(owner).Is(lexicon.Popular)):
		return none
	case wordLike(w) || misspelt(w):
		likely := !wordLike(w) && !endsIn(w, "s")
		return either(tok.capital && likely && len(w) > 5, doing, either(tok.capital || likely, acting, stated))
	}
	return byCase(none, none, either(len(w) > 3 && len(w) < 14 && !tok.shout, placed, acting))
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// capitalTells reports whether token i has a capital that neither its place in a sentence nor Title Case explains.
func (t *text) capitalTells(i int) bool {
	titleWord := func(j int) bool {
		w := t.at(j).word
		return t.at(j).capital && len(w) > 1 && entry(w).Is(lexicon.Everyday) && !wordName(w) && !surname(w) && !people.has(w)
	}
	return t.at(i).capital && !t.startsSentence(i) && !t.at(i-1).among(`:"(-*#|`) && !titleWord(i+1) && (!titleWord(i-1) || t.startsSentence(i-1))
}

// nameEnd reads on from a name's first word: "Ana J. de la Cruz-Okafor".
func (s *scan) nameEnd(i int) int {
	end := s.namePartEnd(i)
	for range 4 {
		next := s.nextWord(end - 1)
		for next < end+3 && s.is(next, particles) && s.at(next+1).class != number && (s.continuesName(s.nextWord(next)) || s.is(next+1, particles)) {
			next = s.nextWord(next)
		}
		if s.startsSentence(next) || !s.continuesName(next) {
			break
		}
		end = s.namePartEnd(next)
	}
	return end
}

// namePartEnd takes in "Anne-Marie", "D'Souza" and "ana_ruiz".
func (t *text) namePartEnd(i int) int {
	for n := 0; n < 3 && t.glued(i+1) && t.at(i+1).word != "." && t.at(i+1).word != "\n" && t.at(t.nextWord(i)).class == word; n++ {
		i = t.nextWord(i)
	}
	return i + 1
}

func (s *scan) continuesName(i int) bool {
	tok, w := s.at(i), s.at(i).word
	closed := s.at(i+1).class != word || s.is(i+1, clauseOpener) || s.is(i+1, humanVerbs) || s.past(yearGroup, i+1) > i+1
	switch {
	case tok.class != word || s.linked[i] || farewells.has(w) || w == "i" || countDigits(w) > 0:
		return false
	case functionWords.has(w):
		return tok.capital && (wordName(w) || len(w) == 1)
	case tok.shout && s.at(i-1).shout && s.shoutedSurname(i):
		return true
	case len(w) == 1 || listedName(w) || surname(w):
		return tok.capital || !s.at(i-1).capital && (closed || len(w) > 1 && !ordinary(w))
	case tok.capital:
		return !entry(w).Is(lexicon.Everyday) || !common(w) && !s.at(i+1).capital && !s.at(i-2).capital
	}
	return !s.at(i-1).capital && !ordinary(w) && !wordLike(w) && (closed || !misspelt(w) && entry(w) == 0)
}

// shoutedSurname judges the word after a name in a line of capitals, where case cannot show that the name goes on.
func (t *text) shoutedSurname(i int) bool {
	w := t.at(i).word
	if !surname(w) {
		return entry(w) == 0 && len(w) > 3 && !misspelt(w) && !common(w) && !t.is(i+1, objects)
	}
	return !entry(w).Is(lexicon.Everyday) || (!common(w) || wordName(w)) && !isVerb(w) && !isPast(w) && !t.is(i+1, objects)
}

// nameAfter gives the tokens of the name that follows a cue, or an empty range.
func (s *scan) nameAfter(i int, cue evidence) (start, end int) {
	i = s.valueAt(i, nameLead)
	if next := s.skipHonorific(i); next > i {
		i, cue = next, stated
	}
	if s.at(i).class == syllable {
		return i, s.syllableNameEnd(i, cue)
	} else if s.needs(i) > cue {
		return i, i
	}
	return i, s.nameEnd(i)
}

func (t *text) skipHonorific(i int) int {
	if t.is(i, honorifics) && t.at(i+1).word != "\n" {
		return t.nextWord(i)
	}
	return i
}

// syllableNameEnd reads a Chinese, Japanese or Korean name, which only a particle or its length can end.
func (s *scan) syllableNameEnd(i int, cue evidence) int {
	han := unicode.Is(unicode.Han, s.runeAt(s.at(i).from))
	end := i
	for end < i+8 && s.at(end).class == syllable && !s.is(end, syllableStop) {
		end++
	}
	switch {
	case end-i < 2 || han && cue < stated && (end-i > 3 || !s.is(i, hanSurnames)):
		return i
	case han && end-i > 4:
		return i + 3
	}
	return end
}

// nameParts gives a name's words, and its first and last joined up.
func nameParts(words []string, sure bool) (parts []term) {
	add := func(words ...string) { parts = append(parts, term{words: words, kind: Name, sure: sure}) }
	if len(words) == 3 && isSyllable([]rune(words[0])[0]) {
		add(words[1:]...)
	}
	words = slices.DeleteFunc(slices.Clone(words), func(w string) bool { return utf8.RuneCountInString(w) < 2 || w == "'s" || particles.has(w) })
	for _, w := range words {
		add(w)
	}
	if last := len(words) - 1; last > 0 {
		add(words[0] + words[last])
		add(words[last] + words[0])
	}
	return parts
}

// cuedName reads on from "my name is", "Name:" and "I am". A pupil may share a full name with someone
// in the lexicon, but it takes the first of these to say that they share Albert Einstein's.
func cuedName(cue evidence) func(*scan, hit) {
	return func(s *scan, h hit) {
		i, end := s.nameAfter(h.end, cue)
		otherLabel := cue == known && s.at(h.start-1).class == word // "Scientific name:"
		if cue == stated || !otherLabel && !s.isStudied(h.start, end) && !s.listed.holds(i, max(end, i+2)) {
			s.learn(i, end, term{kind: Name, sure: cue >= known || !s.isStudied(i, end)})
		}
	}
}

// relationName leaves the verb in "my teacher thort it was good".
func (s *scan) relationName(h hit) {
	i, end := s.nameAfter(h.end, either(s.at(h.end).capital && given(s.at(h.end).word), stated, known))
	if s.at(i).capital || given(s.at(i).word) || !s.is(end, objects) {
		s.learn(i, end, term{kind: Name, sure: true})
	}
}

// titledName leaves "I miss London" and "20 ms delay".
func (s *scan) titledName(h hit) {
	if w := s.at(h.start).word; w != "mr" && w != "mrs" && !s.at(h.start).capital && (s.at(h.start-1).class == number || s.is(h.start-1, notBeforeMs)) {
		return
	}
	if i, end := s.nameAfter(h.start, stated); !s.isStudied(h.start, i+1) && !s.isStudied(i, max(end, i+2)) {
		s.learn(i, end, term{kind: Name})
	}
}

// nameBeforeTitle reads 王老师, "teacher Wang".
func (s *scan) nameBeforeTitle(h hit) { s.remove(h.start, h.start+1, Name) }
