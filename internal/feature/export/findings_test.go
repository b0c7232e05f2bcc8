package export

import (
	"html"
	"testing"

	"glassbox/internal/core/check"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestAPageShowsAGuessAndWhatWhyFound(t *testing.T) {
	r := rig.New(t, rig.Options{})
	lab := experiment.New(r.Engine)
	r.Engine.Extend(lab.Feature().Extension)
	c := r.NewSession()
	c.Say("My dog is <b>Biscuit</b>.")
	c.Say("What is my dog called?")
	_, err := experiment.Predict(t.Context(), c.Session, "", experiment.Guess{Kind: "mentions", Text: "Biscuit", Confidence: 90})
	rig.Must(t, err)
	// The step; then eight runs unchanged, without the instructions, and without each card.
	for i := range 1 + 4*8 {
		if i > 2*8 && i <= 3*8 {
			r.Double.Queue(double.Reply{Text: "I cannot tell."})
		} else {
			r.Double.Queue(double.Reply{Text: "Biscuit."})
		}
	}
	c.Step()
	_, err = lab.Why(t.Context(), c.Session, experiment.TakeName{Step: 3}, experiment.WhyAsk{Short: check.Short{Contains: "Biscuit"}, Samples: new(8)})
	rig.Must(t, err)

	page, _, err := Page(c.Session)
	rig.Must(t, err)
	rig.Holds(t, page, "<b>Biscuit", false)
	for _, words := range []string{
		"it will say “Biscuit” (90% sure)", "<li>Right</li>", "With every card: 8 of 8",
		"Without “My dog is <b>Biscuit</b>.”: causes it, 0 of 8", "Without the instructions: within noise, 8 of 8",
	} {
		rig.Holds(t, html.UnescapeString(string(page)), words, true)
	}
}
