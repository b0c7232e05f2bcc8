package redact

const (
	month = `(?:jan|feb|fev|mar|apr|abr|avr|may|mai|jun|jui|jul|aug|ago|aou|sep|set|oct|okt|out|nov|dec|dez|dic|ene)[a-z]{0,7}`
	day   = `(?:\d{1,2}(?:st|nd|rd|th|er|o)?|(?:twenty|thirty)?[ -]?(?:first|second|third|[a-z]{3,8}th))`
)

var (
	birthLead = setOf("$numberlead", "in", "the", "el", "le", "am", "der", "em", "en", "im", "dia", "于", "在")
	birthDate = anchored(`\d{1,4} ?[./-] ?\d{1,2}(?: ?[./-] ?\d{1,4})?|\d{1,2} \d{1,2} \d{2,4}|\d{8}|\d{6}` +
		`|(?:\d{2,4}年)?\d{1,2}月(?:\d{1,2}[日号號]?)?` +
		`|(?:` + day + `\.?[ -]?(?:of |de )?` + month + `|` + month + `\.? (?:the )?` + day + `)(?:\.?,?[ -](?:de |in |of )?\d{4})?` +
		`|(?:` + month + `,? (?:de |of )?)?(?:19|20)\d\d`)
	thisCentury = unless(`\b1\d{3}\b`)
)

// birthday reads on from "I was born" and "DOB:". A label also heads a fact file
// about someone famous, so after one a year before this century stays.
func birthday(own bool) func(*scan, hit) {
	return func(s *scan, h hit) {
		if i := s.valueAt(h.end, birthLead); own || thisCentury(s.ahead(birthDate, s.at(i).from)) {
			s.remove(i, s.past(birthDate, i), Birthday)
		}
	}
}
