package foreign

import (
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

// ownTag opens a block that an agent adds on the person's side, such as <system-reminder> or <environment_context>.
// Codex puts a heading before a project's notes.
var ownTag = lazy.Regexp(`^(?:# AGENTS\.md instructions[^\n]*\s*<(INSTRUCTIONS)>|<([a-z]+(?:[-_][a-z]+)+)>)`)

// Typed gives what the person wrote in this part, less the agent's own blocks before it. It is empty if nothing is left, or the part is not theirs.
func (p Part) Typed() string {
	if p.Card.Type != session.User {
		return ""
	}
	for text := p.Card.Content; ; {
		text = strings.TrimSpace(text)
		tag := ownTag().FindStringSubmatch(text)
		if tag == nil {
			return text
		}
		_, rest, closed := strings.Cut(text, "</"+tag[1]+tag[2]+">")
		if !closed {
			return text
		}
		text = rest
	}
}
