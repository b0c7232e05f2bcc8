//go:build unix

package checkpoint

import (
	"io/fs"
	"path/filepath"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/testkit/rig"
)

func (f fixture) sweep(keep int64, deleted ...string) {
	f.t.Helper()
	none := func() (map[string][]Activity, error) { return nil, nil }
	rig.Must(f.t, Sweeper{Dir: f.objects.dir, Keep: keep, Unjournaled: none}.Sweep(deleted...))
}

func (f fixture) stored() (bytes int64) {
	_ = filepath.Walk(filepath.Join(f.objects.dir, "objects"), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}

func TestASweepDropsTheOldestAndKeepsWhatUndoNeeds(t *testing.T) {
	const rewrite = "head -c 1000000 /dev/urandom >data"
	f := open(t, "head -c 3000000 /dev/urandom >untouched; mkdir d; echo 1 >d/f;"+rewrite)
	var steps []Activity
	var states []map[string]string
	for range 8 {
		states, steps = append(states, f.disk()), append(steps, f.step(rewrite))
	}
	f.sweep(3_500_000)
	if got := f.stored(); got > 4_100_000 {
		t.Errorf("%d bytes are kept", got)
	}
	if _, err := f.Undo(t.Context(), sessionID, steps, Choice{}); !fault.Is(err, fault.NotFound) {
		t.Errorf("Undo = %v", err)
	}
	account, err := f.Preview(t.Context(), steps)
	rig.Must(t, err)
	equal(t, []any{account.Lost, Paths(account.Changes)}, []any{5, []string{"data"}})
	f.undo(false, steps[5:]...)
	equal(t, f.disk()["data"] == states[5]["data"], true)

	// What the sweep removed is stored again, although this Store had known it to be there.
	f.undo(false, f.step("rm -r untouched d"))
	equal(t, f.disk()["untouched"] == states[0]["untouched"], true)
}

func TestASweepSparesOtherSessionsAndWhatIsUnderWay(t *testing.T) {
	f := open(t, "echo 1 >a")
	other := openAt(t, f.objects.dir, t.TempDir())
	other.sh("echo theirs >a")
	_, err := other.Begin(t.Context(), "s_other", Activity{})
	rig.Must(t, err)
	under := f.begin(Activity{})
	f.sweep(1, "s_other")
	equal(t, f.objects.has(hashOf([]byte("theirs\n")), 7), false)
	f.sh("rm a")
	f.undo(false, f.end(under))
	equal(t, f.disk(), map[string]string{"a": "-rw-r--r-- 1\n"})

	under = f.begin(Activity{})
	f.sweep(MostKept, sessionID)
	if _, err := f.End(t.Context(), sessionID, under); err == nil || f.stored() > 100 {
		t.Errorf("a deleted session's activity gave %v, and %d bytes are kept", err, f.stored())
	}
}

func TestASweepFallsDueAsTheStoreGrows(t *testing.T) {
	f := open(t, "echo 1 >a")
	sweeper := Sweeper{Dir: f.objects.dir}
	f.step("head -c 1000000 /dev/urandom >a")
	f.objects.grew(sweepEvery - 2_000_000)
	equal(t, sweeper.Due(), false)
	f.step("head -c 1000000 /dev/urandom >a")
	equal(t, sweeper.Due(), true)
	f.sweep(MostKept)
	equal(t, sweeper.Due(), false)
}
