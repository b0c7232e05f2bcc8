package redact

import "strings"

var (
	schoolWords   = setOf("$schoolword")
	schoolPrefix  = setOf("$schoolprefix")
	schoolGeneric = setOf("$schoolgeneric")
	schoolJoin    = setOf("of", "the", "de", "del", "la", "da", "do", "dos", "du", "des", "am", "'s", "-", "&")
	belongsTo     = setOf("from", "at", "of")
	schoolLead    = setOf("the", "el", "la", "le", "l'", "die", "das", "der", "dem", "o", "a", "an")
	saints        = setOf("st", "saint", "san", "santa", "sao", "sainte")
	hanSchool     = setOf("小学", "中学", "学校", "附中", "附小", "一中", "二中", "三中", "高中", "初中", "小學", "中學", "學校")
	hanNotSchool  = setOf("的", "上", "读", "是", "在", "一所", "一个", "我", "了", "这", "那")
	numbered      = anchored(`(?:p\.? ?s|m\.?s|i\.?s)\.? ?\d{1,3}`)
)

func (s *scan) statedSchool(h hit)   { s.school(h.end, true) }
func (s *scan) possibleSchool(h hit) { s.school(h.end, false) }

// schoolAfterName reads the "from Oakwood School" that follows a person's name, which ends at i.
func (s *scan) schoolAfterName(i int) {
	if s.at(i).word == "," {
		i++
	}
	if s.is(i, belongsTo) {
		s.school(i+1, false)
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
	if core == end || !sure && s.famous.holds(i, end) {
		return
	}
	whole := coreEnd < end || core > i
	if whole && s.learn(i, end, School) || !whole && s.remove(i, end, School) {
		s.learnt = append(s.learnt, term{words: s.words(core, coreEnd), kind: School, partial: true})
	}
}

// dedication tells "St Mary's", typed with or without its apostrophe, from "St Louis".
func (s *scan) dedication(i int) bool {
	owner, ok := strings.CutSuffix(s.at(i).word, "s")
	return ok && (owner == "'" || givenNames.has(owner))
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
		case !tok.capital && inflects(tok.word, verbs) && !listedNames.has(tok.word):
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
		case tok.capital || !s.at(end-1).capital && !ordinary(tok.word) && !wordLike(tok.word):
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
