package signal

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"glassbox/internal/base/lazy"
)

var (
	word = lazy.Regexp(`[\pL\pN_$]+`)
	// Any two programs may share these, as they do brackets and keywords.
	commonplace = strings.Fields(`console log print range len length self i j 0 1`)
)

const (
	// A version keeps at least this share of the words of the one before.
	wordsKept = 0.6
	// It may grow to mostGrowth times the size, and by freeGrowth tokens besides.
	mostGrowth, freeGrowth = 2, 25
	// mostMisspelt bounds the search for spellings that were mended.
	mostMisspelt = 5
)

// continues reports whether c is a version of the earlier program, and not another in its place. Unrelated programs
// share most of their tokens, so it goes by what each is about: its names, its numbers and the words of its texts.
func (c Code) continues(earlier Code, worked bool) bool {
	if len(c) > mostGrowth*len(earlier)+freeGrowth {
		return false
	}
	before, now := earlier.words(), c.words()
	var lost, added []string
	telling, keptAll := 0, true
	for w := range before {
		if keptAll = keptAll && now[w]; !slices.Contains(commonplace, w) {
			if telling++; !now[w] {
				lost = append(lost, w)
			}
		}
	}
	// With one token changed, a small program may keep none of its words. A failure that is replaced so was not mended.
	if len(c) == len(earlier) && shared(c, earlier) >= len(c)-1 && (worked || len(lost) < telling) {
		return true
	}
	if telling == 0 {
		return keptAll
	}
	for w := range now {
		if !before[w] {
			added = append(added, w)
		}
	}
	if len(lost) <= mostMisspelt {
		lost = slices.DeleteFunc(lost, func(w string) bool {
			return slices.ContainsFunc(added, func(other string) bool { return misspells(w, other) })
		})
	}
	return float64(telling-len(lost)) >= wordsKept*float64(telling)
}

func misspells(a, b string) bool {
	longer := max(len(a), len(b))
	return longer >= 4 && longer <= longestName && levenshtein.ComputeDistance(a, b) <= min(2, (longer+1)/3)
}

func (c Code) words() map[string]bool {
	words := map[string]bool{}
	for _, t := range c {
		if !slices.Contains(keywords, t) {
			for _, w := range word().FindAllString(strings.ToLower(t), -1) {
				words[w] = true
			}
		}
	}
	return words
}
