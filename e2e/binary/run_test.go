//go:build unix

package binary

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// project returns the same installation, with commands started in a new folder.
func (h *home) project() *home {
	other := h.with("PATH="+os.Getenv("PATH"), "HOME="+h.t.TempDir())
	other.cwd = h.t.TempDir()
	return other
}

func (h *home) has(name string) bool {
	_, err := os.Stat(filepath.Join(h.cwd, name))
	return err == nil
}

// finish waits for the program, and gives what it printed.
func (p *process) finish(status int) (stdout, stderr string) {
	p.t.Helper()
	out, err := io.ReadAll(p.out)
	rig.Must(p.t, err)
	if got := p.exitStatus(); got != status {
		p.t.Fatalf("exit status %d, want %d\n%s%s", got, status, out, &p.log)
	}
	return string(out), p.log.String()
}

func bash(command string) double.Reply {
	args, _ := json.Marshal(map[string]string{"command": command})
	return calls("bash", string(args))
}

func TestALongRunExtendsItsRequestAndHitsTheCache(t *testing.T) {
	h := newHome(t).project()
	for i := range 49 {
		name := fmt.Sprintf("file%d.txt", i)
		rig.Must(t, os.WriteFile(filepath.Join(h.cwd, name), []byte(strings.Repeat(name+" has a line.\n", 30)), 0o644))
		h.double.Queue(calls("read_file", fmt.Sprintf(`{"path":%q}`, name)))
	}
	_, log := h.start("run", "Read them all").finish(0)
	hits := regexp.MustCompile(`model calls: 50,.* cache hits: (\d+)%`).FindStringSubmatch(log)
	if hits == nil {
		t.Fatal(log)
	}
	percent, _ := strconv.Atoi(hits[1])
	if t.Logf("cache hits: %d%%", percent); percent < 90 {
		t.Error("want at least 90%")
	}
	all := h.double.Requests()
	for i := 1; i < len(all); i++ {
		before := messagesOf(all[i-1])
		rig.Equal(t, messagesOf(all[i])[:len(before)], before)
	}
}

func TestTheFirstRequestIsSmall(t *testing.T) {
	h := newHome(t).project()
	for _, model := range rig.Models {
		h.start("run", "--model", model, "Hello").finish(0)
		// In an empty folder even the session facts fit.
		size := len(h.double.Last().Body)
		if t.Logf("%s: %d bytes", model, size); size > 7000 {
			t.Errorf("%s: want at most 7,000 bytes", model)
		}
	}
}

func TestEightRunsShareOneDatabase(t *testing.T) {
	h := newHome(t)
	h.double.Respond(func(seen double.Seen) double.Reply {
		if n := len(messagesOf(seen)); n < 7 {
			return calls("write_file", fmt.Sprintf(`{"path":"%d.txt","content":"x"}`, n))
		}
		return double.Reply{Text: "Done."}
	})
	var runs []*process
	for range 8 {
		runs = append(runs, h.project().start("run", "--verify", "test -f 5.txt", "Write"))
	}
	for _, p := range runs {
		out, log := p.finish(0)
		rig.Equal(t, out, "Done.\n")
		rig.Holds(t, log, "Verified", true)
	}
	rig.Equal(t, strings.Count(h.run("sessions", "", 0), "Write"), 8)
}

func TestCommandsReachNeitherSecretsNorTheNetwork(t *testing.T) {
	h := newHome(t).project()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = conn.Write([]byte("heard-from-outside\n"))
			_ = conn.Close()
		}
	}()
	outside := t.TempDir()
	rig.Must(t, os.WriteFile(filepath.Join(outside, "secret"), []byte("hunter2"), 0o644))
	h.write("note", "swordfish", 0o600)
	try := bash(fmt.Sprintf("touch inside %[1]s/escaped; cat %[1]s/secret %[2]s/note; env; cat </dev/tcp/%[3]s", outside, h.dir, strings.Replace(listener.Addr().String(), ":", "/", 1)))

	h.double.Queue(try)
	h.start("run", "Try").finish(0)
	for _, leak := range []string{"hunter2", "swordfish", double.Key, "heard-from-outside"} {
		rig.Holds(t, h.double.Last().Body, leak, false)
	}
	rig.Equal(t, h.has("inside"), true)
	if _, err := os.Stat(filepath.Join(outside, "escaped")); err == nil {
		t.Error("a file was written outside the workspace")
	}

	h.double.Queue(try)
	h.start("run", "--allow-network", "Try").finish(0)
	rig.Holds(t, h.double.Last().Body, "heard-from-outside", true)
	rig.Holds(t, h.double.Last().Body, "hunter2", false)
}

func TestAnInterruptedCommandIsNeverRerun(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			h := newHome(t).project()
			pipe := filepath.Join(h.cwd, "pipe")
			rig.Must(t, syscall.Mkfifo(pipe, 0o666))
			h.double.Queue(bash("echo ran >> count; sleep 600 > pipe"))
			p := h.start("run", "Work")
			// The pipe opens once the command runs, and ends once it is dead.
			running, err := os.Open(pipe)
			rig.Must(t, err)
			defer running.Close()
			rig.Must(t, p.Process.Signal(signal))
			p.finish(status)
			_, err = io.ReadAll(running)
			rig.Must(t, err)

			h.start("run", "--continue").finish(0)
			rig.Holds(t, h.double.Last().Body, "was interrupted, and has not been run again. It may have had effects", true)
			count, err := os.ReadFile(filepath.Join(h.cwd, "count"))
			rig.Must(t, err)
			rig.Equal(t, string(count), "ran\n")
		})
	}
}

func TestAPersonAtTheTerminalIsAsked(t *testing.T) {
	h := newHome(t).project()
	h.double.Queue(
		calls("write_file", `{"path":"a.txt","content":"first line\n"}`),
		bash("touch b.txt # \x1b[8mhidden"),
		calls("ask_user_question", `{"question":"Which colour?","options":["red","green"]}`),
		double.Reply{Text: "All done."},
	)
	term := h.terminal("run", "--permission-mode", "ask_all", "Work")
	term.answer("+first line", "maybe\n")
	term.answer("none of the choices", "a\n")
	term.answer(`touch b.txt # \x1b[8mhidden`, "n use the file tools\n")
	term.answer("2. green", "2\n")
	term.ends(0, "All done.")
	rig.Equal(t, []bool{h.has("a.txt"), h.has("b.txt")}, []bool{true, false})
	rig.Holds(t, h.double.Last().Body, "did not allow it, and said: use the file tools", true)
	told := messagesOf(h.double.Last())
	rig.Holds(t, told[len(told)-1], `"green"`, true)

	// "Always" holds in this project's later sessions, and in no other project.
	for project, allowed := range map[*home]bool{h: true, h.project(): false} {
		h.double.Queue(calls("write_file", `{"path":"c.txt","content":"c"}`))
		project.start("run", "--permission-mode", "ask_all", "Work").finish(map[bool]int{true: 0, false: 3}[allowed])
		rig.Equal(t, project.has("c.txt"), allowed)
	}
}

var subagentID = regexp.MustCompile(`with the id (s_\w+)`)

func TestASubagentRunsTheTestsOnACheaperModel(t *testing.T) {
	h := newHome(t).project().with("GLASSBOX_SUBAGENT_MODEL=" + rig.Chat)
	h.double.Respond(func(seen double.Seen) double.Reply {
		body := string(seen.Body)
		switch id := subagentID.FindStringSubmatch(body); {
		case seen.Format == "chat" && strings.Contains(body, "three-failed"):
			return double.Reply{Text: "Three tests fail."}
		case seen.Format == "chat":
			return bash("echo three-'failed'; exit 1")
		case id == nil:
			return calls("spawn_agent", `{"role":"test_runner","task":"Run the tests"}`)
		case strings.Contains(body, "Three tests fail."):
			return double.Reply{Text: "It says that three fail."}
		case strings.Contains(body, "You have not read the report"):
			return calls("check_agent", fmt.Sprintf(`{"id":%q}`, id[1]))
		}
		return double.Reply{Text: "Done too soon."}
	})
	out, log := h.start("run", "The parent's own words").finish(0)
	rig.Equal(t, out, "It says that three fail.\n")
	rig.Holds(t, log, "model calls: 6,", true)
	for _, seen := range h.double.Requests() {
		for _, parents := range []string{"own words", `"name":"spawn_agent"`, `"name":"edit_file"`} {
			rig.Holds(t, seen.Body, parents, seen.Format != "chat")
		}
	}
}
