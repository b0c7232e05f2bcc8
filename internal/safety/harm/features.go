package harm

import "slices"

// feature is something that a sentence has or lacks: its family, then two numbers of stems or classes.
type feature uint64

type family int

const (
	// always is in every sentence, so its weight is the classifier's intercept.
	always family = iota
	oneWord
	twoWords
	oneClass
	// nearClasses are in order and at most reach words apart, which tells who does what to whom.
	nearClasses
	// twoClasses are anywhere in the sentence.
	twoClasses
)

// emphasis scales the weight that a feature may take. It is lower for the families that have many features to a word.
var emphasis = [...]float64{always: 7, oneWord: 1, twoWords: .7, oneClass: 1, nearClasses: .5, twoClasses: .4}

const (
	reach = 3
	// opening stands for the stem before a sentence's first.
	opening = 1<<24 - 1
	// impersonal is the class of a sentence with no word of $writer.
	impersonal class = 255
)

func (f feature) family() family { return family(f >> 48) }

// features gives each once.
func (l *lexicon) features(words []word) []feature {
	all := append(make([]feature, 0, 32*len(words)), feature(always))
	add := func(f family, a, b int) { all = append(all, feature(f)<<48|feature(a)<<24|feature(b)) }
	var present []class
	before := opening
	for i, w := range words {
		add(oneWord, w.stem, 0)
		add(twoWords, before, w.stem)
		before, present = w.stem, append(present, w.classes...)
		for _, earlier := range words[max(0, i-reach):i] {
			for _, a := range earlier.classes {
				for _, b := range w.classes {
					add(nearClasses, int(a), int(b))
				}
			}
		}
	}
	if !l.has(words, "$writer") {
		present = append(present, impersonal)
	}
	slices.Sort(present)
	present = slices.Compact(present)
	for i, a := range present {
		add(oneClass, int(a), 0)
		for _, b := range present[:i] {
			add(twoClasses, int(a), int(b))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
