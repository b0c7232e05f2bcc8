package prompt

import (
	"fmt"
	"strings"

	"glassbox/internal/base/lazy"
)

var (
	clockTime = lazy.Regexp(`(?:\b|T)(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?|\b1[6-9]\d{8}(?:\d{3})?\b`)
	longToken = lazy.Regexp(`\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b|[0-9A-Za-z]{12,}`)
	digitRuns = lazy.Regexp(`\d+`)
)

// Volatile warns of the first thing in the instructions that a program would
// write anew for every call, or returns "".
func Volatile(instructions string) string {
	warn := func(what, found string) string {
		return fmt.Sprintf("The instructions hold %s (%.40s). If it changes between steps, the whole cache is lost each time. Put what changes in a message instead.", what, found)
	}
	if found := clockTime().FindString(instructions); found != "" {
		return warn("a clock time", strings.TrimPrefix(found, "T"))
	}
	for _, found := range longToken().FindAllString(instructions, -1) {
		// Words and names in code do not go back and forth between letters and digits.
		if len(digitRuns().FindAllString(found, 3)) == 3 {
			return warn("what looks like a random id", found)
		}
	}
	return ""
}
