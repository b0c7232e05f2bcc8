package harness

import (
	"glassbox/internal/agent/sandbox"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// PlanAuthor writes the reminders of plan mode.
const PlanAuthor = "plan mode"

// PlanMode refuses every call that could change something, while the session's terms say so.
type PlanMode struct {
	engine.NoHook
	Describe func(session.Terms, *session.Card) Action
}

// BeforeTool implements engine.Hook.
func (p PlanMode) BeforeTool(v engine.View, call *session.Card) engine.Verdict {
	terms := v.Session.Workspace.Terms
	if !terms.Plan {
		return engine.Verdict{}
	}
	if a := p.Describe(terms, call); a.Risk == Reads || a.ReadOnly {
		return engine.Verdict{}
	}
	return engine.Verdict{Ruling: engine.Deny, Rule: PlanAuthor, Reason: "Plan mode is on, so only reading and asking are allowed, with no network. Give your plan as your answer."}
}

// PlanNotice tells the agent that plan mode has begun or ended. The tools stay as they are, and so does the cache.
func PlanNotice(t session.Terms) engine.Reminder {
	switch {
	case t.Plan && sandbox.Kind(t.Sandbox).CanOnlyRead():
		return engine.Reminder{Author: PlanAuthor, Text: "Plan mode is on. Read and ask what you need, then answer with a plan. Edits are refused, and commands find the files read-only and no network."}
	case t.Plan:
		return engine.Reminder{Author: PlanAuthor, Text: "Plan mode is on. Read and ask what you need, then answer with a plan. Edits and commands are refused."}
	}
	return engine.Reminder{Author: PlanAuthor, Text: "Plan mode is off. You may edit files and run commands."}
}
