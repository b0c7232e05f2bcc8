package engine_test

import (
	"slices"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var throughTools = engine.SettingsUpdate{ThroughTools: new(true)}

func TestARunSharesCommitsAndTellsWhatSingleStepsWould(t *testing.T) {
	replies := []double.Reply{sum, sum, {Text: "Done."}}
	told := func(c *rig.Direct, from int) []string {
		return slices.DeleteFunc(c.Types(from), func(kind string) bool { return kind == "ack" })
	}
	r, single := begin(t, slices.Concat(replies, replies)...)
	single.Say("Go")
	from := len(single.Seen)
	for range 5 {
		single.Step()
	}
	want := told(single, from)

	c := r.NewSession()
	c.Do(throughTools)
	c.Say("Go")
	r.SQL(`CREATE TABLE commits (n); CREATE TRIGGER counting AFTER UPDATE OF seq ON sessions BEGIN INSERT INTO commits VALUES (1); END`)
	from = len(c.Seen)
	c.Step()
	rig.Equal(t, told(c, from), want)
	rig.Equal(t, c.Context(), single.Context())
	// Five steps would take ten alone. A model that is slow to resolve may cost two of the savings.
	if commits := r.SQL(`SELECT count(*) FROM commits`); commits < 6 || commits > 8 {
		t.Errorf("%d commits", commits)
	}
}

func TestAStepIsKeptWhenTheNextOneCannotBeSaved(t *testing.T) {
	r, c := begin(t, sum)
	c.Do(throughTools)
	c.Say("Go")
	r.SQL(`CREATE TRIGGER no_tools BEFORE INSERT ON events WHEN new.type = 'step.started' AND new.data ->> 'kind' = 'tools'
		BEGIN SELECT RAISE(ABORT, 'disk is full'); END`)
	id := c.Start(execute)
	rig.Equal(t, rig.Until[wire.Error](c.Client).Code, fault.NotSaved)
	c.Await(id)
	rig.Equal(t, []any{c.Last().Kind, c.Last().Status, c.State.Running, c.State.Next.Action}, []any{"model", "done", false, "tools"})
	rig.Equal(t, r.Another().Join(c.State.SessionID).State, c.State)
}
