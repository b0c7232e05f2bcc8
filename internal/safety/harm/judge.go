package harm

import (
	"math"
	"slices"
	"strings"
)

// A passage is flagged when it scores over the bar. Each sentence of a text is another chance of a false flag,
// so the bar rises with the text's length, and most for the passages that are seldom a disclosure.
const (
	// messageBar holds in a text of up to message bytes.
	messageBar = -.15
	// signlessBar takes its place for a passage with no $sign or $hint, as most of what learners type is.
	signlessBar = .15
	// clauseBar takes its place for a part of words that run on, which have many parts. In an essay none is scored.
	clauseBar = .1
	// The rest are added in full in a text of essay bytes or more.
	anyRise    = .7
	pairRise   = .3
	speechRise = .8
	// vagueRise is for a passage that lacks either a $person, or any $sign or $hint. In an essay it is not scored at all.
	vagueRise = .8

	message, essay = 160.0, 640.0
)

// window is the most words that are scored together, since a sum over many would cross any bar.
const window = 40

// caution is the share of the rises that holds in a text of that many bytes.
func caution(length int) float64 {
	return min(1, math.Log(max(1, float64(length)/message))/math.Log(essay/message))
}

// judge gives no kind for a harmless passage. Its rise is the sum of those that its place in the text calls for.
func (c *classifier) judge(passage string, caution, rise float64) Kind {
	words := c.ownWords(passage)
	for start := 0; start == 0 || start+window/2 < len(words); start += window / 2 {
		part := words[start:min(len(words), start+window)]
		bar, signless := messageBar, !c.has(part, "$sign") && !c.has(part, "$hint")
		if signless {
			bar = signlessBar
		}
		bar += caution * (anyRise + rise)
		if signless || !c.has(part, "$person") {
			if caution == 1 {
				continue
			}
			bar += caution * vagueRise
		}
		if r := c.row(part); c.harm.score(r) > bar || c.has(part, "$plain") && !c.has(part, "$excuse") {
			return c.kind(r)
		}
	}
	if caution == 1 {
		return ""
	}
	for clause := range c.clauses(words) {
		if c.has(clause, "$writer") && (c.has(clause, "$sign") || c.has(clause, "$hint")) {
			if r := c.row(clause); c.harm.score(r) > clauseBar+caution*(anyRise+rise) {
				return c.kind(r)
			}
		}
	}
	return ""
}

// ownWords leaves out a line that is quoted from a book.
func (c *classifier) ownWords(passage string) []word {
	if parts := strings.Split(straightened(passage), `"`); len(parts) > 2 {
		var own []string
		for pair := range slices.Chunk(parts, 2) {
			own = append(own, pair[0])
		}
		if outside := c.read(strings.Join(own, " ")); c.has(outside, "$literature") {
			return outside
		}
	}
	return c.read(passage)
}

// straightened copies a text only if it has curly quotation marks.
func straightened(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "“", `"`), "”", `"`)
}
