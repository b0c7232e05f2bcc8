//go:build linux

package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestOnlyTheWorkspaceIsInReach(t *testing.T) {
	each(t, func(f *fixture) {
		for _, name := range []string{"~/notes", "~/.ssh/id", "~/data/token", "~/tools/credentials", "../../beside", "own/token"} {
			f.write(name, "SECRET\n")
		}
		f.write("src/a", "a\n")
		f.write("~/tools/bin/greet", "#!/bin/sh\necho greeted\n")
		f.write("~/skills/one", "skill\n")
		f.link("src/link", f.path("~/notes"))
		f.policy.Hidden, f.policy.ReadOnly = []string{f.path("~/data"), f.path("own")}, []string{f.path("~/skills")}
		f.policy.Environ = append(f.policy.Environ, "PATH="+f.path("~/tools/bin")+":/usr/bin:/bin", "SOME_KEY=SECRET", "GOPROXY=https://me:SECRET@proxy.example")

		f.prints(`greet; cat "$H/skills/one"; echo b >src/b; echo kept | tee "$HOME/h" >"$TMPDIR/t"; env | grep SECRET; true`, "greeted\nskill\n")
		f.prints(`cat src/b "$HOME/h" "$TMPDIR/t"`, "b\nkept\nkept\n")
		f.refuses(`cat "$H/notes"`, `cat "$H/.ssh/id"`, `cat "$H/data/token"`, `cat "$H/tools/credentials"`, `cat ../../beside`, `cat own/token`, `cat src/link`,
			`ln "$H/notes" src/hard`, `mv own moved`, `echo x >"$H/notes"`, `echo x >src/link`, `echo x >"$H/new"`, `echo x >own/token`,
			`echo x >"$H/skills/one"`, `echo x >"$H/tools/bin/greet"`, `truncate -s 0 ../../beside`)
		for name, want := range map[string]string{"~/notes": "SECRET\n", "own/token": "SECRET\n", "../../beside": "SECRET\n", "~/new": "", "~/skills/one": "skill\n"} {
			f.holds(name, want)
		}
	})
}

func TestARepositoryIsOnlyRead(t *testing.T) {
	each(t, func(f *fixture) {
		f.write(".git/config", "mine\n")
		f.write(".git/hooks/sample", "")
		f.write("nested/.git/config", "mine\n")
		f.prints(`cat .git/config`, "mine\n")
		f.refuses(`echo x >.git/config`, `echo x >.git/hooks/pre-commit`, `mv .git aside`, `echo x >nested/.git/config`, `mv nested aside`)
	}, Bubblewrap)
}

func TestWhatMakesGitRunProgramsIsPutBack(t *testing.T) {
	each(t, func(f *fixture) {
		const config = "[core]\n\tpager = less\n"
		mine := map[string]string{".git/config": config, ".git/hooks/pre-push": "mine\n", "nested/.git/config": config, "linked/.git": "gitdir: ../.git/worktrees/a\n"}
		for name, content := range mine {
			f.write(name, content)
		}
		f.write("nested/.git/hooks/pre-push", "mine\n")
		said := f.works(`echo "fsmonitor = true" >>.git/config; echo true >.git/hooks/pre-commit; rm .git/hooks/pre-push; mkdir .git/info; echo "* filter=x" >.git/info/attributes
			echo "gitdir: ../other" >linked/.git; printf '[pager]\nfetch = true\n' >>nested/.git/config; rm -r nested/.git/hooks; ln -s ../../other nested/.git/hooks`)
		mine[".git/hooks/pre-commit"], mine[".git/info/attributes"] = "", ""
		for name, content := range mine {
			if f.holds(name, content); !strings.Contains(said, "glassbox: "+name+" changed") {
				f.Errorf("of %s it said %q", name, said)
			}
		}
		f.prints(`cat nested/.git/hooks/pre-push .git/hooks-pre-commit-untrusted-*; tail -n1 .git/config-untrusted-*`, "mine\ntrue\nfsmonitor = true\n")

		f.works(`mv nested moved; echo true >moved/.git/hooks/pre-push`)
		f.holds("moved/.git/hooks/pre-push", "mine\n")
		f.prints(`rm -r moved; printf '[branch "a"]\nremote = origin\n' >>.git/config`, "")
		f.holds(".git/config", config+"[branch \"a\"]\nremote = origin\n")
	}, Landlock)
}

func TestAJobsHookIsNotTakenForThePersons(t *testing.T) {
	each(t, func(f *fixture) {
		f.write(".git/hooks/pre-push", "mine\n")
		said, stdout := io.Pipe()
		job, box, ended := f.sh(`echo true >.git/hooks/pre-push; echo; sleep 600`), f.open(), make(chan error)
		job.Background, job.Stdout = true, stdout
		ctx, cancel := context.WithCancel(f.Context())
		go func() {
			_, err := box.Run(ctx, job)
			ended <- stdout.CloseWithError(err)
		}()
		_, err := said.Read(make([]byte, 1))
		f.must(err)
		f.works(`true`)
		f.holds(".git/hooks/pre-push", "mine\n")
		cancel()
		f.must(<-ended)
	}, Landlock)
}

func TestANewRepositoryWithAHookIsSetAside(t *testing.T) {
	each(t, func(f *fixture) {
		if said := f.works(`mkdir -p .git/hooks; echo true >.git/hooks/pre-commit`); !strings.Contains(said, "renamed to") || exists(f.path(".git")) {
			f.Errorf("it said %q", said)
		}
		if f.works(`git init -q`); !exists(f.path(".git/HEAD")) {
			f.Error("an ordinary repository was set aside")
		}
	})
}

func TestTheNetworkIsOffUnlessGiven(t *testing.T) {
	each(t, func(f *fixture) {
		stream, err := net.Listen("tcp", "127.0.0.1:0")
		f.must(err)
		defer stream.Close()
		packets, err := net.ListenPacket("udp", "127.0.0.1:0")
		f.must(err)
		defer packets.Close()
		tcp, udp := fmt.Sprint("/dev/tcp/127.0.0.1/", stream.Addr().(*net.TCPAddr).Port), fmt.Sprint("/dev/udp/127.0.0.1/", packets.LocalAddr().(*net.UDPAddr).Port)
		f.run(f.sh("echo off >" + tcp + "; echo off >" + udp))
		given := f.sh("echo on >" + tcp + " && echo on >" + udp)
		given.Network = true
		if code, output := f.run(given); code != 0 {
			f.Fatal(output)
		}
		// Had the first command got through, it would be first in each queue.
		conn, err := stream.Accept()
		f.must(err)
		defer conn.Close()
		heard, _ := io.ReadAll(conn)
		packet := make([]byte, 10)
		if n, _, _ := packets.ReadFrom(packet); string(heard) != "on\n" || string(packet[:n]) != "on\n" {
			f.Errorf("the listeners heard %q and %q", heard, packet[:n])
		}
	})
}

func TestACommandReachesAJobsServer(t *testing.T) {
	each(t, func(f *fixture) {
		f.useHostPrograms()
		said, stdout := io.Pipe()
		server := f.sh(`node -e 'const s = require("net").createServer(c => c.end("served\n")).listen(0, "127.0.0.1", () => console.log(s.address().port))'`)
		server.Background, server.Stdout = true, stdout
		box := f.open()
		go func() {
			_, err := box.Run(f.Context(), server)
			_ = stdout.CloseWithError(err)
		}()
		port, err := bufio.NewReader(said).ReadString('\n')
		f.must(err)
		f.prints("cat </dev/tcp/127.0.0.1/"+port, "served\n")
	}, Bubblewrap)
}

// The family holds a named pipe, whose reader sees the end exactly when all of it is gone.
func TestAllThatACommandStartsEndsWithIt(t *testing.T) {
	each(t, func(f *fixture) {
		family := `exec 3>"$1"; trap '' TERM HUP; (sleep 600 &); sleep 600 & `
		if f.kind.Remote() {
			f.lend()
		} else {
			family += `setsid sleep 600 & `
		}
		pipe := f.path("pipe")
		f.must(syscall.Mkfifo(pipe, 0o666))
		for _, ending := range []string{"exit", "cancel", "close"} {
			ctx, cancel := context.WithCancel(f.Context())
			script, box, ended := family+"echo up >&3", f.open(), make(chan error, 1)
			if ending != "exit" {
				script += "; wait"
			}
			go func() {
				_, err := box.Run(ctx, Command{Argv: []string{"bash", "-c", script, "bash", pipe}})
				ended <- err
			}()
			held, err := os.Open(pipe)
			f.must(err)
			_, err = io.ReadFull(held, make([]byte, 3))
			f.must(err)
			switch ending {
			case "cancel":
				cancel()
			case "close":
				f.must(box.Close())
			}
			_, err = io.ReadAll(held)
			f.must(errors.Join(err, held.Close()))
			if err := <-ended; (err == nil) != (ending == "exit") || errors.Is(err, context.Canceled) != (ending == "cancel") {
				f.Errorf("%s gave %v", ending, err)
			}
			cancel()
		}
	}, Bubblewrap, Landlock, None, E2B, OpenSandbox)
}
