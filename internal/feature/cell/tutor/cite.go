package tutor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"glassbox/internal/base/lazy"
)

const (
	stepWord = `(?:trace )?steps? ?#?`
	joiner   = `(?: ?[-–] ?|,? (?:and|to) |, ?)`
	stepList = stepWord + `\d+(?:` + joiner + `(?:` + stepWord + `|#)?\d+\b)*`
)

var (
	// Code, and a link that is no citation, match so that nothing in them is read as one. The groups are a list
	// in square brackets, a list in round ones, and a list in a sentence with the word or mark before it.
	citation = lazy.Regexp("(?im)``.*?``|`[^`\n]*`" +
		`|\[((?:see )?` + stepList + `)\](?:\((?:#|https?:)[^()\s]*\))?|\B\(((?:see )?` + stepList + `)\)|\[[^\[\]\n]*\]\([^()\s]*\)` +
		`|(^[-*_> \t]*|[.!?:] [*_]*|\b(?:at|in|on|by|from|during|see|after|before|until|between|and|then) [*_]*)` +
		`((?:trace )?steps ?#?\d+(?:` + joiner + `(?:` + stepWord + `|#)?\d+\b)*|` + stepWord + `\d+(?:(?:[-–]|` + joiner + stepWord + `)\d+\b)*)(\.\d|\w)?`)
	citedStep = lazy.Regexp(`(?i)(?:` + stepWord + `)?(\d+)`)
)

// cite links each citation of a step that exists. It changes no word, so a wrong guess at what is a citation costs only a link.
func (e *Explanation) cite(prose string, steps int, inSentences bool) string {
	return citation().ReplaceAllStringFunc(prose, func(found string) string {
		m := citation().FindStringSubmatch(found)
		if m == nil {
			return found
		}
		bracketed, lead, bare, runsOn := cmp.Or(m[1], m[2]), m[3], m[4], m[5]
		switch {
		case bracketed != "":
			return "(" + e.link(bracketed, steps) + ")"
		case bare != "" && runsOn == "" && inSentences:
			return lead + e.link(bare, steps)
		}
		return found
	})
}

func (e *Explanation) link(list string, steps int) string {
	return citedStep().ReplaceAllStringFunc(list, func(words string) string {
		n, err := strconv.Atoi(citedStep().FindStringSubmatch(words)[1])
		if err != nil || n < 1 || n > steps {
			e.Unlinked++
			return words
		}
		if !slices.Contains(e.Cited, n) {
			e.Cited = append(e.Cited, n)
		}
		return fmt.Sprintf("[%s](#trace-%d)", words, n)
	})
}
