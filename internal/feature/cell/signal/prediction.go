package signal

import (
	"slices"
	"strings"

	"glassbox/internal/base/lazy"

	"glassbox/internal/feature/cell/runner"
)

var (
	// Spacing, commas and quotation marks are the console's choice, not the program's.
	printedToken = lazy.Regexp(`[\pL\pN_]+|[^\s,'"]`)
	errorWord    = lazy.Regexp(`(?i)\b\w*error\b`)
)

// Foretold reports whether a prediction says what a run printed. Of a run that
// failed it must go on to say "error", or to name that error.
func Foretold(prediction string, result runner.Result) bool {
	said, printed := printedToken().FindAllString(prediction, -1), printedToken().FindAllString(result.Output, -1)
	if result.Error == nil {
		return slices.Equal(said, printed)
	}
	if len(said) < len(printed) || !slices.Equal(said[:len(printed)], printed) {
		return false
	}
	named := strings.ToLower(errorWord().FindString(strings.Join(said[len(printed):], " ")))
	return named == "error" || named != "" && strings.Contains(strings.ToLower(result.Error.Message), named)
}
