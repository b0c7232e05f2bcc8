package harness

import (
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const subagentsAuthor = "sub-agents"

// Subagents reminds an agent, once a run, that it is about to finish without the reports that it asked for.
type Subagents struct {
	engine.NoHook
	// Unheard gives the ids of the sub-agents whose reports have not been read.
	Unheard func() []string
}

// AfterStep implements engine.Hook.
func (s Subagents) AfterStep(v engine.View, produced []session.Card) []engine.Reminder {
	ids := s.Unheard()
	if len(ids) == 0 || !Finishing(v, produced) {
		return nil
	}
	for c := range thisRun(v, nil) {
		if c.Type == session.Reminder && c.Metadata.Author == subagentsAuthor {
			return nil
		}
	}
	return []engine.Reminder{{Author: subagentsAuthor, Text: "You have not read the report of " + strings.Join(ids, ", ") + ". Call check_agent before you finish."}}
}
