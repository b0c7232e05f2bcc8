//go:build unix

package binary

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var execute = engine.StepExecute{}

func TestWhatWasAcknowledgedSurvivesAKill(t *testing.T) {
	h := newHome(t)
	h.double.Queue(double.Reply{Calls: []double.Call{{Name: "calculator", Args: `{"expression":"6*7"}`}, {Name: "oracle"}}})
	p := h.serve()
	c := p.session("")
	c.Do(engine.SettingsUpdate{CustomTools: []session.ToolDef{{Name: "oracle"}}, EnabledTools: []string{"oracle", "calculator"}})
	send := wire.Envelope{ID: "send", Command: engine.MessageSend{Content: new("Remember this.")}}
	c.Do(send)
	c.Step()
	c.Start(execute)
	rig.Until[wire.ToolFinished](c.Client)
	rig.Must(t, p.Process.Kill())
	p.exitStatus()

	// The dead holder's lease counts for nothing, with no wait for it to lapse.
	c = h.serve().session(c.State.SessionID)
	step := c.Last()
	rig.Equal(t, []any{step.ErrorCode, step.ToolResults[0].Result, c.State.Running}, []any{fault.Interrupted, "42", false})
	rig.Holds(t, step.ToolResults[1].Result, "Interrupted", true)
	c.Do(send)
	step = c.Step()
	rig.Equal(t, []any{step.StepNumber, step.Kind, step.Status}, []any{4, "model", "done"})
}

func TestAReplyThatAKillTookIsSaidToBeGone(t *testing.T) {
	h := newHome(t)
	h.double.Queue(double.Reply{Text: "Half said", Hold: true})
	p := h.serve()
	c := p.session("")
	c.Say("Go")
	c.Start(execute)
	rig.Until(c.Client, func(m wire.StepChunk) bool { return m.Chunk.TextDelta != "" })
	rig.Must(t, p.Process.Kill())
	p.exitStatus()

	step := h.serve().session(c.State.SessionID).Last()
	rig.Equal(t, step.CardIDs, []string{})
	rig.Holds(t, step.Error, "Whatever the model had written by then was not saved, and is gone.", true)
}

func TestASignalSavesTheStepAndTheLogHoldsNoSecrets(t *testing.T) {
	h := newHome(t)
	h.double.Queue(double.Reply{Status: 400, Error: "bad: my private question " + double.Key}, double.Reply{Text: "Confidential answer", Hold: true})
	p := h.serve()
	c := p.session("")
	res, err := http.Get(p.url + "/?token=" + p.token)
	rig.Must(t, err)
	rig.Must(t, res.Body.Close())
	c.Say("my private question")
	rig.Holds(t, c.Step().Error, double.Key, false)
	id := c.Start(engine.StepRetry{})
	rig.Until(c.Client, func(m wire.StepChunk) bool { return m.Chunk.TextDelta != "" })

	rig.Must(t, p.Process.Signal(syscall.SIGTERM))
	rig.Equal(t, c.Await(id).Code, "")
	rig.Equal(t, []any{c.Last().ErrorCode, c.TryNext(), p.exitStatus()}, []any{fault.Interrupted, nil, 0})
	rig.Equal(t, h.serve().session(c.State.SessionID).State, c.State)

	log := p.log.String()
	rig.Holds(t, log, `"msg":"step"`, true)
	for line := range strings.Lines(log) {
		rig.Equal(t, json.Valid([]byte(line)), true)
	}
	for _, secret := range []string{"private question", "Confidential", double.Key, p.token} {
		rig.Holds(t, log, secret, false)
	}
}

func TestEightProcessesStartTogetherOnOneDatabase(t *testing.T) {
	h := newHome(t)
	var all []*process
	for range 8 {
		all = append(all, h.start("serve", "--no-open"))
	}
	id := all[0].ready().session("").State.SessionID
	var clients []*rig.Socket
	for _, p := range all[1:] {
		rig.Equal(t, p.ready().token, all[0].token)
		clients = append(clients, p.session(id))
	}
	for _, c := range clients {
		c.Start(engine.MessageSend{Content: new("hello")})
	}
	for _, c := range clients {
		c.WaitFor(func(s wire.State) bool { return len(s.ContextIDs) == len(clients) })
	}
}

func TestTheBrowserGetsAOneUseLinkAndNoKeys(t *testing.T) {
	h := newHome(t)
	opened := filepath.Join(h.dir, "opened")
	rig.Must(t, syscall.Mkfifo(opened, 0o600))
	for _, opener := range []string{"xdg-open", "open"} {
		script := "#!/bin/sh\nprintf %s \"$1$ANTHROPIC_API_KEY\" > '" + opened + "'\n"
		rig.Must(t, os.WriteFile(filepath.Join(h.dir, opener), []byte(script), 0o700))
	}
	h.env = append(h.env, "PATH="+h.dir)
	p := h.start().ready()
	url, err := os.ReadFile(opened)
	rig.Must(t, err)
	rig.Holds(t, url, p.token, false)
	for _, want := range []int{http.StatusSeeOther, http.StatusUnauthorized} {
		req, err := http.NewRequest(http.MethodGet, string(url), nil)
		rig.Must(t, err)
		res, err := http.DefaultTransport.RoundTrip(req)
		rig.Must(t, err)
		rig.Must(t, res.Body.Close())
		rig.Equal(t, res.StatusCode, want)
	}
}

func TestTeachOpensTheClasses(t *testing.T) {
	line, _ := newHome(t).start("teach", "--no-open").out.ReadString('\n')
	rig.Holds(t, line, "/classes?token=", true)
}

func TestWhatCannotStartSaysWhy(t *testing.T) {
	h := newHome(t)
	busy := h.start("--no-open", "--addr", strings.TrimPrefix(h.serve().url, "http://"))
	rig.Equal(t, []int{busy.exitStatus(), strings.Count(busy.log.String(), "\n")}, []int{1, 1})
	rig.Holds(t, busy.log.String(), "is busy", true)

	for says, args := range map[string][]string{
		"only on loopback": {"--auth", "none", "--addr", ":0"},
		"token, none or":   {"serve", "--auth", "open"},
		"no address":       {"serve", "--addr", "7667"},
		"Did you mean":     {"serv"},
	} {
		p := h.start(args...)
		rig.Equal(t, p.exitStatus(), 2)
		rig.Holds(t, p.log.String(), says, true)
	}
}

func TestAMissingToolchainGetsOneLine(t *testing.T) {
	for missing, present := range map[string]string{"Go is not installed": "sh", "Node is not installed": "go"} {
		dir := t.TempDir()
		path, err := exec.LookPath(present)
		rig.Must(t, err)
		rig.Must(t, os.Symlink(path, filepath.Join(dir, present)))
		check := exec.Command("../../scripts/check-toolchain")
		check.Env = []string{"PATH=" + dir}
		out, err := check.CombinedOutput()
		rig.Equal(t, []any{err != nil, strings.Count(string(out), "\n")}, []any{true, 1})
		rig.Holds(t, out, missing, true)
	}
}
