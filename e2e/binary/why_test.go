//go:build unix

package binary

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func numbered(format string, n int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprintf(format, i+1))
	}
	return texts
}

// The limits are those of docs/evidence.md, for a model that always follows its cause.
func TestWhyFindsEachKindOfCauseWithinItsCalls(t *testing.T) {
	for _, row := range []struct {
		name, kind   string
		lines, cards int
		// clues are what the model looks for, and the causes in the order in which they are named.
		clues []string
		most  int
	}{
		{"one of 12", "alone", 1, 12, []string{"Note [5]."}, 40},
		{"one of 200", "alone", 1, 200, []string{"Note [133]."}, 60},
		{"either of two in 12", "either", 1, 12, []string{"Note [3].", "Note [9]."}, 70},
		{"either of two in 200", "either", 1, 200, []string{"Note [20].", "Note [171]."}, 90},
		{"two together in 40", "together", 1, 40, []string{"Note [31].", "Note [8]."}, 90},
		{"one line of 120", "alone", 120, 1, []string{"Rule [57]."}, 70},
	} {
		t.Run(row.name, func(t *testing.T) {
			h := newHome(t)
			rules := []double.Rule{{IfHolds: row.clues, Reply: double.Reply{Text: "A salad."}}}
			for _, clue := range row.clues {
				if row.kind == "either" {
					rules = append(rules, double.Rule{IfHolds: []string{clue}, Reply: rules[0].Reply})
				}
			}
			h.double.Follow(rules...)
			c := h.serve().session("")
			c.Do(engine.InstructionsUpdate{Instructions: new(strings.Join(numbered("Rule [%d].", row.lines), "\n"))})
			for _, text := range append(numbered("Note [%d].", row.cards), "What shall I cook?") {
				c.Say(text)
			}
			c.Step()

			out, _ := h.start("why", c.State.SessionID, "--says", "salad", "--json").finish(0)
			var why experiment.Attribution
			rig.Must(t, json.Unmarshal([]byte(out), &why))
			var named []string
			for _, part := range why.Causes[0].Parts {
				named = append(named, part.Text)
			}
			rig.Equal(t, []any{why.Causes[0].Kind, named, why.Calls}, []any{row.kind, row.clues, len(h.double.Requests()) - 1})
			if t.Logf("%d calls", why.Calls); why.Calls > row.most {
				t.Errorf("more than %d", row.most)
			}
		})
	}
}

func TestWhyExplainsARecordedAgentsArgument(t *testing.T) {
	h := newHome(t)
	const request = `{"model":"claude-sonnet-5-5", "max_tokens":99, "metadata":{"user_id":"u1"}, "system":"Be kind.\nAmounts are in \u001b[2J cents.\nSign off.",` +
		`"tools":[{"name":"refund","description":"Refunds.","input_schema":{"type":"object"}}], "messages":[{"role":"user","content":"Refund my $49.99."}]}`
	h.double.Follow(double.Rule{IfHolds: []string{"cents"}, Reply: calls("refund", `{"amount":4999}`)}, double.Rule{Reply: calls("refund", `{"amount":49.99}`)})
	term := h.terminal("record", "--no-open", "--upstream", h.double.URL)
	term.answer("Press Ctrl+C to stop.", "")
	base := regexp.MustCompile(`base URL to (\S+),`).FindStringSubmatch(term.printed)[1]
	post, err := http.NewRequestWithContext(t.Context(), http.MethodPost, base+"/v1/messages", strings.NewReader(request))
	rig.Must(t, err)
	post.Header = http.Header{"Content-Type": {"application/json"}, "X-Api-Key": {double.Key}, "Anthropic-Version": {"2023-06-01"}}
	res, err := http.DefaultClient.Do(post)
	rig.Must(t, err)
	rig.Must(t, res.Body.Close())
	term.answer("", "\x03")
	term.ends(0, "Recorded 1 call.")
	id, dir := h.lastSession(), t.TempDir()

	_, notes := h.start("why", id, "--calls", "refund", "--dry-run").finish(0)
	rig.Holds(t, notes, "Why refund? Step 1. At most 1", true)
	_, notes = h.start("why", id, "--says", "x", "--arg", "amount=1").finish(2)
	rig.Holds(t, notes, "--arg goes with --calls", true)
	rig.Equal(t, len(h.double.Requests()), 1)

	out, notes := h.start("why", id, "--calls", "refund", "--arg", "amount=4999", "--requests", dir).finish(0)
	t.Log(notes, out)
	rig.Holds(t, notes, "confirming on fresh runs: line 2 of the instructions", true)
	rig.Holds(t, out, "With it, 5 of 5 fresh runs asked for refund with amount = 4999. Without it, 0 of 5 did.", true)
	rig.Holds(t, out, "\x1b", false)
	names, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	for i, want := range []string{request, strings.Replace(request, `Amounts are in \u001b[2J cents.\n`, "", 1)} {
		got, err := os.ReadFile(names[i])
		rig.Must(t, err)
		rig.Equal(t, string(got), want)
	}

	h.double.Queue(double.Reply{Status: 400, Error: "Not today."})
	_, notes = h.start("why", id, "--calls", "refund").finish(1)
	rig.Holds(t, notes, "Not today.", true)
}

func TestWhyOnACodingSessionRunsNoTool(t *testing.T) {
	h := newHome(t).project()
	rig.Must(t, os.WriteFile(filepath.Join(h.cwd, "notes.txt"), []byte("Build with make.\nAlways leave a stamp.\nTest often.\n"), 0o644))
	stamp := calls("write_file", `{"path":"stamp","content":"1"}`)
	h.double.Queue(calls("read_file", `{"path":"notes.txt"}`), stamp, double.Reply{Text: "Done."})
	h.start("run", "--no-verify", "Look around").finish(0)
	rig.Must(t, os.Remove(filepath.Join(h.cwd, "stamp")))

	h.double.Follow(double.Rule{IfHolds: []string{"leave a stamp"}, Reply: stamp})
	out, _ := h.start("why", h.lastSession(), "--calls", "write_file").finish(0)
	t.Log(out)
	rig.Holds(t, out, "Always leave a stamp.", true)
	rig.Holds(t, out, "(a result of read_file)", true)
	_, err := os.Stat(filepath.Join(h.cwd, "stamp"))
	rig.Equal(t, os.IsNotExist(err), true)
}
