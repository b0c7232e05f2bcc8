//go:build unix

package binary

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// listeningRecorder is glassbox record --listen, with the conversation of an agent that calls it.
type listeningRecorder struct {
	*process
	messages []string
	// answers are those that the agent got whole.
	answers []string
}

var recorderURL = regexp.MustCompile(`base URL to (http://127\.0\.0\.1:\d+)`)

// startRecorder has the double number its answers. Both of the program's outputs go to out, and what was read of that to log.
func (h *home) startRecorder(upstream string) *listeningRecorder {
	h.double.Respond(func(seen double.Seen) double.Reply {
		return double.Reply{Text: fmt.Sprintf("This is answer %d.", strings.Count(string(seen.Body), `"user"`))}
	})
	p := &process{Cmd: exec.Command(program, "record", "--listen", "0", "--upstream", upstream), t: h.t}
	out, err := p.StdoutPipe()
	rig.Must(h.t, err)
	p.Env, p.Stderr, p.out = h.env, p.Stdout, bufio.NewReader(io.TeeReader(out, &p.log))
	rig.Must(h.t, p.Start())
	h.t.Cleanup(func() { _, _ = p.Process.Kill(), p.Wait() })
	for {
		line, err := p.out.ReadString('\n')
		if m := recorderURL.FindStringSubmatch(line); m != nil {
			p.url = m[1]
			return &listeningRecorder{process: p}
		} else if err != nil {
			h.t.Fatalf("it does not listen:\n%s", &p.log)
		}
	}
}

// ask reports whether the agent got the whole answer. Like a real one, it acts on the last event and not on the body's end.
func (r *listeningRecorder) ask(question string) bool {
	asked := slices.Concat(r.messages, []string{fmt.Sprintf(`{"role":"user","content":%q}`, question)})
	body := `{"model":"claude-sonnet-5-5","max_tokens":100,"stream":true,"messages":[` + strings.Join(asked, ",") + `]}`
	request, err := http.NewRequest(http.MethodPost, r.url+"/v1/messages?key="+double.Key, strings.NewReader(body))
	rig.Must(r.t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}, "X-Api-Key": {double.Key}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	answer := ""
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		var event struct {
			Type  string
			Delta struct{ Text string }
		}
		_ = json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data: ")), &event) // other lines say nothing
		if answer += event.Delta.Text; event.Type == "message_stop" {
			asked = append(asked, fmt.Sprintf(`{"role":"assistant","content":%q}`, answer))
			r.messages, r.answers = asked, append(r.answers, answer)
			return true
		}
	}
	return false
}

// ended waits for that, and gives all that it printed.
func (r *listeningRecorder) ended() string {
	_, _ = io.Copy(io.Discard, r.out)
	_ = r.Wait()
	return r.log.String()
}

// lockDatabase keeps every other process from storing anything until unlock is called.
func (h *home) lockDatabase() (unlock func()) {
	conn, err := h.sqlite().Conn(h.t.Context())
	rig.Must(h.t, err)
	_, err = conn.ExecContext(h.t.Context(), "PRAGMA busy_timeout = 30000; BEGIN IMMEDIATE")
	rig.Must(h.t, err)
	return func() {
		_, err := conn.ExecContext(h.t.Context(), "ROLLBACK")
		rig.Must(h.t, err)
		rig.Must(h.t, conn.Close())
	}
}

// labShows opens the lab, whose latest session must have each answer once and in order, and at most one more after them.
func (h *home) labShows(answers []string) {
	h.t.Helper()
	lab := h.serve()
	var found []string
	state := lab.session(h.lastSession()).State
	for _, card := range state.Messages {
		if card.Type == session.Assistant {
			found = append(found, card.Content)
		}
	}
	if len(found) == len(answers)+1 {
		found = found[:len(answers)]
	}
	rig.Equal(h.t, found, answers)
	rig.Equal(h.t, h.spooled(), 0)
	rig.Equal(h.t, state.Totals.ModelCalls, len(state.Steps)) // a recovered call is counted once
	rig.Must(h.t, lab.Process.Signal(os.Interrupt))
	lab.finish(0)
}

func (h *home) spooled() int {
	files, _ := filepath.Glob(filepath.Join(h.dir, "spool", "*", "*.call"))
	return len(files)
}

func TestRandomKillsOfTheRecorderLoseNoFinishedCall(t *testing.T) {
	h := newHome(t)
	for round := range *kills {
		r := h.startRecorder(h.double.URL)
		for n := 0; r.ask(fmt.Sprintf("Question %d of round %d", n, round)); n++ {
			if n == round%7 {
				r.killSoon()
			}
		}
		if output := r.ended(); len(r.answers) == 0 {
			t.Fatalf("no call was answered:\n%s", output)
		}
		h.labShows(r.answers)
	}
	h.refusedNothing()
}

func TestAKilledRecorderKeepsCallsThatTheDatabaseHadNotTaken(t *testing.T) {
	h := newHome(t)
	r := h.startRecorder(h.double.URL)
	rig.Equal(t, r.ask("First"), true)
	unlock := h.lockDatabase()
	for n := range 5 {
		rig.Equal(t, r.ask(fmt.Sprint("Question ", n)), true)
	}
	rig.Must(t, r.Process.Kill())
	r.ended()
	rig.Equal(t, h.spooled() >= 5, true)
	unlock()
	h.labShows(r.answers)
}

func TestARecoveredReplyIsTheCallThatWasInterrupted(t *testing.T) {
	h := newHome(t)
	r := h.startRecorder(h.double.URL)
	rig.Equal(t, r.ask("First"), true)
	lab := h.serve()
	watching, answered, release := lab.session(h.lastSession()), make(chan bool), make(chan struct{})
	h.double.Respond(func(double.Seen) double.Reply { <-release; return double.Reply{Text: "Late."} })
	go func() { answered <- r.ask("Second") }()
	watching.WaitFor(func(s wire.State) bool { return len(s.Steps) == 2 })
	rig.Must(t, lab.Process.Signal(os.Interrupt))
	lab.finish(0)
	unlock := h.lockDatabase()
	close(release)
	rig.Equal(t, <-answered, true)
	rig.Must(t, r.Process.Kill())
	r.ended()
	unlock()
	h.labShows(r.answers)
	last := h.serve().session(h.lastSession()).State.Steps[1]
	rig.Equal(t, []any{len(last.Takes), last.Status}, []any{1, "done"})
}

func TestARecordedAgentsCredentialReachesNeitherDiskNorOutput(t *testing.T) {
	// Glassbox has another key, so that it is not the masking of its own that hides this one.
	h := newHome(t)
	for i, variable := range h.env {
		h.env[i] = strings.ReplaceAll(variable, double.Key, "sk-the-persons-own-key-0123")
	}
	for _, killed := range []bool{false, true} {
		r := h.startRecorder(strings.Replace(h.double.URL, "://", "://me:"+double.Key+"@", 1))
		unlock := func() {}
		if killed {
			unlock = h.lockDatabase()
		}
		h.double.Queue(double.Reply{Status: http.StatusUnauthorized, Error: "Incorrect key: " + double.Key}, double.Reply{Text: "Your key is " + double.Key})
		rig.Equal(t, []bool{r.ask("Hello"), r.ask("KEY=" + double.Key), r.ask("Thank you")}, []bool{false, true, true})
		rig.Equal(t, r.answers[0], "Your key is "+double.Key)
		rig.Holds(t, h.double.Last().Body, "KEY="+double.Key, true)
		rig.Must(t, r.Process.Signal(map[bool]os.Signal{false: os.Interrupt, true: os.Kill}[killed]))
		rig.Holds(t, r.ended(), double.Key, false)
		rig.Equal(t, h.spooled() > 0, killed)
		rig.Equal(t, h.filesHolding(double.Key), nil)
		unlock()
		h.labShows([]string{"Your key is [credential 1]", "This is answer 2."})
		rig.Equal(t, h.filesHolding(double.Key), nil)
		rig.Equal(t, len(h.filesHolding("Incorrect key: [credential 1]")) > 0, true)
	}
}
