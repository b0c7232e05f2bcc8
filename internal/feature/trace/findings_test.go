package trace

import (
	"fmt"
	"strings"
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/testkit/logtest"
	"glassbox/internal/testkit/rig"
)

func TestFindings(t *testing.T) {
	type move = func(*logtest.Log)
	run := func(tool, text string, facts session.Facts) move {
		return func(l *logtest.Log) { l.Run(tool, fmt.Sprintf(`{"n":%d}`, len(facts.Changed)*int(l.Seq)), text, facts) }
	}
	call := func(reason string, sent, cached int) move {
		return func(l *logtest.Log) {
			l.Add(&session.StepStarted{Kind: session.ModelStep, Attempt: session.Attempt{Forecast: &session.CacheForecast{Reason: reason}}},
				&session.StepFinished{Outcome: session.Outcome{Status: session.Done, Usage: &session.Usage{InputTokens: sent, CacheReadTokens: cached}}})
		}
	}
	read, edit := run("read_file", "", session.Facts{}), run("edit_file", "", session.Facts{Changed: []string{"a.go"}})
	pass, refused := run("bash", "", session.Facts{Check: true, ExitCode: new(0)}), run("bash", "no", session.Facts{RefusedBy: "permission"})
	poll := run("check_agent", "", session.Facts{})
	for _, c := range []struct {
		name, want string
		moves      []move
	}{
		{"a third same call", "loop [1 3 5]", []move{read, read, read}},
		{"an edit in between", "", []move{read, read, edit, read, pass}},
		{"polling", "", []move{poll, poll, poll}},
		{"five edits and no check", "loop [2 4 6 8 10]", []move{edit, edit, edit, edit, edit, pass}},
		{"an edit after the check", "unverified_ending [6]", []move{edit, pass, edit}},
		{"one failure twice", "failed_call [2 4]", []move{refused, refused}},
		{"a long result", "oversized_result [2]", []move{run("bash", strings.Repeat("word", 5000), session.Facts{})}},
		{"a change that lost the cache", "cache_break [2]", []move{call("first", 1000, 0), call("changed", 1000, 0)}},
		{"a change that kept it", "", []move{call("first", 1000, 0), call("changed", 50, 950)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := logtest.New(t, session.Created{})
			for _, move := range c.moves {
				move(l)
			}
			var got []string
			for _, f := range traced(l).Findings {
				got = append(got, fmt.Sprint(f.Kind, " ", f.Steps))
			}
			rig.Equal(t, strings.Join(got, "; "), c.want)
		})
	}
}
