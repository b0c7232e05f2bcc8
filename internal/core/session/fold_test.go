package session_test

import (
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/testkit/logtest"
	"glassbox/internal/testkit/rig"
)

func talk(t *testing.T) *logtest.Log {
	l := logtest.New(t, session.Created{})
	l.Say("q")
	l.Answer("a", false)
	return l
}

func TestATakeComesBackAsItWasLeft(t *testing.T) {
	l := talk(t)
	edit := l.Card(session.Assistant, "a, edited")
	edit.Metadata.EditOf = "c2"
	l.Add(&session.CardEdited{Card: edit})
	l.Answer("b", true)
	rig.Equal(t, l.Texts(), []string{"q", "b"})
	l.Add(&session.TakeSelected{Take: 1, AsLeft: true})
	rig.Equal(t, l.Texts(), []string{"q", "a, edited"})
	l.Add(&session.TakeSelected{Take: 1})
	rig.Equal(t, l.Texts(), []string{"q", "a"})
}

func TestAForkKeepsThePastAndNothingLater(t *testing.T) {
	l := talk(t)
	l.Add(&session.InstructionsChanged{Instructions: "later"}, &session.BudgetChanged{Budget: session.Budget{Tokens: 9}})
	l.Add(&session.BranchCreated{ID: "fork", FromStep: new(1)})
	l.Answer("b", false)
	rig.Equal(t, []any{l.Texts(), l.Active.Setup.Instructions, l.Active.Has("c2"), l.Budget.Tokens}, []any{[]string{"q", "b"}, "", false, 9})
	l.Add(&session.BranchSwitched{ID: "main"})
	rig.Equal(t, l.Texts(), []string{"q", "a"})
}

func TestARestoreDestroysNothingAndCanBeUndone(t *testing.T) {
	l := talk(t)
	l.Add(&session.SnapshotCreated{ID: "n"})
	l.Say("more")
	l.Add(&session.SnapshotRestored{ID: "n"})
	rig.Equal(t, []any{l.Texts(), l.Active.Has("c3"), l.Active.LastStep().UndoneAt}, []any{[]string{"q", "a"}, true, l.Seq})
	l.Add(&session.SnapshotRestored{ID: l.RestorePoints[0].ID})
	rig.Equal(t, []any{l.Texts(), l.Active.LastStep().UndoneAt}, []any{[]string{"q", "a", "more"}, int64(0)})
}

func TestAMoveSurvivesNewCardsButNotAnotherMove(t *testing.T) {
	l := talk(t)
	base := l.Seq
	l.Say("meanwhile")
	ids, ok := l.Active.Rebase([]string{"c2"}, base)
	rig.Equal(t, []any{ids, ok}, []any{[]string{"c2", "c3"}, true})
	l.Add(session.ChangeContext(l.Active.Context, []string{"c3", "c1"}))
	_, ok = l.Active.Rebase(ids, base)
	rig.Equal(t, []any{l.Texts(), ok}, []any{[]string{"meanwhile", "q"}, false})
}

func TestACallWaitsAgainOnlyOnAForkFromBeforeItRan(t *testing.T) {
	l := talk(t)
	l.Run("calculator", "{}", "2", session.Facts{})
	rig.Equal(t, len(l.Waiting(l.Active)), 0)
	l.Add(&session.BranchCreated{ID: "fork", FromStep: new(3)})
	rig.Equal(t, len(l.Waiting(l.Active)), 1)
}

func TestBookkeepingDoesNotExplainAHaltAway(t *testing.T) {
	l := talk(t)
	l.Add(&session.Halted{Message: "why"}, &session.Charged{ModelCalls: 2})
	rig.Equal(t, []any{l.Halted.Message, l.Totals.ModelCalls, l.Active.Totals.ModelCalls}, []any{"why", 2, 2})
	l.Say("go on")
	rig.Equal(t, l.Halted.Message, "")
}

func TestALogWithNoKindHasTheOneThatItsWorkspaceSays(t *testing.T) {
	for want, created := range map[session.Kind]session.Created{session.Lab: {}, session.Coding: {Workspace: &session.Workspace{}}, "other": {Kind: "other"}} {
		rig.Equal(t, logtest.New(t, created).Kind, want)
	}
}
