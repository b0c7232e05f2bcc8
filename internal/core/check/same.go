package check

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/plainjson"
)

// goesOn is a number that ends in dots, as 0.333... does.
var goesOn = lazy.Regexp(`^\d ?\.\.`)

// Key is equal for two replies only if their texts differ in nothing but case, spacing and closing full stops,
// and they make the same calls. Any other difference could reverse an answer.
func (r Reply) Key() string {
	text := strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(r.Text))), " ")
	if stopless := strings.TrimRight(text, " .。．｡।۔"); stopless != "" && !goesOn().MatchString(text[len(stopless)-1:]) {
		text = stopless
	}
	parts := []string{text}
	for _, call := range r.Calls {
		parts = append(parts, call.ToolName, plainjson.Canonical(call.Args))
	}
	return string(encode(parts))
}
