package regression

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/experiment"
)

// likelyOutput is how many tokens a first reply is expected to have, if the request allows as many.
const likelyOutput = 2000

// run is one test on one model. It is a session of one step, with a take for each call. No tool is run.
type run struct {
	Runner
	Result
	budget *budget
	// ownServer is held for a whole test on the person's own server, which answers one call at a time and caches only the last.
	ownServer *sync.Mutex
	publish   func()

	test    *Test
	session *engine.Session
	// expected is what the next call should cost at most.
	expected Spent
}

func (r *run) conduct(ctx context.Context) {
	began := time.Now()
	verdict, err := r.decide(ctx)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		verdict, r.Reason = Error, "Glassbox was stopped before this test ended."
	case fault.Is(err, fault.OverBudget):
		verdict, r.Reason = Undecided, err.Error()
	default:
		verdict, r.Reason = Error, err.Error()
	}
	r.Verdict, r.DurationMs = verdict, time.Since(began).Milliseconds()
	if r.session != nil {
		if err := r.label(context.WithoutCancel(ctx)); err != nil {
			r.Engine.Log.Warn("a test's session was not given its verdict", "session", r.SessionID, "error", err)
		}
		r.session.Release()
	}
	r.publish()
}

func (r *run) decide(ctx context.Context) (verdict Verdict, err error) {
	if r.test, err = Load(r.File); err != nil {
		return "", err
	}
	r.Check, r.PassRate = r.test.Check.Will(), r.test.rate
	if r.Model == "" {
		if r.Model, err = r.modelOf(ctx, r.test); err != nil {
			return "", err
		}
	}
	r.publish()
	if err := model.NeedsLive("A test", r.Model); err != nil {
		return "", err
	}
	m, err := r.Engine.Models.Resolve(ctx, r.Model)
	if err != nil {
		return "", err
	}
	if cache := m.Info().Cache; cache != nil && cache.LastOnly {
		r.ownServer.Lock()
		defer r.ownServer.Unlock()
	}
	if err := r.open(ctx, m.Info().Price); err != nil {
		return "", err
	}
	for verdict == "" {
		if err := r.call(ctx); err != nil {
			return "", err
		}
		r.publish()
		verdict = r.test.verdict(r.Passed, r.Runs-r.Passed)
	}
	if verdict == Undecided {
		r.Reason = fmt.Sprintf("The true rate is too near %g to tell within %d runs. Mend what makes it miss, lower pass_rate, or raise max_runs.", r.PassRate, r.test.maxRuns)
	}
	return verdict, nil
}

// open makes the session, and works out what its first call may cost.
func (r *run) open(ctx context.Context, price *model.Price) (err error) {
	t := r.test
	from := kit.Start{Title: r.title("started"), Model: r.Model, Origin: &session.Origin{
		Kind: session.FromTest, Source: filepath.ToSlash(r.File),
		Notes: []string{fmt.Sprintf("At least %.4g%% of replies must %s.", 100*t.rate, r.Check)},
	}}
	if len(t.Betas) > 0 {
		from.Headers = []model.Header{{Name: betaHeader, Value: strings.Join(t.Betas, ",")}}
	}
	if r.SessionID, err = kit.BeginForeign(ctx, r.Engine, r.Owner, t.request, from); err != nil {
		return err
	}
	if r.session, err = r.Engine.Open(ctx, r.Owner, r.SessionID); err != nil {
		return err
	}
	r.session.Read(func(v engine.View) {
		if waiting := v.Session.Waiting(v.Session.Active); len(waiting) > 0 {
			err = fault.New(fault.NothingToAnswer, "The request ends with a call of %s that has no result, so there is nothing for a model to answer.", waiting[0].Metadata.ToolName)
		}
	})
	if err == nil && t.instructions != t.request.Instructions {
		err = r.do(ctx, engine.InstructionsUpdate{Instructions: &t.instructions})
	}
	if err != nil {
		return err
	}
	forecast, err := r.session.Forecast(ctx, "", false)
	output := min(cmp.Or(t.request.Tuning.MaxOutput, likelyOutput), likelyOutput)
	if r.expected = (Spent{Calls: 1, UnpricedTokens: forecast.Tokens + output}); price != nil {
		r.expected = Spent{Calls: 1, USD: (float64(forecast.Tokens)*price.Input + float64(output)*price.Output) / 1e6}
	}
	return err
}

// call takes the step once more and judges the reply. A call that fails ends the test: drawing again in its place could favour one kind of reply.
func (r *run) call(ctx context.Context) error {
	if err := r.budget.reserve(r.expected); err != nil {
		return err
	}
	var command wire.Command = engine.StepRetry{}
	if r.Runs == 0 {
		command = engine.StepExecute{}
	}
	var spent Spent
	var take session.Take
	var reply experiment.Trial
	err := r.do(ctx, command)
	if err == nil {
		r.session.Read(func(v engine.View) {
			takes := v.Session.Active.LastStep().Takes
			for _, made := range takes[r.Spent.Calls:] { // two, when the engine had to render the request again
				spent = spent.Plus(spentOn(made, r.expected))
			}
			take = *takes[len(takes)-1]
			reply = experiment.AsTrial(v.Session, &take)
		})
	}
	r.budget.settle(r.expected, spent)
	if r.Spent = r.Spent.Plus(spent); err != nil {
		return err
	}
	if r.Runs == 0 {
		r.expected = Spent{}
	}
	r.expected = Spent{1, max(r.expected.USD, spent.USD), max(r.expected.UnpricedTokens, spent.UnpricedTokens)}
	return r.judge(&take, reply.Reply())
}

func (r *run) judge(take *session.Take, reply check.Reply) error {
	missed := r.test.Check.Judge(reply).Missed
	switch {
	case take.Model != r.Model:
		return fault.New(fault.ProviderError, "%s could not be had, and the answer of %s does not count.", r.Model, take.Model)
	case take.ErrorCode == fault.ReplyRefused: // the model's own doing, and no outage
		missed = take.Error
	case take.Status != session.Done:
		return fault.New(take.ErrorCode, "%s", cmp.Or(take.Error, "The call did not finish."))
	case take.Truncated && strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0:
		missed = "The model reached its output limit before it said anything."
	}
	for _, repair := range take.Repairs {
		if !slices.Contains(r.Repairs, repair.Message) {
			r.Repairs = append(r.Repairs, repair.Message)
		}
	}
	if r.Runs++; missed == "" {
		r.Passed++
	} else if r.Failing == nil {
		r.Failing = failing(take.Number, missed, reply)
	}
	return nil
}

// failing blanks keys, since reports are kept in logs that others read.
func failing(take int, missed string, reply check.Reply) *FailingReply {
	var censor secret.Censor
	f := &FailingReply{Take: take, Text: censor.Text(reply.Text)}
	for _, call := range reply.Calls {
		f.Calls = append(f.Calls, check.Call{ToolName: call.ToolName, Args: censor.Text(call.Args)})
	}
	f.Missed = censor.Text(missed)
	return f
}

// do waits for a command's end, and stops its step when ctx ends.
func (r *run) do(ctx context.Context, command wire.Command) error {
	done := make(chan struct{})
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err := r.session.Do(ctx, command, func() { close(done) }); err != nil {
		return err
	}
	select {
	case <-done:
	case <-ctx.Done():
		if err := r.session.Do(context.WithoutCancel(ctx), engine.StepCancel{}, func() {}); err != nil {
			return err
		}
		<-done
	}
	return nil
}

// label leaves the session named for its verdict, and open at the failing reply.
func (r *run) label(ctx context.Context) error {
	if r.Failing != nil && r.Failing.Take != r.Spent.Calls {
		if err := r.do(ctx, engine.TakeSelect{StepNumber: 1, Take: r.Failing.Take}); err != nil {
			return err
		}
	}
	return r.do(ctx, engine.SessionRename{Name: r.title(fmt.Sprintf("%s, %d of %d", r.Verdict, r.Passed, r.Runs))})
}

func (r *run) title(state string) string {
	return fmt.Sprintf("Test %s: %s", clip.Line(filepath.Base(r.File), 50), state)
}
