// Package check says whether a model's reply has some words, a call or an argument.
// Predictions, counts, Why?, lessons and tests all use it. It reads words, not meaning.
package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/clip"
)

// AnyTool stands for every tool's name in Calls and Avoids.
const AnyTool = "*"

// mostMatches is how many places are reported for one part of a check.
const mostMatches = 20

// Check holds for a reply when all its parts do. In words, "8|eight" accepts either and "leak*" any word that begins so.
type Check struct {
	// Says are words that must each be in the reply's text or in one of its calls, and Omits words that must be in neither.
	Says  []string `json:"says,omitempty" toml:"says,omitempty"`
	Omits []string `json:"omits,omitempty" toml:"omits,omitempty"`
	// Matches is a regular expression, in Go's syntax, that must be found in the text or in one of the calls.
	Matches string `json:"matches,omitempty" toml:"matches,omitempty"`
	// MatchesNot is one that must be found in neither.
	MatchesNot string `json:"matchesNot,omitempty" toml:"matchesNot,omitempty"`
	// Calls is a tool that must be asked for, and Avoids are tools that must not be. "*" is any tool.
	Calls  string   `json:"calls,omitempty" toml:"calls,omitempty"`
	Avoids []string `json:"avoids,omitempty" toml:"avoids,omitempty"`
	// Args are values, and ArgsSay words, that one and the same call of that tool must have in its arguments.
	Args    Values   `json:"args,omitempty" toml:"args,omitempty"`
	ArgsSay []string `json:"argsSay,omitempty" toml:"argsSay,omitempty"`
	// ArgsNot are values that no call of that tool may have.
	ArgsNot Values `json:"argsNot,omitempty" toml:"argsNot,omitempty"`
}

// Empty reports whether the check asks for nothing.
func (c Check) Empty() bool {
	return c.Matches+c.MatchesNot+c.Calls == "" && len(c.Says)+len(c.Omits)+len(c.Avoids) == 0 && !c.AboutArguments()
}

// Reply is what a check reads. A model's reasoning is no part of it.
type Reply struct {
	Text  string
	Calls []Call
}

// Call is a tool that a reply asked for. Args is JSON text, as it arrived.
type Call struct {
	ToolName string `json:"toolName"`
	Args     string `json:"args"`
}

// Result is a check's verdict on one reply.
type Result struct {
	Passed bool `json:"passed"`
	// Missed says in a sentence which part did not hold.
	Missed string `json:"missed,omitempty"`
	// Matches are the places that have what was looked for, whether it was wanted or not.
	Matches []Match `json:"matches"`
}

// Match is some words as the reply wrote them.
type Match struct {
	Text string `json:"text"`
	// Start and End count characters (code points) in the reply's text. Both are 0 for words in a call.
	Start int `json:"start"`
	End   int `json:"end"`
}

// Judge checks one reply. A part that Validate would refuse is found nowhere.
func (c Check) Judge(reply Reply) Result {
	j := judge{Result: Result{Matches: []Match{}}, places: []*Text{NewText(reply.Text)}}
	for _, call := range reply.Calls {
		j.places = append(j.places, NewText(call.ToolName+" "+Readable(call.Args)))
	}
	if c.Calls != "" {
		j.judgeCall(c, reply.Calls)
		j.refuseValues(c, reply.Calls)
	}
	for _, tool := range c.Avoids {
		if i := slices.IndexFunc(reply.Calls, func(call Call) bool { return call.is(tool) }); i >= 0 {
			j.Matches = append(j.Matches, Match{Text: reply.Calls[i].ToolName})
			j.miss("The model asked for %s.", reply.Calls[i].ToolName)
		}
	}
	for _, words := range c.Says {
		if !j.search(func(t *Text) []span { return t.find(words) }) {
			j.miss("The answer did not say %s.", Quote(words))
		}
	}
	for _, words := range c.Omits {
		if j.search(func(t *Text) []span { return t.find(words) }) {
			j.miss("The answer still said %s.", Quote(words))
		}
	}
	if c.Matches != "" {
		pattern, err := regexp.Compile(c.Matches)
		if err != nil || !j.search(func(t *Text) []span { return findPattern(pattern, t.source) }) {
			j.miss("The answer did not match %s.", slashed(c.Matches))
		}
	}
	if pattern, err := regexp.Compile(c.MatchesNot); c.MatchesNot != "" && err == nil {
		if j.search(func(t *Text) []span { return findPattern(pattern, t.source) }) {
			j.miss("The answer still matched %s.", slashed(c.MatchesNot))
		}
	}
	j.Passed = j.Missed == ""
	return j.Result
}

// judge gathers a Result. Its places are the reply's text, and then each call.
type judge struct {
	Result
	places []*Text
}

func (j *judge) miss(format string, args ...any) {
	if j.Missed == "" {
		j.Missed = fmt.Sprintf(format, args...)
	}
}

// search notes every match in every place, and reports whether there was one.
func (j *judge) search(find func(*Text) []span) (found bool) {
	for i, place := range j.places {
		for _, s := range find(place) {
			m := place.match(s)
			if i == 0 {
				m.Start = utf8.RuneCountInString(place.source[:s.start])
				m.End = m.Start + utf8.RuneCountInString(place.source[s.start:s.end])
			}
			j.Matches, found = append(j.Matches, m), true
		}
	}
	return found
}

func (t *Text) match(s span) Match {
	return Match{Text: clip.Line(t.source[s.start:s.end], quoteLength)}
}

// findPattern leaves out the space around the text, so that ^ and $ stand where a person sees it begin and end.
func findPattern(pattern *regexp.Regexp, text string) (spans []span) {
	trimmed := strings.TrimSpace(text)
	lead := strings.Index(text, trimmed)
	for _, at := range pattern.FindAllStringIndex(trimmed, mostMatches) {
		spans = append(spans, span{lead + at[0], lead + at[1]})
	}
	return spans
}

func (call Call) is(tool string) bool { return tool == AnyTool || tool == call.ToolName }

// judgeCall looks for one call that is of the tool and has all that is asked of its arguments.
func (j *judge) judgeCall(c Check, calls []Call) {
	missed := fmt.Sprintf("The model did not ask for %s.", toolName(c.Calls))
	for _, call := range calls {
		if !call.is(c.Calls) {
			continue
		}
		matches, lacks := c.inArguments(call)
		if lacks == "" {
			j.Matches = slices.Concat(j.Matches, []Match{{Text: call.ToolName}}, matches)
			return
		}
		missed = fmt.Sprintf("The model asked for %s, but %s.", call.ToolName, lacks)
	}
	j.miss("%s", missed)
}

// refuseValues looks at every call of the tool, since one wrong call does its harm whatever the others are.
func (j *judge) refuseValues(c Check, calls []Call) {
	for _, name := range slices.Sorted(maps.Keys(c.ArgsNot)) {
		for _, call := range calls {
			if value, present := call.Values()[name]; present && call.is(c.Calls) && holds(value, decode(encode(c.ArgsNot[name]))) {
				j.Matches = append(j.Matches, Match{Text: name + " = " + valueText(value)})
				j.miss("The model asked for %s, but %s was still %s.", call.ToolName, name, valueText(value))
			}
		}
	}
}

func (c Check) inArguments(call Call) (matches []Match, lacks string) {
	given := call.Values()
	for _, name := range slices.Sorted(maps.Keys(c.Args)) {
		value, present := given[name]
		if !present {
			return nil, "gave no " + name
		} else if !holds(value, decode(encode(c.Args[name]))) {
			return nil, fmt.Sprintf("%s was %s, not %s", name, valueText(value), valueText(c.Args[name]))
		}
		matches = append(matches, Match{Text: name + " = " + valueText(value)})
	}
	text := NewText(Readable(call.Args))
	for _, words := range c.ArgsSay {
		spans := text.find(words)
		if len(spans) == 0 {
			return nil, "not with " + Quote(words)
		}
		matches = append(matches, text.match(spans[0]))
	}
	return matches, ""
}
