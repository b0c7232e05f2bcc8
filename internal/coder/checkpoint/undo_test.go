//go:build unix

package checkpoint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"glassbox/internal/fault"
	"glassbox/internal/rig"
)

func (f fixture) undo(force bool, steps ...Span) Outcome {
	f.t.Helper()
	outcome, err := f.UndoSteps(f.t.Context(), steps, force)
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
	equal(t, outcome.Skipped, []Skip(nil))
	f.sh("test h1 -ef h2")
	equal(t, f.undo(false, s), Outcome{})
	f.undo(false, outcome.Span)
	equal(t, f.disk(), after)
	f.sh("chmod 755 sealed")
}

func TestThePersonsOtherWorkStays(t *testing.T) {
	f := open(t, "echo 1 >a; echo 1 >mine")
	first := f.step("echo 2 >a; mkdir new; echo 2 >new/made")
	f.sh("echo between >mine")
	second := f.step("echo 3 >a")
	f.sh("echo later >new/mine")
	equal(t, f.undo(false, first, second).Restored, []string{"a", "new/made"})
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
			f.undo(false, forced.Span)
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
	if len(outcome.Skipped) != 1 || outcome.Skipped[0].Path != "a" || !strings.Contains(outcome.Skipped[0].Reason, "not empty") {
		t.Errorf("Skipped = %v", outcome.Skipped)
	}
	equal(t, f.disk()["a/mine"], "-rw-r--r-- mine\n")
}

func TestAChangeOfRulesNeitherAddsNorDeletes(t *testing.T) {
	f := open(t, `printf '.env\nbuild/\n' >.gitignore; echo key >.env; mkdir build venv src; echo 1 >build/out
		echo '*' >venv/.gitignore; echo 1 >venv/lib; echo 1 >src/a`)
	want := f.disk()
	s := f.step("echo src/ >.gitignore; : >venv/.gitignore")
	equal(t, f.changes(s), "[{.gitignore modified}]")
	f.undo(false, s)
	want["venv/.gitignore"] = "-rw-r--r-- "
	equal(t, f.disk(), want)
}

func TestIgnoredFilesAreUndoneWhenIncluded(t *testing.T) {
	f := open(t, "printf '*.env\nbuild/\n' >.gitignore; echo 1 >a.env; echo 1 >b.env; mkdir build; ln -s a.env link")
	s := f.step("echo 2 >a.env; echo 2 >b.env; echo 2 >build/new", "link", filepath.Join(f.files.Dir(), "build/new"))
	equal(t, f.changes(s), "[{a.env modified} {build/new added}]")
	// Another process, as after a resume, was never told of them.
	equal(t, openAt(t, f.objects.dir, f.files.Dir()).undo(false, s).Restored, []string{"a.env", "build/new"})
	f.sh(`test "$(cat a.env b.env)" = "$(printf '1\n2')"; test ! -e build/new`)
}

func TestADamagedStoreChangesNothing(t *testing.T) {
	f := open(t, "echo a >a; echo b >b")
	s := f.step("echo 2 >a; echo 2 >b")
	rig.Must(t, os.WriteFile(f.objects.path(hashOf([]byte("b\n"))), []byte("x\n"), 0o600))
	want := f.disk()
	if _, err := f.UndoSteps(t.Context(), []Span{s}, true); !fault.Is(err, fault.NotFound) {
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
	// Many moves fail, as when a parent is missing. Whatever they leave is a fair tree.
	scramble := func(r *rapid.T) {
		for range rapid.IntRange(1, 5).Draw(r, "moves") {
			switch name := names.Draw(r, "name"); rapid.IntRange(0, 4).Draw(r, "move") {
			case 0:
				_ = root.WriteFile(name, []byte(names.Draw(r, "text")), 0o644)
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
		_, _, _ = root.RemoveAll("a"), root.RemoveAll("b"), root.RemoveAll("a.x")
		scramble(r)
		want, steps := f.disk(), make([]Span, 2)
		for i := range steps {
			steps[i].Before = f.record()
			scramble(r)
			steps[i].After = f.record()
		}
		outcome := f.undo(false, steps...)
		if got := f.disk(); f.record() != steps[0].Before || len(got) != len(want) || outcome.Skipped != nil {
			r.Fatalf("got %v, want %v, after %+v", got, want, outcome)
		}
	})
}
