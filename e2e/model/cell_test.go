//go:build model

package model

import (
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell"
)

func TestStarterCodeRunsAndIsExplained(t *testing.T) {
	l := start(t, setting(t, "GLASSBOX_TEST_MODEL")).newSession(t)
	l.do(engine.InstructionsUpdate{Instructions: new("You are a helpful assistant. Be concise.")})
	var answer *session.CellAnswer
	answered := func(string) bool {
		answer = nil
		if ids := l.lastStep().CardIDs; len(ids) > 0 {
			answer = l.card(ids[len(ids)-1]).Metadata.Answer
		}
		return answer != nil
	}

	l.do(cell.Open{Content: new("Show me this in code: adding up a list of numbers")})
	l.insist("write starter code", func(reply string) bool { return answered(reply) && answer.Code != "" })
	l.do(cell.Run{CellID: answer.CellID, Language: answer.Language, Code: &answer.Code})
	run := l.card(l.lastStep().CardIDs[0]).Metadata.Run
	t.Logf("the run: %+v", run)
	if run.Authorship != "given" {
		t.Errorf("the starter's origin is %q", run.Authorship)
	}

	l.do(cell.Explain{RunID: run.RunID})
	l.insist("explain the run", func(reply string) bool { return answered(reply) && answer.Text != "" })
	t.Logf("as shown: %+v", answer)
	for _, step := range answer.Cited {
		if step < 1 || step > run.TraceSteps {
			t.Errorf("step %d of %d is cited", step, run.TraceSteps)
		}
	}
}
