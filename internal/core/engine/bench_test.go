package engine_test

import (
	"fmt"
	"testing"

	"glassbox/internal/testkit/rig"
)

// BenchmarkRound times a message and a model step, with their synced commits, in
// a session that already has some cards. It includes the double's and a client's work.
func BenchmarkRound(b *testing.B) {
	for _, cards := range []int{10, 1000} {
		b.Run(fmt.Sprint(cards, "cards"), func(b *testing.B) {
			r := rig.New(b, rig.Options{})
			c := r.NewSession()
			for range cards {
				c.Say("A message of an ordinary length, with a question at its end?")
			}
			start := c.State.ContextIDs
			for b.Loop() {
				c.Say("One more.")
				c.Step()
				b.StopTimer()
				c.Arrange(start...)
				r.Double.Reset()
				b.StartTimer()
			}
		})
	}
}
