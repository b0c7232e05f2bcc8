package model

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// slow gives a delta a second, on synctest's clock, and then fails.
type slow struct {
	Model
	deltas []Delta
}

func (s slow) Stream(_ context.Context, _ Rendered, emit func(Delta)) (Reply, error) {
	for _, d := range s.deltas {
		emit(d)
		<-time.After(time.Second)
	}
	return Reply{}, context.Canceled
}

func TestAWaitInLineIsNotTimed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		deltas := []Delta{{Kind: DeltaQueued, Text: "You are first in line."}, {Kind: DeltaQueued}, {Kind: DeltaText, Text: "Hello"}}
		for n := range deltas {
			o, _ := Call(t.Context(), slow{deltas: deltas[:n+1]}, Rendered{}, func(Delta) {})
			if o.Waited != time.Second || o.Took != time.Duration(n)*time.Second || o.Unsent != (n == 0) {
				t.Errorf("stopped after %+v: %+v", deltas[n], o)
			}
		}
	})
}
