package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const (
	fillDisk = `CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END`
	freeDisk = `DROP TRIGGER full`
)

func TestARepeatedIDIsAcknowledgedAndNotAppliedAgain(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "One answer", Hold: true})
	step := wire.Envelope{ID: "step", Command: engine.StepExecute{}}
	c.Refuse(fault.NothingToAnswer, step)
	send := wire.Envelope{ID: "send", Command: engine.MessageSend{Content: new("once")}}
	c.Do(send)
	c.Do(send)
	c.Refuse(fault.IDReused, wire.Envelope{ID: "send", Command: engine.MessageSend{Content: new("twice")}})

	c.Start(step)
	rig.Until(c.Client, isText)
	again := r.Join(c.State.SessionID)
	again.Start(step)
	r.Double.Release()
	again.Await("step")
	rig.Equal(t, again.Last().Status, "done")

	r.Close()
	later := r.Another().Join(c.State.SessionID)
	later.Do(send)
	later.Do(step)
	rig.Equal(t, later.Context(), []string{"user: once", "assistant: One answer"})
	rig.Equal(t, len(r.Double.Requests()), 1)
}

func TestNothingIsPublishedOrKeptThatWasNotSaved(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "Precious words", Hold: true})
	c.Say("Go")
	r.SQL(fillDisk)
	from, send := len(c.Seen), wire.Envelope{ID: "again", Command: engine.MessageSend{Content: new("refused")}}
	rig.Holds(t, c.Refuse(fault.NotSaved, send), "disk is full", true)
	c.Refuse(fault.NotSaved, execute)
	rig.Equal(t, []any{c.Types(from), len(r.Double.Requests())}, []any{[]string{"error"}, 0})
	rig.Equal(t, r.Join(c.State.SessionID).State, c.State)

	r.SQL(freeDisk)
	running := c.Start(execute)
	rig.Until(c.Client, isText)
	r.SQL(fillDisk)
	r.Double.Release()
	c.WaitFor(func(s wire.State) bool { return s.Unsaved != "" })
	rig.Equal(t, c.Last().Status, "running")
	rescued, err := session.Fold("copy", c.Session.Export().Events)
	rig.Must(t, err)
	rig.Equal(t, rescued.Lookup(rescued.Active.Context)[1].Content, "Precious words")

	r.SQL(freeDisk)
	c.Await(running)
	c.Do(send)
	rig.Equal(t, []any{c.State.Unsaved, c.Context()}, []any{"", []string{"user: Go", "assistant: Precious words", "user: refused"}})
}

func TestTwoProcessesNeverForkALog(t *testing.T) {
	r, a := begin(t)
	b := r.Another().Join(a.State.SessionID)
	var writers sync.WaitGroup
	for _, c := range []*rig.Direct{a, b} {
		writers.Go(func() {
			for i := range 25 {
				if err := c.Session.Do(t.Context(), engine.MessageSend{Content: new(fmt.Sprint(i))}, func() {}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	for _, c := range []*rig.Direct{a, b} {
		c.WaitFor(func(s wire.State) bool { return len(s.ContextIDs) == 50 })
	}
	rig.Equal(t, a.State, b.State)
}

func TestAnotherProcessIsBusyButCanAnswerAndStop(t *testing.T) {
	r, a := begin(t, calls("oracle", "", ""))
	a.Do(engine.SettingsUpdate{CustomTools: []session.ToolDef{{Name: "oracle"}}, EnabledTools: []string{"oracle"}})
	a.Say("Go")
	a.Step()
	b := r.Another().Join(a.State.SessionID)
	a.Start(execute)
	b.WaitFor(asking(2))
	b.Refuse(fault.Busy, execute)
	b.Do(engine.ToolAnswer{CallID: a.Last().CardIDs[0], Result: new(wire.Text("from afar"))})
	rig.Until[wire.ToolFinished](b.Client)
	b.Do(stop)
	rig.Equal(t, []string{b.Last().Status, b.Last().ToolResults[0].Result}, []string{"cancelled", "from afar"})
}

func TestALapsedLeaseInterruptsTheStepAndFencesItsHolder(t *testing.T) {
	entered, left := make(chan struct{}), make(chan struct{})
	stuck := funcTool(func(ctx context.Context, _ tool.Call) (string, error) {
		close(entered)
		<-ctx.Done()
		close(left)
		return "too late", nil
	})
	r, a := beginWith(t, rig.Options{Tools: []tool.Tool{stuck}}, calls("probe", ""))
	running := a.Start(execute)
	<-entered
	r.SQL(`UPDATE leases SET expires_at = 0, holder = 'a process that sleeps'`)

	b := r.Another().Join(a.State.SessionID)
	step := b.Last()
	rig.Equal(t, []any{step.ErrorCode, b.State.Next.Action}, []any{fault.Interrupted, "model"})
	rig.Holds(t, step.ToolResults[0].Result, "Interrupted", true)
	<-left
	a.Await(running)
	rig.Equal(t, a.State, b.State)
	rig.Equal(t, a.Step().Status, "done")
}

func TestClosingSavesARunningStep(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "Half said", Hold: true})
	c.Say("Go")
	c.Start(execute)
	rig.Until(c.Client, isText)
	r.Close()
	later := r.Another().Join(c.State.SessionID)
	rig.Equal(t, later.Last().ErrorCode, fault.Interrupted)
	rig.Holds(t, later.Card(later.Last().CardIDs[0]).Content, "Half", true)
	rig.Holds(t, later.Last().Error, "gone", false)
	rig.Equal(t, later.Retry().Status, "done")
}

func TestDeletingStopsTheStepAndTellsEveryone(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "Never finished", Hold: true})
	c.Say("Go")
	elsewhere := r.Another().Join(c.State.SessionID)
	running := c.Start(execute)
	rig.Until(c.Client, isText)
	rig.Must(t, c.Session.Delete(t.Context()))
	rig.Until[wire.SessionDeleted](c.Client)
	c.Await(running)
	rig.Until[wire.SessionDeleted](elsewhere.Client)
	rig.Equal(t, r.Double.WaitDone(t, 1).HungUp, true)
	c.Refuse(fault.NotFound, execute)
	rig.Equal(t, r.SQL(`SELECT (SELECT count(*) FROM events) + (SELECT count(*) FROM receipts) + (SELECT count(*) FROM leases)`), 0)
}

func TestSessionsBelongToTheirOwner(t *testing.T) {
	r, c := begin(t)
	_, err := r.Engine.Open(t.Context(), "someone else", c.State.SessionID)
	rig.Equal(t, fault.From(err).Code, fault.NotFound)
	list, err := r.Engine.List(t.Context(), "someone else", "")
	rig.Must(t, err)
	rig.Equal(t, list, nil)

	create := func(owner string) string {
		blank := r.Engine.Blank(t.Context(), owner)
		blank.CommandID = "same id"
		id, err := r.Engine.Create(t.Context(), blank)
		rig.Must(t, err)
		return id
	}
	mine := create(rig.Owner)
	rig.Equal(t, []bool{create(rig.Owner) == mine, create("someone else") == mine}, []bool{true, false})
}

func TestStorageGrowsLinearly(t *testing.T) {
	rig.Long(t)
	r, c := begin(t)
	r.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Reasoning: "Thinking it over.", Text: "Noted."} })
	size := func(rounds int) int {
		for range rounds {
			c.Say(fmt.Sprint(c.State.Seq, strings.Repeat(" words", 100)))
			// Putting each message first changes the request from its very start.
			ids := c.State.ContextIDs
			c.Arrange(append([]string{ids[len(ids)-1]}, ids[:len(ids)-1]...)...)
			c.Say("And?")
			c.Step()
		}
		export, err := json.Marshal(c.Session.Export())
		rig.Must(t, err)
		return len(export)
	}
	early, middle, late := size(10), size(25), size(10)
	if late-middle > early*5/4 {
		t.Fatalf("the first ten rounds took %d bytes, and the last ten %d", early, late-middle)
	}
}
