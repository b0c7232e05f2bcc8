package redact

// term is a run of folded words to look for.
type term struct {
	words []string
	kind  Kind
	// partial marks the distinctive part of a school's name, which may also be
	// a town or a person.
	partial bool
	// sure marks a name that the writer gave as their own, or as that of someone near them.
	sure bool
}

// index finds any number of terms in one reading of a text (Aho-Corasick over
// words). The nil index is empty.
type index struct {
	next  map[edge]int
	nodes []node
}

type edge struct {
	from int
	word string
}

type node struct {
	fallback int
	longest  *term // that ends here
}

func newIndex(terms []term) *index {
	if len(terms) == 0 {
		return nil
	}
	x := &index{next: map[edge]int{}, nodes: []node{{}}}
	var levels [][]edge
	for i := range terms {
		at := 0
		for depth, word := range terms[i].words {
			e := edge{at, word}
			if at = x.next[e]; at == 0 {
				at = len(x.nodes)
				x.next[e] = at
				x.nodes = append(x.nodes, node{})
				if depth == len(levels) {
					levels = append(levels, nil)
				}
				levels[depth] = append(levels[depth], e)
			}
		}
		if n := &x.nodes[at]; at != 0 && (n.longest == nil || n.longest.partial || terms[i].sure && !n.longest.sure) {
			n.longest = &terms[i]
		}
	}
	for _, level := range levels[min(1, len(levels)):] {
		for _, e := range level {
			n := &x.nodes[x.next[e]]
			n.fallback = x.step(x.nodes[e.from].fallback, e.word)
			if n.longest == nil {
				n.longest = x.nodes[n.fallback].longest
			}
		}
	}
	return x
}

func termsOf(phrases []string) []term {
	terms := make([]term, len(phrases))
	for i, phrase := range phrases {
		terms[i].words = wordsOf(phrase)
	}
	return terms
}

func wordsOf(phrase string) []string {
	t := newText(phrase, FreeText)
	return t.words(0, len(t.tokens))
}

func (x *index) step(at int, word string) int {
	for {
		if next := x.next[edge{at, word}]; next != 0 || at == 0 {
			return next
		}
		at = x.nodes[at].fallback
	}
}

// find reports the longest term that ends at each token, as tokens i to end.
// A term may run over a line break.
func (x *index) find(t *text, found func(i, end int, term *term)) {
	if x == nil {
		return
	}
	var read []int
	at := 0
	for i, tok := range t.tokens {
		if tok.word == "\n" {
			continue
		}
		read = append(read, i)
		at = x.step(at, tok.word)
		if term := x.nodes[at].longest; term != nil {
			found(read[len(read)-len(term.words)], i+1, term)
		}
	}
}

// cover gives, for each token, the furthest end of a term that includes it.
type cover []int32

func (x *index) cover(t *text) cover {
	if x == nil {
		return nil
	}
	c := make(cover, len(t.tokens))
	x.find(t, func(i, end int, _ *term) { c[i] = int32(end) })
	for i := 1; i < len(c); i++ {
		c[i] = max(c[i], c[i-1])
	}
	return c
}

// holds reports whether one term includes all of tokens i to end.
func (c cover) holds(i, end int) bool { return i < len(c) && int(c[i]) >= end }
