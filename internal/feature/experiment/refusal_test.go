package experiment

import (
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestARefusedRunIsPaidForAndIsNoAnswer(t *testing.T) {
	b := newFixture(t, llama)
	b.Double.Configure(double.Options{Llama: true})
	b.Say("Pick one.")
	b.Step()
	b.Double.Queue(double.Reply{Text: "Red."}, double.Reply{Text: "Blue", Refusal: "Not this."})
	x := b.run(b.ask(KindRepeat, 3, ""))
	rig.Equal(t, []any{x.Status, x.ErrorCode, x.Done, x.Spent.ModelCalls, len(b.Double.Requests())}, []any{"failed", fault.ReplyRefused, 1, 2, 3})
}
