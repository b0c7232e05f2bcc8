package redact

// term is a run of folded words to look for.
type term struct {
	words []string
	kind  Kind
	// partial marks the distinctive part of a school's name, which may also be a town or a person.
	partial bool
	// sure marks a name that the writer gave as their own, or as that of someone near them.
	sure bool
}

// maxPhrase is the most words that are looked for as one, which keeps time linear.
const maxPhrase = 64

// index is a trie of terms, a word to a level. The nil index is empty.
type index struct {
	next map[string]*index
	term *term
}

// newIndex files a term of over maxPhrase words as pieces of that length.
func newIndex(terms []term) *index {
	x := &index{next: map[string]*index{}}
	for _, t := range terms {
		for from := 0; from < len(t.words); from += maxPhrase {
			end := min(from+maxPhrase, len(t.words))
			x.add(t.words[max(0, end-maxPhrase):end], &t)
		}
	}
	return x
}

func (x *index) add(words []string, t *term) {
	for _, word := range words {
		if x.next[word] == nil {
			x.next[word] = newIndex(nil)
		}
		x = x.next[word]
	}
	if x.term == nil || x.term.partial || t.sure && !x.term.sure {
		x.term = t
	}
}

func termsOf(phrases []string) (terms []term) {
	for _, phrase := range phrases {
		terms = append(terms, term{words: wordsOf(phrase)})
	}
	return terms
}

func wordsOf(phrase string) []string {
	t := newText(phrase, FreeText)
	return t.words(0, len(t.tokens))
}

// under gives the terms that start with the words.
func (x *index) under(words ...string) *index {
	for i := 0; i < len(words) && x != nil; i++ {
		x = x.next[words[i]]
	}
	return x
}

// find gives the term that is exactly these words, or nil.
func (x *index) find(words ...string) *term {
	if x = x.under(words...); x == nil {
		return nil
	}
	return x.term
}

// longest gives the longest term that starts at token i and the token after it, or nil and i.
func (x *index) longest(t *text, i int) (found *term, end int) {
	end = i
	for x = x.under(t.at(i).word); x != nil; x = x.under(t.at(i).word) {
		if x.term != nil {
			found, end = x.term, i+1
		}
		i = t.nextWord(i)
	}
	return found, end
}

// cover gives, for each token, the furthest end of a phrase that includes it.
type cover []int32

// coverBy takes the end of the phrase that starts at each token.
func (t *text) coverBy(end func(i int) int) cover {
	c, furthest := make(cover, len(t.tokens)), 0
	for i := range c {
		furthest = max(furthest, end(i))
		c[i] = int32(furthest)
	}
	return c
}

func (x *index) cover(t *text) cover {
	return t.coverBy(func(i int) int {
		_, end := x.longest(t, i)
		return end
	})
}

// holds reports whether one phrase includes all of tokens i to end.
func (c cover) holds(i, end int) bool { return 0 <= i && i < len(c) && int(c[i]) >= end }
