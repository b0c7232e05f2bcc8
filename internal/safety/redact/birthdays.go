package redact

import "strings"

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
)

func (s *scan) birthDate(h hit) (i, end int) {
	i = h.end
	for range 4 {
		i = s.skip(i, birthLead)
	}
	return i, s.past(birthDate, i)
}

func (s *scan) statedBirthday(h hit) {
	i, end := s.birthDate(h)
	s.remove(i, end, Birthday)
}

// labelledBirthday reads "DOB: 3/4/2013". The same label heads a fact file
// about someone famous, so a year before this century stays.
func (s *scan) labelledBirthday(h hit) {
	i, end := s.birthDate(h)
	for _, tok := range s.tokens[min(i, len(s.tokens)):min(end, len(s.tokens))] {
		if tok.class == number && len(tok.word) == 4 && strings.HasPrefix(tok.word, "1") {
			return
		}
	}
	s.remove(i, end, Birthday)
}
