//go:build unix

package binary

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// endless makes the model ask for a new search every time.
func (h *home) endless(text string) {
	h.double.Respond(func(seen double.Seen) double.Reply {
		r := calls("grep_search", fmt.Sprintf(`{"pattern":"p%d"}`, len(seen.Body)))
		r.Text = text
		return r
	})
}

func TestWithNoFlagARunStopsAt200CallsOrTenDollars(t *testing.T) {
	h := newHome(t).project()
	h.endless("")
	_, log := h.start("run", "Go on for ever").finish(3)
	rig.Holds(t, log, "after 200 model calls", true)
	rig.Equal(t, len(h.double.Requests()), 200)

	h.write("config.toml", fmt.Sprintf("[[models]]\nname = %q\nprice = { input = 0, output = 10000 }\n", rig.Claude), 0o600)
	h.endless(strings.Repeat("word ", 200))
	out, log := h.start("run", "--json", "Go on for ever").finish(3)
	rig.Holds(t, log, "at the limit of $10 for one task", true)
	rig.Holds(t, out[strings.LastIndex(out, `{"type"`):], `"modelCalls":4,"costUsd":10.`, true)
}

func TestASubagentsCallsAndDenialsCountForItsParent(t *testing.T) {
	h := newHome(t).project()
	h.double.Respond(func(seen double.Seen) double.Reply {
		body := string(seen.Body)
		switch id := subagentID.FindStringSubmatch(body); {
		case strings.Contains(body, "You are a sub-agent") && !strings.Contains(body, "Not run"):
			return bash("rm -r x")
		case strings.Contains(body, "You are a sub-agent") && strings.Contains(body, "Never stop"):
			return calls("list_dir", fmt.Sprintf(`{"path":"%d"}`, len(body)))
		case strings.Contains(body, "You are a sub-agent"), strings.Contains(body, "All done"):
			return double.Reply{Text: "All done."}
		case id != nil:
			return calls("check_agent", fmt.Sprintf(`{"id":%q}`, id[1]))
		case strings.Contains(body, "Never stop"):
			return calls("spawn_agent", `{"role":"script_runner","task":"Never stop"}`)
		}
		return calls("spawn_agent", `{"role":"script_runner","task":"Tidy"}`)
	})
	out, _ := h.start("run", "--json", "Delegate").finish(3)
	rig.Holds(t, out[strings.LastIndex(out, `{"type"`):], `"code":"unanswered"`, true)

	before := len(h.double.Requests())
	h.start("run", "--max-steps", "8", "Never stop").finish(3)
	rig.Equal(t, len(h.double.Requests())-before, 8)
}

func TestASilentPipeHoldsNothingUpAndWhatComesLateIsNotLost(t *testing.T) {
	h := newHome(t).project()
	h.double.Queue(double.Reply{Text: "I see no diff.", Hold: true}, double.Reply{Text: "It is fine."})
	p := &process{Cmd: exec.Command(program, "run", "Review this"), t: t}
	p.Env, p.Dir, p.Stderr = h.env, h.cwd, &p.log
	in, err := p.StdinPipe()
	rig.Must(t, err)
	out, err := p.StdoutPipe()
	rig.Must(t, err)
	p.out = bufio.NewReader(out)
	rig.Must(t, p.Start())
	t.Cleanup(func() { _, _ = p.Process.Kill(), p.Wait() })

	h.double.WaitHeld(t)
	_, err = io.WriteString(in, "+a late line\n")
	rig.Must(t, err)
	rig.Must(t, in.Close())
	h.double.Release()
	answer, log := p.finish(0)
	rig.Equal(t, answer, "It is fine.\n")
	rig.Holds(t, log, "open but silent", true)
	rig.Holds(t, log, "model calls: 2,", true)
	h.sent("+a late line", true)
}

func TestCodeAsksWhetherToGoOnAndAResumeSaysWhyItPaused(t *testing.T) {
	h := newHome(t).project().with("GLASSBOX_MAX_STEPS=2")
	h.endless("")
	s := h.screen("code")
	s.enter("Go on for ever", "Paused at a limit. Go on?")
	rig.Equal(t, len(h.double.Requests()), 2)

	// Other terms are recorded at the first resume, which must not hide the reason from the second.
	h.start("run", "--max-steps", "1", "Another").finish(3)
	for range 2 {
		h.screen("code", "--continue").sees("It had stopped: Stopped at the limit of --max-steps 1")
	}
	h.double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Finished now."} })
	s.press(enter)
	s.sees("Finished now.")
}
