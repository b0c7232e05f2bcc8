package redact

import "glassbox/internal/safety/redact/lexicon"

// spread removes what was caught anywhere in the record, or earlier.
func (s *scan) spread(learnt *index) {
	type name struct {
		hit
		sure bool
	}
	var names []name
	learnt.find(s.text, func(i, end int, t *term) {
		switch {
		case t.kind == Name:
			// Join the parts of a name, so that it is judged and shown as one.
			for len(names) > 0 && names[len(names)-1].end >= i && s.at(i-1).word != "\n" {
				i = min(i, names[len(names)-1].start)
				names = names[:len(names)-1]
			}
			names = append(names, name{hit{i, end}, t.sure})
		case t.kind == School:
			s.spreadSchool(i, end, t)
		case !s.linked[i] || t.kind == Handle || t.kind == Secret:
			if t.kind == Handle && s.at(i-1).word == "@" && !s.linked[i] {
				i--
			}
			s.remove(i, end, t.kind)
		}
	})
	for _, h := range names {
		if !s.linked[h.start] && s.samePerson(h.start, h.end) {
			s.removeAs(h.start, h.end, term{kind: Name, sure: h.sure && !s.given.names(s.words(h.start, h.end))})
		}
	}
}

func (s *scan) spreadSchool(i, end int, t *term) {
	if s.linked[i] {
		return
	}
	whole := end
	for whole < end+3 && s.is(whole, schoolWords) {
		whole++
	}
	if !t.partial || !s.famous.holds(i, max(whole, i+2)) && (whole > end || s.is(i-1, beforeSchool) || entry(s.at(i).word)&^(lexicon.Given|lexicon.Surname) == 0 && !ordinary(s.at(i).word)) {
		s.removeAs(i, whole, *t)
	}
}

// samePerson judges whether a learnt name, met again, is that person and not an everyday word or part of a studied name.
func (s *scan) samePerson(i, end int) bool {
	tok := s.at(i)
	switch {
	case tok.class == syllable:
		return true
	case s.chosen.holds(i, end+1) || i > 0 && s.chosen.holds(i-1, end):
		return false
	case end-i > 1:
		return !s.famous.holds(i, end+1)
	case s.role == SourceAuthor:
		// "Smith, J." is an author; "Mr Smith" is the teacher again.
		return s.at(end).word == "\n" && (i == 0 || s.skipHonorific(0) == i) || s.recently(end+3, 3, firstPerson)
	case s.is(i-1, honorifics) || s.skipHonorific(i-2) == i:
		return !s.famous.holds(i, end+1) && !s.listed.holds(i-1, end)
	case s.isStudied(i, end+1) || i > 0 && s.isStudied(i-1, end) || s.is(i-1, epithets) || s.ahead(citation, s.at(end).from) != "":
		return false
	case s.role == SourceTitle && s.at(end).word == "'s" && s.at(end+1).capital:
		return false
	case ordinary(tok.word) && (entry(tok.word).Is(lexicon.Everyday) || wordName(tok.word)):
		return tok.capital && !s.startsSentence(i) && s.role == FreeText && s.at(end).class != number && s.at(i-1).class != number ||
			s.is(end, personVerbs) && !s.is(end, functionWords) && !s.is(i-1, objects) || s.at(end).word == "'s" && !s.is(i-1, objects) || s.isPersonal(i, end)
	}
	return true
}
