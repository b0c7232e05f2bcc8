//go:build unix

package binary

import (
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// shell is a script for glassbox record to run.
func (h *home) shell(script string) string { return h.write("agent.sh", "#!/bin/sh\n"+script, 0o700) }

func TestRecordLeavesACommandItsStreamsAndStatus(t *testing.T) {
	h := newHome(t)
	h.saveKey()
	agent := h.shell(`read line; echo "$line $1 key=$ANTHROPIC_API_KEY."; exit 7`)
	h.with("ANTHROPIC_API_KEY=", "CLAUDE_CODE_USE_BEDROCK=1").run("record "+agent+" --hold", "hello\n", 7,
		`^hello --hold key=\.$`, `/session/\S+\?launch=`, `No model call came through from agent.sh. CLAUDE_CODE_USE_BEDROCK sends`)
	h.with("ANTHROPIC_API_KEY=theirs").run("record -- "+agent, "\n", 7, `key=theirs`)
	rig.Holds(t, h.run("sessions", "", 0), "agent.sh", false)
	h.run("record -- "+h.shell("kill -KILL $$"), "", 137)
	h.run("record -- /no/such/agent", "", 127, `"/no/such/agent" was not found`)
	h.run("record", "", 2, "name the agent's command")
	h.run("record --listen 8800", "", 2, "needs --upstream")
	h.run("record --upstream api.openai.com", "", 2, "must start with http")
	h.run("record --listen 0.0.0.0:8800 --upstream "+h.double.URL, "", 1, "not a loopback address")
}

func TestRecordPassesSignalsOn(t *testing.T) {
	h := newHome(t)
	agent := h.shell(`trap 'echo HUP' HUP; trap 'echo INT' INT; trap 'exit 5' TERM; echo up; while :; do sleep 0.05; done`)
	p := h.start("record", "--", agent)
	for _, step := range []struct {
		line string
		next syscall.Signal
	}{{"up\n", syscall.SIGHUP}, {"HUP\n", syscall.SIGINT}, {"INT\n", syscall.SIGINT}, {"INT\n", syscall.SIGTERM}} {
		line, _ := p.out.ReadString('\n')
		rig.Equal(t, line, step.line)
		rig.Must(t, p.Process.Signal(step.next))
	}
	rig.Equal(t, p.exitStatus(), 5)
}

func TestCtrlCIsTheRecordedAgents(t *testing.T) {
	h := newHome(t)
	agent := h.shell(`n=0; trap 'n=$((n+1)); echo "caught $n."' INT; echo up.; while [ "$line" != quit ]; do read line; done; exit $n`)
	term := h.terminal("record", "--no-open", "--", agent)
	term.answer("up.", "\x03")
	term.answer("caught 1.", "\x03")
	term.answer("caught 2.", "quit\n")
	term.ends(2, "No model call came through")
}

func TestAnAgentThatHidesTheLinkWaitsUntilItHasBeenSeen(t *testing.T) {
	h := newHome(t)
	claude := h.write("claude", "#!/bin/sh\necho started", 0o700)
	term := h.terminal("record", "--no-open", "--", claude)
	term.answer("press Enter to start Claude Code", "\n")
	term.ends(0, "started")
	h.terminal("record", "--no-open", "--", claude, "-p", "hi").ends(0, "started")
}

func TestRecordListens(t *testing.T) {
	h := newHome(t)
	term := h.terminal("record", "--no-open", "--upstream", h.double.URL)
	term.answer("Press Ctrl+C to stop.", "")
	base := regexp.MustCompile(`base URL to (\S+),`).FindStringSubmatch(term.printed)[1]
	body := `{"model":"` + double.ChatModel + `","messages":[{"role":"user","content":"Is anyone there?"}]}`
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, base+"/v1/chat/completions", strings.NewReader(body))
	rig.Must(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + double.Key}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	rig.Must(t, err)
	rig.Must(t, response.Body.Close())
	rig.Equal(t, string(h.double.Last().Body), body)
	term.answer("", "\x03")
	term.ends(0, "Recorded 1 call.")
	h.run("sessions", "", 0, "Is anyone there", " recording ")
}
