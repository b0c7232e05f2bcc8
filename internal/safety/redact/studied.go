package redact

import (
	"slices"
	"strings"
	"sync"

	"glassbox/internal/safety/redact/lexicon"
)

var studied = sync.OnceValue(func() *index {
	var names []string
	for name := range strings.SplitSeq(strings.Join(section("studied"), ","), ",") {
		title, rest, _ := strings.Cut(strings.TrimSpace(name), " ")
		if names = append(names, name); honorifics.has(strings.ToLower(title)) {
			names = append(names, title+". "+rest)
		}
	}
	return newIndex(termsOf(names))
})

// withKnownPhrases adds the lexicon's names of several words to a cover.
func (t *text) withKnownPhrases(listed cover) cover {
	c := slices.Clone(listed)
	for i, tok := range t.tokens {
		if i > 0 {
			c[i] = max(c[i], c[i-1])
		}
		if tok.class != word {
			continue
		}
		key := tok.word
		_, longer := lexicon.Find(key)
		for j := i + 1; longer; j++ {
			if t.glued(j) && (t.at(j).word == "'s" || t.at(j).word == "-" || t.at(j).word == "." && len(t.at(j-1).word) <= 2) {
				j++
			}
			var e lexicon.Entry
			key += " " + t.at(j).word
			if e, longer = lexicon.Find(key); e != 0 {
				c[i] = max(c[i], int32(j+1))
			}
		}
	}
	return c
}

var ownSources = setOf("interview", "survey", "conversation", "chat", "talk_with", "questionnaire")

// isOwnSource reports whether a title is of the student's own asking, so that its people are not published ones.
func (t *text) isOwnSource() bool {
	mine := t.at(0).word == "my" || t.at(0).word == "our"
	return t.role == SourceTitle && (t.is(0, ownSources) || mine && (t.is(1, ownSources) || t.is(2, ownSources)))
}

// AuthorRole is the role of the author of a source with that title. Whoever made or gave a student's own interview is no published author.
func AuthorRole(title string) Role {
	if newText(title, SourceTitle).isOwnSource() {
		return FreeText
	}
	return SourceAuthor
}

// sourceTerms gives what a source's field says is being studied.
func (t *text) sourceTerms() []term {
	switch {
	case t.role == FreeText || t.isOwnSource():
		return nil
	case t.role != SourceURL:
		return t.studiedTerms()
	case len(t.tokens) < 2 || strings.Contains(t.folded, gap):
		return nil
	}
	return []term{{words: t.words(0, len(t.tokens))}}
}

// studiedTerms gives the names in a text, whole and by their words, and its streets.
func (t *text) studiedTerms() (terms []term) {
	add := func(i, end int) { terms = append(terms, term{words: t.words(i, end)}) }
	isName := func(i int) bool {
		tok := t.at(i)
		return tok.class == word && (!ordinary(tok.word) || tok.capital && wordName(tok.word) && (t.role == SourceAuthor || !t.startsSentence(i) || t.isProper(i+1)))
	}
	for i := range t.tokens {
		if name := t.skipHonorific(i); name > i && t.at(name).class == word {
			add(i, name+1)
		}
		if end := t.englishStreet(i, true); end > i {
			add(i, end)
		}
		if isName(i) {
			add(i, i+1)
			if isName(i + 1) {
				add(i, i+2)
			}
		}
		if t.isProper(i) && t.isProper(i+1) && (isName(i) || !t.startsSentence(i)) {
			add(i, t.properRunEnd(i))
		}
	}
	return terms
}

// givenText is what a teacher or a lesson wrote. The nil one is empty.
type givenText struct {
	// runs holds every run of up to quotation tokens, and whole each name as it stands there.
	runs, whole map[string]bool
}

// quotation is how many tokens in a row make words a quotation.
const quotation = 3

func (t *text) key(i, end int) string { return strings.Join(t.words(i, end), " ") }

func readGiven(sources []string) *givenText {
	if len(sources) == 0 {
		return nil
	}
	g := &givenText{runs: map[string]bool{}, whole: map[string]bool{}}
	for _, source := range sources {
		t := newText(source, FreeText)
		for i, next := 0, 0; i < len(t.tokens); i++ {
			for end := i + 1; end <= min(i+quotation, len(t.tokens)); end++ {
				g.runs[t.key(i, end)] = true
			}
			if i >= next && t.isProper(i) && (!t.startsSentence(i) || !ordinary(t.at(i).word)) {
				next = t.properRunEnd(i)
				g.whole[t.key(i, next)] = true
			}
		}
	}
	return g
}

// names reports whether the words are a whole name there: "Pip" is, and the "Marie" of "Marie Curie" is not.
func (g *givenText) names(words []string) bool { return g != nil && g.whole[strings.Join(words, " ")] }

// quotedBy reports whether t's folded bytes are given ones. A name must come with the words beside it.
func (g *givenText) quotedBy(t *text, from, to int, kind Kind) bool {
	if g == nil {
		return false
	}
	i, end := t.tokenAt(from), t.tokenAt(to-1)+1
	if !kind.keepable() && end-i < quotation {
		return g.runs[t.key(i, end)]
	}
	quoted := i
	for j := max(0, i-quotation+1); j <= quoted && j < end && j+quotation <= len(t.tokens); j++ {
		if words := t.words(j, j+quotation); len(words) == quotation && g.runs[strings.Join(words, " ")] {
			quoted = j + quotation
		}
	}
	return quoted >= end
}
