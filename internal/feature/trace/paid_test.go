package trace_test

import (
	"math"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/feature/trace"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// The provider's double keeps its own cache, so a twin session without the change says what the change cost.
func TestAMissCostsWhatATwinWithoutItSaves(t *testing.T) {
	for _, model := range rig.Models[:2] {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			run := func(second string) trace.Timeline {
				r := rig.New(t, rig.Options{Set: map[string]string{"GLASSBOX_MODEL": model}})
				c := r.NewSession()
				for i, time := range []string{"10:00", "10:00", second, second} {
					c.Do(engine.InstructionsUpdate{Instructions: new("It is " + time + ".\n" + strings.Repeat("Think before you answer. ", 1500))})
					c.Say(strings.Repeat("Here is more to read. ", 300*(i+1)))
					r.Double.Queue(double.Reply{Text: "Read."})
					c.Step()
				}
				got, err := trace.Of(c.Session, "")
				rig.Must(t, err)
				return got
			}
			steady, changed := run("10:00"), run("10:05")
			rig.Equal(t, len(steady.CacheMisses), 0)
			rig.Equal(t, len(changed.CacheMisses), 1)
			miss := changed.CacheMisses[0]
			rig.Equal(t, miss.Step, 6)
			rig.Equal(t, miss.Detail, "Line 1 was “It is 10:00.”, and became “It is 10:05.”.")
			// OpenAI caches whole blocks of 128 tokens, so the twin too pays for a few.
			near := func(got, want float64) {
				if math.Abs(got-want) > want/100 {
					t.Errorf("got %v, want %v", got, want)
				}
			}
			near(float64(miss.Tokens), float64(steady.Totals.Usage.CacheReadTokens-changed.Totals.Usage.CacheReadTokens))
			near(*miss.CostUSD, *changed.Totals.Usage.CostUSD-*steady.Totals.Usage.CostUSD)
		})
	}
}
