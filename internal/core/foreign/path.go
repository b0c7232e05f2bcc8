package foreign

import "strings"

// FormatOf gives the format of the model calls that are posted to a URL's path, under any prefix.
// Counting tokens, compacting and the like are no model calls.
func FormatOf(path string) (Format, bool) {
	ends := func(end string) bool { return strings.HasSuffix(strings.TrimSuffix(path, "/"), end) }
	switch {
	case ends("/messages") && !strings.Contains(path, "/threads/"):
		return Messages, true
	case ends("/chat/completions"):
		return Chat, true
	case ends("/responses"):
		return Responses, true
	case ends(":generateContent") || ends(":streamGenerateContent"):
		return Gemini, true
	}
	return "", false
}
