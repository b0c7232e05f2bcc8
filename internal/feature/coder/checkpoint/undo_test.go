//go:build unix

package checkpoint

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"glassbox/internal/base/fault"
	"glassbox/internal/testkit/rig"
)

func (f fixture) undo(force bool, steps ...Activity) Outcome {
	f.t.Helper()
	outcome, err := f.Undo(f.t.Context(), sessionID, steps, Choice{Force: force})
	rig.Must(f.t, err)
	return outcome
}

func (f fixture) redo(undone Outcome) Outcome {
	f.t.Helper()
	outcome, err := f.Redo(f.t.Context(), sessionID, undone.Span, Activity{})
	rig.Must(f.t, err)
	return outcome
}

func TestUndoAndRedoEveryKindOfChange(t *testing.T) {
	f := open(t, `mkdir -p d/e empty tofile; echo 1 >d/e/f; echo 1 >todir; echo 1 >tofile/x; echo 1 >mode; ln -s /nowhere l
		echo 1 >locked; chmod 444 locked; chmod 700 empty; echo 1 >"$(printf 'odd\n\377 name')"; echo 1 >h1; ln h1 h2`)
	before := f.disk()
	s := f.step(`rm -rf d empty todir tofile l locked odd*; mkdir -p todir/in; echo 2 >todir/in/x; echo 2 >tofile; chmod 755 mode
		echo 2 >l; echo 2 >locked; mkdir sealed; echo 2 >sealed/x; chmod 555 sealed; echo 2 >h1`)
	after := f.disk()
	outcome := f.undo(false, s)
	equal(t, f.disk(), before)
	equal(t, outcome.Stayed, []Change(nil))
	f.sh("test h1 -ef h2")
	equal(t, f.undo(false, s), Outcome{})
	f.redo(outcome)
	equal(t, f.disk(), after)
	f.sh("chmod 755 sealed")
}

func TestThePersonsOtherWorkStays(t *testing.T) {
	f := open(t, "echo 1 >a; echo 1 >mine")
	first := f.step("echo 2 >a; mkdir new; echo 2 >new/made")
	f.sh("echo between >mine")
	second := f.step("echo 3 >a")
	f.sh("echo later >new/mine")
	equal(t, Paths(f.undo(false, first, second).Restored), []string{"a", "new/made"})
	equal(t, f.disk(), map[string]string{"a": "-rw-r--r-- 1\n", "mine": "-rw-r--r-- between\n", "new": "drwxr-xr-x ", "new/mine": "-rw-r--r-- later\n"})
}

func TestAConflictWritesNothingUnlessForced(t *testing.T) {
	for name, c := range map[string]struct{ between, later, conflict string }{
		"edited later":          {later: "echo mine >a", conflict: "a"},
		"edited between steps":  {between: "echo mine >>a", conflict: "a"},
		"deleted":               {later: "rm a", conflict: "a"},
		"new file edited":       {later: "echo mine >new", conflict: "new"},
		"deleted file remade":   {later: "echo mine >d/gone", conflict: "d/gone"},
		"mode changed":          {later: "chmod +x a", conflict: "a"},
		"folder became a link":  {later: "rmdir d; ln -s .. d", conflict: "d"},
		"file became a folder":  {later: "rm a; mkdir a", conflict: "a"},
		"folder became a file":  {later: "rmdir d; echo mine >d", conflict: "d"},
		"edited to equal sizes": {later: "printf '1\n2\n4\n' >a", conflict: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, "echo 1 >a; echo 1 >b; mkdir d; echo 1 >d/gone")
			original := f.record()
			first := f.step("echo 2 >>a; echo 2 >b; echo 2 >new; rm d/gone")
			f.sh(c.between)
			second := f.step("echo 3 >>a")
			f.sh(c.later)
			theirs := f.disk()
			equal(t, f.undo(false, first, second), Outcome{Conflicts: []string{c.conflict}})
			equal(t, f.disk(), theirs)

			forced := f.undo(true, first, second)
			equal(t, f.record(), original)
			f.redo(forced)
			equal(t, f.disk(), theirs)
			if _, err := os.Lstat(filepath.Join(f.files.Dir(), "../gone")); err == nil {
				t.Error("a file was restored through a link")
			}
		})
	}
}

func TestEvenForceEmptiesNoFolderOfThePersons(t *testing.T) {
	f := open(t, "echo 1 >a")
	s := f.step("rm a; mkdir a; echo 2 >a/made")
	f.sh("echo mine >a/mine")
	outcome := f.undo(true, s)
	if len(outcome.Stayed) != 1 || outcome.Stayed[0].Path != "a" || !strings.Contains(outcome.Stayed[0].Stays, "not empty") {
		t.Errorf("Stayed = %v", outcome.Stayed)
	}
	equal(t, f.disk()["a/mine"], "-rw-r--r-- mine\n")
}

func TestAChangeOfRulesNeitherAddsNorDeletes(t *testing.T) {
	f := open(t, `printf '.env\nbuild/\n' >.gitignore; echo key >.env; mkdir build venv src; echo 1 >build/out
		echo '*' >venv/.gitignore; echo 1 >venv/lib; echo 1 >src/a`)
	want := f.disk()
	s := f.step("echo src/ >.gitignore; : >venv/.gitignore")
	equal(t, f.changes(s.Span), "[{.gitignore modified} {venv/.gitignore modified}]")
	f.undo(false, s)
	equal(t, f.disk(), want)
}

func TestIgnoredFilesAreUndoneButNeverShown(t *testing.T) {
	f := open(t, "printf '*.env\nbuild/\n' >.gitignore; echo old-secret >a.env; echo 1 >b.env; mkdir build")
	want := f.disk()
	s := f.step("echo new-secret >a.env; rm b.env; echo 2 >source; for n in $(seq 11); do echo 2 >build/$n; done")
	equal(t, f.changes(s.Span), "[{source added} {a.env modified} {b.env deleted} {build added}]")
	rig.Holds(t, f.diff(s.Span), "secret", false)
	info, err := os.Stat(f.objects.path(hashOf([]byte("old-secret\n"))))
	rig.Must(t, err)
	equal(t, info.Mode().String(), "-rw-------")
	openAt(t, f.objects.dir, f.files.Dir()).undo(false, s)
	equal(t, f.disk(), want)
}

func TestFilesCanBeLeftOut(t *testing.T) {
	f := open(t, "echo 1 >a; echo 1 >b")
	s := f.step("echo 2 >a; echo 2 >b; mkdir d; echo 2 >d/new; echo 2 >\"$(printf 'odd\\377')\"")
	f.sh("echo mine >b")
	if _, err := f.Undo(t.Context(), sessionID, []Activity{s}, Choice{Keep: []string{"b", "typo"}}); !fault.Is(err, fault.BadRequest) {
		t.Errorf("Undo = %v", err)
	}
	outcome, err := f.Undo(t.Context(), sessionID, []Activity{s}, Choice{Keep: []string{"./b", "d/", "odd\ufffd"}})
	rig.Must(t, err)
	equal(t, [][]string{Paths(outcome.Restored), Paths(outcome.Kept)}, [][]string{{"a"}, {"b", "d/new", "odd\xff"}})
	f.sh(`test "$(cat a b d/new odd*)" = "$(printf '1\nmine\n2\n2')"`)
}

func TestRedoKeepsBothVersions(t *testing.T) {
	f := open(t, "echo 1 >a; echo 1 >gone; echo 1 >a.redo")
	undone := f.undo(false, f.step("echo 2 >a; rm gone; mkdir d; echo 2 >d/new"))
	f.sh("echo mine | tee a gone d")
	equal(t, f.redo(undone).Copies, []string{"a.redo2", "d.redo"})
	f.sh(`test "$(cat a gone d a.redo a.redo2 d.redo/new)" = "$(printf 'mine\nmine\nmine\n1\n2\n2')"`)
}

func TestADamagedStoreChangesNothing(t *testing.T) {
	f := open(t, "echo a >a; echo b >b")
	s := f.step("echo 2 >a; echo 2 >b")
	rig.Must(t, os.WriteFile(f.objects.path(hashOf([]byte("b\n"))), []byte("x\n"), 0o600))
	want := f.disk()
	if _, err := f.Undo(t.Context(), sessionID, []Activity{s}, Choice{Force: true}); !fault.Is(err, fault.NotFound) {
		t.Errorf("Undo = %v", err)
	}
	equal(t, f.disk(), want)
}

func TestAnyStepsCanBeUndone(t *testing.T) {
	f := open(t, "")
	root, err := os.OpenRoot(f.files.Dir())
	rig.Must(t, err)
	defer root.Close()
	names := rapid.SampledFrom([]string{"a", "b", "a/a", "a/b", "a/a/a", "a.x", "b/a"})
	writes := 0
	// Many moves fail, as when a parent is missing. Whatever they leave is a fair tree.
	scramble := func(r *rapid.T) {
		for range rapid.IntRange(1, 5).Draw(r, "moves") {
			switch name := names.Draw(r, "name"); rapid.IntRange(0, 4).Draw(r, "move") {
			case 0:
				_ = root.WriteFile(name, fmt.Append(nil, writes), 0o644)
				writes++
			case 1:
				_ = root.MkdirAll(name, 0o755)
			case 2:
				_ = root.RemoveAll(name)
			case 3:
				_ = root.Symlink(names.Draw(r, "target"), name)
			case 4:
				_ = root.Rename(name, names.Draw(r, "to"))
			}
		}
	}
	rapid.Check(t, func(r *rapid.T) {
		for name := range f.disk() {
			_ = root.RemoveAll(name)
		}
		scramble(r)
		want, steps := f.disk(), make([]Activity, 2)
		for i := range steps {
			steps[i].Before = f.record()
			scramble(r)
			steps[i].After = f.record()
		}
		done, outcome := f.disk(), f.undo(false, steps...)
		if got := f.disk(); f.record() != steps[0].Before || len(got) != len(want) || outcome.Stayed != nil {
			r.Fatalf("got %v, want %v, after %+v", got, want, outcome)
		}
		if outcome.Span.Before == "" {
			return
		}
		// Whatever the person does next, a redo loses neither that nor what the undo overwrote.
		if rapid.Bool().Draw(r, "meddle") {
			scramble(r)
		}
		meddled := f.disk()
		f.redo(outcome)
		got := f.disk()
		if maps.Equal(meddled, want) && !maps.Equal(got, done) {
			r.Fatalf("got %v, want %v", got, done)
		}
		for _, versions := range []map[string]string{done, meddled} {
			for name, content := range versions {
				if content[0] == '-' && content != want[name] && !slices.Contains(slices.Collect(maps.Values(got)), content) {
					r.Fatalf("%s is lost: %v, undone to %v, changed to %v, redone to %v", name, done, want, meddled, got)
				}
			}
		}
	})
}
