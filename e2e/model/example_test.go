//go:build model && record

package model

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

// TestRecordTheExample is run by scripts/record-example. No answer is edited or
// dropped: if one does not show what the example's tour says, it starts again.
func TestRecordTheExample(t *testing.T) {
	g := start(t, setting(t, "GLASSBOX_TEST_TOOL_MODEL"))
	for attempt := 1; attempt <= 6; attempt++ {
		if l := g.newSession(t, "calculator"); playExample(l) {
			var file bytes.Buffer
			rig.Must(t, json.Indent(&file, get[json.RawMessage](t, g, "/api/sessions/"+l.state.SessionID+"/export"), "", " "))
			rig.Must(t, os.WriteFile("../../internal/feature/importer/example/session.json", append(file.Bytes(), '\n'), 0o644))
			t.Logf("recorded at attempt %d", attempt)
			return
		}
	}
	t.Fatal("no attempt showed what the tour says")
}

func playExample(l *lab) bool {
	answers := func(command wire.Command, number string) bool {
		return states(l.take(command), number) && len(l.lastStep().ToolCalls) == 0
	}
	l.do(engine.SessionRename{Name: "Recorded example: the bike trip"})
	l.say("We are hiring 23 bikes at 17 euros each. Use the calculator to work out 23 * 17.")
	if l.take(engine.StepExecute{}); len(l.lastStep().ToolCalls) != 1 {
		return false
	}
	if l.take(engine.StepExecute{}); !answers(engine.StepExecute{}, "391") {
		return false
	}

	// A small model imitates the calculator's cards, so the second half starts with a clear stage.
	l.do(engine.SettingsUpdate{EnabledTools: []string{}})
	l.do(engine.ContextUpdate{ContextIDs: []string{}})
	l.say("The code for the bike lock is 4812.")
	fact := l.lastStep().CardIDs[0]
	l.say("What is the code for the bike lock?")
	if !answers(engine.StepExecute{}, "4812") {
		return false
	}
	l.do(engine.SnapshotCreate{Name: "While it knew the code"})

	main := l.state.BranchID
	l.do(engine.BranchCreate{Name: "edited-code"})
	l.do(engine.CardEdit{CardID: fact, Content: new("The code for the bike lock is 9035.")})
	if !answers(engine.StepRetry{}, "9035") {
		return false
	}

	l.do(engine.BranchSwitch{BranchID: main})
	l.do(engine.ContextUpdate{ContextIDs: slices.DeleteFunc(l.state.ContextIDs, func(id string) bool { return id == fact })})
	return !mentions(l.take(engine.StepRetry{}), "4812") && l.lastStep().Status == "done"
}
