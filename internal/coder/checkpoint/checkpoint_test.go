//go:build unix

package checkpoint

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"glassbox/internal/fault"
	"glassbox/internal/rig"
	"glassbox/internal/tool/workspace"
)

type fixture struct {
	*Store
	t testing.TB
}

func equal(t testing.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func openAt(t testing.TB, store, dir string) fixture {
	t.Helper()
	w, err := workspace.Open(dir, store)
	rig.Must(t, err)
	t.Cleanup(func() { w.Close() })
	s, err := Open(store, w)
	rig.Must(t, err)
	return fixture{s, t}
}

// open makes a workspace with a shell script.
func open(t testing.TB, script string) fixture {
	t.Helper()
	f := openAt(t, t.TempDir(), t.TempDir())
	f.sh(script)
	return f
}

func (f fixture) sh(script string) {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", "umask 022\n"+script)
	cmd.Dir, cmd.Env = f.files.Dir(), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (f fixture) record(include ...string) ID {
	f.t.Helper()
	id, err := f.Record(f.t.Context(), include...)
	rig.Must(f.t, err)
	return id
}

func (f fixture) step(script string, include ...string) Span {
	f.t.Helper()
	before := f.record(include...)
	f.sh(script)
	return Span{before, f.record()}
}

func (f fixture) changes(s Span) string {
	f.t.Helper()
	changes, err := f.Changes(s.Before, s.After)
	rig.Must(f.t, err)
	return fmt.Sprint(changes)
}

// disk describes the workspace without the help of the code under test.
func (f fixture) disk() map[string]string {
	f.t.Helper()
	all := map[string]string{}
	rig.Must(f.t, filepath.Walk(f.files.Dir(), func(name string, info fs.FileInfo, err error) error {
		content, _ := os.Readlink(name)
		if err == nil && info.Mode().IsRegular() {
			data, _ := os.ReadFile(name)
			content = string(data)
		}
		if rel, _ := filepath.Rel(f.files.Dir(), name); err == nil && rel != "." {
			all[rel] = fmt.Sprint(info.Mode(), " ", content)
		}
		return err
	}))
	return all
}

func TestTheSameTreeHasTheSameID(t *testing.T) {
	const tree = "mkdir -p a/b empty; echo 1 >a/b/f; ln -s a/b l; printf '*.log\n' >.gitignore\n"
	f := open(t, tree)
	first := f.record()
	equal(t, open(t, tree+"echo x >a/x.log; git init -q; touch -d 2001-01-01 a/b/f").record(), first)
	equal(t, f.record("a/b/f", "not-there", "../outside"), first)
	for change, back := range map[string]string{
		"echo 2 >a/b/f": "echo 1 >a/b/f", "chmod +x a/b/f": "chmod -x a/b/f", "rm l; ln -s a l": "rm l; ln -s a/b l", "mv a z": "mv z a",
	} {
		if f.sh(change); f.record() == first {
			t.Errorf("%s went unseen", change)
		}
		f.sh(back)
		equal(t, f.record(), first)
	}
}

func TestStampsSpareReadingYetMissNothing(t *testing.T) {
	f := open(t, "echo one >f; touch -d 2001-01-01 f")
	first := f.record()
	if len(f.stamps.byPath) != 0 && time.Since(time.Unix(0, f.stamps.byPath["f"].Stamp.Changed)) < settleTime {
		t.Error("a file that has just changed was trusted")
	}
	f.stamps.settle = -time.Hour
	f.record()

	next := openAt(t, f.objects.dir, f.files.Dir())
	next.stamps.load()
	known := next.stamps.byPath["f"]
	equal(t, known.Hash, hashOf([]byte("one\n")))
	// With a false hash under a true stamp, only a Record that reads the file gives the first id.
	known.Hash, _ = next.keepLocked([]byte("lie\n"))
	next.stamps.byPath["f"] = known
	if next.record() == first {
		t.Error("an unchanged file was read again")
	}

	f.sh("echo two >g; touch -d 2001-01-01 g; mv g f")
	equal(t, f.changes(Span{first, f.record()}), "[{f modified}]")

	rig.Must(t, os.WriteFile(f.stamps.file, []byte("damaged"), 0o600))
	equal(t, openAt(t, f.objects.dir, f.files.Dir()).record(), f.record())
}

func TestAStoreThatWasDeletedIsFilledAgain(t *testing.T) {
	f := open(t, "echo one >f")
	f.stamps.settle = -time.Hour
	f.record()
	rig.Must(t, os.RemoveAll(filepath.Join(f.objects.dir, "objects")))
	f.undo(false, f.step("echo two >f"))
	equal(t, f.disk(), map[string]string{"f": "-rw-r--r-- one\n"})
}

func TestChangesAndADiffThatGitApplies(t *testing.T) {
	const tree = `printf 'a\nb\nc\n' >edited; printf 'x\r\ny\r\n' >crlf; echo bye >gone; echo s >run.sh; ln -s edited l; echo f >kind
		mkdir same; echo s >same/s; printf 'no end' >'two words'`
	f := open(t, tree)
	s := f.step(`printf 'a\nB\nc\n' >edited; printf 'x\r\nz\r\n' >crlf; rm gone l kind; chmod +x run.sh; ln -s crlf l; ln -s same kind
		mkdir -p new/deep; echo n >new/deep/n; : >blank; printf 'still none' >'two words'`)
	equal(t, f.changes(s), "[{blank added} {crlf modified} {edited modified} {gone deleted} {kind modified} {l modified} {new/deep/n added} {run.sh modified} {two words modified}]")
	diff, err := f.Diff(s.Before, s.After)
	rig.Must(t, err)
	patch := filepath.Join(t.TempDir(), "patch")
	rig.Must(t, os.WriteFile(patch, []byte(diff), 0o600))
	twin := open(t, tree)
	twin.sh("git apply " + patch)
	equal(t, twin.disk(), f.disk())
}

func TestDiffOfOtherEncodingsAndBinaryFiles(t *testing.T) {
	f := open(t, `printf 'caf\351\n' >latin; printf '\0\1\2' >bin`)
	s := f.step(`printf 'th\351\n' >latin; printf '\0\1\3' >bin`)
	diff, _ := f.Diff(s.Before, s.After)
	equal(t, diff, "diff --git a/bin b/bin\nBinary files a/bin and b/bin differ\ndiff --git a/latin b/latin\n--- a/latin\n+++ b/latin\n@@ -1 +1 @@\n-café\n+thé\n")
}

func TestToolCachesAreNoChange(t *testing.T) {
	f := open(t, "echo __pycache__/ >.gitignore")
	equal(t, f.changes(f.step("mkdir __pycache__ .cache; echo x >__pycache__/a; echo '*' >.cache/.gitignore; echo x >.cache/v")), "[]")
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	f := open(t, "echo 0123456789 >big; mkfifo fifo; echo 1 >m; mkdir x; echo 1 >x/1; echo 1 >x/2; echo 1 >z")
	f.limits = limits{fileBytes: 5, treeBytes: 100, entries: 5}
	s := f.step("echo more >>big; rm m; echo 2 >x/2; echo 2 >z", "z")
	skipped, err := f.Skipped(s.Before)
	rig.Must(t, err)
	equal(t, skipped, []Skip{{"big", reasons[tooLarge]}, {"fifo", reasons[special]}, {"x/2", reasons[cut]}})
	// x/2 came within the limit when m went, which does not make it new.
	equal(t, f.changes(s), "[{big modified} {m deleted} {z modified}]")
	outcome := f.undo(false, s)
	equal(t, outcome.Restored, []string{"m", "z"})
	equal(t, outcome.Skipped, []Skip{{"big", reasons[tooLarge]}})
	equal(t, f.disk()["x/2"], "-rw-r--r-- 2\n")
}

func TestEightShareAStore(t *testing.T) {
	store, ids := t.TempDir(), make([]ID, 8)
	var group sync.WaitGroup
	var last fixture
	start := make(chan struct{})
	for i := range ids {
		f := openAt(t, store, t.TempDir())
		f.sh("for i in $(seq 40); do echo $i >$i; done")
		group.Go(func() {
			<-start
			var err error
			if ids[i], err = f.Record(t.Context()); err != nil {
				t.Error(err)
			}
		})
		last = f
	}
	close(start)
	group.Wait()
	for _, id := range ids {
		equal(t, id, ids[0])
	}
	want := last.disk()
	last.undo(false, last.step("rm *"))
	equal(t, last.disk(), want)
}

func TestGitAndTheStoreAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	f := openAt(t, filepath.Join(dir, "data"), dir)
	f.sh("git init -q; echo 1 >f; git add f")
	ofGit := func() map[string]string {
		all := f.disk()
		maps.DeleteFunc(all, func(name, _ string) bool { return !strings.HasPrefix(name, ".git/") })
		return all
	}
	want := ofGit()
	s := f.step("echo 2 >f")
	equal(t, f.changes(s), "[{f modified}]")
	equal(t, f.undo(false, s).Span, Span{s.After, s.Before})
	equal(t, ofGit(), want)
}

func TestFailuresAreNamed(t *testing.T) {
	f := open(t, "echo 1 >f")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Record(ctx)
	equal(t, err, context.Canceled)
	for id, code := range map[ID]fault.Code{"": fault.BadRequest, "../../x": fault.BadRequest, ID(hashOf(nil)): fault.NotFound} {
		if _, err := f.Changes(id, f.record()); !fault.Is(err, code) {
			t.Errorf("Changes(%q) = %v", id, err)
		}
	}
	blocked := open(t, "echo 1 >f")
	rig.Must(t, os.WriteFile(filepath.Join(blocked.objects.dir, "objects"), nil, 0o600))
	if _, err := blocked.Record(t.Context()); !fault.Is(err, fault.NotSaved) {
		t.Errorf("Record = %v", err)
	}
}

func BenchmarkRecordUnchanged(b *testing.B) {
	f := open(b, "for d in $(seq 100); do mkdir $d; for i in $(seq 50); do echo $d $i >$d/$i; done; done")
	f.stamps.settle = 0
	f.record()
	for b.Loop() {
		f.record()
	}
}
