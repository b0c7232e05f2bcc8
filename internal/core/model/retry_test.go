package model

import (
	"testing"
	"time"
)

func TestWaitsDoubleWithJitterUpToEightSeconds(t *testing.T) {
	for i, most := range []time.Duration{500, 1000, 2000, 4000, 8000, 8000} {
		most *= time.Millisecond
		seen := map[time.Duration]bool{}
		for range 20 {
			wait := new(failedAttempt).wait(i + 1)
			if seen[wait] = true; wait > most || wait < most*3/4 {
				t.Errorf("retry %d waits %v", i+1, wait)
			}
		}
		if len(seen) < 2 {
			t.Errorf("retry %d has no jitter", i+1)
		}
	}
}
