package tui

import (
	"context"
	"slices"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// recalledSessions is how many of the folder's sessions give their messages to the history.
const recalledSessions = 5

// history is what has been typed, oldest first.
type history struct {
	entries []string
	// back is how far up the person has gone, and draft what they had typed before that.
	back  int
	draft string
}

func (h *history) add(text string) {
	h.entries, h.back = slices.Compact(append(h.entries, text)), 0
}

// move goes up by one or down by one.
func (h *history) move(up int, e *editor) {
	to := h.back + up
	if to < 0 || to > len(h.entries) {
		return
	}
	if h.back == 0 {
		h.draft = e.text()
	}
	if h.back = to; to == 0 {
		e.set(h.draft)
	} else {
		e.set(h.entries[len(h.entries)-to])
	}
}

// recall fills the history from the sessions themselves, so that deleting one leaves no copy of its messages.
func (m *model) recall() {
	c, l := m.Coder, m.Launch
	m.aside(func(ctx context.Context) change {
		var said []string
		sessions, _ := c.Sessions(ctx, l.Owner, l.Dir) // the history is then shorter
		for _, summary := range slices.Backward(sessions[:min(len(sessions), recalledSessions)]) {
			s, err := c.Engine.Open(ctx, l.Owner, summary.SessionID)
			if err != nil {
				continue
			}
			s.Read(func(v engine.View) {
				for _, card := range v.Session.Lookup(v.Session.Active.CardIDs) {
					if card.Type == session.User {
						said = append(said, card.Content)
					}
				}
			})
			s.Release()
		}
		return func(m *model) { m.history.entries = slices.Compact(append(said, m.history.entries...)) }
	})
}
