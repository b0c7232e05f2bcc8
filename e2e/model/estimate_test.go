//go:build model

package model

import (
	"math"
	"os"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

// TestEstimatesAgainstReportedUsage sends four passages of each kind and then a
// short message, and sets each step's estimate beside the usage that came back.
// It does so once as the lab does, where a local tokenizer counts ahead, and
// once with usage alone to go by, as for a hosted model. The passages are model-written.
func TestEstimatesAgainstReportedUsage(t *testing.T) {
	g := start(t, setting(t, "GLASSBOX_TEST_MODEL"))
	for _, kind := range []string{"prose", "code", "chinese", "traditional", "japanese"} {
		text, err := os.ReadFile("testdata/" + kind + ".txt")
		rig.Must(t, err)
		messages := append(strings.Split(strings.TrimSpace(string(text)), "\n---\n"), "Go on, please.")
		for _, countAhead := range []bool{false, true} {
			c := rig.Dial(t, g.origin, rig.Bearer(g.token))
			c.Do(wire.SessionCreate{})
			c.Do(engine.SettingsUpdate{EnabledTools: []string{}, Tuning: &session.Tuning{MaxOutput: 1}})
			var misses []float64
			before := 0
			for _, message := range messages {
				c.Say(message)
				if countAhead {
					get[wire.Forecast](t, g, "/api/sessions/"+c.State.SessionID+"/forecast")
				}
				step := c.Step()
				truth := step.Usage.Prompt()
				miss := 100 * float64(step.Received.TokenEstimate-truth) / float64(truth)
				misses = append(misses, math.Round(miss*10)/10)

				allowed := 20.0
				switch {
				case countAhead:
					allowed = 0
				case (truth-before)*10 < truth:
					allowed = 5
				}
				if before = truth; !(math.Abs(miss) <= allowed) {
					t.Errorf("%s, step %d: estimated %d, reported %d (%s)", kind, step.StepNumber, step.Received.TokenEstimate, truth, step.Error)
				}
			}
			t.Logf("%-11s counted ahead %-5t error in percent: %v", kind, countAhead, misses)
		}
	}
}
