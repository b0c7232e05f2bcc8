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
	mailbox  = `[` + letters + `_][` + letters + `_.+'-]*`
)

var (
	atWords     = setOf("@", "at", "arroba", "arobase")
	mailWords   = setOf("$mailword")
	mailHosts   = setOf("$mailhost")
	mailJoin    = setOf("on", "with", ",")
	fileEndings = setOf("png", "jpg", "jpeg", "gif", "webp", "svg")

	domain      = anchored(label + `(?:\.` + label + `)*\.[a-z]{2,}`)
	speltDomain = anchored(label + `(?:(?:\.|` + speltDot + `)` + label + `)*(?:\. ?|,|` + speltDot + `)(?:com|org|net|edu|gov|uk|us|ca|au|nz|ie|in|za|de|fr|es|br|pt|mx|cn|io|co|me|info)\b`)
	plainBox    = lazy.Regexp(mailbox + `$`)
	speltBox    = lazy.Regexp(mailbox + `(?:(?:` + speltDot + `| (?:underscore|dash|hyphen) )` + mailbox + `)*(?: \d{1,4})?$`)
)

func (s *scan) emails() {
	for i, tok := range s.tokens {
		switch {
		case s.logins[tok.from]:
		case tok.word == "%" && strings.HasPrefix(s.at(i+1).word, "40") && s.linked[i]:
			s.plainEmail(tok.from, tok.to+2)
		case tok.word == "@" && s.glued(i) && s.glued(i+1) && s.plainEmail(tok.from, tok.to):
		case s.is(i, atWords) && !s.linked[i]:
			s.speltEmail(i)
		}
	}
}

// behind gives the start of a pattern's match that ends at an offset.
func (s *scan) behind(pattern lazy.Pattern, to int) int {
	return to - len(pattern().FindString(s.folded[max(0, to-reach/2):to]))
}

// plainEmail removes the address whose at sign is at from to to.
func (s *scan) plainEmail(from, to int) bool {
	host := s.ahead(domain, to)
	if host == "" || fileEndings.has(host[strings.LastIndexByte(host, '.')+1:]) {
		return false
	}
	start := s.behind(plainBox, from)
	if start < from {
		s.removeBytes(start, to+len(host), Email)
	}
	return start < from
}

// speltEmail reads "sam dot lee at example dot org". "I looked at nasa.gov"
// has that shape too, so a bare "at" needs a second sign.
func (s *scan) speltEmail(i int) {
	box, host := i-1, i+1
	bracketed := s.at(box).among("([{<") && s.at(host).among(")]}>")
	if bracketed {
		box, host = box-1, host+1
	}
	marked := bracketed || s.at(i).word != "at"
	if c := s.at(box).class; c != word && c != number {
		return
	}
	provider := s.is(host, mailHosts)
	end := s.past(speltDomain, host)
	if bracketed || s.recently(box, 9, mailWords) {
		end = max(end, s.past(domain, host))
	}
	if end == host {
		if !provider {
			return
		}
		end++
	}
	from := s.behind(speltBox, s.at(box).to)
	name := s.folded[from:s.at(box).to]
	alone := s.at(box-1).class == symbol && s.at(end).class == symbol && !wordLike(name)
	switch tight := s.glued(i) && s.glued(i+1); {
	case name == "", mailWords.has(name), !tight && common(name) && !wordName(name):
	case s.at(i).word == "@" && !s.glued(i) && s.glued(i+1) && !provider:
	case marked, s.recently(box, 9, mailWords), provider && end > host+1,
		strings.Contains(s.folded[from:s.at(end-1).to], " dot ") && (strings.ContainsAny(name, " ._") || s.at(box).class == word && countDigits(name) > 0 || listedName(name) || alone):
		s.removeBytes(from, s.at(end-1).to, Email)
	}
}

// statedEmail reads "my email is sam12 on gmail", which has no at sign in any form.
func (s *scan) statedEmail(h hit) {
	end := s.past(handle, h.end)
	if (end > h.end+1 || end > h.end && !common(s.at(h.end).word) && !wordLike(s.at(h.end).word)) && s.is(end, mailJoin) && s.is(end+1, mailHosts) {
		s.remove(h.end, max(end+2, s.past(speltDomain, end+1)), Email)
	}
}
