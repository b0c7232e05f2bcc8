package redact

import "strings"

// scan is one pass over one field.
type scan struct {
	*text
	linked  []bool       // tokens of a URL or DOI, which only the rules for links may touch
	logins  map[int]bool // offsets of each @ that ends a URL's login and is no email's
	listed  cover        // words/studied.txt
	famous  cover        // that, and the lexicon's phrases
	sourced cover        // the names in the record's sources, and in what was given
	kept    cover        // what no cue removes
	chosen  cover        // what only a sure cue removes
	given   *givenText

	spans  []span
	learnt []term // what was caught, to be removed from every field
}

func newScan(t *text, sources *index, c choices, given *givenText) *scan {
	s := &scan{
		text: t, linked: make([]bool, len(t.tokens)+1), logins: map[int]bool{},
		listed: studied().cover(t), sourced: sources.cover(t), kept: c.keep.cover(t), chosen: c.chosen.cover(t), given: given,
	}
	if t.isOwnSource() {
		s.sourced = nil
	}
	s.famous = t.withKnownPhrases(s.listed)
	return s
}

var (
	workWords   = setOf("$work")
	fromSomeone = setOf("with", "from", "by", "to")
)

// detect applies every rule that needs nothing from other fields' cues.
func (s *scan) detect(guess bool) {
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
	if guess && (s.role == FreeText || s.isOwnSource()) {
		s.guessSchools()
		s.guessNames()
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
	if to = from + len(strings.TrimRight(s.folded[from:to], " \n")); from < to && (kind == Hidden || !s.given.quotedBy(s.text, from, to, kind)) {
		s.spans = append(s.spans, span{from: from, to: to, kind: kind})
	}
}

func (s *scan) remove(i, end int, kind Kind) { s.removeAs(i, end, term{kind: kind}) }

// removeAs removes tokens i to end, and reports false if they must stay.
func (s *scan) removeAs(i, end int, t term) bool {
	if end <= i || t.kind.keepable() && (s.kept.holds(i, end) || !t.sure && (s.chosen.holds(i, end) || s.given.names(s.words(i, end)))) {
		return false
	}
	before := len(s.spans)
	s.removeBytes(s.at(i).from, s.at(end-1).to, t.kind)
	if len(s.spans) == before {
		return false
	}
	s.spans[before].sure = t.sure
	return true
}

// learn removes tokens i to end here and wherever else they appear.
func (s *scan) learn(i, end int, kind Kind) { s.learnAs(i, end, term{kind: kind}) }

func (s *scan) learnAs(i, end int, t term) bool {
	if !s.removeAs(i, end, t) {
		return false
	}
	t.words = s.words(i, end)
	s.learnt = append(s.learnt, t)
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
