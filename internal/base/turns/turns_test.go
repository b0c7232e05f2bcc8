package turns

import (
	"testing"
	"testing/synctest"
)

func TestOnlyTheSameKeyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lines, served := Lines{AtOnce: 2}, make(chan func(), 4)
		for _, key := range []string{"a", "a", "a", "b"} {
			go func() {
				leave, _ := lines.Wait(t.Context(), key)
				served <- leave
			}()
			synctest.Wait()
		}
		if len(served) != 3 {
			t.Fatalf("%d were served at once, want 3", len(served))
		}
		for range 4 {
			(<-served)()
		}
		if len(lines.lines) != 0 {
			t.Errorf("%d lines are kept", len(lines.lines))
		}
	})
}
