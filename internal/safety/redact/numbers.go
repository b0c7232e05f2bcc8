package redact

import (
	"strings"

	"glassbox/internal/base/lazy"
)

const extension = `(?: ?(?:x|ext\.?) ?\d{1,5})?`

// shapes are numbers that are personal without a cue. The first that fits wins.
var shapes = []struct {
	kind    Kind
	pattern lazy.Pattern
	fits    func(match string) bool
}{
	{ID, anchored(`\d{3}-\d\d-\d{4}`), nil},                                  // United States
	{ID, anchored(`\d{3}\.\d{3}\.\d{3}-\d\d`), nil},                          // Brazil
	{ID, anchored(`[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dx]`), notRound}, // China
	{ID, anchored(`\d{8}-?[a-z]`), validDNI},                                 // Spain
	{ID, anchored(`[a-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]`), notWordThenDigits},   // United Kingdom
	{Card, anchored(`[3-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5}`), notTable},
	{Card, anchored(`[2-6]\d{13,18}|4\d{12}|2[2-7]\d\d(?:[ -]\d{4}){3}`), func(m string) bool { return luhn(m) && notRound(m) }},
	{Phone, anchored(`\(?\+ ?[1-9]\d{0,2}\)?(?:[ .-]{0,3}\(?\d{1,5}\)?){2,6}` + extension), international},
	{Phone, anchored(`(?:1[ .-]?)?(?:\(\d{3}\) ?\d{3}[ .-]?|\d{3}[.-]\d{3}[.-])\d{4}` + extension), nil},
	{Phone, anchored(`[2-9]\d\d \d{3}[ -]\d{4}|[6-9]\d{4}[ -]\d{5}|1[3-9]\d[ -]?\d{4}[ -]?\d{4}`), func(m string) bool { return !endsIn(m, "00") }},
	{Phone, anchored(`\(\d{2,5}\) ?\d{3,5}[ -]?\d{3,4}`), notCitation},
	{Phone, anchored(`[1-9]\d 9\d{4}-\d{4}`), nil},
	{Phone, anchored(`0\d(?:[ .-]\d\d){4}`), nil},
	{Phone, anchored(`0\d{1,4}[ /-]?\d{3,4}[ -]?\d{3,4}|00[1-9]\d{0,2}(?:[ -]?\d{2,4}){3,4}`), national},
	{Phone, anchored(`0\d{9,11}|0\d{2,4}[ /-]\d{5,8}|0\d\d(?: \d{2,3}){3}`), national},
}

var (
	iban          = anchored(`[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?`)
	anyPhone      = anchored(`[+(]{0,2} ?\d(?:[ ().\-/]{0,3}\d){5,16}` + extension)
	anyID         = anchored(`(?:[a-z]{1,5}-?)?\d[a-z\d]*(?:[./-][a-z\d]+| \d[a-z\d]*)*`)
	notPhone      = anchored(`(?:\d{1,2}[./-]\d{1,2}[./-](?:19|20)\d\d|(?:1[5-9]|20)\d\d(?:-\d\d-\d\d|(?: ?- ?| )(?:1[5-9]|20)\d\d)+|\d+\.\d+|.*000)$`)
	signedDecimal = anchored(`\(?\+ ?\d+\.\d+(?:[ )-]|$)`)
	zipOrYears    = anchored(`\d{5}-\d{4}$|\d\d/\d{4}-\d{4}$`)
	catalogued    = setOf("$catalogue")
	contact       = setOf("$contact")
	numberLead    = setOf("$numberlead")
	digitWords    = setOf("zero", "oh", "o", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "double", "triple")
	numberJoins   = setOf("or", "and", ",", "/")
)

func (s *scan) shapedNumber(i int) {
	tok := s.at(i)
	if !s.opensNumber(i) {
		return
	}
	if tok.class == word {
		for m := s.ahead(iban, tok.from); len(m) >= 15; m = m[:max(0, strings.LastIndexByte(m, ' '))] {
			if validIBAN(m) {
				s.removeBytes(tok.from, tok.from+len(m), Card)
				return
			}
		}
	}
	for _, shape := range shapes {
		m := s.ahead(shape.pattern, tok.from)
		if m != "" && !s.numberGoesOn(tok.from+len(m)) && (shape.fits == nil || shape.fits(m)) {
			s.removeBytes(tok.from, tok.from+len(trimBracket(m)), shape.kind)
			return
		}
	}
	// A bare 5551234567 could be a population, so it needs talk of calling.
	if s.recently(i, 7, contact) {
		s.phone(i, 9)
	}
}

// opensNumber reports whether a long number that is no catalogue's may start at
// token i, rather than carry on from a decimal point or a group of thousands.
func (s *scan) opensNumber(i int) bool {
	tok, before := s.at(i), s.at(i-1)
	switch {
	case tok.class == syllable, tok.class == symbol && tok.word != "+" && tok.word != "(":
		return false
	case tok.class == word && (len(tok.word) < 2 || !isDigit(s.runeAt(tok.from+2)) && (len(tok.word) > 2 || s.at(i+1).class != number)):
		return false
	case countDigits(s.folded[tok.from:min(tok.from+24, len(s.folded))]) < 6:
		return false
	case before.class == number && (s.glued(i) || tok.word == "+" || len(tok.word) == 3 && len(before.word) <= 3):
		return false
	case s.glued(i) && s.glued(i-1) && s.at(i-2).class == number && before.among(".,-/:") && len(s.at(i-2).word) < 4:
		return false
	case s.glued(i) && before.among("$£€¥"):
		return false
	}
	return !s.recently(i, 4, catalogued)
}

func (s *scan) numberGoesOn(at int) bool {
	r := s.runeAt(at)
	return r == '%' || (r == '.' || r == '-') && isDigit(s.runeAt(at+1))
}

// leadEnd passes over the "is" and ":" between a label and its value.
func (s *scan) leadEnd(i int) int {
	for range 4 {
		i = s.skip(i, numberLead)
	}
	if s.at(i-1).word == ":" && i < len(s.tokens) && s.at(i).word == "\n" {
		i++
	}
	return i
}

func (s *scan) statedPhone(h hit) {
	i := s.leadEnd(h.end)
	if end := s.phone(i, 7); end > i {
		s.phone(s.skip(end, numberJoins), 7)
		return
	}
	end, digits := i, 0
	for j := i; j < i+30 && (s.is(j, digitWords) || s.at(j).word == "-" || s.at(j).word == ","); j++ {
		if s.at(j).class == word {
			end, digits = j+1, digits+1
		}
	}
	if digits >= 7 {
		s.remove(i, end, Phone)
	}
}

func (s *scan) phone(i, leastDigits int) (end int) {
	m := s.ahead(anyPhone, s.at(i).from)
	end = s.after(i, s.at(i).from+len(m))
	if countDigits(m) < leastDigits || notPhone().MatchString(m) && (leastDigits > 7 || !endsIn(m, "000")) || s.is(end, measures) {
		return i
	}
	s.learn(i, end, Phone)
	return end
}

func (s *scan) statedID(h hit)   { s.labelledNumber(h, ID, 4) }
func (s *scan) statedCard(h hit) { s.labelledNumber(h, Card, 6) }

func (s *scan) labelledNumber(h hit, kind Kind, leastDigits int) {
	i := s.leadEnd(h.end)
	end := s.past(anyID, i)
	if end == i || s.recently(h.start, 2, catalogued) || s.is(end, measures) {
		return
	}
	switch digits := countDigits(s.folded[s.at(i).from:s.at(end-1).to]); {
	case digits >= 6:
		s.learn(i, end, kind)
	case digits >= leastDigits && (s.past(year, i) == i || s.is(h.start, firstPerson)):
		s.remove(i, end, kind)
	}
}

func digitsOf(s string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, s)
}

func countDigits(s string) (n int) {
	for i := range len(s) {
		if isDigit(s[i]) {
			n++
		}
	}
	return n
}

// trimBracket leaves the sentence a closing bracket that the number did not open.
func trimBracket(m string) string {
	if strings.Count(m, ")") > strings.Count(m, "(") {
		return strings.TrimSuffix(m, ")")
	}
	return m
}

func notRound(m string) bool          { return !endsIn(m, "000") || luhn(m) && strings.ContainsAny(m, " -") }
func notWordThenDigits(m string) bool { return !functionWords.has(m[:2]) }

// notTable rules out "4500 5200 6100 7300". A mistyped card number still goes.
func notTable(m string) bool {
	return strings.Count(m+" ", "0 ") < 3 || luhn(m) && strings.Contains(m, "0000")
}

// notCitation rules out "(2019) 123-145".
func notCitation(m string) bool { return m[5] != ')' || m[1] == '0' }

// international rules out "+51.507351" and "+10 000 000".
func international(m string) bool {
	return countDigits(m) >= 9 && !signedDecimal().MatchString(m) && !endsIn(m, "000 000", "000000")
}

func national(m string) bool {
	d := digitsOf(m)
	return len(d) >= 9 && !zipOrYears().MatchString(m) && !strings.HasPrefix(d, "000") && (d != m || !validISBN10(d))
}
