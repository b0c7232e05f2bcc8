package engine_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

func onPostgres(url string) map[string]string { return map[string]string{"GLASSBOX_DATABASE_URL": url} }

func TestAnotherServerSeesEveryChunkOnce(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("and so on, ", 300) + "to the end"
	r := rig.New(t, rig.Options{Set: onPostgres(pgtest.Database(t))})
	r.Double.Queue(double.Reply{Text: long, Hold: true}, double.Reply{Text: "Over at once"}, calls("calculator", `{"expression":"6*7"}`))
	a, other := r.NewSession(), r.Another()
	early := other.Join(a.State.SessionID)
	a.Say("Go")
	running := a.Start(execute)
	rig.Until(early.Client, isText)
	late, alone := other.Join(a.State.SessionID), r.Another().Join(a.State.SessionID)
	rig.Until(late.Client, isText)
	rig.Until(alone.Client, isText)
	r.Double.Release()
	a.Await(running)
	for _, c := range []*rig.Direct{early, late, alone} {
		rig.Until[wire.StepComplete](c.Client)
		rig.Equal(t, []any{c.Streamed(0), c.State}, []any{long, a.State})
	}

	// Steps that end before any batch is due, and one that only tells of tools.
	here, there := len(a.Seen), len(early.Seen)
	a.Retry()
	a.Retry()
	a.Step()
	rig.Until(early.Client, func(m wire.StepComplete) bool { return m.Step.Kind == "tools" })
	rig.Equal(t, early.Types(there), slices.DeleteFunc(a.Types(here), func(name string) bool { return name == "ack" }))
	rig.Equal(t, early.Streamed(there), "Over at once")
}

func TestACommitWhoseAnswerIsLostIsStoredOnce(t *testing.T) {
	t.Parallel()
	proxy := pgtest.NewProxy(t, pgtest.Database(t))
	var ran atomic.Int32
	probe := funcTool(func(context.Context, tool.Call) (string, error) {
		ran.Add(1)
		return "the tool's result", nil
	})
	r := rig.New(t, rig.Options{Set: onPostgres(proxy.URL), Tools: []tool.Tool{probe}})
	// Two calls, so that one result is committed while the step still runs.
	r.Double.Queue(double.Reply{Calls: []double.Call{{Name: "probe"}, {Name: "probe"}}}, double.Reply{Text: "The last word"})
	c := r.NewSession()

	send := wire.Envelope{ID: "send", Command: engine.MessageSend{Content: new("Only once")}}
	proxy.LoseAnswer("Only once")
	rig.Holds(t, c.Refuse(fault.NotSaved, send), "cannot be reached", true)
	c.Do(send)
	c.Step()
	for _, text := range []string{"the tool's result", "The last word"} {
		proxy.LoseAnswer(text)
		rig.Equal(t, []any{c.Step().Status, proxy.Lost(), c.State.Unsaved}, []any{"done", true, ""})
	}

	results := 0
	later := r.Another().Join(c.State.SessionID)
	for _, e := range later.Session.Export().Events {
		if _, ok := e.Body.(*session.ToolFinished); ok {
			results++
		}
	}
	rig.Equal(t, []int{len(later.Context()), results, int(ran.Load()), r.Engine.Stats().Unsaved}, []int{6, 2, 2, 0})
	rig.Equal(t, later.State, c.State)
}

func TestDrainingLetsAStepEndAndStartsNoOther(t *testing.T) {
	first := calls("calculator", `{"expression":"6*7"}`)
	first.Text, first.Hold = "One moment", true
	r, c := begin(t, first)
	c.Do(engine.SettingsUpdate{ThroughTools: new(true)})
	c.Say("Go")
	running := c.Start(execute)
	rig.Until(c.Client, isText)
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	r.Engine.Drain(impatient)
	rig.Equal(t, r.Engine.Stats().Running, 1)

	r.Double.Release()
	r.Engine.Drain(t.Context())
	stats := r.Engine.Stats()
	c.Await(running)
	rig.Equal(t, []any{c.Last().Kind, c.Last().Status, stats.Running}, []any{"model", "done", 0})
	rig.Equal(t, stats.Steps[engine.Ending{Kind: session.ModelStep, Status: session.Done}].Count, 1)
	c.Refuse(fault.ShuttingDown, execute)
}
