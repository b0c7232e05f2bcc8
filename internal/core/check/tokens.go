package check

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"

	"glassbox/internal/base/lazy"
)

// gap parts tokens. Folding leaves none in a text.
const gap = "\x00"

// span is a range of bytes.
type span struct{ start, end int }

// tokens are a text's words, numbers and signs, folded, and without the space between them.
type tokens struct {
	// joined has a gap on both sides of each token, so that a search for whole tokens is a search for a string.
	joined string
	// starts holds the place in joined of the gap before each token, and spans the token's place in the source.
	starts []int
	spans  []span
}

// covering gives the place in the source of the tokens that joined[start:end] touches. It starts at a gap.
func (t tokens) covering(start, end int) span {
	first, _ := slices.BinarySearch(t.starts, start)
	after, _ := slices.BinarySearch(t.starts, end)
	return span{t.spans[first].start, t.spans[after-1].end}
}

func tokenize(source string) (t tokens) {
	text, from := fold(source)
	var joined strings.Builder
	start := 0
	for end, cut := range boundaries(text) {
		if !cut || end == 0 {
			continue
		}
		if token := strings.TrimLeft(text[start:end], " "); token != "" {
			t.starts, t.spans = append(t.starts, joined.Len()), append(t.spans, span{from[end-len(token)].start, from[end-1].end})
			joined.WriteString(gap + token)
		}
		start = end
	}
	t.joined = joined.String() + gap
	return t
}

const numerals = `[\pN零一二两兩三四五六七八九十百千万萬亿億]+`

var (
	// clitic is what Unicode's default rules leave inside a word, and tell each language to part from it: the French
	// l' and its kin, the English 's, a colon, and each sign of Katakana, which is written without spaces.
	clitic = lazy.Regexp(`^(?:[cdjlmnst]|qu)'|'s$|:|[\p{Katakana}ー]`)
	// number is what those rules take apart: a sign, a leading point, a time, a fraction, a power and Chinese numerals.
	number = lazy.Regexp(`(?:-\p{Sc}?)?\.?(` + numerals + `(?:(?:[:/⁄⁻⁺]|e[-+]|\^-?)` + numerals + `)*)`)
	// graded is a letter whose sign is part of its name: B+, A-, C++ and F#.
	graded = lazy.Regexp(`\b([a-z](?:\+\+?|[-#]))(?:[ .,;:!?)"']|$)`)
	// list is numbers with only commas between them, which cannot be one number in groups of thousands.
	list  = lazy.Regexp(`^[\d.]+(?:,[\d.]+)+,(?:\d{1,2}|\d{4,})$`)
	comma = lazy.Regexp(`,`)
)

// boundaries says for each byte, and for the end, whether a token ends before it. It follows Unicode's Annex 29.
func boundaries(text string) []bool {
	cuts := make([]bool, len(text)+1)
	for all := words.FromString(text); all.Next(); {
		cuts[all.End()] = true
		var apart [][]int
		switch word := all.Value(); {
		case strings.Count(word, ",") > 1 && list().MatchString(word):
			apart = comma().FindAllStringIndex(word, -1)
		case strings.ContainsFunc(word, func(r rune) bool { return r == '\'' || r == ':' || r > unicode.MaxLatin1 }):
			apart = clitic().FindAllStringIndex(word, -1)
		}
		for _, at := range apart {
			cuts[all.Start()+at[0]], cuts[all.Start()+at[1]] = true, true
		}
	}
	for _, at := range number().FindAllStringSubmatchIndex(text, -1) {
		start, digits, end := at[0], at[2], at[1]
		// After a word or a number, as in COVID-19 and 10-5, a hyphen is no sign. A date is three numbers.
		if before, _ := utf8.DecodeLastRuneInString(text[:start]); unicode.In(before, unicode.N, unicode.Ll, unicode.Pe) || strings.ContainsRune(".%", before) {
			start = digits
		}
		if strings.Count(text[start:end], "/") < 2 {
			clear(cuts[start+1 : end])
		}
	}
	for _, at := range graded().FindAllStringSubmatchIndex(text, -1) {
		if cuts[at[2]] || at[2] == 0 {
			clear(cuts[at[2]+1 : at[3]])
		}
	}
	return cuts
}

func isWordly(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }
