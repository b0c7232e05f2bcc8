package check

import (
	"maps"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
)

// quoteLength is how many characters of a word, a pattern or a value go into a sentence.
const quoteLength = 60

// Did words the check as what a reply has done, as in: said “yes” and did not ask for refund.
func (c Check) Did() string { return c.describe(true) }

// Will words the check as what a reply is to do, after "it will": say “yes” and not ask for refund.
func (c Check) Will() string { return c.describe(false) }

// Name is the shortest name for what is looked for: the words or the tool alone, where that is all.
func (c Check) Name() string {
	for _, short := range []string{"said ", "asked for "} {
		if name, ok := strings.CutPrefix(c.Did(), short); ok && len(c.parts(true)) == 1 {
			return name
		}
	}
	return "it " + c.Did()
}

func (c Check) describe(past bool) string { return strings.Join(c.parts(past), " and ") }

func (c Check) parts(past bool) (parts []string) {
	say, match, ask, not := "say ", "match ", "ask for ", "not "
	if past {
		say, match, ask, not = "said ", "matched ", "asked for ", "did not "
	}
	if c.Calls != "" {
		parts = append(parts, ask+toolName(c.Calls)+c.describeArguments())
	}
	for _, words := range c.Says {
		parts = append(parts, say+Quote(words))
	}
	if c.Matches != "" {
		parts = append(parts, match+slashed(c.Matches))
	}
	for _, words := range c.Omits {
		parts = append(parts, not+"say "+Quote(words))
	}
	if c.MatchesNot != "" {
		parts = append(parts, not+"match "+slashed(c.MatchesNot))
	}
	for _, tool := range c.Avoids {
		parts = append(parts, not+"ask for "+toolName(tool))
	}
	return parts
}

func (c Check) describeArguments() string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(c.Args)) {
		all = append(all, name+" = "+valueText(c.Args[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(c.ArgsNot)) {
		all = append(all, name+" ≠ "+valueText(c.ArgsNot[name]))
	}
	for _, words := range c.ArgsSay {
		all = append(all, Quote(words))
	}
	if len(all) == 0 {
		return ""
	}
	return " with " + strings.Join(all, ", ")
}

func toolName(name string) string {
	if name == AnyTool {
		return "a tool"
	}
	return clip.Line(name, quoteLength)
}

func slashed(pattern string) string { return "/" + clip.Chars(pattern, quoteLength) + "/" }

// Quote writes words for a sentence, as in “8” or “eight”, and a word's beginning as “leak…”.
func Quote(words string) string {
	var all []string
	for _, one := range alternatives(words) {
		if one.beginning {
			one.text += "…"
		}
		all = append(all, "“"+clip.Line(one.text, quoteLength)+"”")
	}
	return strings.Join(all, " or ")
}
