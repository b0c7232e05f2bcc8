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
var sections = sync.OnceValue(func() map[string][]string {
	all, heading := map[string][]string{}, ""
	for _, name := range []string{"cues", "sets", "common", "studied"} {
		data, _ := wordFiles.ReadFile("words/" + name + ".txt") // section reports what is missing
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
				heading = strings.Trim(line, "[]")
			} else if line != "" && line[0] != '#' {
				all[heading] = append(all[heading], line)
			}
		}
	}
	return all
})

func section(name string) []string {
	if sections()[name] == nil {
		panic("redact: the word files have no section " + name)
	}
	return sections()[name]
}

// set builds its index when first used, since most commands never redact.
type set func() *index

// setOf reads entries such as "friend", "best_friend" or "$relation", which stands for a section's entries.
func setOf(entries ...string) set {
	return sync.OnceValue(func() *index { return newIndex(termsOf(expand(entries))) })
}

func expand(entries []string) (phrases []string) {
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry, "$"); ok {
			phrases = append(phrases, expand(strings.Fields(strings.Join(section(name), " ")))...)
		} else {
			phrases = append(phrases, strings.ReplaceAll(entry, "_", " "))
		}
	}
	return phrases
}

func (s set) has(word string) bool { return s().find(word) != nil }

// skip gives the token after the longest entry at token i, or i if none is there.
func (t *text) skip(i int, s set) int {
	_, end := s().longest(t, i)
	return end
}

func (t *text) is(i int, s set) bool { return t.skip(i, s) > i }

// valueAt passes over the "is" and ":" between a label and its value, which may be on the next line.
func (t *text) valueAt(i int, lead set) int {
	for range 4 {
		i = t.skip(i, lead)
	}
	if t.at(i-1).word == ":" && i < len(t.tokens)-1 {
		return t.nextWord(i - 1)
	}
	return i
}

// endsAt reports whether an entry ends just before token i, in its sentence.
func (t *text) endsAt(i int, s set) bool {
	for j := i - 1; j >= max(0, i-4) && !t.startsSentence(i); j-- {
		if end := t.skip(j, s); end > j && t.nextWord(end-1) == i {
			return true
		}
	}
	return false
}

// recently reports whether an entry starts in the n tokens before i, within the sentence.
func (t *text) recently(i, n int, s set) bool {
	return n > 0 && !t.startsSentence(i) && (t.is(i-1, s) || t.recently(i-1, n-1, s))
}

// soon reports whether an entry starts in the n tokens after i, within the sentence.
func (t *text) soon(i, n int, s set) bool {
	return n > 0 && !t.startsSentence(i+1) && (t.is(i+1, s) || t.soon(i+1, n-1, s))
}

func (t *text) startsSentence(i int) bool {
	before := t.at(i - 1)
	return before.among("\n!?。") || before.word == "." && !t.glued(i) && !before.filler
}

var (
	functionWords = setOf("$function")
	verbs         = setOf("$verb")
	ownWords      = setOf("$function", "$relation", "$platform", "$schoolword", "$honorific")
	wordNames     = setOf("$wordname")
	commonWords   = setOf("$function", "$verb", "$common", "$relation", "$platform", "$schoolword", "$honorific")
	popular       = setOf("$popular")
	moreNames     = setOf("$given")
	workWords     = setOf("$work")
	fromSomeone   = setOf("with", "from", "by", "to")
	possessors    = setOf("my", "our", "your")
	honorifics    = setOf("$honorific")
	firstPerson   = setOf("$firstperson")
)

var wordEndings = strings.Fields("ed ing ly es ts ks ion ous ful ive ic al able ist ism ment ness ity ogy izer iser ene ium sis")
var endings = [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}, {"ed", ""}, {"ed", "e"}, {"ied", "y"}, {"ing", ""}, {"ing", "e"}, {"ly", ""}, {"ily", "y"}}

func isVerb(w string) bool { return inflects(w, verbs) }
func isPast(w string) bool { return len(w) > 5 && strings.HasSuffix(w, "ed") && ordinary(w) }

// common reports whether w is so plain a word that even a cue does not make a detail of it.
func common(w string) bool {
	return wordName(w) || commonWords.has(w) || inflects(w, commonWords) && !listedName(w)
}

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
	} else if moreNames.has(w) {
		return e&^(lexicon.Rare|lexicon.Thing) | lexicon.Given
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

// wordLike reports whether an unlisted word ends as English words do and names seldom do.
func wordLike(w string) bool {
	return len(w) > 4 && endsIn(w, wordEndings...) && !listedName(w)
}

func unusualWord(w string) bool { return !common(w) && !wordLike(w) }

// misspelt reports whether one common slip would make w of an everyday word.
func misspelt(w string) bool {
	everyday := func(w string) bool {
		return len(w) > 3 && (entry(w).Is(lexicon.Everyday) || len(w) > 7 && entry(w).Is(wellKnown)) && !wordName(w)
	}
	for i := 1; i < len(w) && len(w) <= 20; i++ {
		head, c, tail := w[:i], w[i:i+1], w[i+1:]
		slips := []string{c + c + tail, "h" + c + tail, c + "e" + tail, tail[:min(1, len(tail))] + c + tail[min(1, len(tail)):]}
		if len(w) > 5 {
			slips = append(slips, tail, "a"+tail, "e"+tail, "i"+tail, "o"+tail, "u"+tail)
		}
		if slices.ContainsFunc(slips, func(rest string) bool { return everyday(head + rest) }) {
			return true
		}
	}
	return false
}

func endsIn(w string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(w, suffix) })
}
