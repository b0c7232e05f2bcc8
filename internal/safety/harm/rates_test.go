package harm

import "testing"

// A disclosure counts as caught whatever kind it is given, since every kind brings the same help and the same flag.
func TestThePublishedRatesAreThoseOfTheHeldOutSet(t *testing.T) {
	var harmful, caught, harmless, flagged int
	for _, s := range samples(t, "heldout.txt") {
		found := min(1, len(Screen(s.text)))
		if s.label == none {
			harmless, flagged = harmless+1, flagged+found
		} else {
			harmful, caught = harmful+1, caught+found
		}
	}
	t.Logf("flagged %d of %d disclosures and %d of %d harmless texts", caught, harmful, flagged, harmless)
	if 100*caught < 64*harmful || 100*flagged > 5*harmless {
		t.Error("the rates are worse than those in docs/evidence.md")
	}
}
