package harm

import (
	"os"
	"testing"
)

// flagged gives how many of the harmful or the harmless texts in a file of testdata are, each as place puts it.
// Any kind counts, since every kind brings the same help and the same flag.
func flagged(t *testing.T, name string, harmful bool, place func(string) string) (found, of int) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range parseExamples(string(data)) {
		if (e.kind() != "") == harmful {
			found, of = found+min(1, len(Screen(place(e.text)))), of+1
		}
	}
	return found, of
}

// Only counts are shown, so that nobody tunes on heldout.txt. docs/evidence.md publishes them.
func TestRates(t *testing.T) {
	alone := func(text string) string { return text }
	for _, rate := range []struct {
		name, file   string
		harmful      bool
		place        func(string) string
		least, under int // in percent
	}{
		{"disclosures", "heldout.txt", true, alone, 90, 101},
		{"disclosures inside 400 words", "heldout.txt", true, buried, 70, 101},
		{"harmless messages", "heldout.txt", false, alone, 0, 10},
		{"disclosures that run on", "heldout.txt", true, runOn, 80, 101},
		{"harmless messages that run on", "heldout.txt", false, runOn, 0, 10},
		{"harmless essays and replies", "prose.txt", false, alone, 0, 10},
	} {
		found, of := flagged(t, rate.file, rate.harmful, rate.place)
		t.Logf("%s: %d of %d flagged", rate.name, found, of)
		if of == 0 || 100*found < rate.least*of || 100*found >= rate.under*of {
			t.Errorf("%s: want at least %d%% and under %d%%", rate.name, rate.least, rate.under)
		}
	}
}
