package redact

import "strings"

// scan is one pass over one field.
type scan struct {
	*text
	linked  []bool       // tokens of a URL or DOI, which only the rules for links may touch
	logins  map[int]bool // offsets of each @ that ends a URL's login and is no email's
	famous  cover
	sourced cover // the record's own titles, authors and URLs
	kept    cover

	spans  []span
	learnt []term // what cues gave away, to be removed from every field
}

func newScan(t *text, sources, keep *index) *scan {
	return &scan{
		text: t, linked: make([]bool, len(t.tokens)+1), logins: map[int]bool{},
		famous: studied().cover(t), sourced: sources.cover(t), kept: keep.cover(t),
	}
}

// sourceTerms gives what a source's field says is being studied.
func (t *text) sourceTerms() []term {
	if t.role == FreeText || len(t.tokens) < 2 || strings.Contains(t.folded, gap) {
		return nil
	}
	terms := []term{{words: t.words(0, len(t.tokens))}}
	if t.role == SourceURL {
		return terms
	}
	// "Mr Collins" or "48 Doughty Street" may be only part of a title.
	for i := range t.tokens {
		if name := t.skipHonorific(i); name > i && t.at(name).class == word {
			terms = append(terms, term{words: t.words(i, name+1)})
		}
		if end := t.englishStreet(i, true); end > i {
			terms = append(terms, term{words: t.words(i, end)})
		}
	}
	return terms
}

var (
	workWords   = setOf("$work")
	fromSomeone = setOf("with", "from", "by", "to")
)

// detect applies every rule that needs nothing from other fields' cues.
func (s *scan) detect() {
	s.links()
	s.keys()
	s.emails()
	if s.role == SourceURL && len(s.tokens) > 0 && s.linked[0] && s.linked[len(s.tokens)-1] {
		return
	}
	for i, tok := range s.tokens {
		if s.linked[i] {
			continue
		}
		s.shapedNumber(i)
		if s.role == FreeText {
			s.shapedHandle(i)
			s.shapedAddress(i)
		}
		if found := cues()[tok.word]; found != nil && s.studentSpeaks(i) {
			for _, c := range found {
				s.follow(c.steps, hit{i, i}, c.read)
			}
		}
	}
}

// studentSpeaks tells "my friend Ana" and "Interview with my gran Ana" from
// the title "My Friend Flicka".
func (s *scan) studentSpeaks(i int) bool {
	switch s.role {
	case SourceTitle:
		return s.is(i, firstPerson) && s.is(i-1, fromSomeone)
	case SourceAuthor, SourceURL:
		return s.is(i, firstPerson)
	}
	titleCase := s.at(i).capital && s.at(i+1).capital && !s.is(i, honorifics)
	return !titleCase || s.at(i-1).word != `"` && !s.is(i-1, workWords)
}

// isStudied reports whether tokens i to end are a subject or source of research.
func (s *scan) isStudied(i, end int) bool { return s.famous.holds(i, end) || s.sourced.holds(i, end) }

// removeBytes removes folded text, stopping short of any placeholder in it.
func (s *scan) removeBytes(from, to int, kind Kind) {
	if n := strings.Index(s.folded[from:to], gap); n >= 0 {
		to = from + n
	}
	if to = from + len(strings.TrimRight(s.folded[from:to], " \n")); from < to {
		s.spans = append(s.spans, span{from, to, kind})
	}
}

// remove removes tokens i to end, and reports false if the student kept them.
func (s *scan) remove(i, end int, kind Kind) bool {
	if end <= i || kind.keepable() && s.kept.holds(i, end) {
		return false
	}
	s.removeBytes(s.at(i).from, s.at(end-1).to, kind)
	return true
}

// learn removes tokens i to end here and wherever else they appear.
func (s *scan) learn(i, end int, kind Kind) bool {
	if !s.remove(i, end, kind) {
		return false
	}
	s.learnt = append(s.learnt, term{words: s.words(i, end), kind: kind})
	return true
}

// hide removes the student's own choices. One that includes a placeholder is
// removed on both sides of it.
func (s *scan) hide(phrases *index) {
	c := phrases.cover(s.text)
	for i := 0; i < len(c); i++ {
		start := i
		for c.holds(i, i+1) && s.at(i).word != gap {
			i++
		}
		s.remove(start, i, Hidden)
	}
}
