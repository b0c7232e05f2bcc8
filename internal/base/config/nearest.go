package config

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

func nearest(word string, valid []string) (name string, edits int) {
	distance := func(name string) int { return levenshtein.ComputeDistance(word, name) }
	name = slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	return name, distance(name)
}

// providerAliases are what people call a provider after its models.
var providerAliases = map[string]string{"claude": "anthropic", "gpt": "openai", "chatgpt": "openai", "gemini": "google"}

// ProviderLike returns the one of ids that a mistyped id most likely means, or "".
func ProviderLike(typed string, ids []string) string {
	typed = strings.ToLower(typed)
	if id, edits := nearest(typed, ids); edits <= 2 && edits <= len(typed)/2 {
		return id
	}
	return providerAliases[typed]
}
