package redact

import "strings"

// shared is what all the fields of a record are read against.
type shared struct {
	hide, keep, studying, sources, casts *index
	// shortNames are the words of the well-known full names in the record.
	shortNames *index
	// givenRuns and givenNames are of what a teacher or a lesson wrote.
	givenRuns, givenNames *index
}

// scan is one pass over one field.
type scan struct {
	*text
	shared
	cuesOnly bool
	linked   []bool // tokens of a URL or DOI, which only the rules for links may touch
	taken    []bool // tokens that are removed already
	listed   cover  // words/studied.txt
	famous   cover  // that, the lexicon's phrases, and the characters of works that the record speaks of
	sourced  cover  // the names in the record's sources, and in what was given
	quoted   cover  // runs of what was given
	kept     cover  // what no cue removes
	chosen   cover  // what only a sure cue removes

	spans  []span
	learnt []term // what was caught, to be removed from every field
}

func newScan(d *draft, all shared) *scan {
	t := d.text
	s := &scan{
		text: t, shared: all, cuesOnly: d.field.CuesOnly, linked: make([]bool, len(t.tokens)+1), taken: make([]bool, len(t.tokens)),
		listed: studied().cover(t), sourced: all.sources.cover(t),
		quoted: all.givenRuns.cover(t), kept: all.keep.cover(t), chosen: all.studying.cover(t),
	}
	cast := all.casts.cover(t)
	s.famous = t.coverBy(func(i int) int { return max(int(s.listed[i]), int(cast[i]), t.knownPhraseEnd(i)) })
	return s
}

// detect applies every rule that needs nothing from other fields' cues.
func (s *scan) detect() {
	s.links()
	s.keys()
	s.emails()
	for i, tok := range s.tokens {
		if s.linked[i] {
			continue
		}
		s.shapedNumber(i)
		if s.role == FreeText {
			s.shapedHandle(i)
			s.shapedAddress(i)
		}
		for _, c := range cues()[tok.word] {
			if s.studentSpeaks(i) {
				s.follow(c.steps, hit{i, i}, c.read)
			}
		}
	}
	if !s.cuesOnly && (s.role == FreeText || s.isOwnSource()) {
		s.guessSchools()
		s.guessNames()
	}
}

// studentSpeaks tells "my friend Ana" and "Interview with my gran Ana" from the title "My Friend Flicka".
func (s *scan) studentSpeaks(i int) bool {
	if s.role != FreeText {
		return s.is(i, firstPerson) && (s.role != SourceTitle || s.is(i-1, fromSomeone))
	}
	titleCase := s.at(i).capital && s.at(i+1).capital && !s.is(i, honorifics)
	return !titleCase || s.at(i-1).word != `"` && !s.is(i-1, workWords)
}

// removeBytes removes folded text, stopping short of any placeholder in it, and reports false if it must stay.
func (s *scan) removeBytes(from, to int, kind Kind) bool {
	text, _, _ := strings.Cut(s.folded[from:to], gap)
	to = from + len(strings.TrimRight(text, " \n"))
	if from == to || kind != Hidden && s.isQuoted(from, to, kind) {
		return false
	}
	for i := s.tokenAt(from); s.at(i).from < to; i++ {
		s.taken[i] = true
	}
	s.spans = append(s.spans, span{from: from, to: to, kind: kind})
	return true
}

func (s *scan) remove(i, end int, kind Kind) { s.removeAs(i, end, term{kind: kind}) }

// removeAs removes tokens i to end, and reports false if they must stay.
func (s *scan) removeAs(i, end int, t term) bool {
	if end <= i || t.kind.keepable() && s.isKept(i, end, t.sure) || !s.removeBytes(s.at(i).from, s.at(end-1).to, t.kind) {
		return false
	}
	s.spans[len(s.spans)-1].sure = t.sure
	return true
}

func (s *scan) isKept(i, end int, sure bool) bool {
	return s.kept.holds(i, end) || !sure && (s.chosen.holds(i, end) || s.isGivenName(i, end))
}

// learn removes tokens i to end here and wherever else they appear, and a name's parts too.
func (s *scan) learn(i, end int, t term) bool {
	if !s.removeAs(i, end, t) {
		return false
	}
	t.words = s.words(i, end)
	if s.learnt = append(s.learnt, t); t.kind == Name {
		s.learnt = append(s.learnt, nameParts(t.words, t.sure)...)
	}
	return true
}

// hideChosen removes the student's own choices. One that includes a placeholder is removed on both sides of it.
func (s *scan) hideChosen() {
	c := s.hide.cover(s.text)
	for i := 0; i < len(c); i++ {
		start := i
		for s.at(i).word != gap && (c.holds(i, i+1) || s.joinedIn(i, s.hide) != nil) {
			i++
		}
		s.remove(start, i, Hidden)
	}
}
