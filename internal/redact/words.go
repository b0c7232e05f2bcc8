package redact

import (
	"embed"
	"slices"
	"strings"
	"sync"
)

//go:embed words/*.txt
var wordFiles embed.FS

// sections holds the lines under each "[heading]" of the word files.
var sections = sync.OnceValue(readSections)

func readSections() map[string][]string {
	all := map[string][]string{}
	for _, name := range []string{"cues", "sets", "common", "names", "studied"} {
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
	commonWords   = setOf("$function", "$verb", "$common", "$relation", "$platform", "$schoolword", "$honorific")
	listedNames   = setOf("$given", "$wordname", "$surname")
	givenNames    = setOf("$given")
	wordNames     = setOf("$wordname")
	honorifics    = setOf("$honorific")
	firstPerson   = setOf("$firstperson")
	studied       = sync.OnceValue(func() *index { return indexOf(strings.Split(strings.Join(section("studied"), ","), ",")) })
)

var endings = [][2]string{
	{"s", ""}, {"es", ""}, {"ies", "y"}, {"ed", ""}, {"ed", "e"}, {"ied", "y"},
	{"ing", ""}, {"ing", "e"}, {"ly", ""}, {"ily", "y"},
}

// inflects reports whether w is in the set, with or without an English ending.
func inflects(w string, s set) bool {
	if s.has(w) {
		return true
	}
	for _, e := range endings {
		stem, ok := strings.CutSuffix(w, e[0])
		n := len(stem)
		if ok && n >= 2 && (s.has(stem+e[1]) || stem[n-1] == stem[n-2] && s.has(stem[:n-1])) {
			return true
		}
	}
	return false
}

// ordinary reports whether w is an everyday word, though it may be a name too.
func ordinary(w string) bool {
	return wordNames.has(w) || !listedNames.has(w) && inflects(w, commonWords)
}

// wordLike reports whether an unlisted word ends as English words do and
// names seldom do.
func wordLike(w string) bool {
	return len(w) > 4 && !listedNames.has(w) &&
		endsIn(w, "ed", "ing", "ly", "es", "ts", "ks", "ion", "ous", "ful", "ive", "ic", "al", "able", "ist", "ism", "ment", "ness", "ity", "ogy")
}

func endsIn(w string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(w, suffix) })
}
