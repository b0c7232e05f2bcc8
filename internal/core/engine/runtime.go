package engine

import (
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

// Runtime is the tools and rules of one session in memory.
type Runtime struct {
	Tools tool.Registry
	Hooks []Hook
	// Masker, if set, gives what masks all that the tools and rules add to the session.
	Masker func(*session.Session) *secret.Masker
	// AnswerTimeout is how long a question waits for a person: 0 for ever, and less than 0 not at all.
	AnswerTimeout time.Duration
	// Remember keeps a permission that was given for the whole project.
	Remember func(grant string) error
	// Own is whatever its Kind's commands need of it.
	Own any
	// Close is called once, without the session's lock, when the session leaves memory.
	Close func()
}

// Stuck is the Runtime of a session that can be read, and says why it cannot go on.
func Stuck(why error) Runtime { return Runtime{Hooks: []Hook{stuck{why: why}}} }

type stuck struct {
	NoHook
	why error
}

func (s stuck) BeforeStep(View, NextStep) error { return s.why }

// startRuntimeLocked is for a session that has just been read or given tools, or whose folder has moved.
func (s *Session) startRuntimeLocked() {
	if end := s.runtime.Close; end != nil {
		s.engine.work.Go(end)
	}
	if start := s.kindLocked().Start; start != nil {
		s.runtime = start(s, s.state)
	} else {
		s.runtime = Stuck(fault.New(fault.Forbidden, "This Glassbox does not run %s sessions.", s.state.Kind))
	}
	for _, x := range s.engine.extensions {
		if x.Equip != nil {
			x.Equip(s.state, &s.runtime)
		}
	}
}

func (s *Session) closeRuntime() {
	s.mu.Lock()
	end := s.runtime.Close
	s.runtime.Close = nil
	s.mu.Unlock()
	if end != nil {
		end()
	}
}

// Read shows the state to a function, which must be quick and must not change or keep it.
func (s *Session) Read(read func(View)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	read(s.viewLocked())
}
