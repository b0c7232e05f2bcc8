package engine_test

import (
	"encoding/json"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func instruct(text string) wire.Command {
	return engine.InstructionsUpdate{Instructions: &text}
}

func TestAForkStartsFromItsStepOrFromThePresent(t *testing.T) {
	_, c := begin(t, double.Reply{Text: "A1"}, double.Reply{Text: "A2"}, double.Reply{Text: "B1"})
	c.Do(instruct("then"))
	first := c.Say("Q1")
	c.Step()
	c.Do(instruct("now"))
	c.Say("Q2")
	c.Step()
	c.Offstage(first)
	main := c.State

	from := len(c.Seen)
	c.Do(engine.BranchCreate{Name: "early", FromStep: new(2)})
	rig.Equal(t, c.Types(from), []string{"session:state", "ack"})
	rig.Equal(t, []any{c.State.Instructions, c.Context(), len(c.State.Messages)}, []any{"then", []string{"user: Q1", "assistant: A1"}, 2})
	rig.Equal(t, c.State.Branches[1], wire.Branch{ID: c.State.ActiveBranchID, Name: "early", ParentBranchID: &main.BranchID, ForkStepIndex: 1})
	rig.Equal(t, c.Retry().Number, 2)

	c.Refuse(fault.Conflict, wire.Envelope{BranchID: main.BranchID, Command: engine.MessageSend{Content: new("lost")}})
	c.Refuse(fault.NotFound, engine.ContextUpdate{ContextIDs: main.ContextIDs})
	viewed, err := c.Session.State(main.BranchID)
	rig.Must(t, err)
	rig.Equal(t, []any{viewed.ContextIDs, len(viewed.Steps[1].Takes), viewed.ActiveBranchID}, []any{main.ContextIDs, 1, c.State.BranchID})

	c.Do(engine.BranchSwitch{BranchID: main.BranchID})
	rig.Equal(t, c.State.Steps, main.Steps)
	c.Do(engine.BranchCreate{Name: "present"})
	rig.Equal(t, []any{c.State.Instructions, c.State.ContextIDs, len(c.State.Steps)}, []any{"now", main.ContextIDs, 4})
	c.Do(engine.BranchCreate{Name: "blank", FromStep: new(0)})
	rig.Equal(t, []int{len(c.State.Messages), c.State.CurrentStepIndex}, []int{0, -1})
}

func TestANameThatGlassboxChoosesIsNumberedWhenTaken(t *testing.T) {
	s := &session.Session{Branches: []*session.Branch{{Name: "before step 1"}, {Name: "Before step 1 (2)"}}}
	for wanted, given := range map[string]string{"before step 1": "before step 1 (3)", "before step 2": "before step 2"} {
		fork, _ := engine.Fork(s, wanted, nil).(*session.BranchCreated)
		rig.Equal(t, fork.Name, given)
	}
}

func TestACallWaitsAgainOnAForkFromBeforeItRan(t *testing.T) {
	_, c := beginWith(t, rig.Options{}, sum)
	c.Offstage(c.Step().CardIDs...)
	c.Do(engine.BranchCreate{Name: "after"})
	rig.Equal(t, c.State.Next.Action, "model")
	c.Do(engine.BranchCreate{Name: "before", FromStep: new(2)})
	rig.Equal(t, c.State.Next.Action, "tools")
}

func TestRestoreGoesBackAndDestroysNothing(t *testing.T) {
	_, c := begin(t, double.Reply{Text: "A1"}, double.Reply{Text: "A1 again"})
	snapshot := func(name string) wire.Command {
		c.Do(engine.SnapshotCreate{Name: name})
		return engine.SnapshotRestore{SnapshotID: c.State.Snapshots[len(c.State.Snapshots)-1].ID}
	}
	undone := func() (marks []bool) {
		for _, s := range c.State.Steps {
			marks = append(marks, s.Undone)
		}
		return marks
	}
	c.Say("Q1")
	c.Step()
	early, before := snapshot("early"), c.State
	c.Retry()
	c.Do(instruct("later"))
	c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Chat), EnabledTools: []string{}})
	c.Say("Q2")
	late := snapshot("late")
	c.Do(engine.BranchCreate{Name: "elsewhere"})

	c.Do(early)
	rig.Equal(t, []any{c.State.ActiveBranchID, c.State.SetupView, c.State.ContextIDs}, []any{before.BranchID, before.SetupView, before.ContextIDs})
	rig.Equal(t, []any{undone(), len(c.State.Messages), c.State.Steps[1].Number}, []any{[]bool{false, false, true}, 4, 1})

	c.Do(late)
	rig.Equal(t, []any{undone(), c.Context()}, []any{[]bool{false, false, false}, []string{"user: Q1", "assistant: A1 again", "user: Q2"}})
}

func TestARestoreCanBeUndoneAndSoCanThat(t *testing.T) {
	r, c := begin(t)
	c.Say("Q1")
	c.Do(engine.SnapshotCreate{Name: "early"})
	early := c.State
	restore := func(n wire.Snapshot) { c.Do(engine.SnapshotRestore{SnapshotID: n.ID}) }
	restore(early.Snapshots[0])
	rig.Equal(t, len(c.State.RestorePoints), 0)

	c.Step()
	c.Do(instruct("an hour's work"))
	c.Do(engine.SettingsUpdate{CustomTools: []session.ToolDef{{Name: "mine"}}, EnabledTools: []string{"mine"}})
	late := c.State
	c.Do(engine.BranchCreate{Name: "elsewhere", FromStep: new(0)})
	restore(early.Snapshots[0])
	rig.Equal(t, c.State.SetupView, early.SetupView)
	c.Do(instruct("typed after the restore"))

	c = r.Another().Join(c.State.SessionID)
	rig.Equal(t, []any{len(c.State.Snapshots), c.State.RestorePoints[0].Name}, []any{1, "Before restoring “early”"})
	restore(c.State.RestorePoints[0])
	rig.Equal(t, []any{c.State.SetupView, c.State.ContextIDs, c.State.Steps}, []any{late.SetupView, late.ContextIDs, late.Steps})
	restore(c.State.RestorePoints[1])
	rig.Equal(t, []any{c.State.Instructions, c.State.ContextIDs}, []any{"typed after the restore", early.ContextIDs})
}

func TestNamesThatLookAlikeAreOneName(t *testing.T) {
	_, c := begin(t)
	for _, create := range []func(string) wire.Command{
		func(name string) wire.Command { return engine.SnapshotCreate{Name: name} },
		func(name string) wire.Command { return engine.BranchCreate{Name: name} },
	} {
		for _, names := range [][2]string{
			{"my point", " My  Point"}, {"caf\u00e9", "CAFE\u0301"}, {"cafe", "ca\u00adfe"}, {"A", "A\u200b"},
			{"a b", "a\u00a0\u2060 b"}, {"\u2764", "\u2764\ufe0f"}, {"\ud55c", "\u1112\u1161\u11ab"}, {"x2", "X2"}, {"x²", "X²"},
		} {
			c.Do(create(names[0]))
			rig.Holds(t, c.Refuse(fault.Conflict, create(names[1])), "already has a", true)
		}
		rig.Holds(t, c.Refuse(fault.BadRequest, create("\u200b\u3164")), "a name", true)
	}
}

func TestATakeComesBackWithItsEdits(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "A1"}, double.Reply{Text: "A2"}, double.Reply{Text: "A3", Cut: true})
	c.Say("Q")
	edit := func(id, content string) { c.Do(engine.CardEdit{CardID: id, Content: &content}) }
	flip := func(take int, want string) {
		t.Helper()
		c.Do(engine.TakeSelect{StepNumber: 2, Take: take})
		rig.Equal(t, c.Context(), []string{"user: Q", "assistant: " + want})
	}
	edit(c.Step().CardIDs[0], "A1 edited")
	second := c.Retry().CardIDs[0]
	flip(1, "A1 edited")
	edit(second, "A2 edited offstage")
	flip(2, "A2 edited offstage")
	edit(c.State.ContextIDs[1], "A2 edited twice")
	flip(1, "A1 edited")
	flip(2, "A2 edited twice")

	// A broken take's text starts offstage, until the person mends it and moves it in.
	edit(c.Retry().CardIDs[0], "A3 mended")
	c.Arrange(c.State.ContextIDs[0], c.State.Messages[len(c.State.Messages)-1].ID)
	flip(1, "A1 edited")
	flip(3, "A3 mended")
	c.Do(engine.BranchCreate{Name: "fork"})
	flip(2, "A2 edited twice")
	rig.Equal(t, r.Another().Join(c.State.SessionID).State, c.State)
}

func TestInstructionsThatNameTheirBaseSaveDuringAStepAndReplaceNothingNewer(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "Half said", Hold: true}, double.Reply{Text: "Again"})
	over := func(base, text string) wire.Command {
		return engine.InstructionsUpdate{BaseInstructions: &base, Instructions: &text}
	}
	c.Do(instruct("first"))
	c.Say("Go")
	running := c.Start(execute)
	rig.Until(c.Client, isText)
	c.Do(over("first", "typed meanwhile"))
	rig.Equal(t, c.Try(over("first", "from a stale tab")).Code, fault.Conflict)
	r.Double.Release()
	c.Await(running)
	rig.Holds(t, r.Double.Last().Body, "typed meanwhile", false)
	rig.Equal(t, c.Retry().Changed, []string{"instructions changed"})
	rig.Holds(t, r.Double.Last().Body, "typed meanwhile", true)
}

func TestAFailedSummaryNamesItsCardsAndNoRetry(t *testing.T) {
	_, c := begin(t, double.Reply{Text: "Half", Cut: true})
	ids := []string{c.Say("Long")}
	c.Do(engine.CardSummarize{CardIDs: ids})
	rig.Equal(t, []any{c.Last().ErrorCode, c.Last().Summarizes, c.State.CanRetry}, []any{fault.StreamBroken, ids, false})
	rig.Holds(t, strings.ToLower(c.Last().Error), "retry", false)
}

func TestBaseSeqKeepsNewCardsAndRefusesOtherChanges(t *testing.T) {
	_, c := begin(t)
	a, b := c.Say("a"), c.Say("b")
	base := c.State.Seq
	c.Say("new")
	c.Do(instruct("no change to the context"))
	move := engine.ContextUpdate{ContextIDs: []string{b}, BaseSeq: &base}
	c.Do(move)
	rig.Equal(t, c.Context(), []string{"user: b", "user: new"})
	c.Refuse(fault.Conflict, move)

	for _, change := range []wire.Command{
		engine.CardEdit{CardID: b, Content: new("b2")},
		engine.BranchCreate{Name: "other"},
	} {
		base = c.State.Seq
		c.Do(change)
		c.Refuse(fault.Conflict, move)
	}
	c.Do(engine.ContextUpdate{ContextIDs: []string{a}})
	rig.Equal(t, []any{c.Context(), c.Card(b).Content}, []any{[]string{"user: a"}, "b"})
}

func TestBadCommandsAreExplainedAndChangeNothing(t *testing.T) {
	rig.Long(t)
	_, c := begin(t)
	card := c.Say(strings.Repeat("x", engine.MaxText))
	tooLong := strings.Repeat("x", engine.MaxText+1)
	custom := func(name, schema string) wire.Command {
		return engine.SettingsUpdate{CustomTools: []session.ToolDef{{Name: name, Schema: json.RawMessage(schema)}}}
	}
	for _, bad := range []struct {
		code fault.Code
		says string
		cmd  wire.Command
	}{
		{fault.BadRequest, `"content"`, engine.MessageSend{}},
		{fault.BadRequest, "empty", engine.MessageSend{Content: new(" \n\ufeff")}},
		{fault.TooLarge, "2 MiB", engine.MessageSend{Content: &tooLong}},
		{fault.TooLarge, "2 MiB", instruct(tooLong)},
		{fault.TooLarge, "2 MiB", engine.CardEdit{CardID: card, Content: &tooLong}},
		{fault.BadRequest, `"instructions"`, engine.InstructionsUpdate{}},
		{fault.BadRequest, `"contextIds"`, engine.ContextUpdate{}},
		{fault.BadRequest, "twice", engine.ContextUpdate{ContextIDs: []string{card, card}}},
		{fault.NotFound, `"nope"`, engine.ContextUpdate{ContextIDs: []string{"nope"}}},
		{fault.Conflict, "changed", engine.ContextUpdate{ContextIDs: []string{}, BaseSeq: new(int64(99))}},
		{fault.NotFound, `"nope"`, engine.CardEdit{CardID: "nope", Content: new("x")}},
		{fault.NotFound, `"nope"`, engine.CardSummarize{CardIDs: []string{"nope"}}},
		{fault.NotFound, `"nope"`, engine.BranchSwitch{BranchID: "nope"}},
		{fault.NotFound, `"nope"`, engine.SnapshotRestore{SnapshotID: "nope"}},
		{fault.NotFound, "step 2", engine.BranchCreate{Name: "b", FromStep: new(2)}},
		{fault.NotFound, "step -1", engine.TakeSelect{StepNumber: -1, Take: 1}},
		{fault.BadRequest, "name", engine.BranchCreate{Name: " "}},
		{fault.Conflict, `already has a branch named "Main"`, engine.BranchCreate{Name: " Main "}},
		{fault.BadRequest, "one line", engine.SnapshotCreate{Name: "a\x1b[2Jb"}},
		{fault.TooLarge, "200", engine.SessionRename{Name: strings.Repeat("é", 201)}},
		{fault.NotFound, "calculator", engine.SettingsUpdate{ThroughTools: new(true), EnabledTools: []string{"calc"}}},
		{fault.UnknownModel, "nowhere", engine.SettingsUpdate{SelectedModel: new("nowhere/model")}},
		{fault.BadRequest, "cannot name", custom("two words", `{"type":"object"}`)},
		{fault.BadRequest, "already", custom("calculator", `{"type":"object"}`)},
		{fault.BadRequest, "describe an object", custom("mine", `{"type":"string"}`)},
		{fault.BadRequest, "describe an object", custom("mine", `{"type":"object","properties":{"city":"string"}}`)},
	} {
		rig.Holds(t, c.Refuse(bad.code, bad.cmd), bad.says, true)
	}
}
