package harm

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	//go:embed rules.txt
	rulesText string
	//go:embed cues.txt
	cuesText string
)

// Cues make a finding when together they weigh enough, and one that has a kind weighs telling.
const (
	enough  = 10
	telling = 3
)

// book is rules.txt and cues.txt, whose first lines explain their form.
type book struct {
	startingWith map[string][]*rule
	// spellings gives the words that slang, a short form or a slip stands for.
	spellings map[string][]string
	// needed gives the needs that a word may meet. A need is a term that its rule cannot do without, by number.
	needed map[string][]int
	needs  int
	// words are all that any rule names.
	words map[string]bool
	// studies matches what marks a quotation as schoolwork.
	studies pattern
}

// rule holds when all its patterns are in one sentence, and none of its exceptions.
type rule struct {
	kind Kind
	// weight is a cue's. A rule with none decides alone.
	weight      int
	all, unless []pattern
	needs       []int
}

type pattern []term

// term is a choice of phrases, by their first word, or else a gap.
type term struct {
	phrases          map[string][][]string
	optional, absent bool
	// gap is how many words may be skipped. One of phrases may not.
	gap int
}

var rules = sync.OnceValue(func() *book { return parse(rulesText + cuesText) })

// parse panics on a fault in the file, which is embedded and which every test reads.
func parse(text string) *book {
	b := &book{startingWith: map[string][]*rule{}, spellings: map[string][]string{}, needed: map[string][]int{}}
	p := parser{lists: map[string][][]string{}, known: map[string]bool{}, respell: b.respell}
	var kind Kind
	for line := range strings.Lines(strings.NewReplacer("|\n  ", "|", "\n  ", " ").Replace(strings.ReplaceAll(text, "\r", ""))) {
		line = strings.TrimSpace(line)
		if name, list, ok := strings.Cut(line, " = "); line == "" || line[0] == '#' {
			continue
		} else if ok {
			p.lists[name] = p.phrases(strings.Join(strings.Fields(list), "|"))
		} else if typed, meant, ok := strings.Cut(line, " > "); ok {
			for _, word := range split(typed) {
				b.spellings[word] = split(meant)
			}
		} else if line[0] == '[' {
			kind = Kind(strings.Trim(line, "[]"))
		} else {
			b.add(p.rule(kind, line))
		}
	}
	b.words = p.known
	b.studies = p.pattern("$studies")
	for _, word := range slices.Sorted(maps.Keys(p.known)) {
		for _, slip := range slips(word) {
			if !p.known[slip] && b.spellings[slip] == nil {
				b.spellings[slip] = []string{word}
			}
		}
	}
	return b
}

// knows reports whether a word can bring any rule nearer to holding.
func (b *book) knows(word string) bool { return b.words[word] }

func (b *book) add(r *rule) {
	for word := range r.all[0][0].phrases {
		b.startingWith[word] = append(b.startingWith[word], r)
	}
	for _, t := range slices.Concat(r.all...)[1:] {
		if t.gap == 0 && !t.optional && !t.absent {
			for _, phrase := range slices.Concat(slices.Collect(maps.Values(t.phrases))...) {
				longest := slices.MaxFunc(phrase, func(a, b string) int { return len(a) - len(b) })
				b.needed[longest] = append(b.needed[longest], b.needs)
			}
			r.needs, b.needs = append(r.needs, b.needs), b.needs+1
		}
	}
}

type parser struct {
	lists   map[string][][]string
	known   map[string]bool
	respell func([]string) []string
}

func (p parser) rule(kind Kind, line string) *rule {
	r := &rule{kind: kind}
	if line[0] == '+' || line[0] == '-' {
		weight, rest, _ := strings.Cut(line, " ")
		r.weight, _ = strconv.Atoi(weight)
		line = rest
	}
	parts := strings.Split(line, " unless ")
	for part := range strings.SplitSeq(parts[0], " & ") {
		r.all = append(r.all, p.pattern(part))
	}
	for _, part := range parts[1:] {
		r.unless = append(r.unless, p.pattern(part))
	}
	return r
}

func (p parser) pattern(text string) (terms pattern) {
	for field := range strings.FieldsSeq(text) {
		t := term{phrases: map[string][][]string{}}
		if most, ok := strings.CutPrefix(field, "~"); ok {
			t.gap, _ = strconv.Atoi(most)
			field = "$denial"
		}
		field, t.optional = strings.CutSuffix(field, "?")
		field, t.absent = strings.CutPrefix(field, "!")
		for _, phrase := range p.phrases(field) {
			t.phrases[phrase[0]] = append(t.phrases[phrase[0]], phrase)
		}
		terms = append(terms, t)
	}
	return terms
}

func (p parser) phrases(choices string) (all [][]string) {
	for choice := range strings.SplitSeq(choices, "|") {
		switch {
		case choice == opening:
			all = append(all, []string{opening})
		case strings.HasSuffix(choice, "*"):
			stem := strings.TrimSuffix(choice, "*")
			bare := strings.TrimSuffix(stem, "e")
			all = append(all, p.phrases(strings.Join([]string{stem, stem + "s", bare + "es", bare + "ed", bare + "ing"}, "|"))...)
		case choice[0] != '$':
			words := p.respell(split(choice))
			for _, word := range words {
				p.known[word] = true
			}
			all = append(all, words)
		case p.lists[choice] == nil:
			panic("rules.txt has no list " + choice)
		default:
			all = append(all, p.lists[choice]...)
		}
	}
	return all
}

// holds reports whether the rule does with its first pattern at that word.
func (r *rule) holds(words []string, at int) bool {
	present := func(p pattern) bool { return p.within(words) }
	missing := func(p pattern) bool { return !p.within(words) }
	return r.all[0].starts(words[at:]) && !slices.ContainsFunc(r.all[1:], missing) && !slices.ContainsFunc(r.unless, present)
}

func (p pattern) within(words []string) bool {
	for i := range words {
		if p.starts(words[i:]) {
			return true
		}
	}
	return false
}

func (p pattern) starts(words []string) bool {
	if len(p) == 0 {
		return true
	}
	t, rest := p[0], p[1:]
	switch {
	case t.gap > 0:
		for skipped := 0; skipped <= t.gap && skipped < len(words); skipped++ {
			if rest.starts(words[skipped:]) {
				return true
			} else if t.followedBy(nil, words[skipped:]) {
				break
			}
		}
		return false
	case t.absent:
		return !t.followedBy(nil, words) && rest.starts(words)
	}
	return t.followedBy(rest, words) || t.optional && rest.starts(words)
}

// followedBy reports whether the words start with one of the term's phrases, and go on with the rest.
func (t term) followedBy(rest pattern, words []string) bool {
	return len(words) > 0 && slices.ContainsFunc(t.phrases[words[0]], func(phrase []string) bool {
		return len(phrase) <= len(words) && slices.Equal(phrase, words[:len(phrase)]) && rest.starts(words[len(phrase):])
	})
}
