package workspace

import (
	"runtime"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func TestADiffOfPartOfAFileIsThatOfTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Lines that differ from each other leave only one shortest diff.
		all := rapid.SliceOfDistinct(rapid.StringMatching(`[ab]{0,6}\n`), rapid.ID).Draw(t, "lines")
		before := strings.Join(all, "") + rapid.SampledFrom([]string{"", "end"}).Draw(t, "end")
		from := rapid.IntRange(0, len(before)).Draw(t, "from")
		to := rapid.IntRange(from, len(before)).Draw(t, "to")
		after := before[:from] + rapid.StringMatching(`x(x\n){0,2}x?`).Draw(t, "new") + before[to:]
		if got, want := unified("a", "b", before, after), udiff.Unified("a", "b", before, after); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestADiffDoesNotCostMemoryForEveryLine(t *testing.T) {
	half := strings.Repeat("1\n", 1_000_000)
	before, after := half+"old\n"+half, half+"new\n"+half
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	diff := unified("a", "b", before, after)
	runtime.ReadMemStats(&end)
	if want := "--- a\n+++ b\n@@ -999998,7 +999998,7 @@\n 1\n 1\n 1\n-old\n+new\n 1\n 1\n 1\n"; diff != want {
		t.Errorf("got\n%s", diff)
	}
	if used := end.TotalAlloc - start.TotalAlloc; used > 10<<20 {
		t.Errorf("it took %d bytes", used)
	}
}
