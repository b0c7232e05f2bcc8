package check

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxLength limits a check that is typed or sent, in characters.
const MaxLength = 2000

// Length counts the characters of all that the check names.
func (c Check) Length() int {
	all := slices.Concat(c.Says, c.Omits, c.Avoids, c.ArgsSay, []string{c.Matches, c.MatchesNot, c.Calls})
	for _, values := range []Values{c.Args, c.ArgsNot} {
		if len(values) > 0 {
			all = append(all, string(encode(values)))
		}
	}
	return utf8.RuneCountInString(strings.Join(all, ""))
}

// Validate refuses a check that cannot be read, or that no reply could pass. The error follows a subject, such as "The check".
func (c Check) Validate() error {
	if err := ValidateWords(slices.Concat(c.Says, c.Omits, c.ArgsSay)); err != nil {
		return err
	}
	for _, pattern := range []string{c.Matches, c.MatchesNot} {
		_, err := regexp.Compile(pattern)
		if wrong, ok := errors.AsType[*syntax.Error](err); ok {
			return fmt.Errorf("has a regular expression that cannot be read: %s, at %.40q", wrong.Code, wrong.Expr)
		}
	}
	switch {
	case c.Calls == "" && c.AboutArguments():
		return errors.New(`asks about arguments, so it needs "calls" to name their tool`)
	case len(encode(c.Args)) == 0 || len(encode(c.ArgsNot)) == 0:
		return errors.New("asks for an argument's value that JSON cannot hold")
	case slices.ContainsFunc(c.Avoids, func(tool string) bool { return strings.TrimSpace(tool) == "" }):
		return errors.New(`has a tool with no name in "avoids"`)
	case c.Calls != "" && (slices.Contains(c.Avoids, c.Calls) || slices.Contains(c.Avoids, AnyTool)):
		return fmt.Errorf("both calls and avoids %s, which no reply can do", toolName(c.Calls))
	}
	return nil
}

// ValidateWords refuses words in which there is nothing to look for, as Validate does.
func ValidateWords(all []string) error {
	for _, words := range all {
		if slices.ContainsFunc(alternatives(words), func(one phrase) bool { return len(tokenize(one.text).spans) == 0 }) {
			return fmt.Errorf(`looks for %.40q, which has an empty part. A | stands between two choices; write \| for the sign itself`, words)
		} else if strings.Trim(words, emphasis+" ") == "" {
			return errors.New("has nothing to look for, since the marks * _ and ` are ignored. Give a word, or a regular expression")
		}
	}
	return nil
}
