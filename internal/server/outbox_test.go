package server

import (
	"testing"

	"glassbox/internal/core/wire"
)

func TestASlowClientIsDroppedWithoutBlocking(t *testing.T) {
	out := newOutbox()
	if !out.Send(make([]wire.Message, maxBacklog+1)...) {
		t.Fatal("one long catch-up is no sign of slowness")
	}
	sent := out.Send(wire.Ack{})
	if queued, closed := out.take(); sent || len(queued) > 0 || !closed {
		t.Fatalf("past the backlog: sent %t, %d queued, closed %t", sent, len(queued), closed)
	}
}
