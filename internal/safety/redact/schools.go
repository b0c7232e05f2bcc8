package redact

import (
	"strings"

	"glassbox/internal/safety/redact/lexicon"
)

var (
	schoolWords   = setOf("$schoolword")
	schoolPrefix  = setOf("$schoolprefix")
	schoolGeneric = setOf("$schoolgeneric")
	schoolJoin    = setOf("of", "the", "de", "del", "la", "da", "do", "dos", "du", "des", "am", "'s", "-", "&")
	schoolLevels  = setOf("high", "middle", "primary", "secondary", "elementary", "junior", "intermediate", "grammar", "comprehensive")
	subjects      = setOf("i", "we", "they")
	schoolProper  = setOf("school")
	beforeSchool  = setOf("at", "attend", "attends", "from")
	schoolLead    = setOf("the", "el", "la", "le", "l'", "die", "das", "der", "dem", "o", "a", "an")
	saints        = setOf("st", "saint", "san", "santa", "sao", "sainte")
	hanSchool     = setOf("小学", "中学", "学校", "附中", "附小", "一中", "二中", "三中", "高中", "初中", "小學", "中學", "學校")
	hanNotSchool  = setOf("的", "上", "读", "是", "在", "一所", "一个", "我", "了", "这", "那")
	numbered      = anchored(`(?:p\.? ?s|m\.?s|i\.?s)\.? ?\d{1,3}`)
)

func (s *scan) statedSchool(h hit) { s.school(h.end, true) }

// possibleSchool needs a word such as "Academy", but after "at" any name that is not well known will do.
func (s *scan) possibleSchool(h hit) {
	tok := s.at(h.end)
	unknown := !entry(tok.word).Is(wellKnown) && !s.isStudied(h.end, h.end+1) && !s.is(h.end, platforms)
	s.school(h.end, s.at(h.end-1).word == "at" && unknown && (tok.capital || !ordinary(tok.word) && !misspelt(tok.word) && s.at(h.end+1).word != "."))
}

// guessSchools removes each name that ends in a word such as "High", or starts with one such as "Colegio".
func (s *scan) guessSchools() {
	for j := 1; j < len(s.tokens); j++ {
		if s.is(j-1, schoolPrefix) && s.at(j-1).capital && s.at(j).capital {
			s.school(j-1, false)
		}
		if !s.is(j, schoolWords) || s.is(j-1, schoolWords) || s.at(j).word == "university" || s.at(j).word == "institute" {
			continue
		}
		i, named := j, false
		for ; i > j-6 && s.inSchoolName(i-1, s.at(j).capital); i-- {
			w := s.at(i - 1).word
			named = named || s.at(i-1).class == word && (!ordinary(w) || s.is(i-1, saints))
		}
		for s.at(i).class != word || i < j-1 && (s.startsSentence(i) && isVerb(s.at(i).word) || s.is(i-1, subjects)) {
			i++
		}
		// "High" and "middle" are mostly adjectives, so they must end the name.
		end := s.suffixedSchoolEnd(i)
		last, next := s.at(end-1), s.at(end)
		loose := s.is(end-1, schoolLevels) && next.class == word && !functionWords.has(next.word) && (next.capital || !last.capital && !isVerb(next.word))
		at := s.is(i-1, beforeSchool)
		if !named {
			named = s.at(j).capital && !s.inTitle(i, i) && (at || j-i > 1 || !s.startsSentence(i) || wordName(s.at(i).word) || !entry(s.at(i).word).Is(lexicon.Everyday)) ||
				at && !s.is(end-1, schoolLevels) && !wordLike(s.at(i).word) && j-i > 1
		} else if !s.at(j).capital && !at {
			named = !entry(s.at(j-1).word).Is(lexicon.Thing) && !misspelt(s.at(j-1).word) || s.at(j-1).capital && !s.is(end-1, schoolLevels) && !endsIn(s.at(j-1).word, "an", "ish", "ese")
		}
		if i < j && end > j && named && !loose && !s.linked[i] && !s.is(i-1, articles) || i < j && named && s.at(j).capital && s.is(end-1, schoolProper) {
			s.school(i, false)
		}
	}
}

func (s *scan) inSchoolName(i int, capitals bool) bool {
	switch tok := s.at(i); {
	case tok.word == "'s" || tok.word == "-" && s.glued(i) || tok.word == "." && s.is(i-1, saints) || tok.word == "of" && s.at(i-1).word == "lady":
		return true
	case tok.class != word || functionWords.has(tok.word) && (tok.word != "our" || s.at(i+1).word != "lady"):
		return false
	case capitals:
		return tok.capital
	default:
		return !isVerb(tok.word) || listedName(tok.word)
	}
}

// schoolOrQuality tells "my school is hillcrest" from "my school is noisy".
func (s *scan) schoolOrQuality(h hit) {
	tok := s.at(h.end)
	s.school(h.end, tok.capital || endsIn(tok.word, "wood", "field", "crest", "view", "dale", "ton", "brook", "ford", "bury", "ridge"))
}

// school reads a school's name. Unless the cue is sure, as "I go to" is not,
// the name must have a word such as "Academy" in it.
func (s *scan) school(i int, sure bool) {
	i = s.skip(s.skip(i, nameLead), schoolLead)
	if s.at(i).class == syllable {
		s.hanSchool(i)
		return
	}
	if m := s.ahead(numbered, s.at(i).from); m != "" {
		s.learn(i, s.after(i, s.at(i).from+len(m)), School)
		return
	}
	if s.at(i).class != word || s.linked[i] {
		return
	}
	end := s.suffixedSchoolEnd(i)
	switch {
	case s.is(i, schoolPrefix) && s.properEnd(i+1) > i+1:
		end = max(end, s.properEnd(i+1))
	case end == i && (sure || s.is(i, saints) && s.dedication(s.properEnd(i)-1)):
		end = s.properEnd(i)
	}
	core, coreEnd := end, end
	for j := end - 1; j >= i; j-- {
		if s.at(j).class != symbol && !s.is(j, schoolWords) && !s.is(j, schoolGeneric) && !s.is(j, schoolJoin) {
			if core == end {
				coreEnd = j + 1
			}
			core = j
		}
	}
	if core == end || !sure && s.isStudied(i, end) {
		return
	}
	whole, own := coreEnd < end || core > i, s.recently(i, 6, firstPerson)
	if t := (term{kind: School, sure: own}); whole && s.learnAs(i, end, t) || !whole && s.removeAs(i, end, t) {
		s.learnt = append(s.learnt, term{words: s.words(core, coreEnd), kind: School, partial: true, sure: own})
	}
}

// dedication tells "St Mary's", typed with or without its apostrophe, from "St Louis".
func (s *scan) dedication(i int) bool {
	owner, ok := strings.CutSuffix(s.at(i).word, "s")
	return ok && (owner == "'" || given(owner))
}

// suffixedSchoolEnd reads up to the last word of "Green Valley Middle School".
func (s *scan) suffixedSchoolEnd(i int) int {
	end := i
	for j := i; j < i+9; j++ {
		tok := s.at(j)
		switch {
		case strings.HasPrefix(s.at(j+1).word, "source") || s.at(j+1).word == "press":
			return end
		case s.is(j, schoolWords) || len(tok.word) > 9 && endsIn(tok.word, "schule", "gymnasium"):
			end = j + 1
		case end > i:
			return end
		case s.is(j, schoolJoin) || tok.word == "." && (s.is(j-1, saints) || len(s.at(j-1).word) == 1):
		case tok.class != word || functionWords.has(tok.word) && !tok.capital && tok.word != "our":
			return end
		case !tok.capital && isVerb(tok.word) && !listedName(tok.word):
			return end
		}
	}
	return end
}

// properEnd reads words that are capitalised or not everyday ones.
func (s *scan) properEnd(i int) int {
	end := i
	for j := i; j < i+7; j++ {
		tok := s.at(j)
		switch {
		case tok.word == "'s" && end == j && end > i:
			end++
		case s.is(j, schoolJoin) || s.is(j, schoolGeneric) || tok.word == "." && s.is(j-1, saints):
		case tok.word == "y" && end == j && s.at(j+1).capital:
		case tok.class != word || functionWords.has(tok.word) || s.linked[j]:
			return end
		case tok.capital || !s.at(end-1).capital && !common(tok.word) && !wordLike(tok.word):
			end = j + 1
		default:
			return end
		}
	}
	return end
}

func (s *scan) hanSchool(i int) {
	for j := i; j < i+14 && s.at(j).class != symbol && !s.is(j, hanNotSchool); j++ {
		if end := s.skip(j, hanSchool); end > j && j-i >= 2 {
			s.learn(i, end, School)
			return
		}
	}
}
