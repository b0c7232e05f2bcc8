package redact

import "strings"

var (
	schoolWords   = setOf("$schoolword")
	schoolPrefix  = setOf("$schoolprefix")
	schoolGeneric = setOf("$schoolgeneric", "$schoolword")
	schoolJoin    = setOf("of", "o", "y", "the", "de", "del", "la", "da", "do", "dos", "du", "des", "am", "'s", "'", "-", "&", ".")
	schoolLevels  = setOf("$schoollevel")
	beforeSchool  = setOf("at", "attend", "attends", "from")
	articles      = setOf("the", "el", "la", "le", "l'", "die", "das", "der", "dem", "o", "a", "an")
	scenery       = setOf("$loosestreet", "road", "lane", "street", "valley", "creek", "lake", "river", "wood", "forest", "meadow", "oak", "heart", "cross", "trinity")
	saints        = setOf("st", "saint", "our_lady")
	atSchool      = setOf("at", "to", "is")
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
		unknown := !entry(w).Is(wellKnown) && !common(w) && (s.at(i).capital || !ordinary(w) && !misspelt(w)) && s.is(i-1, atSchool)
		if end = max(end, s.past(numbered, i), s.past(hanSchool, i)); sure || (typed || unknown || s.is(i, saints) || s.at(end-1).class != word) && !s.isStudied(i, end) {
			s.learnSchool(i, end)
		}
	}
}

// guessSchools removes each name that ends in a word such as "High", or starts with one such as "Colegio".
func (s *scan) guessSchools() {
	for i := 0; i < len(s.tokens); i++ {
		tok := s.at(i)
		unknown := tok.class == word && !ordinary(tok.word) && !entry(tok.word).Is(wellKnown) && !misspelt(tok.word) && !s.inOtherLanguage(i)
		unusual := unknown || s.is(i, saints) || s.is(i+1, scenery) && !isVerb(tok.word)
		if honorifics.has(tok.word) && tok.word != "sir" || !unusual && (!tok.capital && !s.is(i-1, beforeSchool) && !tok.shout || s.startsSentence(i) && isVerb(tok.word)) {
			continue
		}
		end, typed := s.schoolEnd(i)
		last, next := s.at(end-1), s.at(end)
		// "High" and "middle" are mostly adjectives, so they must end the name.
		adjective := s.is(end-1, schoolLevels) && next.class == word && !last.shout && !functionWords.has(next.word) && (next.capital || !last.capital && !isVerb(next.word))
		named := unusual || last.capital || last.shout || end-i > 2 && s.is(i-1, beforeSchool)
		dedicated := s.is(i, saints) && (last.word == "'s" || s.is(i-1, beforeSchool) && endsIn(last.word, "s"))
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
	end, prefixed := i, s.is(i, schoolPrefix) && (s.at(i+1).capital || s.at(i+2).capital)
	for j := i; j < i+9 && !s.linked[min(j, len(s.tokens))] && (j == i || !s.startsSentence(j)); j++ {
		switch tok := s.at(j); {
		case s.is(j, schoolWords) || len(tok.word) > 9 && endsIn(tok.word, "schule", "gymnasium"):
			end, typed = j+1, true
		case typed && tok.word == "of" && s.at(j-1).capital && s.at(j+1).capital && j > i+1:
			prefixed = true
		case typed && !prefixed:
			return end, tok.word != "press" && tok.word != "sources"
		case j > i && s.is(j, schoolJoin) && (prefixed || tok.class == symbol || s.at(j-1).word == "lady"):
			if tok.word == "'s" {
				end++
			}
		case j > i && !typed && s.is(j, scenery):
			end = j + 1
		case tok.class != word || functionWords.has(tok.word) && !s.is(j, saints),
			!tok.capital && !tok.shout && (s.at(i).capital || isVerb(tok.word) && !surname(tok.word) || j > i && s.is(i, saints) && ordinary(tok.word)):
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
	if s.at(i-1).word == "the" && s.at(i-1).capital {
		i--
	}
	t := term{kind: School, sure: s.recently(i, 6, firstPerson), partial: coreEnd-core == end-i}
	if core < coreEnd && s.learn(i, end, t) {
		s.learnt = append(s.learnt, term{words: s.words(core, coreEnd), kind: School, sure: t.sure, partial: true})
		t.words = []string{strings.Join(s.words(core, end), "")}
		s.learnt = append(s.learnt, t)
	}
}
