package harness_test

import (
	"context"
	"strings"
	"testing"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/logtest"
	"glassbox/internal/testkit/rig"
)

var edited = session.Facts{Changed: []string{"a.go"}}

func coding(t *testing.T, terms session.Terms) (*logtest.Log, engine.View) {
	l := logtest.New(t, session.Created{Kind: session.Coding, Workspace: &session.Workspace{Terms: terms}})
	l.Say("Fix it.")
	return l, engine.View{Session: l.Session}
}

func TestTheThirdSameCallIsRefusedUntilSomethingChanges(t *testing.T) {
	l, v := coding(t, session.Terms{})
	try := func(args string) engine.Ruling {
		call := l.Call("read_file", args)
		defer l.Return(call, "text", session.Facts{})
		return harness.Loops{Polls: func(*session.Card) bool { return false }}.BeforeTool(v, call).Ruling
	}
	got := []engine.Ruling{try(`{"a":1,"b":2}`), try(`{"a":1,"b":2}`), try(`{"a":2,"b":1}`), try(`{"b": 2, "a": 1}`)}
	l.Run("edit_file", "{}", "done", edited)
	rig.Equal(t, append(got, try(`{"a":1,"b":2}`)), []engine.Ruling{engine.Allow, engine.Allow, engine.Allow, engine.Deny, engine.Allow})
}

func TestEachModeAsksFromItsRisk(t *testing.T) {
	for mode, from := range map[session.PermissionMode]harness.Risk{session.AskAll: harness.Confined, session.AskDangerous: harness.Dangerous, session.AskNothing: harness.Networked} {
		_, v := coding(t, session.Terms{Permission: mode, Plan: true})
		for risk := range harness.Networked + 1 {
			describe := func(session.Terms, *session.Card) harness.Action { return harness.Action{Risk: risk, Grant: "g"} }
			asks := func(granted bool) bool {
				return harness.Permission{Describe: describe, Granted: func(string) bool { return granted }}.BeforeTool(v, nil).Ruling == engine.Ask
			}
			denied := harness.PlanMode{Describe: describe}.BeforeTool(v, nil).Ruling == engine.Deny
			rig.Equal(t, []bool{asks(false), asks(true), denied}, []bool{risk >= from, false, risk != harness.Reads})
		}
	}
}

func TestOnlyAnExitCodeVerifiesEditsAndTheThirdFailureHalts(t *testing.T) {
	l, v := coding(t, session.Terms{})
	exit := 1
	rule := harness.Verification{
		Find: func(session.Terms) (string, bool) { return "make test", true },
		Run:  func(context.Context, string) (string, *int, error) { return "all passed", new(exit), nil },
	}
	check := func() fault.Code {
		reminder, err := rule.Due(v).Run(t.Context())
		rig.Must(t, err)
		card := l.Card(session.Reminder, reminder.Text)
		card.Metadata.Author, card.Metadata.Facts = reminder.Author, reminder.Facts
		l.Add(&session.CardAdded{Card: card})
		return reminder.Facts.Halt
	}
	rig.Equal(t, rule.Due(v) == nil, true)
	l.Run("edit_file", "{}", "done", edited)
	rig.Equal(t, []fault.Code{check(), check(), check()}, []fault.Code{"", "", fault.Unverified})
	exit = 0
	rig.Equal(t, []any{check(), harness.Unverified(v)}, []any{fault.Code(""), false})
}

func TestAFullWindowIsSummarisedAndThenCutButKeepsTheTask(t *testing.T) {
	l, v := coding(t, session.Terms{})
	for range 20 {
		l.Run("edit_file", "{}", strings.Repeat("word", 1000), edited)
	}
	at := func(window int) *engine.Compaction {
		rule := harness.Compaction{Pinned: func(*session.Card) bool { return false }}
		return rule.ShouldCompact(v, engine.NextStep{Model: &model.Info{Window: window}, Tokens: 21_500})
	}
	rig.Equal(t, []bool{at(0) == nil, at(27_000) == nil, at(26_000).Notice == nil}, []bool{true, true, true})
	rig.Holds(t, at(22_000).Notice.Text, "a.go", true)
	for _, c := range []*engine.Compaction{at(26_000), at(22_000)} {
		rig.Equal(t, []any{c.Cards[0].ID, len(c.Cards)}, []any{"c2", 2 * (20 - 3)}) // all but the task and three exchanges
	}
}

func TestTheNextMessageTellsOfChangedFilesAndInterruptedCalls(t *testing.T) {
	l, v := coding(t, session.Terms{})
	l.Run("read_file", "{}", "", session.Facts{Seen: []session.Stamp{{Path: "same", Hash: "1"}, {Path: "other", Hash: "2"}}})
	l.Run("bash", `{"command":"deploy"}`, "", session.Facts{Interrupted: true})
	told := harness.Resume{Stamp: func(path string) session.Stamp { return session.Stamp{Path: path, Hash: "1"} }}.BeforeMessage(v)
	rig.Holds(t, told[0].Text, "saw them: other.", true)
	rig.Holds(t, told[1].Text, `"deploy"} was interrupted`, true)
}
