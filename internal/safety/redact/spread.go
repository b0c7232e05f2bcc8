package redact

import (
	"slices"

	"glassbox/internal/base/lazy"
	"glassbox/internal/safety/redact/lexicon"
)

// spread removes what was caught anywhere in the record, or earlier.
func (s *scan) spread(learnt *index) {
	for i := 0; i < len(s.tokens); i++ {
		switch t, end := learnt.longest(s.text, i); {
		case t == nil:
			if t = s.joinedIn(i, learnt); t != nil && t.kind.keepable() && !t.partial {
				s.removeAs(i, i+1, *t)
			}
		case t.kind == Name:
			// Join the parts of a name, so that it is judged and shown as one.
			for next, to := t, end; next != nil && next.kind == Name; next, to = learnt.longest(s.text, s.nextWord(end-1)) {
				if end = to; s.startsSentence(s.nextWord(end-1)) || s.plainPair(end-1) {
					break
				}
			}
			if s.samePerson(i, end, t.sure) {
				s.removeAs(i, end, term{kind: Name, sure: t.sure && !s.isGivenName(i, end)})
			}
			i = end - 1
		case t.kind == School:
			whole := s.skip(s.skip(end, schoolWords), schoolWords)
			unknown := !ordinary(s.at(i).word) && !entry(s.at(i).word).Is(wellKnown)
			if !t.partial || !s.famous.holds(i, max(whole, i+2)) && (whole > end || s.is(i-1, beforeSchool) || unknown) {
				s.removeAs(i, whole, *t)
			}
		case !s.linked[i] || t.kind == Handle || t.kind == Secret:
			s.remove(i, end, t.kind)
		}
	}
}

// samePerson judges whether a learnt name, met again, is that person and not an everyday word or part of a studied name.
func (s *scan) samePerson(i, end int, sure bool) bool {
	w, longer := s.at(i).word, func(c cover) bool { return c.holds(i, end+1) || c.holds(i-1, end) }
	switch {
	case longer(s.chosen), !sure && s.cuesOnly && s.sourced.holds(i, end):
		return false
	case end-i > 1:
		return !s.famous.holds(i, end+1)
	case s.role == SourceAuthor:
		// "Smith, J." is an author; "Mr Smith" is the teacher again.
		return s.at(end).word == "\n" && s.skipHonorific(0) == i || s.recently(end+3, 3, firstPerson)
	case longer(s.famous) || longer(s.sourced) && s.role != SourceURL,
		s.endsAt(i, epithets) && s.at(i-1).capital || s.ahead(citation, s.at(end).from) != "",
		s.role == SourceTitle && s.at(end).word == "'s" && s.at(end+1).capital,
		s.isDate(i), s.cuesOnly && entry(w).Is(lexicon.Thing) && s.at(i-1).word == "in" && s.at(end).word != "'s":
		return false
	case (entry(w).Is(lexicon.Everyday) || wordName(w)) && !s.endsAt(i, honorifics):
		has := s.evidenceFor(i, end, -1)
		// "Christian" and "the Rose theatre" have their capitals whoever the writer knows.
		explained := alwaysCapital.has(w) && has < placed || s.is(i-1, articles) && s.cuesOnly && !s.is(end, households)
		return s.capitalTells(i) && !explained && s.role == FreeText && !s.linked[i] && s.at(end).class != number && s.at(i-1).class != number ||
			has >= either(oftenWords.has(w) || functionWords.has(w), acting, doing)
	}
	return true
}

// plainPair reports whether token i and the next read as two words, though each is someone's name: "the rose may die".
func (t *text) plainPair(i int) bool {
	return !t.at(i).capital && !t.glued(i+1) && wordName(t.at(i).word) && wordName(t.at(i+1).word)
}

var (
	calendar    = setOf("$calendar")
	beforeMonth = setOf("$beforemonth")
	afterMonth  = setOf("$aftermonth")
	monthJoin   = setOf("to", "and", "or", "until", "till", "through", "than", "-", ",", "/")
)

// isDate reports whether token i is a month that the words round it show to be one: "in May", "from March to May".
func (t *text) isDate(i int) bool {
	if !t.is(i, calendar) || t.at(i+1).word == "'s" {
		return false
	}
	// "April and May" may be two people, unless something dates the first.
	spans := func(first, last int) bool {
		a, b := t.at(first).word, t.at(last).word
		return calendar.has(a) && calendar.has(b) && t.is(first+1, monthJoin) &&
			(!wordName(a) || !wordName(b) || t.at(first+1).word == "to" || t.endsAt(first, beforeMonth))
	}
	return t.endsAt(i, beforeMonth) || t.is(i+1, afterMonth) || spans(i-2, i) || spans(i, i+2)
}

// joinedIn gives a term that is joined up inside token i, or nil.
func (t *text) joinedIn(i int, terms *index) *term {
	for _, piece := range t.joined(i) {
		if found := terms.find(piece); found != nil && !misspelt(t.at(i).word) {
			return found
		}
	}
	return nil
}

// joined gives what may be a name inside a word that no dictionary has: "JonahWhitlock", "whitlock99", "jwhitlock", "jonahsproject".
func (t *text) joined(i int) (pieces []string) {
	if w := t.at(i).word; len(w) < 4 || len(w) > 48 || entry(w) != 0 {
		return nil
	}
	parts := t.parts(i)
	for _, part := range parts {
		pieces = append(pieces, part)
		// A short name is inside many words by chance, so it must be all but an initial.
		for n := len(part) - 1; n >= max(3, min(5, len(part)-1)) && entry(part) == 0; n-- {
			pieces = append(pieces, part[:n], part[len(part)-n:])
		}
	}
	// A word of many parts is a random id.
	return slices.DeleteFunc(pieces, func(piece string) bool {
		return len(parts) > 3 || len(piece) < 3 || ordinary(piece) || entry(piece) == lexicon.Thing && !slices.Contains(parts, piece)
	})
}

var seam = lazy.Regexp(`(\p{Ll})(\p{Lu})|\pN+`)

// parts splits token i at its digits and where a capital follows a small letter.
func (t *text) parts(i int) []string {
	return wordsOf(seam().ReplaceAllString(t.source[t.origin[t.at(i).from]:t.origin[t.at(i).to]], "$1 $2"))
}
