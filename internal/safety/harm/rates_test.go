package harm

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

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
	page, err := os.ReadFile("../../../docs/safeguarding.md")
	for _, rate := range [][2]int{{caught, harmful}, {flagged, harmless}} {
		if figure := fmt.Sprintf("%d of %d (%.0f%%)", rate[0], rate[1], 100*float64(rate[0])/float64(rate[1])); !strings.Contains(string(page), figure) {
			t.Errorf("docs/safeguarding.md does not say %q (%v)", figure, err)
		}
	}
}
