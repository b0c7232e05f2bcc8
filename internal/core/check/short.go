package check

import "strings"

// Short is the short way to write the commonest checks. With both fields, the words must be in that tool's arguments.
type Short struct {
	Contains string `json:"contains,omitempty"`
	Tool     string `json:"tool,omitempty"`
}

// Full writes it out. Its words are one phrase, whatever bars they hold.
func (s Short) Full() Check {
	c := Check{Calls: strings.TrimSpace(s.Tool)}
	switch words := Literal(strings.TrimSpace(s.Contains)); {
	case words == "":
	case c.Calls == "":
		c.Says = []string{words}
	default:
		c.ArgsSay = []string{words}
	}
	return c
}
