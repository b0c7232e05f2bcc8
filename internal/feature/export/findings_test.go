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
	r.Double.Follow(double.Rule{IfHolds: []string{"My dog is"}, Reply: double.Reply{Text: "Biscuit."}})
	c.Step()
	_, err = lab.Why(t.Context(), c.Session, experiment.TakeName{Step: 3}, experiment.WhyAsk{Short: check.Short{Contains: "Biscuit"}, Samples: new(8)})
	rig.Must(t, err)

	page := pageOf(t, c.Session, roomForRequests)
	rig.Holds(t, page, "<b>Biscuit", false)
	for _, words := range []string{
		"it will say “Biscuit” (90% sure)", "<li>Right</li>", "One cause found.",
		"“My dog is <b>Biscuit</b>.”, card 1 (a message). With it, 5 of 5 fresh runs said “Biscuit”. Without it, 0 of 5 did.",
	} {
		rig.Holds(t, html.UnescapeString(string(page)), words, true)
	}
}
