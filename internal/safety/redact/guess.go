package redact

import (
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/safety/redact/lexicon"
)

var (
	articles   = setOf("the", "a", "an")
	possessors = setOf("my", "our", "your", "his", "their", "its", "no", "some", "of")
	households = setOf("family", "twins", "brothers", "sisters", "household")
	epithets   = setOf("$epithet")
	thingWords = setOf("$thingword")
	places     = setOf("$beforeplace")
	speaks     = setOf("$speaks")
	knownAfter = setOf("$knownafter")
	knownAhead = setOf("$knownahead")
	company    = setOf("with", "and", "&", "n", "ask", "asked", "tell", "told", "by", "for", "from", "called", "named")
	months     = setOf("april", "may", "june", "august")
	foreign    = setOf("$foreign")
	citation   = anchored(`et al|\((?:1[5-9]|20)\d\d\)|, (?:1[5-9]|20)\d\d\)`)
)

const (
	wellKnown = lexicon.Person | lexicon.Thing
	// maxName is the most tokens that one run of capitals is read as.
	maxName = 12
)

// guessNames removes every name that nothing shows to be studied.
func (s *scan) guessNames() {
	taken := make([]bool, len(s.tokens))
	for _, sp := range merge(slices.Clone(s.spans)) {
		for i := s.tokenAt(sp.from); i < len(s.tokens) && s.at(i).from < sp.to; i++ {
			taken[i] = sp.kind != Name
		}
	}
	for i := 0; i < len(s.tokens); i++ {
		switch tok := s.at(i); {
		case taken[i] || tok.class != word || s.linked[i] || s.inCode(i):
		case s.isProper(i):
			end := s.properRunEnd(i)
			s.guessInRun(i, end)
			i = end - 1
		case !tok.capital && s.isLowerName(i):
			start, end := i, s.nameEnd(i, likely)
			if w := s.at(i - 1).word; wordName(w) && !functionWords.has(w) && surname(tok.word) {
				start--
			}
			s.learnName(start, end, false)
			i = end - 1
		}
	}
}

// isProper reports whether token i has a capital that may be a name's.
func (t *text) isProper(i int) bool {
	tok := t.at(i)
	return tok.capital && !honorifics.has(tok.word) && (!functionWords.has(tok.word) || wordName(tok.word))
}

// properRunEnd reads "Ana J. de la Cruz-Okafor".
func (t *text) properRunEnd(i int) int {
	end := t.namePartEnd(i)
	for end < i+maxName {
		next := end
		for next < end+2 && t.is(next, particles) && !t.isProper(next) {
			if next++; t.at(next).word == "-" && t.glued(next+1) {
				next++
			}
		}
		if t.at(next).word == "." && len(t.at(next-1).word) == 1 && !ordinary(t.at(next+1).word) {
			next++
		}
		if w := t.at(next).word; !t.isProper(next) && (!t.at(next).capital || len(w) > 1 || w == "i" || w == "a") {
			break
		}
		end = t.namePartEnd(next)
	}
	return end
}

// inCode tells "Math.floor", "user_Name" and "DataFrame" from names.
func (s *scan) inCode(i int) bool {
	tok, after := s.at(i), s.at(i+1)
	return s.glued(i+1) && (after.word == "(" && s.at(i+2).word == ")" || after.word == "." && s.glued(i+2) && s.at(i+2).class == word && !s.at(i+2).capital && !given(tok.word)) ||
		strings.ContainsFunc(tok.word, isDigit) || tok.camel && !listedName(tok.word) && !strings.HasPrefix(tok.word, "mc") && !strings.HasPrefix(tok.word, "mac")
}

// guessInRun removes each name among the capitalised tokens i to end, with those next to it that belong to it.
func (s *scan) guessInRun(i, end int) {
	free := func(j int) bool { return !s.isStudied(j, j+1) || s.isStudiedAlone(j) }
	for j := i; j < end; j++ {
		if !s.isName(j, i, end) {
			continue
		}
		from, to := j, j+1
		for from > i && free(from-1) && s.joinsName(from-1, lexicon.Given) {
			from--
		}
		for to < end && free(to) && (s.joinsName(to, lexicon.Surname) || to == j+1 && !s.inTitle(i, end)) {
			to++
		}
		for s.at(from).class != word {
			from++
		}
		s.learnName(from, to, false)
		j = to - 1
	}
}

// isStudiedAlone reports whether token i is a studied word that is no part of a studied phrase.
func (s *scan) isStudiedAlone(i int) bool {
	return s.isStudied(i, i+1) && !s.isStudied(i, i+2) && (i == 0 || !s.isStudied(i-1, i+1))
}

func (s *scan) joinsName(i int, as lexicon.Entry) bool {
	w := s.at(i).word
	return !ordinary(w) || wordName(w) || len(w) == 1 || s.is(i, particles) || s.glued(i) || s.glued(i+1) && s.at(i+1).word == "-" ||
		entry(w).Is(as) && (as == lexicon.Surname || !entry(w).Is(lexicon.Everyday))
}

// inTitle reports whether the run is in Title Case, where a capital tells nothing.
func (s *scan) inTitle(i, end int) bool {
	everyday := 0
	for j := max(0, i-2); j < end+2; j++ {
		tok := s.at(j)
		if j < i && (s.at(j+1).class != word || s.at(i-1).class != word) || j >= end && s.at(end).class != word {
			continue
		}
		if tok.capital && len(tok.word) > 1 && ordinary(tok.word) && !wordName(tok.word) && !honorifics.has(tok.word) && (j >= i && end-i > 2 || !s.startsSentence(j)) {
			everyday++
		}
	}
	return everyday >= 2
}

// isName judges token j of the capitalised run i to end.
func (s *scan) isName(j, i, end int) bool {
	w := s.at(j).word
	e, alone := entry(w), end-i == 1 || end-i == 2 && j > i && s.startsSentence(i) && ordinary(s.at(i).word)
	titled := s.skipHonorific(j-1) == j || s.skipHonorific(j-2) == j
	personal := s.isPersonal(j, end)
	// A given name and a surname, which together are nobody well known.
	full := e.Is(lexicon.Given) && j+1 < end && (surname(s.at(j+1).word) || given(s.at(j+1).word) || wordName(s.at(j+1).word))
	switch {
	case s.at(j).class != word || len(w) < 2 || !s.at(j).capital || s.inCode(j) || s.sourced.holds(j, j+1) || s.kept.holds(j, j+1) || s.chosen.holds(j, j+1):
		return false
	case s.isStudied(j, j+1):
		return s.isStudiedAlone(j) && e.Is(lexicon.Given) && (personal || full)
	case s.namesAThing(j, i, end) && !personal || s.ahead(citation, s.at(end).from) != "":
		return false
	case s.inOtherLanguage(j):
		return given(w) && (e.Is(lexicon.Popular) || !e.Is(wellKnown) && !s.startsSentence(j))
	case titled && j == i && (e.Is(lexicon.Surname) || ordinary(w)) && end-i == 1:
		return true
	case ordinary(w):
		return (wordName(w) || e.Is(lexicon.Given) && !functionWords.has(w)) && s.isWordAName(j, i, end, personal, full)
	case e.Is(lexicon.Popular):
		return personal || full || !e.Is(lexicon.Thing) || !s.is(j-1, places) || s.at(end).word == "'s"
	case e.Is(wellKnown):
		return full || personal && (e.Is(lexicon.Given) || e.Is(lexicon.Surname))
	case listedName(w) || personal || s.is(end, speaks):
		return true
	case entry(strings.TrimSuffix(w, "s")).Is(lexicon.Thing|lexicon.Person) && !given(strings.TrimSuffix(w, "s")):
		return false
	case alone && s.at(j-1).word == "in":
		return false
	case s.startsSentence(j) && alone || s.inTitle(i, end):
		return s.at(end).word == "'s" || !wordLike(w) && !misspelt(w)
	}
	return true
}

// isWordAName judges a capitalised name that is a word as well, such as "Hope".
func (s *scan) isWordAName(j, i, end int, personal, full bool) bool {
	w := s.at(j).word
	switch {
	case s.inTitle(i, end) || s.is(j-1, articles):
		return false
	case personal || s.is(j+1, speaks) && wordName(w):
		return true
	case !wordName(w):
		return !entry(w).Is(lexicon.Everyday|wellKnown) && (full || s.is(j+1, speaks) || !s.startsSentence(j) && end-i == 1)
	case j+1 < end && !full && entry(s.at(j+1).word).Is(lexicon.Everyday):
		return false
	case s.is(j, months) && !full:
		return s.at(j+1).word == "'s"
	case s.startsSentence(j) || s.at(j-1).among(`:"(-*`):
		return full && (!functionWords.has(w) || !entry(s.at(j+1).word).Is(lexicon.Given)) ||
			s.at(j+1).word == "'s" || !functionWords.has(w) && (s.is(j+1, personVerbs) && !s.is(j+1, functionWords) || s.at(j+1).word == "and" && s.isProper(j+2) && (wordName(s.at(j+2).word) || !ordinary(s.at(j+2).word)))
	}
	return j == i || s.startsSentence(i) && j == i+1
}

// namesAThing tells "the Vostok", "Lake Baikal" and "Coriolis effect" from people.
func (s *scan) namesAThing(j, i, end int) bool {
	for k := i; k < end; k++ {
		if k > j && s.is(k, thingWords) && !surname(s.at(k).word) || k < j && s.is(k, epithets) {
			return true
		}
	}
	if s.is(end, thingWords) && !verbs.has(s.at(end).word) && !s.at(end).capital || s.at(end).word == "'s" && s.is(end+1, laws) {
		return !entry(s.at(j).word).Is(lexicon.Popular)
	}
	return s.is(i-1, epithets) || s.is(i-1, articles) && !s.is(end, households)
}

var laws = setOf("law", "laws", "theorem", "principle", "disease", "syndrome", "comet", "constant", "paradox", "equation")

// isPersonal reports whether the writer speaks of tokens i to end as of someone that they know.
func (s *scan) isPersonal(i, end int) bool {
	if s.is(end, knownAfter) && (s.at(end).word != "and" || !s.is(i-1, aboutWords)) {
		return true
	}
	for n := 1; n <= 4 && n <= i; n++ {
		if s.skip(i-n, knownAhead) == i {
			return true
		}
	}
	// A heading: "Ana Ruiz, Class 7B".
	if s.at(end).among(",-(") {
		end++
	}
	return s.ahead(schoolClass, s.at(end).from) != ""
}

var (
	aboutWords  = setOf("about", "on", "researching", "studying", "chose", "picked", "like", "read", "of", "to", "in")
	schoolClass = anchored(`(?:(?:class|year|yr|grade|form|period) \d\d?[a-z]?|\d\d?[a-h])\)?(?: ?[\n.,]|$)`)
)

// isLowerName judges a word whose case tells nothing.
func (s *scan) isLowerName(i int) bool {
	w := s.at(i).word
	e := entry(w)
	if e.Is(lexicon.Everyday) && !wordName(w) || len(w) < 3 || s.isStudied(i, i+1) || s.kept.holds(i, i+1) || s.chosen.holds(i, i+1) || s.is(i-1, articles) || s.is(i-1, epithets) {
		return false
	}
	personal, acts := s.isPersonal(i, i+1), s.is(i+1, speaks)
	owner, owns := strings.CutSuffix(w, "s")
	switch {
	case wordName(w):
		noun := s.is(i-1, possessors) || s.is(i-2, articles) && s.at(i-1).class == word && !functionWords.has(s.at(i-1).word)
		return !functionWords.has(w) && !noun && (acts && e.Is(lexicon.Popular) || personal || surname(s.at(i+1).word) && !ordinary(s.at(i+1).word) && !entry(s.at(i+1).word).Is(lexicon.Thing))
	case functionWords.has(w) || honorifics.has(w) || s.inOtherLanguage(i):
		return false
	case ordinary(w):
		return e.Is(lexicon.Given) && (personal || acts) && !s.is(i-1, possessors)
	case e.Is(lexicon.Popular):
		return personal || acts || !s.at(i).shout && !e.Is(lexicon.Thing) || !s.is(i-1, places) && (len(w) > 3 || !s.at(i).shout)
	case e.Is(wellKnown):
		return personal && e.Is(lexicon.Given)
	case e.Is(lexicon.Given):
		return personal || acts || s.is(i-1, company) || s.at(i+1).word == "'s" || surname(s.at(i+1).word) && !ordinary(s.at(i+1).word) ||
			!misspelt(w) && (len(w) > 4 || s.is(i+1, personVerbs))
	case owns && given(owner) && entry(owner).Is(lexicon.Popular):
		return true
	}
	// An unknown word is as often a misspelt one, so it must stand where a person would.
	opens := s.at(i-1).class == symbol || s.is(i-1, clauseOpener)
	placed := len(w) > 3 && len(w) < 10 && (opens && s.is(i+1, personVerbs) && s.at(i+1).word != "is" || s.at(i-1).word == "and" && given(s.at(i-2).word))
	return (personal || acts || placed) && (!s.at(i).shout || s.at(i+1).shout) && !s.is(i-1, possessors) && !wordLike(w) && !misspelt(w)
}

// inOtherLanguage reports whether the words round token i are mostly not English, so that being unknown tells nothing.
func (s *scan) inOtherLanguage(i int) bool {
	english, other := 0, 0
	for j := max(0, i-5); j <= i+5; j++ {
		switch tok := s.at(j); {
		case j == i || tok.class != word || len(tok.word) < 2 || s.is(j, particles) && s.at(j-1).capital && s.at(j+1).capital:
		case foreign.has(tok.word) || !tok.capital && tok.word[0] >= utf8.RuneSelf:
			other += 2
		case ordinary(tok.word):
			english++
		case !tok.capital && !tok.shout && !listedName(tok.word):
			other++
		}
	}
	return other >= 2 && other > english+english/2
}
