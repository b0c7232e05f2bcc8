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

// BenchmarkRetry times one more take of a step over 400 cards that has some already.
func BenchmarkRetry(b *testing.B) {
	for _, takes := range []int{10, 100} {
		b.Run(fmt.Sprint(takes, "takes"), func(b *testing.B) {
			r := rig.New(b, rig.Options{})
			c := r.NewSession()
			for range 400 {
				c.Say("A message of an ordinary length, with a question at its end?")
			}
			for c.Step(); len(c.Last().Takes) < takes; {
				c.Retry()
			}
			for b.Loop() {
				c.Retry()
				b.StopTimer()
				if r.Double.Reset(); len(c.Last().Takes) == takes+5 {
					c.Say("Again.")
					for c.Step(); len(c.Last().Takes) < takes; {
						c.Retry()
					}
				}
				b.StartTimer()
			}
		})
	}
}

// BenchmarkAddCard times a message in a session that has some cards.
func BenchmarkAddCard(b *testing.B) {
	for _, cards := range []int{200, 2000} {
		b.Run(fmt.Sprint(cards, "cards"), func(b *testing.B) {
			c := rig.New(b, rig.Options{}).NewSession()
			for range cards {
				c.Say("A message of an ordinary length, with a question at its end?")
			}
			start := c.State.ContextIDs
			for b.Loop() {
				c.Say("One more.")
				b.StopTimer()
				c.Arrange(start...)
				b.StartTimer()
			}
		})
	}
}
