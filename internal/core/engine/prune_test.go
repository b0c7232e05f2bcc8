package engine_test

import (
	"testing"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/testkit/rig"
)

func TestPruningTakesOldRawEventsAndLeavesTheSession(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	c := r.NewSession()
	c.Say("hello")
	step := c.Step()
	s, err := r.Engine.Open(t.Context(), rig.Owner, c.State.SessionID)
	rig.Must(t, err)
	defer s.Release()
	for _, after := range []time.Duration{-time.Minute, time.Minute} {
		rig.Must(t, r.Store.PruneRaw(t.Context(), time.UnixMilli(step.Timestamp).Add(after)))
		raw, err := s.RawEvents(t.Context(), engine.TakeRef{Step: 2})
		rig.Must(t, err)
		rig.Equal(t, len(raw.Events) == 0, after > 0)
	}
	rig.Equal(t, r.Another().Join(c.State.SessionID).Context(), c.Context())
}
