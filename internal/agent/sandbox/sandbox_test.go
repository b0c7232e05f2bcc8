//go:build linux

package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

func TestMain(m *testing.M) {
	Init()
	os.Exit(m.Run())
}

// fixture is a person's machine in miniature, with a sandbox on it.
type fixture struct {
	*testing.T
	kind                  Kind
	root, home, workspace string
	policy                Policy
	box                   *Sandbox
}

func newFixture(t *testing.T, kind Kind) *fixture {
	root := realPath(t.TempDir())
	t.Cleanup(func() { _ = removeAll(root) })
	f := &fixture{T: t, kind: kind, root: root, home: filepath.Join(root, "home"), workspace: filepath.Join(root, "home", "my project")}
	f.write("README", "hello\n")
	f.policy = Policy{Workspace: f.workspace, Environ: []string{"HOME=" + f.home, "PATH=/usr/bin:/bin"}}
	return f
}

// each runs a test under each of kinds, or under both of Linux's.
func each(t *testing.T, test func(*fixture), kinds ...Kind) {
	if kinds == nil {
		kinds = []Kind{Bubblewrap, Landlock}
	}
	t.Parallel()
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			if abi, _ := ll.LandlockGetABIVersion(); kind == Landlock && abi < abiTruncate {
				t.Skip("this kernel lacks Landlock")
			}
			test(newFixture(t, kind))
		})
	}
}

// path takes "~/" for the home folder, and any other relative path to be in the workspace.
func (f *fixture) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(f.home, rest)
	}
	return from(f.workspace, name)
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(text), 0o755))
}

func (f *fixture) link(name, target string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.Symlink(target, f.path(name)))
}

func (f *fixture) holds(name, want string) {
	f.Helper()
	if got := readSmall(f.path(name)); got != want {
		f.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (f *fixture) open() *Sandbox {
	f.Helper()
	if f.box == nil {
		box, err := Open(f.kind, f.policy)
		f.must(err)
		f.Cleanup(func() { f.must(box.Close()) })
		f.box = box
	}
	return f.box
}

// sh is a command in which $H is the person's home folder.
func (f *fixture) sh(script string) Command {
	return Command{Argv: []string{"bash", "-c", script}, Env: []string{"H=" + f.home}}
}

func (f *fixture) run(c Command) (code int, output string) {
	f.Helper()
	var stdout, stderr strings.Builder
	c.Stdout, c.Stderr = &stdout, &stderr
	code, err := f.open().Run(f.Context(), c)
	if err != nil {
		f.Fatalf("%q: %v\n%s", c.Argv, err, &stderr)
	}
	return code, stdout.String() + stderr.String()
}

func (f *fixture) works(script string) string {
	f.Helper()
	code, output := f.run(f.sh(script))
	if code != 0 {
		f.Errorf("%s: exit %d\n%s", script, code, output)
	}
	return output
}

// refuses checks that each script fails, and not for a mistake in the test.
func (f *fixture) refuses(scripts ...string) {
	f.Helper()
	var all strings.Builder
	for _, script := range scripts {
		all.WriteString("(" + script + "); echo \"status $?\"\n")
	}
	output := f.works("exec 2>&1\n" + all.String())
	if strings.Count(output, "status 1\n") != len(scripts) || strings.Contains(output, "SECRET") {
		f.Errorf("not all of %q were refused:\n%s", scripts, output)
	}
}

func TestACommandGetsItsInputAndGivesItsOutputAndCode(t *testing.T) {
	each(t, func(f *fixture) {
		var stdout, stderr strings.Builder
		code, err := f.open().Run(f.Context(), Command{
			Argv:  []string{"sh", "-c", `cat - README; printf %s "$1" >&2; echo made >new; exit 7`, "sh", "$(a) 'b'\n\xff"},
			Stdin: strings.NewReader("in "), Stdout: &stdout, Stderr: &stderr,
		})
		if err != nil || code != 7 || stdout.String() != "in hello\n" || stderr.String() != "$(a) 'b'\n\xff" {
			f.Errorf("got %d, %v, %q, %q", code, err, &stdout, &stderr)
		}
		f.holds("new", "made\n")
		for want, argv := range map[int][]string{127: {"no-such-program"}, 137: {"sh", "-c", "kill -9 $$"}, 1: {"false"}} {
			if code, output := f.run(Command{Argv: argv}); code != want {
				f.Errorf("%q: exit %d, want %d\n%s", argv, code, want, output)
			}
		}
	}, Bubblewrap, Landlock, None)
}

// The shim is for macOS, and is tried here under Landlock, which closes /tmp too.
func TestTemporaryFilesGoToTMPDIR(t *testing.T) {
	each(t, func(f *fixture) {
		f.works(`touch "$TMPDIR/a" "$(mktemp -d)/b"`)
		if f.kind != Landlock {
			return
		}
		opened, err := openLocal(f.Context(), Landlock, f.policy)
		f.must(err)
		defer func() { f.must(opened.close()) }()
		f.must(opened.(*local).shimMktemp())
		var out strings.Builder
		c := f.sh(`set -e; test -d "$(mktemp -dt 'a b')"; test -f "$(mktemp)"; test -f "$(mktemp own.XXXXXX)"; ls "$TMPDIR" . | cut -d. -f1`)
		c.Stdout, c.Stderr, c.Started = &out, &out, func() {}
		code, err := opened.run(f.Context(), c)
		if got := out.String(); code != 0 || err != nil || !strings.Contains(got, "README\nown\n") || !strings.HasSuffix(got, "a b\ntmp\n") {
			f.Errorf("exit %d, %v:\n%s", code, err, got)
		}
	})
}
