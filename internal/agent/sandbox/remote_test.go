//go:build linux

package sandbox

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"glassbox/internal/testkit/double/lender"
)

// lend puts the fixture's sandbox on the doubles of both services.
func (f *fixture) lend() *lender.Server {
	service := lender.New(f.T)
	f.policy.Environ = append(f.policy.Environ, service.Env()...)
	f.policy.E2BKey, f.policy.OpenSandboxKey = lender.Key, lender.Key
	f.policy.Files = func(_ context.Context, visit func(File) error) error {
		return fs.WalkDir(os.DirFS(f.workspace), ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || name == "." {
				return err
			}
			info, _ := os.Lstat(f.path(name))
			target, _ := os.Readlink(f.path(name))
			return visit(File{name, info, target, func() (*os.File, error) { return os.Open(f.path(name)) }})
		})
	}
	return service
}

func (f *fixture) prints(script, want string) {
	f.Helper()
	if got := f.works(script); got != want {
		f.Errorf("%s printed %q, want %q", script, got, want)
	}
}

func (f *fixture) fails(c Command, reason string) {
	f.Helper()
	if _, err := f.open().Run(f.Context(), c); err == nil || !strings.Contains(err.Error(), reason) || strings.Contains(err.Error(), "wrong-key") {
		f.Errorf("%q gave %v, want an error with %q", c.Argv, err, reason)
	}
}

func TestARemoteCopyFollowsTheWorkspace(t *testing.T) {
	each(t, func(f *fixture) {
		service := f.lend()
		const odd = "-a b/$(touch spliced) 'é'\n*"
		f.write(odd, "odd\n")
		f.write("run.sh", "echo ran\n")
		f.write("old/file", "old\n")
		f.link("link", "README")
		f.prints(`cat ./-a*/* link; ./run.sh; echo there >README; mkdir built; echo 1 >built/1; ls`, "odd\nhello\nran\n-a b\nREADME\nbuilt\nlink\nold\nrun.sh\n")
		f.holds("README", "hello\n")

		// Only what changed here is sent, also if its size and time are the same.
		info, _ := os.Stat(f.path("run.sh"))
		f.write("run.sh", "echo new\n")
		f.must(os.Chtimes(f.path("run.sh"), time.Time{}, info.ModTime()))
		f.must(os.Remove(f.path(odd)))
		f.must(os.RemoveAll(f.path("old")))
		f.write("old", "now a file\n")
		f.prints(`./run.sh; cat README built/1 old; ls ./-a*`, "new\nthere\n1\nnow a file\n")
		f.must(f.box.Restore(f.Context()))
		f.prints(`cat README built/1`, "hello\n1\n")

		f.write("README", "again\n")
		service.FailUploads(1)
		f.fails(f.sh("touch ran"), "did not get the workspace's files")
		f.prints(`cat README built/1 old; test ! -e ran`, "again\n1\nnow a file\n")

		service.Machines()[0].Expire()
		f.prints(`cat README; test ! -e built`, "again\nglassbox: the remote sandbox had expired. This is a new one, without what earlier commands made.\n")
		f.must(f.box.Close())
		if all := service.Machines(); len(all) != 2 || all[1].Running() || all[1].Network || all[1].Service != string(f.kind) {
			f.Errorf("the machines are %+v", all)
		}
	}, E2B, OpenSandbox)
}

func TestARemoteCommandGivesItsOutputAndCode(t *testing.T) {
	each(t, func(f *fixture) {
		service := f.lend()
		var stdout, stderr strings.Builder
		const word = `$(a) 'b' "c"; d`
		code, err := f.open().Run(f.Context(), Command{Argv: []string{"sh", "-c", `cat; printf 'a\n\nb\n'; echo "$1" >&2; exit 7`, "sh", word}, Stdout: &stdout, Stderr: &stderr})
		if err != nil || code != 7 || stdout.String() != "a\n\nb\n" || stderr.String() != word+"\n" {
			f.Errorf("got %d, %v, %q, %q", code, err, &stdout, &stderr)
		}
		for want, argv := range map[int][]string{127: {"no-such-program"}, 137: {"sh", "-c", "kill -9 $$"}} {
			if code, output := f.run(Command{Argv: argv}); code != want {
				f.Errorf("%q: exit %d, want %d\n%s", argv, code, want, output)
			}
		}
		if strings.Contains(f.works("env"), lender.Key) {
			f.Error("a command was given the key")
		}
		f.fails(Command{Argv: []string{"true"}, Network: true}, "--allow-network")
		// A stream that ends early is no success.
		f.fails(Command{Argv: []string{"sleep", "600"}, Started: service.Machines()[0].Expire}, "lost the command")
	}, E2B, OpenSandbox)
}

func TestE2BFallsBackToOpenSandbox(t *testing.T) {
	t.Parallel()
	for key, reason := range map[string]string{"": "E2B_API_KEY is not set", "wrong-key": "401: Invalid API key [key]"} {
		f := newFixture(t, E2B)
		service := f.lend()
		f.policy.E2BKey, f.policy.Network = key, true
		info, err := f.open().Ready(t.Context())
		f.must(err)
		if m := service.Machines()[0]; info.Name != OpenSandbox || !strings.Contains(info.Warnings[0], reason) || info.Dir != filepath.Join(realPath(m.Home), "workspace") || !m.Network {
			t.Errorf("got %+v on %+v", info, m)
		}
		f.box, f.policy.OpenSandboxKey = nil, "wrong-key"
		f.fails(f.sh("true"), reason+". OpenSandbox cannot be used: it answered 401")
	}
}

func TestOpenSandboxIsFoundByItsOwnVariables(t *testing.T) {
	t.Parallel()
	f := newFixture(t, OpenSandbox)
	f.lend()
	for i, pair := range f.policy.Environ {
		f.policy.Environ[i] = strings.Replace(pair, "OPENSANDBOX_", "OPEN_SANDBOX_", 1)
	}
	f.prints("cat README", "hello\n")
	f.box, f.policy.Environ = nil, append(f.policy.Environ, "OPEN_SANDBOX_PROTOCOL=https")
	f.fails(f.sh("true"), "HTTPS")
}
