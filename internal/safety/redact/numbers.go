package redact

import (
	"fmt"
	"strconv"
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
	{ID, anchored(`\d{3}-\d\d-\d{4}|\d{3}\.\d{3}\.\d{3}-\d\d`), nil},                                  // United States, Brazil
	{ID, anchored(`[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dx]`), unless(`000$`)},                    // China
	{ID, anchored(`\d{8}-?[a-z]`), unless(`000-?[a-z]$`)},                                             // Spain
	{ID, anchored(`[a-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]`), unless(`^(?:[aio][fnrst]|to|by)`)},            // United Kingdom
	{Card, anchored(`[3-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5}`), unless(`(?:0\b.*){3}`)}, // mistyped, but no table of round numbers
	{Card, anchored(`[2-6]\d{13,18}|4\d{12}|[2-6]\d{3}(?:[ -]\d{4}){3}`), validCard},
	{Phone, anchored(`\(?\+ ?[1-9]\d{0,2}(?:[ .()-]{0,3}\d){7,13}` + extension), unless(`^\(?\+ ?\d+\.\d+(?:[ )-]|$)|000 ?000$`)}, // not "+51.507351"
	{Phone, anchored(`(?:1[ .-]?)?(?:\(\d{3}\) ?\d{3}[ .-]?|\d{3}[.-]\d{3}[.-])\d{4}` + extension), nil},
	{Phone, anchored(`[2-9]\d\d \d{3}[ -]\d{4}|[6-9]\d{4}[ -]\d{5}|1[3-9]\d[ -]?\d{4}[ -]?\d{4}`), unless(`00$`)},
	{Phone, anchored(`\(\d{2,5}\) ?\d{3,5}[ -]?\d{3,4}`), unless(`^\([1-9]\d{3}\)`)}, // not "(2019) 123-145"
	{Phone, anchored(`[1-9]\d 9\d{4}-\d{4}|0\d(?:[ .-]\d\d){4}`), nil},
	{Phone, anchored(`0\d{1,4}[ /-]?\d{3,4}[ -]?\d{3,4}|00[1-9]\d{0,2}(?:[ -]?\d{2,4}){3,4}`), national},
	{Phone, anchored(`0\d{9,11}|0\d{2,4}[ /-]\d{5,8}|0\d\d(?: \d{2,3}){3}`), national},
}

func unless(pattern string) func(string) bool {
	compiled := lazy.Regexp(pattern)
	return func(match string) bool { return !compiled().MatchString(match) }
}

var (
	iban       = anchored(`[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?`)
	anyPhone   = anchored(`[+(]{0,2} ?\d(?:[ ().\-/]{0,3}\d){5,16}` + extension)
	speltPhone = anchored(`(?:(?:zero|oh?|one|two|three|four|five|six|seven|eight|nine|double|triple)\b[ ,-]*){7,}\b`)
	anyID      = anchored(`(?:[a-z]{1,5}-?)?\d[a-z\d]*(?:[./-][a-z\d]+| \d[a-z\d]*)*`)
	// noDate rules out dates, runs of years and decimals.
	noDate    = unless(`^(?:\d{1,2}[./-]\d{1,2}[./-](?:19|20)\d\d|(?:1[5-9]|20)\d\d(?:-\d\d-\d\d|(?: ?- ?| )(?:1[5-9]|20)\d\d)+|\d+\.\d+)$`)
	noZipCode = unless(`^(?:\d{5}-\d{4}|\d\d/\d{4}-\d{4})$|^000`)
	// midNumber is what comes before a sum of money, or the rest of a decimal or of groups of thousands.
	midNumber  = lazy.Regexp(`(?:\b\d{1,3}[.,/:-]|[$£€¥])$`)
	numberGoOn = anchored(`%|[.-]\d+`)
	catalogued = setOf("$catalogue")
	contact    = setOf("$contact")
	numberLead = setOf("$numberlead")
	orElse     = setOf("or", "and", ",", "/")
)

func (s *scan) shapedNumber(i int) {
	tok, before := s.at(i), s.at(i-1)
	thousands := before.class == number && (tok.word == "+" || len(tok.word) == 3 && len(before.word) <= 3)
	short := countDigits(s.folded[tok.from:min(tok.from+24, len(s.folded))]) < 6
	if short || thousands || s.behind(midNumber, tok.from) < tok.from || s.recently(i, 4, catalogued) {
		return
	}
	for m := s.ahead(iban, tok.from); len(m) >= 15; m = m[:max(0, strings.LastIndexByte(m, ' '))] {
		if validIBAN(m) {
			s.removeBytes(tok.from, tok.from+len(m), Card)
			return
		}
	}
	for _, shape := range shapes {
		if m := s.ahead(shape.pattern, tok.from); m != "" && s.ahead(numberGoOn, tok.from+len(m)) == "" && (shape.fits == nil || shape.fits(m)) {
			s.removeBytes(tok.from, tok.from+len(m), shape.kind)
			return
		}
	}
	// A bare 5551234567 could be a population, so it needs talk of calling.
	if s.recently(i, 7, contact) && !endsIn(s.ahead(anyPhone, tok.from), "000") {
		s.phone(i, 9)
	}
}

func (s *scan) statedPhone(h hit) {
	i := s.valueAt(h.end, numberLead)
	s.remove(i, s.past(speltPhone, i), Phone)
	s.phone(s.skip(s.phone(i, 7), orElse), 7)
}

func (s *scan) phone(i, leastDigits int) (end int) {
	m, end := s.ahead(anyPhone, s.at(i).from), s.past(anyPhone, i)
	if countDigits(m) >= leastDigits && noDate(m) && !s.is(end, measures) {
		s.learn(i, end, term{kind: Phone})
	}
	return end
}

// labelledNumber reads on from a label such as "my student number".
func labelledNumber(kind Kind, leastDigits int) func(*scan, hit) {
	return func(s *scan, h hit) {
		i := s.valueAt(h.end, numberLead)
		switch end, digits := s.past(anyID, i), countDigits(s.ahead(anyID, s.at(i).from)); {
		case s.recently(h.start, 2, catalogued) || s.is(end, measures):
		case digits >= 6:
			s.learn(i, end, term{kind: kind})
		case digits >= leastDigits && (s.past(year, i) == i || s.is(h.start, firstPerson)):
			s.remove(i, end, kind)
		}
	}
}

func countDigits(s string) (n int) {
	for i := range len(s) {
		if isDigit(s[i]) {
			n++
		}
	}
	return n
}

func national(m string) bool { return countDigits(m) >= 9 && noZipCode(m) && !validISBN10(m) }

// validCard is Luhn's check, which a round number passes by chance.
func validCard(m string) bool {
	digits, sum := strings.NewReplacer(" ", "", "-", "").Replace(m), 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2/10 + d*2%10
		}
		sum += d
	}
	return sum%10 == 0 && (digits != m || !endsIn(m, "000"))
}

func validISBN10(m string) bool {
	sum := 0
	for i := range len(m) {
		sum += (10 - i) * int(m[i]-'0')
	}
	return len(m) == 10 && countDigits(m) == 10 && sum%11 == 0
}

func validIBAN(m string) bool {
	m = strings.ReplaceAll(m, " ", "")
	rest := 0
	for _, r := range m[4:] + m[:4] {
		digit, _ := strconv.ParseInt(string(r), 36, 0)
		rest, _ = strconv.Atoi(fmt.Sprintf("%d%d", rest, digit))
		rest %= 97
	}
	return rest == 1
}
