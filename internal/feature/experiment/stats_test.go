package experiment

import (
	"math"
	"testing"

	"glassbox/internal/testkit/rig"
)

func TestTheStatisticsMatchKnownValues(t *testing.T) {
	near := func(got, want, within float64) {
		t.Helper()
		if math.Abs(got-want) > within {
			t.Errorf("got %g, want %g", got, want)
		}
	}
	near(fisher(10, 10, 0, 10), 2.0/184756, 1e-12)
	near(fisher(10, 10, 2, 10), 2*66.0/184756, 1e-12)
	near(fisher(3, 4, 1, 4), 34.0/70, 1e-12) // the lady tasting tea
	near(fisher(1, 10, 11, 14), 0.002759, 1e-6)
	near(fisher(50, 50, 50, 50), 1, 1e-9)
	// Newcombe's worked example, 56/70 against 48/80.
	c := contrast(wilson(56, 70), wilson(48, 80), true)
	near(c.Low, 0.0524, 1e-4)
	near(c.High, 0.3339, 1e-4)
	near(wilson(0, 10).High, 0.2775, 1e-4)

	for _, row := range []struct {
		a, b, n  int
		complete bool
		want     string
	}{
		{5, 0, 5, true, "different"}, {4, 0, 4, true, "too_few"}, {7, 3, 10, true, "too_few"},
		{10, 10, 10, true, "too_few"}, {20, 20, 20, true, "alike"}, {20, 0, 20, false, "too_few"},
	} {
		rig.Equal(t, contrast(wilson(row.a, row.n), wilson(row.b, row.n), row.complete).Verdict, row.want)
	}
}
