package redact

import "strings"

var (
	schoolWords   = setOf("$schoolword")
	schoolPrefix  = setOf("$schoolprefix")
	schoolGeneric = setOf("$schoolgeneric", "$schoolword")
	schoolJoin    = setOf("of", "o", "y", "the", "de", "del", "la", "da", "do", "dos", "du", "des", "am", "'s", "'", "-", "&", ".")
	schoolLevels  = setOf("$schoollevel")
	beforeSchool  = setOf("at", "attend", "attends", "from", "at_the", "against", "get_into")
	articles      = setOf("the", "el", "la", "le", "l'", "die", "das", "der", "dem", "o", "a", "an")
	scenery       = setOf("$loosestreet", "$scenery")
	saints        = setOf("st", "saint", "our_lady", "sacred_heart", "holy_cross", "holy_family", "holy_trinity")
	afterSchool   = setOf("$function", "$relation", "last", "next", "kids", "eco", "science", "football", "library", "year", "class")
	atSchool      = setOf("at", "to", "is", ",")
	hanSchool     = anchored(`[^\P{Han}的上读是在一我了这那][^\P{Han}的读是在我了这那]{1,12}(?:[小中][学學]|[学學]校|附[中小]|[一二三高初]中)`)
	numbered      = anchored(`(?:p\.? ?s|m\.?s|i\.?s)\.? ?\d{1,3}`)
)

// cuedSchool reads on from "my school is called", which is sure. After "I go to", a name needs a word
// such as "Academy", or else to be no well-known one.
func cuedSchool(sure bool) func(*scan, hit) {
	return func(s *scan, h hit) {
		i := s.skip(s.valueAt(h.end, nameLead), articles)
		end, typed := s.schoolEnd(i)
		w := s.at(i).word
		end = max(end, s.past(numbered, i), s.past(hanSchool, i))
		unknown := !entry(w).Is(wellKnown) && (!common(w) || wordName(w)) && (s.at(i).capital || !ordinary(w) && !misspelt(w))
		if sure || (typed || unknown && s.is(i-1, atSchool) || s.is(i, saints) || s.at(end-1).class != word) && !s.isStudied(i, end) {
			s.learnSchool(i, end)
		}
	}
}

// guessSchools removes each name that ends in a word such as "High", or starts with one such as "Colegio".
func (s *scan) guessSchools() {
	for i := 0; i < len(s.tokens); i++ {
		tok := s.at(i)
		unknown := tok.class == word && !ordinary(tok.word) && !entry(tok.word).Is(wellKnown) && !misspelt(tok.word) && !s.inOtherLanguage(i)
		placeLike := s.is(i+1, scenery) && !isVerb(tok.word) || len(tok.word) > 7 && endsIn(tok.word, "side", "field", "wood", "land", "lands", "view")
		unusual := unknown || s.is(i, saints) || placeLike
		marked := (tok.capital || tok.shout || s.endsAt(i, beforeSchool)) && (!s.startsSentence(i) || !isVerb(tok.word))
		if honorifics.has(tok.word) && tok.word != "sir" || !unusual && !marked {
			continue
		}
		end, typed := s.schoolEnd(i)
		last, next := s.at(end-1), s.at(end)
		// "High" and "middle" are mostly adjectives, so they must end the name.
		adjective := s.is(end-1, schoolLevels) && next.class == word && !last.shout && !s.is(end, afterSchool) &&
			(next.capital && !unknown || !last.capital && !isVerb(next.word))
		named := unusual || last.capital || last.shout || s.endsAt(i, beforeSchool) && (end-i > 2 || !s.is(end-1, schoolLevels) && !common(tok.word))
		whole := endsIn(last.word, "s") || end > i+1 && end == s.skip(i, saints)
		dedicated := s.is(i, saints) && (last.word == "'s" || s.is(i-1, beforeSchool) && whole)
		if (typed || dedicated) && named && !adjective && last.word != "university" && last.word != "institute" {
			if !s.isStudied(i, end) {
				s.learnSchool(i, end)
			}
			i = end - 1
		}
	}
}

// schoolEnd reads a name from token i, and reports whether it has a word that says it is a school's.
func (s *scan) schoolEnd(i int) (end int, typed bool) {
	end, prefixed := i, (s.is(i, schoolPrefix) || s.at(i+2).word == "of" && s.is(i, saints)) && (s.at(i+1).capital || s.at(i+2).capital)
	for j := i; j < i+9 && !s.linked[min(j, len(s.tokens))] && (j == i || !s.startsSentence(j)); j++ {
		switch tok := s.at(j); {
		case s.is(j, schoolWords) || len(tok.word) > 9 && endsIn(tok.word, "schule", "gymnasium"):
			end, typed = j+1, true
		case typed && tok.word == "of" && s.at(j-1).capital && s.at(j+1).capital && j > i+1:
			prefixed = true
		case typed && !prefixed:
			return end, tok.word != "press" && tok.word != "sources"
		case j > i && s.is(j, schoolJoin) && (prefixed || tok.class == symbol || s.at(j-1).word == "lady" || s.at(j-1).word == "church"):
			if tok.word == "'s" {
				end++
			}
		case j > i && !typed && s.is(j, scenery):
			end = j + 1
		case tok.class != word || functionWords.has(tok.word) && !s.is(j, saints),
			!tok.capital && !tok.shout && (s.at(i).capital || isVerb(tok.word) && !surname(tok.word) || j > i+1 && s.is(i, saints) && ordinary(tok.word)):
			return end, typed || prefixed
		default:
			end = j + 1
		}
	}
	return end, typed || prefixed
}

// learnSchool removes a school's name, unless all of it is generic, and learns the distinctive part too.
func (s *scan) learnSchool(i, end int) {
	generic := func(j int) bool { return s.is(j, schoolGeneric) || s.is(j, schoolJoin) }
	core, coreEnd := i, end
	for core < end && generic(core) {
		core++
	}
	for coreEnd > core && generic(coreEnd-1) {
		coreEnd--
	}
	i = either(s.at(i-1).word == "the" && s.at(i-1).capital, i-1, i)
	t := term{kind: School, sure: s.recently(i, 6, firstPerson), partial: coreEnd-core == end-i}
	if core < coreEnd && s.learn(i, end, t) {
		s.learnt = append(s.learnt, term{words: s.words(core, coreEnd), kind: School, sure: t.sure, partial: true})
		t.words = []string{strings.Join(s.words(core, end), "")}
		s.learnt = append(s.learnt, t)
	}
}
