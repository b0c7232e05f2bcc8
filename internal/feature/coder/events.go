package coder

import (
	"errors"

	"glassbox/internal/core/session"
)

// TermsChanged sets a coding session's terms.
type TermsChanged struct {
	Terms session.Terms `json:"terms"`
}

func (*TermsChanged) EventType() string { return "terms.changed" }
func (*TermsChanged) KeepsHalt()        {}

func (e *TermsChanged) Apply(s *session.Session, _ int64, _ *session.Change) error {
	return changeWorkspace(s, func(w *session.Workspace) { w.Terms = e.Terms })
}

// WorkspaceMoved gives a coding session another folder. What was allowed in the old one lapses.
type WorkspaceMoved struct {
	Dir string `json:"dir"`
}

func (*WorkspaceMoved) EventType() string { return "workspace.moved" }

func (e *WorkspaceMoved) Apply(s *session.Session, _ int64, change *session.Change) error {
	return changeWorkspace(s, func(w *session.Workspace) { w.Dir, s.Grants, change.Moved = e.Dir, nil, true })
}

// changeWorkspace does nothing to an imported session, in which the terms and the folder are only history.
func changeWorkspace(s *session.Session, change func(*session.Workspace)) error {
	if !s.BeganCoding() {
		return errors.New("the session has no workspace")
	} else if s.Kind == session.Coding {
		s.Workspace = new(*s.Workspace)
		change(s.Workspace)
	}
	return nil
}
