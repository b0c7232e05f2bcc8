package redact

import (
	"slices"
	"strings"

	"glassbox/internal/safety/redact/lexicon"
)

var (
	objects     = setOf("$object")
	determiners = setOf("$determiner")
	epithets    = setOf("$epithet")
	thingWords  = setOf("$thingword")
	beforePlace = setOf("$beforeplace")
	humanVerbs  = setOf("$humanverb")
	auxiliaries = setOf("$auxiliary")
	adverbs     = setOf("$adverb")
	nearVerbs   = setOf("$nearverb")
	classroom   = setOf("$classroom")
	addressing  = setOf("$addressing")
	nicknames   = setOf("big", "little", "lil", "wee")
	knownAfter  = setOf("$knownafter")
	knownAhead  = setOf("$knownahead")
	company     = setOf("$company")
	listJoin    = setOf(",", "and", "&", "n", "+", ",_and", "or", "nor")
	aboutWords  = setOf("$about")
	hisOrHer    = setOf("his", "her", "himself", "herself")
	beforeYear  = setOf("in", "of", "from", "until", "by", "(")
	deeds       = setOf("$deed")
	reports     = setOf("$report")
	households  = setOf("family", "twins", "brothers", "sisters", "household")
	ownerMark   = setOf("'s")
	favourites  = setOf("is_my_favourite", "is_my_favorite", "is_my_hero", "is_my_topic", "is_our_topic", "was_our_first")
	foreign     = setOf("$foreign")
	citation    = anchored(`et al|\((?:1[5-9]|20)\d\d\)|, (?:1[5-9]|20)\d\d\)`)
	schoolClass = anchored(`[,(-]? ?(?:(?:in|from) )?(?:(?:class|year|yr|grade|form|period) \d\d?[a-z]?|\d\d?[a-h])\)?(?: ?[\n.,]|$)`)
	yearGroup   = anchored(`(?:class|year|yr|grade|form) ?\d\d?[a-z]?|y\d\d?|\d\d?[a-h]`)
	longAgo     = anchored(`1[0-8]\d\d|19[01]\d|\d+ ?(?:bce?|ad)`)
)

const wellKnown = lexicon.Person | lexicon.Thing

// guessNames removes every name that nothing shows to be studied.
func (s *scan) guessNames() {
	last := -1 // the end of the latest name
	for i := 0; i < len(s.tokens); i++ {
		need := s.needs(i)
		if need >= stated || s.taken[i] || s.inCode(i) || s.isKept(i, i+1, false) || s.sourced.holds(i, i+1) {
			continue
		}
		end := s.nameEnd(i)
		has := s.evidenceFor(i, end, last)
		switch {
		case s.isStudied(i-1, i+1), s.listed.holds(i, max(end, i+2)):
		case s.isStudied(i, i+1) && (has < known || !entry(s.at(i).word).Is(lexicon.Given)):
		case has < near && end == i+1 && s.isShortName(i):
		case has < known && s.isSubject(i, end):
			i = end - 1
		case s.inOtherLanguage(i) && (!given(s.at(i).word) || !s.capitalTells(i) && !entry(s.at(i).word).Is(lexicon.Popular)):
		case has >= need:
			s.learn(s.nameStart(i), end, term{kind: Name})
			i, last = end-1, end
		}
	}
}

// evidenceFor reads the words round tokens i to end. Another name ended at token last.
func (s *scan) evidenceFor(i, end, last int) evidence {
	before, verb := s.at(i-1), s.skip(end, adverbs)
	// In "the water mark says", the word goes on from a noun.
	subject := s.at(i).capital || before.class != word || functionWords.has(before.word) || isVerb(before.word)
	listed := s.is(i-1, listJoin) && (last == i-1 || s.at(i-2).word == gap)
	partner := s.at(s.skip(end, listJoin))
	paired := s.is(end, listJoin) && (partner.word == gap || s.needs(s.skip(end, listJoin)) <= placed) && !entry(partner.word).Is(lexicon.Thing)
	full := end-i > 1 && listedName(s.at(i).word) && surname(s.at(end-1).word)
	does := subject && (s.is(verb, auxiliaries) || isVerb(s.at(verb).word) || isPast(s.at(verb).word))
	switch {
	case s.is(i-1, determiners), s.is(end, favourites):
		return none
	case subject && s.is(end, knownAfter) && !s.is(i-1, aboutWords) || s.endsAt(i, knownAhead) || s.ahead(schoolClass, s.at(end).from) != "":
		return known
	case subject && s.is(verb, nearVerbs), (does || s.at(end).word == "'s") && s.soon(verb, 7, classroom),
		s.endsAt(i, addressing), listed && s.at(i).capital:
		return near
	case subject && s.is(verb, humanVerbs), does && s.is(verb+1, hisOrHer), s.at(i).capital && (paired || full),
		listed && !s.is(end, objects) && !functionWords.has(s.at(i).word):
		return acting
	case does, s.at(end).word == "'s", before.word == "\n" && s.at(end).among("-:=") && i > 0:
		return doing
	case listed, paired, s.endsAt(i, company), before.among("\n-:") && (s.at(end).word == "\n" && i > 0 || s.at(end).word == "here"):
		return placed
	}
	return none
}

// nameStart takes in a first name that only its surname shows to be one: "Marvellous Okon".
func (s *scan) nameStart(i int) int {
	before, tok := s.at(i-1), s.at(i)
	fits := before.capital == tok.capital && s.needs(i-1) <= either(tok.capital, known, acting) && (!given(tok.word) || !ordinary(before.word))
	if (before.capital || before.shout) && s.glued(i) || s.is(i-1, nicknames) || fits && !s.isStudied(i-2, i) && !isVerb(before.word) {
		return i - 1
	}
	return either(before.word == "-" && before.filler && s.at(i-2).capital, i-2, i)
}

// isSubject tells "the Vostok", "the poet Dharker", "Coriolis effect", "Lee (2019)" and anyone of 1787 from the people round the writer.
func (s *scan) isSubject(i, end int) bool {
	w, firstName := s.at(i).word, end-i == 1 && entry(s.at(i).word).Is(lexicon.Given) && !entry(s.at(i).word).Is(lexicon.Person)
	for j := end; j < end+10 && !firstName && !s.startsSentence(j) && !s.is(j, reports); j++ {
		if s.is(j, beforeYear) && s.past(longAgo, j+1) > j+1 {
			return true
		}
	}
	titled := s.is(i, epithets) && end-i > 1 && (!wordName(w) || entry(s.at(i+1).word).Is(lexicon.Person))
	introduced := titled || s.endsAt(i, epithets) && (s.at(i-1).capital || !firstName) || s.is(i-1, articles) && !s.is(end, households)
	credited := end-i > 1 && s.is(end, deeds) || s.ahead(citation, s.at(end).from) != ""
	thing := s.is(s.skip(end, ownerMark), thingWords) || end-i > 1 && s.is(end-1, thingWords) || s.at(i-1).word == "in" && end-i == 1
	return introduced || credited || thing && !entry(w).Is(lexicon.Given)
}

// inCode tells "Math.floor", "utf8" and "DataFrame" from names.
func (s *scan) inCode(i int) bool {
	w, parts := s.at(i).word, s.parts(i)
	called := s.glued(i+1) && (s.at(i+1).word == "(" || s.at(i+1).word == "." && s.glued(i+2) && s.at(i+2).class == word && !s.at(i+2).capital)
	joined := len(parts) > 2 || len(parts) > 1 && len(parts[0]) > 3 || strings.ContainsFunc(w, isDigit)
	return called && !given(w) || joined && !slices.ContainsFunc(parts, given)
}

// inOtherLanguage reports whether the words round token i are mostly not English, so that being unknown tells nothing.
func (s *scan) inOtherLanguage(i int) bool {
	english, other := 0, 0
	for j := i - 5; j <= i+5; j++ {
		switch tok := s.at(j); {
		case tok.class != word || len(tok.word) < 2 || s.is(j, particles) && s.at(j-1).capital && s.at(j+1).capital:
		case foreign.has(tok.word) || !tok.capital && tok.word[0] > '~':
			other += 2
		case ordinary(tok.word):
			english++
		case !tok.capital && !tok.shout && !listedName(tok.word) && j != i:
			other++
		}
	}
	return other >= 2 && other > english+english/2
}
