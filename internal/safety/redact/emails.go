package redact

import (
	"strings"

	"glassbox/internal/base/lazy"
)

const (
	dotWord  = `(?:dot|punto|point|punkt|ponto)`
	speltDot = `(?: ?[(\[{] ?(?:` + dotWord + `|\.) ?[)\]}] ?| ` + dotWord + ` | \. )`
	letters  = `a-z\d\x{df}-\x{24f}\x{370}-\x{52f}`
	label    = `[` + letters + `][` + letters + `-]*`
	topLevel = `(?:com|org|net|edu|gov|uk|us|ca|au|nz|ie|in|za|de|fr|es|br|pt|mx|cn|io|co|me|info)\b`
	mailbox  = `[` + letters + `_][` + letters + `_.+'-]*`
)

var (
	atWords   = setOf("@", "at", "arroba", "arobase")
	mailWords = setOf("$mailword")
	mailHosts = setOf("$mailhost")
	mailJoin  = setOf("on", "with", ",")

	domain      = anchored(label + `(?:\.` + label + `)*\.[a-z]{2,}`)
	speltDomain = anchored(label + `(?:(?:\.|` + speltDot + `)` + label + `)*(?:\. ?|,|` + speltDot + `)` + topLevel)
	plainBox    = lazy.Regexp(mailbox + `$`)
	speltBox    = lazy.Regexp(mailbox + `(?:(?:` + speltDot + `| (?:underscore|dash|hyphen) )` + mailbox + `)*(?: \d{1,4})?$`)
)

func (s *scan) emails() {
	for i, tok := range s.tokens {
		if tok.word == "@" && s.glued(i) && !s.taken[i-1] {
			host, from := s.ahead(domain, tok.to), s.behind(plainBox, tok.from)
			if host != "" && from < tok.from && !endsIn(host, ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg") {
				s.removeBytes(from, tok.to+len(host), Email)
			}
		}
		if s.is(i, atWords) && !s.linked[i] && !s.taken[i] {
			s.speltEmail(i)
		}
	}
}

// behind gives the start of a pattern's match that ends at an offset.
func (s *scan) behind(pattern lazy.Pattern, to int) int {
	return to - len(pattern().FindString(s.folded[max(0, to-reach/2):to]))
}

// speltEmail reads "sam dot lee at example dot org". "I looked at nasa.gov"
// has that shape too, so a bare "at" needs a second sign.
func (s *scan) speltEmail(i int) {
	box, host := i-1, i+1
	bracketed := s.at(box).among("([{<") && s.at(host).among(")]}>")
	if bracketed {
		box, host = box-1, host+1
	}
	provider, cued := s.is(host, mailHosts), bracketed || s.recently(box, 9, mailWords)
	end := max(s.past(speltDomain, host), s.skip(host, mailHosts))
	if cued {
		end = max(end, s.past(domain, host))
	}
	from := s.behind(speltBox, s.at(box).to)
	name := s.folded[from:s.at(box).to]
	alone := s.at(box-1).class == symbol && s.at(end).class == symbol && !wordLike(name)
	switch tight := s.glued(i) && s.glued(i+1); {
	case name == "", end == host, mailWords.has(name), !tight && common(name) && !wordName(name):
	case s.at(i).word == "@" && !s.glued(i) && s.glued(i+1) && !provider:
	case cued, s.at(i).word != "at", provider && end > host+1,
		strings.Contains(s.folded[from:s.at(end-1).to], " dot ") &&
			(strings.ContainsAny(name, " ._") || s.at(box).class == word && countDigits(name) > 0 || listedName(name) || alone):
		s.removeBytes(from, s.at(end-1).to, Email)
	}
}

// statedEmail reads "my email is sam12 on gmail", which has no at sign in any form.
func (s *scan) statedEmail(h hit) {
	end := s.past(handle, h.end)
	if (end > h.end+1 || end > h.end && unusualWord(s.at(h.end).word)) && s.is(end, mailJoin) && s.is(end+1, mailHosts) {
		s.remove(h.end, max(end+2, s.past(speltDomain, end+1)), Email)
	}
}
