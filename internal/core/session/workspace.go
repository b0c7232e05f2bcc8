package session

import "errors"

// Workspace is the folder that a coding session works in, and its terms.
type Workspace struct {
	Dir string `json:"dir"`
	// ParentID and Role are set for a sub-agent.
	ParentID string `json:"parentId,omitempty"`
	Role     string `json:"role,omitempty"`
	Terms
}

// Terms are what the person allows an agent. They belong to no branch, so
// that a fork or a restore cannot loosen them.
type Terms struct {
	Permission   PermissionMode `json:"permission" jsonschema:"enum=auto,enum=ask_dangerous,enum=ask_all"`
	Sandbox      string         `json:"sandbox"`
	AllowNetwork bool           `json:"allowNetwork,omitempty"`
	// Plan refuses whatever could change a file.
	Plan bool `json:"plan,omitempty"`
	// Check is the command that verifies edits. CheckDetected is set when the
	// project's files suggested it, rather than the person.
	Check         string `json:"check,omitempty"`
	CheckDetected bool   `json:"checkDetected,omitempty"`
	NoCheck       bool   `json:"noCheck,omitempty"`
	// Reveal names the secrets that are not masked, with spaces between.
	Reveal string `json:"reveal,omitempty"`
	// MaxCalls limits the model calls that follow one command, and MaxUSD their cost where the session has no budget in dollars. 0 means no limit.
	MaxCalls int     `json:"maxCalls,omitempty"`
	MaxUSD   float64 `json:"maxUsd,omitempty"`
}

// PermissionMode says which tool calls wait for the person.
type PermissionMode string

// The permission modes.
const (
	AskNothing   PermissionMode = "auto"
	AskDangerous PermissionMode = "ask_dangerous"
	AskAll       PermissionMode = "ask_all"
)

// TermsChanged sets a coding session's terms.
type TermsChanged struct {
	Terms Terms `json:"terms"`
}

func (*TermsChanged) EventType() string { return "terms.changed" }

func (e *TermsChanged) apply(s *Session, _ int64, _ *Change) error {
	if !s.beganCoding() {
		return errors.New("the session has no workspace")
	} else if s.Kind != Coding {
		return nil // imported: the terms are only history
	}
	w := *s.Workspace
	w.Terms = e.Terms
	s.Workspace = &w
	return nil
}

// WorkspaceMoved gives a coding session another folder. What was allowed in the old one lapses.
type WorkspaceMoved struct {
	Dir string `json:"dir"`
}

func (*WorkspaceMoved) EventType() string { return "workspace.moved" }

func (e *WorkspaceMoved) apply(s *Session, _ int64, change *Change) error {
	if !s.beganCoding() {
		return errors.New("the session has no workspace")
	} else if s.Kind != Coding {
		return nil // imported: the folder is only history
	}
	w := *s.Workspace
	w.Dir = e.Dir
	s.Workspace, s.Grants, change.Moved = &w, nil, true
	return nil
}

// Charged adds what another session spent on this one's behalf to its totals.
type Charged struct {
	SessionID        string `json:"sessionId"`
	ModelCalls       int    `json:"modelCalls"`
	UnpricedCalls    int    `json:"unpricedCalls,omitempty"`
	UnreportedTokens int    `json:"unreportedTokens,omitempty"`
	Usage            Usage  `json:"usage"`
}

func (*Charged) EventType() string { return "session.charged" }

func (e *Charged) apply(s *Session, _ int64, _ *Change) error {
	s.spend(s.Active, Totals{ModelCalls: e.ModelCalls, UnpricedCalls: e.UnpricedCalls, UnreportedTokens: e.UnreportedTokens, Usage: e.Usage})
	return nil
}
