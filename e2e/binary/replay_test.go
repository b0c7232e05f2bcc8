//go:build unix

package binary

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// caller makes an agent's calls, at the address that a run has printed.
type caller struct {
	*terminal
	t    *testing.T
	base string
}

func (h *home) caller(t *testing.T, args ...string) caller {
	term := h.terminal(args...)
	term.answer("Press", "")
	return caller{term, t, strings.TrimSuffix(regexp.MustCompile(`base URL to (\S+),`).FindStringSubmatch(term.printed)[1], "/v1")}
}

// ask sends a system prompt, and then the user's and the model's messages in turn.
func (c caller) ask(want string, texts ...string) {
	c.t.Helper()
	messages := `{"role":"system","content":"` + texts[0] + `"}`
	for i, text := range texts[1:] {
		messages += `,{"role":"` + []string{"user", "assistant"}[i%2] + `","content":"` + text + `"}`
	}
	body := `{"model":"` + double.ChatModel + `","messages":[` + messages + `]}`
	request, err := http.NewRequestWithContext(c.t.Context(), http.MethodPost, c.base+"/v1/chat/completions", strings.NewReader(body))
	rig.Must(c.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + double.Key}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	rig.Must(c.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	rig.Must(c.t, err)
	rig.Holds(c.t, answer, want, true)
}

func TestReplay(t *testing.T) {
	const key = "ghp_" + "Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hy3Pf5Gs0JaUe2T"
	const titler, title = "You name conversations.", "Name this one, whose key is " + key
	h := newHome(t)
	h.double.Queue(double.Reply{Text: "One."}, double.Reply{Text: "A title."}, double.Reply{Text: "Two."}, double.Reply{Text: "Three."})
	c := h.caller(t, "record", "--no-open", "--upstream", h.double.URL)
	c.ask("One.", "Today is 2026-12-30.", "Count.")
	c.ask("A title.", titler, title)
	c.ask("Two.", "Today is 2026-12-30.", "Count.", "One.", "Go on.")
	c.answer("", "\x03")
	c.ends(0, "Recorded 3 calls.")
	id, file := regexp.MustCompile(`glassbox replay (\S+)`).FindStringSubmatch(c.printed)[1], filepath.Join(h.dir, "run.json")
	h.run("export "+id+" -o "+file, "", 0, "Masked 1 key")
	exported, err := os.ReadFile(file)
	rig.Must(t, err)
	rig.Holds(t, exported, `"linked":[[`, true)
	rig.Holds(t, exported, key, false)

	// Elsewhere, on another day and in another order. The agent's status is the command's.
	const today = "Today is 2027-01-02."
	elsewhere := t.TempDir()
	ci := h.with("GLASSBOX_HOME=" + elsewhere)
	agent := ci.shell(`echo "base URL to $OPENAI_BASE_URL, Press"; read status; exit $status`)
	c = ci.caller(t, "replay", file, "--", agent)
	c.ask("A title.", titler, title)
	c.ask("One.", today, "Count.")
	c.ask("Two.", today, "Count.", "One.", "Go on.")
	c.answer("", "7\n")
	c.ends(7, "Replayed 3 calls.")
	stored, err := os.ReadDir(elsewhere)
	rig.Must(t, err)
	rig.Equal(t, len(stored), 0)

	c = h.caller(t, "replay", id, "--", agent)
	c.ask("One.", today, "Count.")
	c.answer("", "0\n")
	c.ends(3, "at step 2: it ended with 1 call")

	c = h.caller(t, "replay", id, "--listen", "0")
	c.ask("One.", today, "Count.")
	c.ask("left the recording at step 2", today, "Count.", "One.", "Go back.")
	c.ends(3, `recorded: "Go on."`)

	c = h.with("GLASSBOX_LOG_LEVEL=").caller(t, "replay", id, "--live-from", "2", "--listen", "0", "--upstream", h.double.URL)
	c.ask("One.", today, "Count.")
	c.ask("A title.", titler, title)
	c.ask("Three.", today, "Count.", "One.", "Go back.")
	c.answer("", "\x03")
	c.ends(0, "Recorded 1 live call as a new branch")
	rig.Equal(t, len(h.double.Requests()), 4)
	rig.Holds(t, c.printed, "INFO", false)
	h.run("replay "+id+" -- "+agent, "", 3, `Replaying the branch "live from step 2"`)

	h.run("replay "+id+" -- "+agent, "", 3, "No model call came through")
	h.run("replay "+id+" --live-from 9 -- "+agent, "", 1, "has 2 steps")
	h.run("replay nothing.json -- "+agent, "", 1, "no file or session")
	h.run("replay "+h.write("bad.json", "{", 0o600)+" -- "+agent, "", 1, "JSON")
	h.run("replay "+id, "", 2, "write it as")
	h.run("replay "+id+" --live-from 2 --listen 0", "", 2, "needs --upstream")
}
