package experiment

import (
	"encoding/json"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestExperimentsAndPredictionsSurviveExportAndImport(t *testing.T) {
	b := newFixture(t, llama)
	ctx := t.Context()
	b.Double.Configure(double.Options{Llama: true})
	b.notes(2)
	b.knows("<0>")
	_, err := Predict(ctx, b.Session, "", Guess{Kind: "mentions", Text: "zebra", Confidence: 70})
	rig.Must(t, err)
	b.Step()
	ask := b.ask(KindWhy, 0, "")
	ask.Check = check.Check{Says: []string{"zeb*"}, Matches: "^It", Avoids: []string{"*"}}
	why := b.run(ask)
	b.run(b.ask(KindTokens, 0, ""))
	copyOf := func() *rig.Direct {
		file, err := json.Marshal(b.Session.Export())
		rig.Must(t, err)
		imported, err := importer.Import(ctx, b.Engine, rig.Owner, importer.Bytes(file), nil)
		id := imported.SessionID
		rig.Must(t, err)
		return b.Join(id)
	}

	imported := copyOf()
	want, got := b.service.List(ctx, b.Session, 0), b.service.List(ctx, imported.Session, 0)
	want.Predictions[0].SessionID = imported.Session.ID()
	rig.Equal(t, got, want)
	rig.Equal(t, imported.State.Totals.ModelCalls, 1+why.Done+1)
	sent, err := ArmRequest(imported.Session, why.ID, why.Why.Causes[0].Parts[0].Without.Arm)
	rig.Must(t, err)
	rig.Equal(t, sent.Body, string(b.Double.Requests()[why.Done].Body))
	record, err := b.service.Record(ctx, rig.Owner)
	rig.Must(t, err)
	rig.Equal(t, record.Scored, 1)

	// Nobody is running the copy of an experiment that was exported half way.
	b.Double.Queue(double.Reply{Text: "Slow words", Hold: true})
	b.start(b.ask(KindRepeat, 0, ""))
	b.Double.WaitHeld(t)
	rig.Equal(t, b.service.List(ctx, copyOf().Session, 0).Experiments[2].ErrorCode, fault.Interrupted)
}
