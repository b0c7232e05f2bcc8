package engine_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func calls(name string, args ...string) double.Reply {
	var reply double.Reply
	for _, a := range args {
		reply.Calls = append(reply.Calls, double.Call{Name: name, Args: a})
	}
	return reply
}

var sum = calls("calculator", `{"expression":"20+22"}`)

// funcTool is a tool named "probe".
type funcTool func(context.Context, tool.Call) (string, error)

func (funcTool) Def() session.ToolDef {
	return session.ToolDef{Name: "probe", Description: "A test's tool.", Schema: json.RawMessage(`{"type":"object"}`)}
}

func (f funcTool) Run(ctx context.Context, c tool.Call) (string, error) { return f(ctx, c) }

func beginWith(t *testing.T, o rig.Options, replies ...double.Reply) (*rig.Rig, *rig.Direct) {
	t.Helper()
	t.Parallel()
	r := rig.New(t, o)
	r.Double.Queue(replies...)
	c := r.NewSession()
	c.Say("Go")
	c.Step()
	return r, c
}

func asking(n int) func(wire.State) bool {
	return func(s wire.State) bool { return len(s.Questions) == n }
}

func TestCallsWaitThenRunTogetherThenPauseAgain(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	meet := funcTool(func(_ context.Context, c tool.Call) (string, error) {
		both.Done()
		both.Wait()
		return "got " + string(c.Args), nil
	})
	r, c := beginWith(t, rig.Options{Tools: []tool.Tool{meet}}, calls("probe", `{"n":1}`, `{"n":2}`))
	rig.Equal(t, c.State.Next, wire.Next{Action: "tools", WaitingIDs: c.Last().CardIDs})
	rig.Equal(t, c.State.Totals.ToolCalls, 0)

	from := len(c.Seen)
	step := c.Step()
	rig.Equal(t, c.Types(from), []string{
		"step:start", "state:updated", "tool:executing", "tool:result", "state:updated", "tool:result", "state:updated", "step:complete", "ack",
	})
	rig.Equal(t, []string{step.Kind, step.ToolResults[0].Result, step.ToolResults[1].Result}, []string{"tools", `got {"n":1}`, `got {"n":2}`})
	rig.Equal(t, []any{len(r.Double.Requests()), c.State.Next.Action}, []any{1, "model"})
	rig.Equal(t, c.Step().Repairs, nil)
}

func TestAResultMovedOffstageIsRepairedAndNeverRunAgain(t *testing.T) {
	r, c := beginWith(t, rig.Options{}, sum)
	call, result := c.Last().CardIDs[0], c.Step().CardIDs[0]
	c.Offstage(result)
	step := c.Step()
	rig.Equal(t, []any{step.Kind, step.Status, repairKinds(step)}, []any{"model", "done", []string{"missing_result"}})
	rig.Holds(t, r.Double.Last().Body, `"42"`, false)

	c.Arrange(c.State.ContextIDs[0], result)
	step = c.Retry()
	rig.Equal(t, []any{step.Status, repairKinds(step)}, []any{"done", []string{"orphan_result"}})
	rig.Holds(t, r.Double.Last().Body, c.Card(call).Metadata.CallID, false)
	rig.Equal(t, c.State.Totals.ToolCalls, 1)
}

func TestAnEditedCallStillWaitsAndRetryRunsItAsEdited(t *testing.T) {
	_, c := beginWith(t, rig.Options{}, sum)
	edit := func(args string) wire.Command {
		return engine.CardEdit{CardID: c.State.ContextIDs[1], Content: &args}
	}
	c.Refuse(fault.BadRequest, edit("six times seven"))
	c.Do(edit(`{"expression":"2*3"}`))
	rig.Equal(t, c.Step().ToolResults[0].Result, "6")

	c.Do(edit(`{"expression":"2*4"}`))
	rig.Equal(t, c.State.Next.Action, "model")
	rig.Equal(t, c.Retry().ToolResults[0].Result, "8")
	rig.Equal(t, c.Context()[1:], []string{`tool-call: {"expression":"2*4"}`, "tool-result: 8"})

	c.Offstage(c.State.ContextIDs[1])
	c.Refuse(fault.NothingToRetry, retry)
}

func TestABadCallRunsNothingAndTellsTheModelWhy(t *testing.T) {
	reply := double.Reply{Calls: []double.Call{
		{Name: "made_up"}, {Name: "calculator", Args: `{"expression":`}, {Name: "current_time"}, {Name: "probe"},
	}}
	crash := funcTool(func(context.Context, tool.Call) (string, error) { panic("a bug") })
	_, c := beginWith(t, rig.Options{Tools: []tool.Tool{crash}}, reply)
	c.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator", "probe"}})
	results := c.Step().ToolResults
	for i, want := range []string{"no tool", "valid JSON", "switched off", "crashed"} {
		rig.Holds(t, results[i].Result, want, true)
		rig.Equal(t, results[i].IsError, true)
	}
	rig.Equal(t, c.Step().Status, "done")
}

func TestALongResultIsCutWithAMarkAndKeptWhole(t *testing.T) {
	long := strings.Repeat("é filler words. ", 4000) + "\n\nThe zebra is last."
	probe := funcTool(func(context.Context, tool.Call) (string, error) { return long, nil })
	_, c := beginWith(t, rig.Options{Tools: []tool.Tool{probe}}, calls("probe", ""), calls("search_documents", `{"query":"zebra"}`))
	step := c.Step()
	rig.Holds(t, step.ToolResults[0].Result, "[Cut after 30000 of 68020 bytes", true)
	rig.Equal(t, c.Card(step.CardIDs[1]).Content, long)
	rig.Equal(t, len(c.State.ContextIDs), 3)
	c.Step()
	rig.Holds(t, c.Step().ToolResults[0].Result, "The zebra is last.", true)
}

func TestAToolPlayedByHand(t *testing.T) {
	r, c := begin(t, calls("oracle", `{"q":1}`, `{"q":2}`))
	oracle := session.ToolDef{Name: "oracle", Description: "Knows <all>.", Schema: json.RawMessage(`{"type": "object", "description": "a<b"}`)}
	c.Do(engine.SettingsUpdate{CustomTools: []session.ToolDef{oracle}, EnabledTools: []string{"oracle"}})
	c.Say("Ask")
	asked := c.Step().ToolCalls
	rig.Holds(t, r.Double.Last().Body, `{"type":"object","description":"a<b"}`, true)
	answer := func(id, text string) wire.Command {
		return engine.ToolAnswer{CallID: id, Result: new(wire.Text(text))}
	}

	c.Do(answer(asked[0].CallID, "ahead of time"))
	running := c.Start(execute)
	c.WaitFor(asking(1))
	rig.Equal(t, r.Join(c.State.SessionID).State.Questions[0].CardID, asked[1].CardID)
	rig.Equal(t, c.Try(answer("nobody", "x")).Code, fault.NotFound)
	c.Do(answer(asked[1].CardID, ""))
	c.Await(running)
	rig.Equal(t, c.Context()[3:], []string{"tool-result: ahead of time", "tool-result: "})

	c.Start(retry)
	c.WaitFor(asking(2))
	c.Do(stop)
	rig.Equal(t, []any{c.Last().Status, len(c.State.Questions)}, []any{"cancelled", 0})
	rig.Equal(t, c.Step().Status, "done")

	c.Do(engine.SettingsUpdate{CustomTools: []session.ToolDef{}})
	rig.Equal(t, c.State.EnabledTools, nil)
}

func TestContinueThroughToolsGoesOnUntilAnAnswerOrTheLimit(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Hooks: []engine.Hook{harness.RunLimit{Steps: 6}}})
	r.Double.Queue(sum, sum, double.Reply{Text: "Done."})
	c := r.NewSession()
	c.Do(engine.SettingsUpdate{ThroughTools: new(true)})
	c.Say("Go")
	rig.Equal(t, []any{c.Step().StepNumber, c.State.Running, c.Context()[5]}, []any{6, false, "assistant: Done."})

	r.Double.Respond(func(double.Seen) double.Reply { return sum })
	c.Say("Loop")
	id := c.Start(execute)
	rig.Equal(t, rig.Until[wire.Error](c.Client).Code, fault.LimitReached)
	rig.Equal(t, c.Await(id).Code, "")
	rig.Equal(t, []any{c.Last().StepNumber, c.State.Running}, []any{13, false})

	c = r.Another().Join(c.State.SessionID)
	rig.Equal(t, c.State.Halted.Code, fault.LimitReached)
	c.Say("Go on")
	rig.Equal(t, c.State.Halted.Code, "")
}

type rule struct {
	engine.NoHook
	verdict engine.Verdict
}

func (r rule) BeforeTool(engine.View, *session.Card) engine.Verdict { return r.verdict }

func (rule) AfterStep(_ engine.View, produced []session.Card) []engine.Reminder {
	if produced[0].Content != "42" {
		return nil
	}
	return []engine.Reminder{{Author: "checker", Text: "Check that sum."}}
}

func TestHooksAskPermissionAndAddOnlyVisibleCards(t *testing.T) {
	careful := rule{verdict: engine.Verdict{Ruling: engine.Ask, Reason: "Sums are risky."}}
	r, c := beginWith(t, rig.Options{Hooks: []engine.Hook{engine.NoHook{}, careful}}, sum)
	decide := func(step wire.Command, approve bool) {
		running := c.Start(step)
		c.WaitFor(asking(1))
		q := c.State.Questions[0]
		rig.Equal(t, []string{q.Kind, q.Reason}, []string{"permission", "Sums are risky."})
		c.Refuse(fault.BadRequest, engine.ToolAnswer{CallID: q.CallID, Result: new(wire.Text("7"))})
		c.Do(engine.ToolAnswer{CallID: q.CallID, Approve: &approve})
		c.Await(running)
	}
	decide(execute, false)
	rig.Holds(t, c.Last().ToolResults[0].Result, "did not allow", true)
	decide(retry, true)
	rig.Equal(t, c.Context()[2:], []string{"tool-result: 42", "reminder: Check that sum."})

	reminder := c.Card(c.State.ContextIDs[3])
	rig.Equal(t, reminder.Metadata.Author, "checker")
	c.Step()
	rig.Holds(t, r.Double.Last().Body, "Check that sum.", true)
	c.Offstage(reminder.ID)
	c.Retry()
	rig.Holds(t, r.Double.Last().Body, "Check that sum.", false)
}
