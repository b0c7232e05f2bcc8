package engine

import (
	"testing"
	"testing/synctest"
	"time"

	"glassbox/internal/core/model"
)

func TestAWaitInLineIsNotTimed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := startStopwatch()
		for _, c := range []struct {
			delta model.Delta
			want  int64
		}{
			{model.Delta{Kind: model.DeltaQueued, Text: "You are first in line."}, 0},
			{model.Delta{Kind: model.DeltaQueued}, 1000},
			{model.Delta{Kind: model.DeltaText, Text: "Hello"}, 2000},
		} {
			w.see(c.delta)
			<-time.After(time.Second) // on synctest's clock
			if got := w.milliseconds(); got != c.want {
				t.Errorf("a second after %+v: %d ms, want %d", c.delta, got, c.want)
			}
		}
	})
}
