package regression

import (
	"fmt"
	"strings"

	"glassbox/internal/core/check"
)

// Verdict is how a test ended.
type Verdict string

// The verdicts. Error says nothing of the model: the test could not be run to its end.
const (
	Pass      Verdict = "pass"
	Fail      Verdict = "fail"
	Undecided Verdict = "undecided"
	Error     Verdict = "error"
)

// Report is what glassbox test --json prints. Its results are in the order of the files, and for each file in that of the models.
type Report struct {
	Results []Result `json:"results"`
	Spent   Spent    `json:"spent"`
}

// Count is how many results have that verdict.
func (r Report) Count(v Verdict) (n int) {
	for _, result := range r.Results {
		if result.Verdict == v {
			n++
		}
	}
	return n
}

// Result is one test on one model.
type Result struct {
	File  string `json:"file"`
	Model string `json:"model,omitempty"`
	// Verdict is empty while it runs. Reason says why it is undecided, or what the error was.
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	// Check follows "the reply must".
	Check    string  `json:"check,omitempty"`
	PassRate float64 `json:"passRate,omitempty"`
	// Passed counts the Runs whose reply held the check.
	Passed int `json:"passed"`
	Runs   int `json:"runs"`
	// Failing is the first reply that did not.
	Failing *FailingReply `json:"failing,omitempty"`
	// Repairs say how the request that was sent differs from the file's, besides its model and instructions.
	Repairs    []string `json:"repairs,omitempty"`
	SessionID  string   `json:"sessionId,omitempty"`
	Spent      Spent    `json:"spent"`
	DurationMs int64    `json:"durationMs"`
}

// FailingReply is a take of the session's step, with keys blanked.
type FailingReply struct {
	Take   int          `json:"take"`
	Missed string       `json:"missed"`
	Text   string       `json:"text,omitempty"`
	Calls  []check.Call `json:"calls,omitempty"`
}

// String gives its text and then each call.
func (f FailingReply) String() string {
	lines := []string{f.Text}
	for _, call := range f.Calls {
		lines = append(lines, call.ToolName+"("+call.Args+")")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Rate sets the runs against what is needed.
func (r Result) Rate() string {
	if r.Runs == 0 {
		return "no runs"
	}
	return fmt.Sprintf("%d of %d passed (%d%%), needs %.4g%%", r.Passed, r.Runs, 100*r.Passed/r.Runs, 100*r.PassRate)
}

// Details explains a result that is no pass, a paragraph to an item.
func (r Result) Details() (items []string) {
	if r.Verdict != Pass && r.Reason != "" {
		items = append(items, r.Reason)
	}
	if f := r.Failing; f != nil && (r.Verdict == Fail || r.Verdict == Undecided) {
		items = append(items, "The reply must "+r.Check+".", fmt.Sprintf("Take %d: %s", f.Take, f.Missed))
		if reply := f.String(); reply != "" {
			items = append(items, "> "+strings.ReplaceAll(reply, "\n", "\n> "))
		}
	}
	return items
}
