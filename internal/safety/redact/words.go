package redact

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/safety/redact/lexicon"
)

//go:embed words/*.txt
var wordFiles embed.FS

// sections holds the lines under each "[heading]" of the word files.
var sections = sync.OnceValue(readSections)

func readSections() map[string][]string {
	all := map[string][]string{}
	for _, name := range []string{"cues", "sets", "common", "studied"} {
		data, err := wordFiles.ReadFile("words/" + name + ".txt")
		if err != nil {
			panic(err)
		}
		heading := ""
		for line := range strings.Lines(string(data)) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				heading = strings.Trim(line, "[]")
			default:
				all[heading] = append(all[heading], line)
			}
		}
	}
	return all
}

func section(name string) []string {
	if sections()[name] == nil {
		panic("redact: the word files have no section " + name)
	}
	return sections()[name]
}

// phrases map the first token of each entry to the tokens that must follow it.
type phrases map[string][][]string

// set builds its phrases when first used, since most commands never redact.
type set func() phrases

var sets = map[string]set{}

// setOf reads entries such as "friend", "best_friend" or "$relation", which
// stands for a section's entries. It is for package initialisation only.
func setOf(entries ...string) set {
	key := strings.Join(entries, "|")
	if sets[key] == nil {
		sets[key] = sync.OnceValue(func() phrases {
			all := phrases{}
			all.add(entries)
			return all
		})
	}
	return sets[key]
}

func (s phrases) add(entries []string) {
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry, "$"); ok {
			s.add(strings.Fields(strings.Join(section(name), " ")))
			continue
		}
		words := []string{entry}
		if entry != "'s" && strings.ContainsFunc(entry, func(r rune) bool { return r < 'a' || r > 'z' }) {
			words = wordsOf(strings.NewReplacer("_'s", "'s", "_", " ").Replace(entry))
		}
		s[words[0]] = append(s[words[0]], words[1:])
	}
}

func (s set) has(word string) bool {
	return slices.ContainsFunc(s()[word], func(rest []string) bool { return len(rest) == 0 })
}

// skip gives the token after the longest entry at token i, or i if none is there.
func (t *text) skip(i int, s set) int {
	end := i
	for _, rest := range s()[t.at(i).word] {
		n := 0
		for n < len(rest) && t.at(i+1+n).word == rest[n] {
			n++
		}
		if n == len(rest) {
			end = max(end, i+1+n)
		}
	}
	return end
}

func (t *text) is(i int, s set) bool { return t.skip(i, s) > i }

// recently reports whether an entry starts in the n tokens before i, within
// the sentence.
func (t *text) recently(i, n int, s set) bool {
	for j := i - 1; j >= i-n && !t.startsSentence(j+1); j-- {
		if t.is(j, s) {
			return true
		}
	}
	return false
}

func (t *text) startsSentence(i int) bool {
	switch t.at(i - 1).word {
	case "\n", "!", "?", "。":
		return true
	case ".":
		return !t.glued(i) && !t.is(i-2, honorifics)
	}
	return false
}

var (
	functionWords = setOf("$function")
	verbs         = setOf("$verb")
	ownWords      = setOf("$function", "$relation", "$platform", "$schoolword", "$honorific")
	wordNames     = setOf("$wordname")
	commonWords   = setOf("$function", "$verb", "$common", "$relation", "$platform", "$schoolword", "$honorific")
	popular       = setOf("$popular")
	honorifics    = setOf("$honorific")
	firstPerson   = setOf("$firstperson")
)

var endings = [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}, {"ed", ""}, {"ed", "e"}, {"ied", "y"}, {"ing", ""}, {"ing", "e"}, {"ly", ""}, {"ily", "y"}}

func isVerb(w string) bool { return inflects(w, verbs) }

// common reports whether w is so plain a word that even a cue does not make a detail of it.
func common(w string) bool { return wordName(w) || inflects(w, commonWords) && !listedName(w) }

// inflects reports whether w is in the set, with or without an English ending.
func inflects(w string, s set) bool {
	for _, e := range endings {
		stem, ok := strings.CutSuffix(w, e[0])
		n := len(stem)
		if ok && n >= 2 && (s.has(stem+e[1]) || stem[n-1] == stem[n-2] && s.has(stem[:n-1])) {
			return true
		}
	}
	return s.has(w)
}

func entry(w string) lexicon.Entry {
	e, _ := lexicon.Find(w)
	if popular.has(w) {
		return e&^(lexicon.Everyday|lexicon.Rare) | lexicon.Given | lexicon.Popular
	}
	return e
}

// ordinary reports whether w is a word, though it may be a name too.
func ordinary(w string) bool {
	e := entry(w)
	return e.Is(lexicon.Everyday) || e.Is(lexicon.Rare) && !e.Is(lexicon.Popular) || ownWords.has(w) || wordNames.has(w)
}

// wordName reports whether w is both an everyday word and a common name.
func wordName(w string) bool {
	e := entry(w)
	return e.Is(lexicon.Everyday) && e.Is(lexicon.Popular) && w != "said" || wordNames.has(w)
}

// given reports whether w is a given name and no word.
func given(w string) bool { return entry(w).Is(lexicon.Given) && !ordinary(w) }

func surname(w string) bool { return entry(w).Is(lexicon.Surname) && !functionWords.has(w) }

func listedName(w string) bool {
	return wordName(w) || entry(w).Is(lexicon.Given|lexicon.Surname) && !ordinary(w)
}

// wordLike reports whether an unlisted word ends as English words do and
// names seldom do.
func wordLike(w string) bool {
	return len(w) > 4 && endsIn(w, "ed", "ing", "ly", "es", "ts", "ks", "ion", "ous", "ful", "ive", "ic", "al", "able", "ist", "ism", "ment", "ness", "ity", "ogy") && !listedName(w)
}

// misspelt reports whether one common slip would make w of an everyday word.
func misspelt(w string) bool {
	if len(w) > 20 {
		return false
	}
	everyday := func(w string) bool { return len(w) > 3 && entry(w).Is(lexicon.Everyday) && !wordName(w) }
	for i := 1; i < len(w); i++ {
		head, c, tail := w[:i], w[i:i+1], w[i+1:]
		if everyday(head+c+c+tail) || everyday(head+"h"+c+tail) || everyday(head+c+"e"+tail) ||
			tail != "" && (everyday(head+tail[:1]+c+tail[1:]) || (len(w) > 5 || c == tail[:1]) && everyday(head+tail)) {
			return true
		}
		if len(w) > 5 && strings.ContainsAny(c, "aeiou") && slices.ContainsFunc([]string{"a", "e", "i", "o", "u"}, func(v string) bool { return everyday(head + v + tail) }) {
			return true
		}
	}
	return false
}

func endsIn(w string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(w, suffix) })
}
