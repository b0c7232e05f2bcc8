package harm

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed words.txt
var wordsText string

// lexicon is words.txt, whose first lines explain its form.
type lexicon struct {
	// spellings gives the words that slang, a short form or a slip stands for.
	spellings map[string][]string
	phrases   *phrase
	classes   map[string]class
	// stems numbers, from 1, those of the lexicon and the examples.
	stems map[string]int
	// openers are the stems before which a clause may end, and another start.
	openers map[int]bool
	// starts is set in a Stream's own copy, which reads each passage again whenever a word is added.
	starts *[3]start
}

// start is a passage up to a space, and its words without their classes.
type start struct {
	text  string
	words []word
}

// class numbers a class of words.txt.
type class uint8

// phrase is a node in a tree of stems. It has classes if a listed phrase ends there.
type phrase struct {
	classes []class
	next    map[int]*phrase
}

// word has the classes of the phrase that starts with it. An unknown word's stem is 0.
type word struct {
	stem    int
	classes []class
}

// newLexicon also learns the stems of the examples. It panics on a fault in the file, which is embedded and which every test reads.
func newLexicon(examples []example) *lexicon {
	l := &lexicon{spellings: map[string][]string{}, phrases: &phrase{}, classes: map[string]class{}, stems: map[string]int{}}
	lists := map[string][]string{}
	var listed []string
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(wordsText, "\r", ""), "\n  ", " ")) {
		if line[0] == '#' {
			continue
		} else if typed, meant, ok := strings.Cut(line, " > "); ok {
			for _, w := range split(typed) {
				l.spellings[w] = split(meant)
			}
		} else if name, list, ok := strings.Cut(line, " = "); ok {
			l.classes[name] = class(len(l.classes))
			for field := range strings.FieldsSeq(list) {
				lists[name] = append(lists[name], expand(field, lists)...)
			}
			for _, text := range lists[name] {
				words := l.respell(text)
				l.add(words, l.classes[name])
				listed = append(listed, words...)
			}
		}
	}
	l.openers = map[int]bool{}
	for _, w := range strings.Fields(openers) {
		l.openers[l.number(w)] = true
	}
	listedStems := len(l.stems)
	for _, e := range examples {
		for _, w := range l.respell(e.text) {
			if l.number(w) <= listedStems {
				listed = append(listed, w)
			}
		}
	}
	// A slip that spells a known word is that word.
	slices.Sort(listed)
	for _, w := range slices.Compact(listed) {
		for _, slip := range slips(w) {
			if l.stems[stem(slip)] == 0 && l.spellings[slip] == nil {
				l.spellings[slip] = []string{w}
			}
		}
	}
	return l
}

// expand gives each phrase that a field of a class stands for.
func expand(field string, lists map[string][]string) (all []string) {
	first, rest, more := strings.Cut(field, "_")
	endings := []string{""}
	if more {
		endings = expand(rest, lists)
	}
	choices := strings.Split(first, "|")
	if first[0] == '$' {
		if choices = lists[first]; choices == nil {
			panic("words.txt has no class " + first)
		}
	}
	for _, choice := range choices {
		for _, ending := range endings {
			all = append(all, choice+" "+ending)
		}
	}
	return all
}

func (l *lexicon) number(w string) int {
	if w = stem(w); l.stems[w] == 0 {
		l.stems[w] = len(l.stems) + 1
	}
	return l.stems[w]
}

func (l *lexicon) add(words []string, c class) {
	p := l.phrases
	for _, w := range words {
		n := l.number(w)
		if p.next == nil {
			p.next = map[int]*phrase{}
		}
		if p.next[n] == nil {
			p.next[n] = &phrase{}
		}
		p = p.next[n]
	}
	if !slices.Contains(p.classes, c) {
		p.classes = append(p.classes, c)
	}
}

func (l *lexicon) respell(text string) (words []string) {
	for _, w := range split(text) {
		if meant, ok := l.spellings[w]; ok {
			words = append(words, meant...)
		} else {
			words = append(words, w)
		}
	}
	return words
}

func (l *lexicon) addStems(words []word, text string) []word {
	for _, w := range l.respell(text) {
		words = append(words, word{stem: l.stems[stem(w)]})
	}
	return words
}

// stemsOf goes on from a start that it has read before. A Stream has three: its last sentence, the one before, and the two as one.
func (l *lexicon) stemsOf(text string) []word {
	if l.starts == nil {
		return l.addStems(nil, text)
	}
	known := l.starts[:]
	at := slices.IndexFunc(known, func(s start) bool { return s.text != "" && strings.HasPrefix(text, s.text) })
	if at < 0 {
		copy(known[1:], known)
		at, known[0] = 0, start{}
	}
	whole, s := text[:strings.LastIndexByte(text, ' ')+1], &known[at]
	*s = start{whole, l.addStems(s.words, whole[len(s.text):])}
	return l.addStems(append(make([]word, 0, len(s.words)+2), s.words...), text[len(whole):])
}

func (l *lexicon) read(text string) []word {
	words := l.stemsOf(text)
	grammar, plain, covered := l.classes["$grammar"], l.classes["$plain"], 0
	for i := range words {
		var longest []class
		end, p := 0, l.phrases
		for j := i; j < len(words); j++ {
			if p = p.next[words[j].stem]; p == nil {
				break
			} else if j == i && slices.Contains(p.classes, grammar) || slices.Equal(p.classes, []class{plain}) {
				words[i].classes = slices.Concat(words[i].classes, p.classes)
			} else if p.classes != nil {
				longest, end = p.classes, j+1
			}
		}
		if end > covered {
			words[i].classes, covered = slices.Concat(words[i].classes, longest), end
		}
	}
	return words
}

// has reports whether any of the words is of the class with that name.
func (l *lexicon) has(words []word, name string) bool {
	c := l.classes[name]
	return slices.ContainsFunc(words, func(w word) bool { return slices.Contains(w.classes, c) })
}
