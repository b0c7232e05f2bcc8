package redact

// street gives the end of the street and number at token i, or i.
func (s *scan) street(i int, cued bool) int {
	if w := s.at(i).word; w == "p" || w == "po" || w == "postfach" || w == "caixa" {
		return s.past(poBox, i)
	}
	if end := s.englishStreet(i, cued); end > i {
		// "the 1854 Broad Street outbreak" begins with a year.
		if cued || s.past(year, i) == i || s.at(i-1).word == "at" || s.past(unit, end) > end || s.postcodeEnd(end) > end {
			return end
		}
	}
	return max(s.romanceStreet(i, cued), s.germanStreet(i, cued), s.postedStreet(i))
}

// postedStreet reads "8 Heron Hollow", which only the postcode after it shows
// to be a street.
func (s *scan) postedStreet(i int) int {
	if s.at(i).class != number || !s.at(i+1).capital && !s.at(i+3).capital {
		return i
	}
	name := s.skip(s.past(houseNumber, i), comma)
	end := name
	for end < name+4 && s.at(end).capital && !s.is(end, dwellings) {
		end++
	}
	town := s.past(unit, end)
	last := s.postcodeEnd(town) - 1
	// Five digits alone may be a count, so they need a state before them.
	if name == i || end == name || last < town || countDigits(s.at(last).word) == len(s.at(last).word) && !s.recently(last, 3, states) {
		return i
	}
	return end
}

// englishStreet reads "12 Maple Road".
func (t *text) englishStreet(i int, cued bool) int {
	if t.at(i).class != number || t.glued(i) && t.at(i-2).class == number && t.at(i-1).word != "\n" {
		return i
	}
	name, end := t.past(houseNumber, i), i
	if name == i {
		return i
	}
	if t.at(name).word == "," && cued {
		name++
	}
	capitals, unusual := true, false
	for j := name; j < name+5; j++ {
		tok := t.at(j)
		sure := capitals && tok.capital || cued
		if j > name && (t.is(j, streets) && (sure || unusual || !t.is(j+1, measures) && t.recently(i, 2, toPlace)) ||
			t.is(j, looseStreets) && (sure || unusual && t.recently(i, 2, toPlace))) {
			end = j + 1
		}
		switch {
		case tok.word == "'s" || tok.word == "." && len(t.at(j-1).word) <= 2 && end == i:
		case tok.class == number && endsIn(tok.word, "st", "nd", "rd", "th"):
			unusual = true
		case tok.class != word || len(tok.word) > 1 && functionWords.has(tok.word) || tok.word == "a" || t.is(j, measures):
			return end
		default:
			capitals = capitals && tok.capital
			unusual = unusual || !wordLike(tok.word) && (!common(tok.word) || wordName(tok.word))
		}
	}
	return end
}

var toPlace = setOf("at", "to", "is", "its", "from", ":")

// romanceStreet reads "12 rue de la Paix" and "Calle Mayor 12".
func (s *scan) romanceStreet(i int, cued bool) int {
	j := i
	if s.at(i).class == number && (s.is(i+1, streetPrefix) || s.at(i+1).word == "," && s.is(i+2, streetPrefix)) {
		j = s.skip(i+1, listJoin)
	}
	name := s.skip(j, streetPrefix)
	// These are English words too.
	english := s.is(j, streets) || s.is(j, looseStreets) || s.at(j).word == "via" || s.at(j).word == "plaza"
	if name == j || english && !cued && (j == i && !s.at(j).capital || !s.at(name).capital && !s.is(name, streetJoin)) {
		return i
	}
	end := i
	for k := name; k < name+6; k++ {
		if tok := s.at(k); s.is(k, streetJoin) || tok.word == "." && k == name {
			continue
		} else if tok.class == number && k == name && s.at(k+1).word == "#" {
			end = k + 1
			break
		} else if tok.class != word || functionWords.has(tok.word) || s.at(end-1).capital && end > i && !tok.capital {
			break
		}
		end = k + 1
	}
	if end == i || j > i {
		if j > i && !cued && s.past(year, i) > i {
			return i
		}
		return end
	}
	return s.withLateNumber(i, end, cued)
}

// germanStreet reads "Hauptstraße 5", "Berliner Straße 5" and "Kerkstraat 5".
func (s *scan) germanStreet(i int, cued bool) int {
	tok := s.at(i)
	switch {
	case tok.class != word:
		return i
	case s.at(i+1).word == "-" && s.is(s.namePartEnd(i)-1, germanStreet):
		return s.withLateNumber(i, s.namePartEnd(i), cued)
	case s.is(i+1, germanStreet) && !functionWords.has(tok.word):
		return s.withLateNumber(i, i+2, cued)
	case len(tok.word) > 6 && endsIn(tok.word, "straße", "strasse", "str", "weg", "platz", "gasse", "allee", "damm", "straat", "laan", "gracht", "gatan", "vagen", "veien", "vej", "gade", "katu"):
		return s.withLateNumber(i, i+1, cued)
	}
	return i
}

func (s *scan) withLateNumber(i, end int, cued bool) int {
	numberEnd := s.past(lateNumber, end)
	if cued || numberEnd > end && s.past(year, numberEnd-1) < numberEnd {
		return numberEnd
	}
	return i
}

// hanAddress reads outwards from the number in 建国路88号.
func (s *scan) hanAddress(i int) (start, end int) {
	end = s.past(hanNumber, i)
	if end == i || !s.is(i-1, hanStreet) && !s.is(i-2, hanStreet) && s.at(i+1).word != "丁" {
		return i, i
	}
	for start = i; start > i-20 && s.at(start-1).class == syllable && !s.is(start-1, hanNotPlace); {
		start--
	}
	return start, end
}
