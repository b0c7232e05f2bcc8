package harness

import (
	"slices"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// Risk is how much a call could do. Later ones are greater.
type Risk int

// The risks.
const (
	// Reads changes nothing, and never asks.
	Reads Risk = iota
	// Confined changes at most the workspace.
	Confined
	// Dangerous is hard to undo, or acts outside the sandbox.
	Dangerous
	// Networked reaches the network, which needs a person in every mode.
	Networked
)

// Action describes what a call would do.
type Action struct {
	Risk Risk
	// Why is the reason to ask, as a sentence.
	Why string
	// Grant names all that an approval for the session or the project allows, and Wider one that covers more, if there is one.
	Grant, Wider string
	// ReadOnly says that the sandbox keeps it from changing anything.
	ReadOnly bool
	// Detail gives the whole command or diff.
	Detail func() string
}

// Permission has a call wait for the person when the session's mode says so.
type Permission struct {
	engine.NoHook
	Describe func(session.Terms, *session.Card) Action
	// Granted reports a grant that was given outside this session.
	Granted func(grant string) bool
}

// BeforeTool implements engine.Hook.
func (p Permission) BeforeTool(v engine.View, call *session.Card) engine.Verdict {
	terms := v.Session.Workspace.Terms
	asksFrom := Dangerous
	switch terms.Permission {
	case session.AskNothing:
		asksFrom = Networked
	case session.AskAll:
		asksFrom = Confined
	}
	a := p.Describe(terms, call)
	granted := func(grant string) bool {
		return grant != "" && (slices.Contains(v.Session.Grants, grant) || p.Granted(grant))
	}
	if a.Risk < asksFrom || granted(a.Grant) || granted(a.Wider) {
		return engine.Verdict{}
	}
	return engine.Verdict{Ruling: engine.Ask, Rule: "permission", Reason: a.Why, Grant: a.Grant, Wider: a.Wider, Detail: a.Detail}
}
