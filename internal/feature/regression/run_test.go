package regression_test

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/feature/regression"
	"glassbox/internal/server"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func refund(amount string) double.Reply {
	return double.Reply{Calls: []double.Call{{Name: "refund", Args: `{"amount":` + amount + `}`}}}
}

// followsPrompt is a model that refunds in the unit that it is told.
func followsPrompt(seen double.Seen) double.Reply {
	if bytes.Contains(seen.Body, []byte("in cents")) {
		return refund("4999")
	}
	return refund("49.99")
}

func runnerOf(r *rig.Rig) regression.Runner {
	return regression.Runner{Engine: r.Engine, Owner: server.Owner, Jobs: 4, USD: regression.DefaultUSD, Tokens: regression.DefaultTokens, See: func(regression.Report, int) {}}
}

// refundTests writes that many copies of a test, with those lines at their top.
func refundTests(t *testing.T, n int, top string) (paths []string) {
	for range n {
		paths = append(paths, filepath.Join(regression.Project(t, "a.toml", top+regression.RefundTest), "a.toml"))
	}
	return paths
}

func TestThePromptFileDecidesAndNothingElseChanges(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	r.Double.Respond(followsPrompt)
	old := filepath.Join(regression.Project(t, "a.toml", regression.RefundTest, "system.md", "Amounts are in cents.\n"), "a.toml")
	got := runnerOf(r).Run(t.Context(), []string{old}).Results[0]
	rig.Equal(t, []any{got.Verdict, got.Rate(), got.Failing.String()}, []any{regression.Fail, "0 of 3 passed (0%), needs 90%", `refund({"amount":4999})`})
	rig.Equal(t, string(r.Double.Last().Body), regression.RefundRequest)

	got = runnerOf(r).Run(t.Context(), refundTests(t, 1, "betas = ['context-management-2025-06-27']\n")).Results[0]
	rig.Equal(t, []any{got.Verdict, got.Runs, len(r.Double.Requests())}, []any{regression.Pass, 34, 37})
	rig.Equal(t, string(r.Double.Last().Body), strings.Replace(regression.RefundRequest, "cents.", `dollars.\n`, 1))
	rig.Equal(t, r.Double.Last().Header.Get("anthropic-beta"), "context-management-2025-06-27")
}

func TestAnUnsteadyModelIsUndecidedAndItsSessionOpensAtTheMiss(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	var calls atomic.Int32
	r.Double.Respond(func(double.Seen) double.Reply {
		if calls.Add(1)%2 == 0 {
			return refund("4999")
		}
		return refund("49.99")
	})
	got := runnerOf(r).Run(t.Context(), refundTests(t, 1, "pass_rate = 0.5\nmax_runs = 20\n")).Results[0]
	rig.Equal(t, []any{got.Verdict, got.Runs < 20, got.Failing.Take}, []any{regression.Undecided, true, 2})
	s, err := r.Engine.Open(t.Context(), server.Owner, got.SessionID)
	rig.Must(t, err)
	defer s.Release()
	s.Read(func(v engine.View) {
		rig.Equal(t, v.Session.Active.LastStep().Selected, 2)
		rig.Holds(t, v.Session.Title, "Test a.toml: undecided", true)
	})
}

func TestAnOutageIsAnErrorAndARefusalAMiss(t *testing.T) {
	outage := double.Reply{Status: 529, RetryAfter: "0"}
	for name, row := range map[string]struct {
		options rig.Options
		then    double.Reply
		want    regression.Verdict
	}{
		"outage":      {then: outage, want: regression.Error},
		"refused key": {then: double.Reply{Status: 401}, want: regression.Error},
		"fallback":    {options: rig.Options{Set: map[string]string{"GLASSBOX_FALLBACK_MODEL": "openai/" + double.GPTModel}}, then: outage, want: regression.Error},
		"refusal":     {then: double.Reply{Refusal: "No."}, want: regression.Fail},
		"no words":    {then: double.Reply{Truncated: true}, want: regression.Fail},
	} {
		t.Run(name, func(t *testing.T) {
			r := apprig.New(t, row.options)
			r.Double.Queue(double.Reply{Text: "Done."})
			r.Double.Respond(func(seen double.Seen) double.Reply {
				if seen.Format != "anthropic" {
					return double.Reply{Text: "Done."}
				}
				return row.then
			})
			dir := regression.Project(t, "a.toml", "request = 'refund.json'\ncheck.omits = ['sorry']")
			got := runnerOf(r).Run(t.Context(), []string{filepath.Join(dir, "a.toml")}).Results[0]
			rig.Equal(t, []any{got.Verdict, got.Passed}, []any{row.want, 1})
		})
	}
}

func TestAModelThatIsNotSetUpIsNotReplaced(t *testing.T) {
	r := apprig.New(t, rig.Options{Unset: []string{"ANTHROPIC_API_KEY"}, Set: map[string]string{"GLASSBOX_MODEL": "openai/" + double.GPTModel}})
	got := runnerOf(r).Run(t.Context(), refundTests(t, 1, "")).Results[0]
	rig.Equal(t, []any{got.Verdict, len(r.Double.Requests())}, []any{regression.Error, 0})
	rig.Holds(t, got.Reason, "The request is for anthropic/claude-sonnet-5-5.", true)
}

func TestTestsRunAtOnceWithinOneLimit(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	var first sync.WaitGroup
	var calls atomic.Int32
	first.Add(4)
	r.Double.Respond(func(double.Seen) double.Reply {
		if calls.Add(1) <= 4 { // none is answered until all four have come
			first.Done()
			first.Wait()
		}
		return refund("49.99")
	})
	runner := runnerOf(r)
	runner.USD = 0.04
	report := runner.Run(t.Context(), refundTests(t, 4, "pass_rate = 0.99\n"))
	rig.Equal(t, []any{report.Count(regression.Undecided), report.Spent.Calls}, []any{4, len(r.Double.Requests())})
	if rig.Holds(t, report.Results[0].Reason, "--budget", true); report.Spent.USD > 0.0401 || report.Spent.USD < 0.035 {
		t.Errorf("spent $%g of $0.04", report.Spent.USD)
	}
}

func TestAnUnknownPriceIsLimitedInTokens(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	r.Double.Respond(followsPrompt)
	runner := runnerOf(r)
	runner.Tokens, runner.Models = 1000, []string{"compatible/" + double.ChatModel}
	got := runner.Run(t.Context(), refundTests(t, 1, "")).Results[0]
	rig.Equal(t, []any{got.Verdict, got.Runs > 0, got.Spent.UnpricedTokens <= 1000, len(got.Repairs)}, []any{regression.Undecided, true, true, 1})
	rig.Holds(t, got.Reason, "--budget-tokens", true)
}

func TestStoppingEndsTheCallAndGivesNoVerdict(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	r.Double.Queue(double.Reply{Text: "One moment", Hold: true})
	ctx, stop := context.WithCancel(t.Context())
	runner, paths, done := runnerOf(r), refundTests(t, 2, ""), make(chan regression.Report)
	runner.Jobs = 1
	go func() { done <- runner.Run(ctx, paths) }()
	r.Double.WaitHeld(t)
	stop()
	rig.Equal(t, []int{(<-done).Count(regression.Error), len(r.Double.Requests())}, []int{2, 1})
}
