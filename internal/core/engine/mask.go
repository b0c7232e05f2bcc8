package engine

import (
	"context"
	"slices"

	"glassbox/internal/base/secret"
)

// Whatever a tool or a rule adds to a coding session passes through this file before it is stored or streamed.
// What the person types or attaches, and what the model says, stays as it is.

// maskerLocked may give nil, which masks nothing.
func (s *Session) maskerLocked() *secret.Masker {
	if s.runtime.Masker == nil {
		return nil
	}
	return s.runtime.Masker(s.state)
}

// Masker masks a text as the session's own cards are masked.
func (s *Session) Masker() *secret.Masker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.maskerLocked()
}

// masking gives the masker to work that cuts or pages a text, and so must mask it first. about is what that work was told.
func (s *Session) masking(ctx context.Context, about string) context.Context {
	m := s.Masker()
	m.Prepare(about)
	return secret.With(ctx, m)
}

func (a answer) masked(m *secret.Masker) answer {
	a.text, a.facts.Diff = m.Mask(a.text), m.Mask(a.facts.Diff)
	return a
}

func maskReminders(m *secret.Masker, reminders []Reminder) []Reminder {
	if m == nil {
		return reminders
	}
	reminders = slices.Clone(reminders)
	for i, r := range reminders {
		reminders[i].Text = m.Mask(r.Text)
		if r.Facts != nil {
			facts := *r.Facts
			facts.Diff = m.Mask(facts.Diff)
			reminders[i].Facts = &facts
		}
	}
	return reminders
}
