package redact

var (
	streets      = setOf("$street")
	looseStreets = setOf("$loosestreet")
	streetPrefix = setOf("$streetprefix")
	streetJoin   = setOf("de", "del", "la", "las", "los", "da", "das", "do", "dos", "du", "des", "di", "della", "d", "l", "-")
	germanStreet = setOf("straße", "strasse", "str", "allee", "platz", "weg", "gasse")
	measures     = setOf("$measure")
	historic     = setOf("$historic")
	dwellings    = setOf("apt", "apartment", "flat", "unit", "suite", "studio", "house", "no", "number")
	states       = setOf("$state")
	australia    = setOf("$australia")
	comma        = setOf(",")
	hanStreet    = setOf("路", "街", "道", "巷", "弄", "胡同")
	hanNotPlace  = setOf("在", "是", "住", "到", "于", "的", "址", "は")

	houseNumber = anchored(`\d{1,5}[a-z]?(?:[-/]\d{1,4})?`)
	lateNumber  = anchored(`\.?,? ?(?:(?:no|nr|n|numero)[.°]? ?|# ?)?\d{1,4}[a-z]?(?:[-/]\d{1,3})?`)
	year        = anchored(`(?:1[4-9]|20)\d\d`)
	unit        = anchored(`\.?[,\n]? ?(?:(?:apt|apto|apartment|flat|unit|suite|floor|piso|puerta|room|level)\.? ?#?|#)\d{1,4}[a-z]?`)
	poBox       = anchored(`(?:p\.? ?o\.? ?box|postfach|caixa postal) \d+`)
	hanNumber   = anchored(`\d+(?:号|號|弄|丁目)(?:\d+(?:号楼|号|號|楼|樓|栋|单元|室|番地?|-\d+)?)*`)
	postcode    = anchored(`[a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{5}(?:-\d{3,4})?|\d{6}|\d{4}-\d{3}`)
	anyPostcode = anchored(`[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{3,6}(?:-\d{3,4})?|[a-z]\d\d ?[a-z\d]{4}`)
)

// shapedAddress removes a street address that has no cue, unless it is famous
// or its sentence tells of someone else's past.
func (s *scan) shapedAddress(i int) {
	start, end := i, s.street(i, false)
	if s.at(i).class == number && s.at(i+1).class == syllable {
		start, end = s.hanAddress(i)
	}
	if end == start || s.isStudied(start, end) || s.recently(start, 8, historic) && !s.recently(start, 12, firstPerson) {
		return
	}
	if s.at(start-1).among(",\n") && s.at(start-2).class == number && s.is(start-3, dwellings) {
		start -= 3
	} else if s.is(start-2, dwellings) && s.at(start-1).class == number {
		start -= 2
	}
	s.remove(start, s.townEnd(end), Address)
}

// townEnd takes in the flat, town and postcode after a street.
func (s *scan) townEnd(i int) int {
	i = s.past(unit, i)
	if end := s.postcodeEnd(i); end > i {
		return end
	}
	for range 2 {
		if s.at(i).word != "," {
			break
		}
		end := s.placeEnd(i + 1)
		if end == i+1 || s.at(end).class == word && !s.is(end, functionWords) || s.is(end, beVerbs) {
			break
		}
		i = end
	}
	return i
}

func (s *scan) placeEnd(i int) int {
	end := i
	for end < i+3 && s.at(end).class == word && !s.is(end, functionWords) && (s.at(end).capital || !common(s.at(end).word)) {
		end = s.namePartEnd(end)
	}
	return end
}

// postcodeEnd reads on to a postcode that follows within a town's name.
func (s *scan) postcodeEnd(i int) int {
	for j := i; j < i+11 && j < len(s.tokens); j++ {
		tok := s.at(j)
		if end := s.past(postcode, j); end > j {
			if tok.class == number && j <= i+1 {
				return s.placeEnd(end) // "10115 Berlin"
			}
			return end
		}
		switch {
		case tok.class == number && len(tok.word) == 4 && s.recently(j, 2, australia):
			return j + 1
		case tok.class == symbol && !tok.among(",\n-") && (tok.word != "." || j > i || len(s.at(j-1).word) > 4),
			len(tok.word) > 2 && (functionWords.has(tok.word) || !tok.capital && isVerb(tok.word)):
			return i
		}
	}
	return i
}

// statedAddress reads on from "I live at". A town or country alone stays.
func (s *scan) statedAddress(h hit) {
	i := s.skip(s.skip(h.end, nameLead), schoolLead)
	if s.at(i).word == "\n" {
		i++
	}
	first := i
	if s.is(i, dwellings) && s.at(i+1).class == number {
		first = s.skip(i+2, listJoin)
	}
	end := s.street(first, true)
	if end == first {
		end = s.looseStreet(first)
	}
	if end == first && first == i {
		return
	}
	if end == first {
		end = i + 2
	}
	if s.at(end-1).class == word && end-first > 1 && !s.famous.holds(first, end) {
		s.learn(first, end, Address)
	}
	s.remove(i, s.townEnd(end), Address)
}

// looseStreet reads "Maple Road" with no number, or "12 Broadway" with no "Road".
func (s *scan) looseStreet(i int) int {
	if name := s.past(houseNumber, i); name > i {
		if s.is(name, measures) {
			return i
		}
		if end := s.placeEnd(s.skip(name, schoolLead)); end > s.skip(name, schoolLead) {
			return end
		}
		return i
	}
	if s.at(i-1).word == "a" || s.at(i-1).word == "the" && !s.at(i).capital {
		return i
	}
	for j := i; j < i+3 && s.at(j).class == word && !s.is(j, functionWords); j++ {
		if s.is(j+1, streets) || s.is(j+1, looseStreets) && s.at(i-1).word != "in" {
			return j + 2
		}
	}
	return i
}

func (s *scan) statedPostcode(h hit) {
	i := s.skip(h.end, nameLead)
	s.remove(i, s.past(anyPostcode, i), Address)
}
