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
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fault"
	"glassbox/internal/testkit/rig"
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
	return fixture{Open(store, w), t}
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

const sessionID = "s_test"

// steps gives each activity a step of its own.
var steps atomic.Int64

func (f fixture) begin(a Activity) Activity {
	f.t.Helper()
	f.Refresh()
	a.Step = int(steps.Add(1))
	a, err := f.Begin(f.t.Context(), sessionID, a)
	rig.Must(f.t, err)
	return a
}

func (f fixture) end(a Activity) Activity {
	f.t.Helper()
	a, err := f.End(f.t.Context(), sessionID, a)
	rig.Must(f.t, err)
	return a
}

func (f fixture) record() ID {
	f.t.Helper()
	release, err := f.hold()
	rig.Must(f.t, err)
	defer release()
	id, err := f.recordLocked(f.t.Context(), nil, false)
	rig.Must(f.t, err)
	return id
}

func (f fixture) step(script string, named ...string) Activity {
	f.t.Helper()
	a := f.begin(Activity{Cause: Command, Named: named})
	f.sh(script)
	return f.end(a)
}

func (f fixture) account(s Span) Account {
	f.t.Helper()
	account, err := f.Changes(s)
	rig.Must(f.t, err)
	return account
}

func (f fixture) changes(s Span) string {
	f.t.Helper()
	var all []string
	for _, c := range f.account(s).Changes {
		all = append(all, fmt.Sprintf("{%s %s}", c.Path, c.Kind))
	}
	return fmt.Sprint(all)
}

func (f fixture) diff(s Span) string {
	f.t.Helper()
	diff, err := f.Diff(f.account(s).Changes)
	rig.Must(f.t, err)
	return diff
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
	equal(t, open(t, tree+"touch -d 2001-01-01 a/b/f").record(), first)
	equal(t, f.begin(Activity{Named: []string{"a/b/f", "not-there"}}).Before, first)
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
	equal(t, f.changes(s.Span), "[{blank added} {crlf modified} {edited modified} {gone deleted} {kind modified} {l modified} {new/deep/n added} {run.sh modified} {two words modified}]")
	diff := f.diff(s.Span)
	patch := filepath.Join(t.TempDir(), "patch")
	rig.Must(t, os.WriteFile(patch, []byte(diff), 0o600))
	twin := open(t, tree)
	twin.sh("git apply " + patch)
	equal(t, twin.disk(), f.disk())
}

func TestDiffOfOtherEncodingsAndBinaryFiles(t *testing.T) {
	f := open(t, `printf 'caf\351\n' >latin; printf '\0\1\2' >bin`)
	s := f.step(`printf 'th\351\n' >latin; printf '\0\1\3' >bin`)
	diff := f.diff(s.Span)
	equal(t, diff, "diff --git a/bin b/bin\nBinary files a/bin and b/bin differ\ndiff --git a/latin b/latin\n--- a/latin\n+++ b/latin\n@@ -1 +1 @@\n-caf\\xe9\n+th\\xe9\n")
}

func TestToolCachesAreNoChange(t *testing.T) {
	f := open(t, "printf '__pycache__/\nnode_modules/\n' >.gitignore; mkdir node_modules")
	s := f.step("mkdir __pycache__ .pytest_cache node_modules/.vite; echo x | tee __pycache__/a .pytest_cache/v node_modules/.vite/results.json b.pyc")
	equal(t, f.account(s.Span), Account{})
}

func TestWhatCannotBeStoredIsStillNamed(t *testing.T) {
	f := open(t, "echo 0123456789 >big; mkfifo fifo; echo 1 >m; mkdir x; for n in 1 2 3 4; do echo 1 >x/$n; done; echo 1 >z")
	f.limits.fileBytes, f.limits.source.files = 5, 3
	s := f.step("echo more >>big; rm m; echo 22 >x/3; echo 2 >z; echo 2 >zz; echo 0123456789 >huge", "z")
	// x/4 could be stored once m went, which does not make it a change.
	equal(t, f.changes(s.Span), "[{big modified} {huge added} {m deleted} {x/3 modified} {z modified} {zz added}]")
	outcome := f.undo(true, s)
	equal(t, Paths(outcome.Restored), []string{"m", "z", "zz"})
	equal(t, Paths(outcome.Stayed), []string{"big", "huge", "x/3"})
	equal(t, f.disk()["huge"], "-rw-r--r-- 0123456789\n")

	equal(t, f.Unrestorable(t.Context(), []string{"m", "x/4", "none", "fifo"}, false), "")
	equal(t, f.Unrestorable(t.Context(), []string{"m", "big"}, false), "big is too large to record")
	equal(t, f.Unrestorable(t.Context(), nil, true), "big is too large to record")
}

func TestAWalkThatGivesUpSaysSo(t *testing.T) {
	for _, ignored := range []string{"", "a\nb"} {
		f := open(t, "mkdir a b; touch a/1 a/2 a/3 b/1; printf '"+ignored+"' >.gitignore")
		equal(t, f.account(f.step(":").Span).Blind, false)
		f.limits.entries = 3
		equal(t, f.account(f.step("echo 2 >b/1").Span), Account{Blind: true})
	}
}

func TestDependenciesAreNamedAndWhatRunsByItselfIsRestored(t *testing.T) {
	f := open(t, `printf 'node_modules\n' >.gitignore; mkdir -p node_modules/a/lib node_modules/b .venv/lib/site-packages; echo '*' >.venv/.gitignore
		for n in $(seq 12); do echo 1 >node_modules/a/lib/$n.js; done; echo 1 >node_modules/b/i.js; echo 1 >.venv/lib/site-packages/old.pth`)
	before := f.disk()
	s := f.step("echo 22 >node_modules/a/lib/1.js; echo 22 >node_modules/b/i.js; cd .venv/lib/site-packages; echo 2 | tee old.pth new.pth", "node_modules/b/i.js")
	equal(t, f.changes(s.Span), "[{.venv/lib/site-packages/new.pth added} {.venv/lib/site-packages/old.pth modified} {node_modules/a/lib/1.js modified} {node_modules/b/i.js modified}]")
	equal(t, Paths(f.undo(false, s).Stayed), []string{"node_modules/a/lib/1.js"})
	before["node_modules/a/lib/1.js"] = "-rw-r--r-- 22\n"
	equal(t, f.disk(), before)

	s = f.step("rm -r node_modules")
	equal(t, f.changes(s.Span), "[{node_modules deleted}]")
	equal(t, Paths(f.undo(false, s).Stayed), []string{"node_modules"})
	f.sh("test ! -e node_modules")
}

func TestWhatRunsByItself(t *testing.T) {
	for want, names := range map[bool]string{
		true:  ".envrc web/.envrc .vscode/tasks.json .VSCode/Settings.json .husky/pre-commit .venv/x.pth env/lib/site-packages/a.pth .venv/bin/activate a.code-workspace",
		false: "envrc tasks.json .vscode/extensions.json weights/model.pth .venv/lib/a.py node_modules/a/.vscode/tasks.json bin/activate",
	} {
		for name := range strings.FieldsSeq(names) {
			equal(t, fmt.Sprint(name, Autorun(name)), fmt.Sprint(name, want))
		}
	}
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
			a, err := f.Begin(t.Context(), sessionID, Activity{})
			if ids[i] = a.Before; err != nil {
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
	equal(t, f.changes(s.Span), "[{f modified}]")
	f.undo(false, s)
	equal(t, f.record(), s.Before)
	equal(t, ofGit(), want)
}

func TestFailuresAreNamed(t *testing.T) {
	f := open(t, "echo 1 >f")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Begin(ctx, sessionID, Activity{})
	equal(t, err, context.Canceled)
	for id, code := range map[ID]fault.Code{"": fault.BadRequest, "../../x": fault.BadRequest, ID(hashOf(nil)): fault.NotFound} {
		if _, err := f.Changes(Span{id, f.record()}); !fault.Is(err, code) {
			t.Errorf("Changes(%q) = %v", id, err)
		}
	}
	blocked := open(t, "echo 1 >f")
	rig.Must(t, os.WriteFile(filepath.Join(blocked.objects.dir, "objects"), nil, 0o600))
	if _, err := blocked.Begin(t.Context(), sessionID, Activity{}); !fault.Is(err, fault.NotSaved) {
		t.Errorf("Record = %v", err)
	}
}

// BenchmarkAround is the cost of the two checkpoints around a call that changes nothing.
func BenchmarkAround(b *testing.B) {
	for _, tree := range []struct{ sources, dependencies int }{{100, 0}, {5000, 0}, {5000, 40_000}} {
		f := open(b, "echo node_modules >.gitignore")
		for dir, files := range map[string]int{"src": tree.sources, "node_modules": tree.dependencies} {
			for i := range files {
				name := filepath.Join(f.files.Dir(), dir, fmt.Sprint(i/100), fmt.Sprint(i/10), fmt.Sprint(i))
				rig.Must(b, os.MkdirAll(filepath.Dir(name), 0o755))
				rig.Must(b, os.WriteFile(name, []byte(name), 0o644))
			}
		}
		f.stamps.settle = 0
		f.record()
		for _, cause := range []Cause{Edit, Command} {
			b.Run(fmt.Sprintf("%s/%d+%d", cause, tree.sources, tree.dependencies), func(b *testing.B) {
				start := processorTime()
				for b.Loop() {
					a, err := f.Begin(b.Context(), sessionID, Activity{Cause: cause, Named: []string{"src/0/0/0"}})
					rig.Must(b, err)
					f.account(f.end(a).Span)
				}
				b.ReportMetric((processorTime()-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
			})
		}
	}
}

// processorTime is steadier than the clock on a busy machine.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
