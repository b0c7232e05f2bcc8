//go:build agents

package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var sessionID = regexp.MustCompile(`s_\w{20}`)

// Here Glassbox is the agent, and the other program is its client.
func TestAcpxEditsIsAskedCancelsAndResumes(t *testing.T) {
	t.Parallel()
	m := &machine{t: t, provider: &provider{Server: double.New(t)}}
	for name, value := range rig.Env(t.TempDir(), m.provider.Server) {
		m.env = append(m.env, name+"="+value)
	}
	home, _ := m.newHome()
	acpx := func(args ...string) *exec.Cmd {
		return m.inHome(home, slices.Concat(m.installed("node_modules/.bin/acpx --ttl 60"), []string{"--agent", binary + " acp --permission-mode ask_all"}, args)...)
	}
	run := func(status int, args ...string) string {
		t.Helper()
		cmd := acpx(args...)
		out, err := cmd.CombinedOutput()
		if t.Logf("acpx %s\n%s", strings.Join(args, " "), out); cmd.ProcessState.ExitCode() != status {
			t.Fatalf("want status %d, got %v", status, err)
		}
		return string(out)
	}
	holds := func(want string) {
		t.Helper()
		text, err := os.ReadFile(filepath.Join(home, "project", "a.txt"))
		rig.Must(t, err)
		rig.Equal(t, string(text), want)
	}
	edit := double.Reply{Reasoning: "A small change.", Text: "I will edit it.", Calls: []double.Call{{Name: "write_file", Args: `{"path":"a.txt","content":"Changed.\n"}`}}}

	id := sessionID.FindString(run(0, "sessions", "new"))
	m.provider.Queue(edit, double.Reply{Text: "I may not."})
	const permissionDenied = 5
	rig.Holds(t, run(permissionDenied, "--deny-all", "Change a.txt"), "did not allow it", true)
	holds(first + "\n")

	m.provider.Queue(edit, double.Reply{Text: "It is changed."})
	said := run(0, "--approve-all", "--format", "json", "Now you may")
	for _, part := range []string{`"session/request_permission"`, `"agent_thought_chunk"`, `"type":"diff"`, `"newText":"Changed.\n"`, `"stopReason":"end_turn"`} {
		rig.Holds(t, said, part, true)
	}
	holds("Changed.\n")

	m.provider.Queue(double.Reply{Text: "Never finished", Hold: true})
	var out strings.Builder
	slow := acpx("Take your time")
	slow.Stdout = &out
	rig.Must(t, slow.Start())
	m.provider.WaitHeld(t)
	run(0, "cancel")
	rig.Must(t, slow.Wait())
	rig.Holds(t, out.String(), "cancelled", true)
	rig.Equal(t, m.provider.WaitDone(t, 5).HungUp, true)

	// Closing ends that Glassbox, so another goes on with the session.
	run(0, "sessions", "close")
	rig.Holds(t, run(0, "sessions", "list"), id, true)
	run(0, "sessions", "new", "--resume-session", id)
	rig.Holds(t, run(0, "What did you change?"), double.DefaultText, true)
	run(0, "sessions", "close")
	for _, earlier := range []string{"Change a.txt", "It is changed.", "Take your time"} {
		rig.Holds(t, m.provider.Last().Body, earlier, true)
	}
}
