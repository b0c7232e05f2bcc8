//go:build unix

package binary

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func (p *process) get(path string) string {
	p.t.Helper()
	req, err := http.NewRequestWithContext(p.t.Context(), http.MethodGet, p.url+path, nil)
	rig.Must(p.t, err)
	req.Header = rig.Bearer(p.token)
	res, err := http.DefaultClient.Do(req)
	rig.Must(p.t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	rig.Must(p.t, err)
	if res.StatusCode != http.StatusOK {
		p.t.Fatalf("GET %s: %s: %s", path, res.Status, body)
	}
	return string(body)
}

func TestAKeyThatAProviderRepeatsIsNeitherShownNorKept(t *testing.T) {
	h := newHome(t)
	p := h.serve()
	c := p.session("")
	session, shown := "/api/sessions/"+c.State.SessionID, ""
	for _, name := range rig.Models {
		c.Do(engine.SettingsUpdate{SelectedModel: &name})
		for _, reply := range []double.Reply{{Status: 400}, {Text: "Half an answer"}} {
			reply.Error = "Trouble with " + double.Key
			h.double.Queue(reply)
			c.Say("Hello")
			step := c.Step()
			rig.Equal(t, step.Status, "failed")
			path := fmt.Sprintf("%s/steps/%d", session, step.StepNumber)
			shown += p.get(path+"/request") + p.get(path+"/raw") + p.get(path+"/request/details")
		}
	}
	shown += p.get(session) + p.get(session+"/export") + p.get("/api/setup") + p.get("/api/models")
	rig.Must(t, p.Process.Signal(syscall.SIGTERM))
	rig.Equal(t, p.exitStatus(), 0)

	rig.Holds(t, shown, "Trouble with [key]", true)
	for _, text := range []string{shown, p.log.String()} {
		rig.Holds(t, text, double.Key, false)
	}
	rig.Equal(t, len(h.filesHolding("Trouble with")) > 0, true)
	rig.Equal(t, h.filesHolding(double.Key), nil)
}

func TestAChildProcessGetsNoSecret(t *testing.T) {
	const token = "owner-token-0123456789abcdef"
	h := newHome(t)
	seen := filepath.Join(h.dir, "seen")
	h = h.with("GLASSBOX_PASSPHRASE="+passphrase, "GLASSBOX_TOKEN="+token, "GEMINI_API_KEY="+double.Key, "PATH="+os.Getenv("PATH"),
		"GLASSBOX_LLAMA_SERVER="+h.write("llama-server", "#!/bin/sh\n{ echo \"$@\"; env; } >> '"+seen+"'\nexit 1\n", 0o700))
	h.run("config --provider local --model "+h.write("mine.gguf", "GGUF", 0o600), "", 1)
	got, err := os.ReadFile(seen)
	rig.Must(t, err)
	rig.Equal(t, strings.Contains(string(got), "mine.gguf") && strings.Contains(string(got), "PATH="), true)
	for _, secret := range []string{double.Key, passphrase, token} {
		rig.Holds(t, got, secret, false)
	}
}
