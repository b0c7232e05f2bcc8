package importer

import (
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestTheExampleShowsWhatItsTourSaysAndGoesOnWithYourModel(t *testing.T) {
	r := rig.New(t, rig.Options{})
	id, err := OpenExample(t.Context(), r.Engine, rig.Owner)
	rig.Must(t, err)
	again, _ := OpenExample(t.Context(), r.Engine, rig.Owner)
	anothers, _ := OpenExample(t.Context(), r.Engine, "another")
	rig.Equal(t, []bool{again == id, anothers == id}, []bool{true, false})

	c := r.Join(id)
	s := c.State
	rig.Equal(t, []any{s.Origin.Kind, s.Origin.Source, s.Branches[1].Name, len(s.Steps)}, []any{session.FromRecording, s.Steps[1].ModelID, "edited-code", 7})
	rig.Holds(t, s.Origin.Source, "local/", true)
	rig.Equal(t, []string{s.Steps[1].ToolCalls[0].ToolName, s.Steps[2].Kind}, []string{"calculator", "tools"})
	for i, knows := range []bool{true, false} {
		sent, err := c.Session.PastRequest(engine.TakeRef{Step: 7, Take: i + 1})
		rig.Must(t, err)
		rig.Holds(t, sent.Body, "4812", knows)
		rig.Holds(t, c.Card(c.Last().Takes[i].CardIDs[0]).Content, "4812", knows)
	}
	r.Double.Queue(double.Reply{Text: "Mine."})
	rig.Equal(t, c.Retry().ModelID, rig.Claude)
}
