package redact

var (
	streets      = setOf("$street")
	looseStreets = setOf("$loosestreet")
	streetPrefix = setOf("$streetprefix")
	streetJoin   = setOf("de", "del", "la", "las", "los", "da", "das", "do", "dos", "du", "des", "di", "della", "d", "l", "-", "'s")
	measures     = setOf("$measure")
	historic     = setOf("$historic")
	states       = setOf("$state")
	toPlace      = setOf("at", "to", "is", "its", "from", "outside", ":", "flat", "apt")
	comma        = setOf(",")
	hanNotPlace  = setOf("在", "是", "住", "到", "于", "的", "址", "は")

	houseNumber  = anchored(`(?:[a-z]-)?\d{1,5}[a-z]?(?:[-/]\d{1,4})?`)
	lateNumber   = anchored(`\.?,? ?(?:(?:no|nr|n|numero)[.°]? ?|# ?)?\d{1,4}[a-z]?(?:[-/]\d{1,3})?`)
	year         = anchored(`(?:1[4-9]|20)\d\d`)
	unit         = anchored(`\.?[,\n]? ?(?:(?:apt|apto|apartment|flat|unit|suite|studio|floor|plot|house|h\.? ?no|block|piso|puerta|room|level)\.? ?#?|#)\d{1,4}[a-z]?(?:-\d+)?`)
	poBox        = anchored(`(?:p\.? ?o\.? ?box|postfach|caixa postal) \d+`)
	germanStreet = anchored(`\pL[\pL-]{2,} ?(?:straße|strasse|str|weg|platz|gasse|allee|damm|straat|laan|gracht|gatan|vagen|veien|vej|katu)\b`)
	hanStreet    = anchored(`(?:[路街道巷弄]|胡同)\p{Han}?\d+[号號弄](?:\d+(?:号楼|号|號|楼|樓|栋|单元|室)?)*|\d+丁目(?:\d+(?:番地?|号|-\d+)?)*`)
	postcode     = anchored(`[a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{6}|\d{5}(?:-\d{3,4})?|\d{4}-\d{3}|(?:nsw|vic|qld|sa|tas|act|nt|wa),? \d{4}`)
	anyPostcode  = anchored(`[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{3,6}(?:-\d{3,4})?|[a-z]\d\d ?[a-z\d]{4}`)
)

// shapedAddress removes a street address that has no cue, unless it is famous or its sentence tells of someone else's past.
func (s *scan) shapedAddress(i int) {
	if s.at(i).class != number && s.at(i).class != syllable && countDigits(s.folded[s.at(i).from:s.at(i+7).to]) == 0 {
		return
	}
	first := s.afterUnit(i)
	end := max(s.street(first, first > i && s.at(first).capital), s.street(min(i+1, first), false))
	if end <= first || s.isStudied(first, end) || s.recently(i, 8, historic) && !s.recently(i, 12, firstPerson) {
		return
	}
	for i > first-20 && s.at(i-1).class == syllable && !s.is(i-1, hanNotPlace) {
		i--
	}
	s.remove(i, s.townEnd(end), Address)
}

// statedAddress reads on from "I live at". A town or country alone stays.
func (s *scan) statedAddress(h hit) {
	i := s.skip(s.valueAt(h.end, nameLead), articles)
	first := s.afterUnit(i)
	end := s.street(first, true)
	if first > i && end == first {
		end = s.placeEnd(first)
	}
	if end > first && s.at(end-1).class == word && !s.famous.holds(first, end) {
		s.learn(first, end, term{kind: Address})
	}
	if end > i {
		s.remove(i, s.townEnd(end), Address)
	}
}

func (s *scan) statedPostcode(h hit) {
	i := s.valueAt(h.end, nameLead)
	s.remove(i, s.past(anyPostcode, i), Address)
}

// afterUnit passes over the "Flat 3," before a street.
func (t *text) afterUnit(i int) int {
	if end := t.past(unit, i); end > i && t.at(i).class == word {
		return t.nextWord(t.skip(end, comma) - 1)
	}
	return i
}

// street gives the end of the street and number at token i, or i. After a cue, either will do without the other.
func (t *text) street(i int, cued bool) int {
	if end := max(t.past(poBox, i), t.past(hanStreet, i)); end > i {
		return end
	}
	name := t.past(houseNumber, i)
	if name == i {
		return t.streetThenNumber(i, cued)
	}
	name = t.nextWord(t.skip(name, comma) - 1)
	end, capitals, placed := t.placeEnd(name), t.at(name).capital || t.at(name+1).capital, t.recently(i, 2, toPlace)
	posted := capitals && t.postcodeEnd(t.past(unit, end), true) > t.past(unit, end)
	// "the 1854 Broad Street outbreak" begins with a year.
	if end == name || t.glued(i) && t.at(i-2).class == number && t.at(i-1).word != "\n" ||
		t.past(year, i) > i && !cued && !posted && !placed && t.past(unit, end) == end {
		return i
	}
	sure, unusual := cued || capitals && t.at(name-1).class != symbol, wordName(t.at(name).word) || unusualWord(t.at(name).word)
	for j := end - 1; j > name; j-- {
		if t.is(j, streets) && (sure || unusual || placed) || t.is(j, looseStreets) && (sure || unusual && placed) {
			return j + 1
		}
	}
	if cued || posted || t.is(name, streetPrefix) && end > name+1 && (!ordinary(t.at(name).word) || t.at(name+1).capital || t.is(name+1, streetJoin)) {
		return end
	}
	return i
}

// streetThenNumber reads "Calle Mayor 12" and "Hauptstraße 5", and after a cue "Maple Road".
func (t *text) streetThenNumber(i int, cued bool) int {
	end, name := t.past(germanStreet, i), t.skip(i, streetPrefix)
	if name > i && (cued || t.at(i).capital || !ordinary(t.at(i).word)) && t.placeEnd(t.nextWord(name-1)) > name {
		end = t.placeEnd(name)
	}
	if number := t.past(lateNumber, end); end > i && (cued || number > end && t.past(year, number-1) < number) {
		return number
	}
	for j := t.placeEnd(i) - 1; cued && j > i && (t.at(i).capital || !t.is(i-1, articles)); j-- {
		if t.is(j, streets) || t.is(j, looseStreets) && t.at(i-1).word != "in" {
			return j + 1
		}
	}
	return i
}

// placeEnd reads the words of a street's or a town's name.
func (t *text) placeEnd(i int) int {
	end := i
	for j := i; j < i+6; j++ {
		switch tok := t.at(j); {
		case tok.shout && j > i && t.is(j, states):
			return j + 1
		case j == i && tok.word == "the" && t.is(j+1, streets), t.is(j, streetJoin) || tok.word == "." && len(t.at(j-1).word) <= 2:
		case tok.class == number && endsIn(tok.word, "st", "nd", "rd", "th"), t.at(j-1).word == "-" && t.glued(j) && tok.class == word,
			t.is(j, streets), t.is(j, looseStreets) && j > i:
			end = j + 1
		case tok.class != word || t.is(j, measures) || functionWords.has(tok.word) && (len(tok.word) > 1 || tok.word == "a" || tok.word == "i"),
			!tok.capital && (end > i && t.at(end-1).capital || isVerb(tok.word) && !surname(tok.word)):
			return end
		default:
			end = j + 1
		}
	}
	return end
}

// townEnd takes in the flat, town and postcode after a street.
func (t *text) townEnd(i int) int {
	i = t.past(unit, i)
	if end := t.postcodeEnd(i, false); end > i {
		return end
	}
	for n := 0; n < 3 && t.at(i).word == "," && !common(t.at(i+1).word) && !t.is(t.placeEnd(i+1), auxiliaries) && t.placeEnd(i+1) > i+1; n++ {
		i = t.placeEnd(i + 1)
	}
	return i
}

// postcodeEnd reads on to a postcode that follows within a town's name. Five
// digits may be a count, so a strict reading needs a state before them.
func (t *text) postcodeEnd(i int, strict bool) int {
	for j := i; j < i+11 && j < len(t.tokens); j++ {
		switch tok, end := t.at(j), t.past(postcode, j); {
		case end > j && strict && tok.class == number && !t.recently(j, 2, states):
			return i
		case end > j && tok.class == number && j <= i+1:
			return t.placeEnd(end) // "10115 Berlin"
		case end > j:
			return end
		case tok.class == symbol && !tok.among(",\n-") && (tok.word != "." || len(t.at(j-1).word) > 4),
			len(tok.word) > 2 && (functionWords.has(tok.word) || !tok.capital && isVerb(tok.word)):
			return i
		}
	}
	return i
}
