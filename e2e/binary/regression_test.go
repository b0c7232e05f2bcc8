//go:build unix

package binary

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"glassbox/internal/feature/regression"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestTheTestCommand(t *testing.T) {
	h := newHome(t).project()
	write := func(name, text string) { rig.Must(t, os.WriteFile(filepath.Join(h.cwd, name), []byte(text), 0o644)) }
	h.run("test", "", 1, "there is no test in")
	h.run("test --jobs 0", "", 2, "--jobs must be")

	write("ask.json", `{"model":"claude-sonnet-5-5","max_tokens":99,"messages":[{"role":"user","content":"Capital of France?"}]}`)
	write("capital.toml", "request = 'ask.json'\npass_rate = 0.5\n[check]\nsays = ['Paris']\n")
	h.double.Respond(func(seen double.Seen) double.Reply {
		if seen.Format == "anthropic" {
			return double.Reply{Text: "Paris."}
		}
		return double.Reply{Text: "Lyon <b>\x1b[2J"}
	})
	h.run("test", "", 0, `^PASS +capital.toml +anthropic/claude-sonnet-5-5 +6 of 6 passed`, `^1 passed\. Spent: 6 calls, \$`)

	both := " --model " + rig.Claude + " --model openai/" + double.GPTModel
	h.run("test --junit out/report.xml"+both, "", 3, `^capital.toml +pass 6/6 +fail 0/8$`, `^Passed +1 of 1 +0 of 1$`, `^    > Lyon <b>\\x1b\[2J$`)
	var junit struct {
		Failures int      `xml:"failures,attr"`
		Texts    []string `xml:"testsuite>testcase>failure"`
	}
	data, err := os.ReadFile(filepath.Join(h.cwd, "out/report.xml"))
	rig.Must(t, err)
	rig.Must(t, xml.Unmarshal(data, &junit))
	rig.Equal(t, []int{junit.Failures, len(junit.Texts)}, []int{1, 1})
	rig.Holds(t, junit.Texts[0], "Lyon <b>", true)

	// The fallback model would answer, and fail the test.
	h.double.Respond(func(seen double.Seen) double.Reply {
		if seen.Format != "anthropic" {
			t.Error("the fallback model was called")
		}
		return double.Reply{Status: 529, RetryAfter: "0"}
	})
	write("wrong.toml", "request = 'ask.json'\n[check]\nsay = ['Paris']\n")
	out, _ := h.with("GLASSBOX_FALLBACK_MODEL=openai/"+double.GPTModel).start("test", "--json").finish(1)
	var report regression.Report
	rig.Must(t, json.Unmarshal([]byte(out), &report))
	rig.Equal(t, report.Count(regression.Error), 2)
	rig.Holds(t, report.Results[1].Reason, `wrong.toml:3: A check has no field "say"`, true)
	h.run("sessions", "", 0, "Test capital.toml: fail, 0 of 8")
}
