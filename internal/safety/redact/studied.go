package redact

import (
	"strings"
	"sync"

	"glassbox/internal/safety/redact/lexicon"
)

// studied holds words/studied.txt. A name before the colon of a cast's line is studied anywhere. It
// brings in the rest of the line, which are its term's words: "Lennie" makes "George" a character.
var studied = sync.OnceValue(func() *index {
	all := newIndex(nil)
	for _, line := range section("studied") {
		names, cast, _ := strings.Cut(line, ":")
		t := &term{words: strings.Split(cast, ",")}
		for name := range strings.SplitSeq(names, ",") {
			all.add(wordsOf(name), t)
		}
	}
	return all
})

// knownPhraseEnd gives the end of the lexicon's name of several words at token i, or i.
func (t *text) knownPhraseEnd(i int) int {
	key, end := t.at(i).word, i
	for _, longer := lexicon.Find(key); longer; {
		if i = t.nextWord(i); t.at(i).word == "'s" {
			i++
		}
		key += " " + t.at(i).word
		if _, longer = lexicon.Find(key); entry(key) != 0 {
			end = i + 1
		}
	}
	return end
}

// isStudied reports whether tokens i to end are a subject or source of research.
func (s *scan) isStudied(i, end int) bool { return s.famous.holds(i, end) || s.sourced.holds(i, end) }

// castsIn gives the characters of the works that the texts speak of.
func castsIn(texts []*text) *index {
	var names []string
	met := map[*term]bool{nil: true}
	for _, t := range texts {
		for i := range t.tokens {
			if work, _ := studied().longest(t, i); !met[work] {
				met[work], names = true, append(names, work.words...)
			}
		}
	}
	return newIndex(termsOf(names))
}

var regnalNumber = anchored(`i{2,3}|iv|vi{1,3}|ix|x(?:i{1,3}|iv|vi{0,3})`)

// shortNamesIn gives what the well-known people in the texts are called for short: the "Anne" of "Anne Boleyn", the "Henry" of "Henry VII".
func shortNamesIn(texts []*text) *index {
	names := newIndex(nil)
	for _, t := range texts {
		for i := range t.tokens {
			_, end := studied().longest(t, i)
			if known := t.knownPhraseEnd(i); known > end && entry(strings.Join(t.words(i, known), " ")).Is(lexicon.Person) {
				end = known
			} else if end <= i+1 && t.at(i+1).shout && t.past(regnalNumber, i+1) == i+2 {
				end = i + 2
			}
			if end > i+1 && listedName(t.at(i).word) {
				names.add(t.words(i, i+1), &term{})
			}
		}
	}
	return names
}

// isShortName reports whether token i is one of those. It is someone else if the full name follows: "Rosa wrote on Rosa Parks".
func (s *scan) isShortName(i int) bool {
	for j := i + 1; j < i+12 && !s.startsSentence(j); j++ {
		if s.at(j).word == s.at(i).word && s.famous.holds(j, j+2) {
			return false
		}
	}
	return s.shortNames.find(s.at(i).word) != nil
}

var (
	ownAsking = setOf("$ownasking")
	ownSource = setOf("$ownsource")
	ownThings = setOf("$relation", "$ownasking", "class", "school", "family", "own", "group")
)

// isOwnSource reports whether a title is of the student's own asking, so that its people are not
// published ones: "Interview with Ana" and "My brother's diary", but not "My Brother Sam Is Dead".
func (t *text) isOwnSource() bool {
	for i := 0; i < len(t.tokens) && t.role == SourceTitle; i++ {
		mine := t.is(i, ownThings) && t.recently(i, 2, possessors) && (!t.at(i).capital || t.is(i, ownAsking))
		if mine || t.is(i, ownSource) || t.is(i, ownAsking) && i == 0 {
			return true
		}
	}
	return false
}

// AuthorRole is the role of the author of a source with that title. Whoever made or gave a student's own interview is no published author.
func AuthorRole(title string) Role {
	if newText(title, SourceTitle).isOwnSource() {
		return FreeText
	}
	return SourceAuthor
}

// studiedTerms gives a source's address, or the names in a text, whole and by their words, and its streets.
func (t *text) studiedTerms() (terms []term) {
	if t.role == SourceURL {
		return []term{{words: t.words(0, len(t.tokens))}}
	}
	add := func(i, end int) { terms = append(terms, term{words: t.words(i, end)}) }
	for i, tok := range t.tokens {
		add(i, t.street(i, false))
		add(i, t.properEnd(i))
		if name := t.skipHonorific(i); name > i {
			add(i, name+1)
		} else if tok.class == word && !ordinary(tok.word) {
			add(i, i+1)
		}
	}
	return terms
}

// properEnd gives the end of the capitalised name at token i, or i.
func (t *text) properEnd(i int) int {
	end := i
	for j := i; j < i+12 && t.at(j).capital && (j == i || !t.startsSentence(j)); j = t.nextWord(j) {
		if w := t.at(j).word; !wordName(w) && (functionWords.has(w) && len(w) > 1 || honorifics.has(w) || ordinary(w) && t.startsSentence(j)) {
			break
		}
		end = j + 1
	}
	return end
}

// quotation is how many words in a row make them a quotation.
const quotation = 3

// readGiven files every run of that many words, and each whole name: "Pip", but not the "Marie" of "Marie Curie".
func readGiven(texts []*text) (runs, names *index) {
	runs, names = newIndex(nil), newIndex(nil)
	for _, t := range texts {
		words := append(t.words(0, len(t.tokens)), "", "")
		for i := range len(words) - 2 {
			runs.add(words[i:i+quotation], &term{})
		}
		for i := 0; i < len(t.tokens); i = max(i+1, t.properEnd(i)) {
			names.add(t.words(i, t.properEnd(i)), &term{})
		}
	}
	return runs, names
}

func (s *scan) isGivenName(i, end int) bool { return s.givenNames.find(s.words(i, end)...) != nil }

// isQuoted reports whether folded bytes are given ones. A name must come with the words beside it.
func (s *scan) isQuoted(from, to int, kind Kind) bool {
	i, end := s.tokenAt(from), s.tokenAt(to-1)+1
	if words := s.words(i, end); !kind.keepable() && len(words) < quotation {
		return len(words) > 0 && s.givenRuns.under(words...) != nil
	}
	for i < end && s.quoted.holds(i, i+1) {
		i++
	}
	return i == end
}
