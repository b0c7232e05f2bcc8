package tui

import (
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

func TestTheRequestsPartsAndOverheadAddUp(t *testing.T) {
	m := inStep(t, session.ModelStep)
	state := m.state
	state.Messages = []session.Card{{ID: "a", Type: session.User}, {ID: "b", Type: session.User}}
	state.ContextIDs, state.EnabledTools = []string{"a", "b"}, []string{"read"}
	m.replace(state)
	m.forecast = wire.Forecast{
		Sizes:       map[string]int{"instructions": 1234, "tool:read": 60, "a": 5, "b": 200},
		Corrections: map[string]int{"b": -50}, FixedOverhead: 20, Overhead: -30, Tokens: 1469,
	}
	rig.Equal(t, m.requestRows(m.forecast)[:5], [][2]string{
		{"Instructions", "~1234"}, {"1 tool", "~60"}, {"2 user cards", "~205"}, {"Overhead", "−30"}, {"In all", "~1469"},
	})
	m.chooseCards()
	rig.Holds(t, m.View().Content, "~1469 tokens = instructions 1234 + tools 60 + cards 205 − overhead 30", true)
	m.state.ContextIDs = []string{"a"}
	rig.Holds(t, m.View().Content, "~1319 tokens = instructions 1234 + tools 60 + cards 5 + overhead 20", true)
}
