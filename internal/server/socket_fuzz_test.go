package server_test

import (
	"strings"
	"testing"

	"glassbox/internal/app"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// Each line is a frame, in which $card and $branch stand for ids that exist.
func FuzzSocketFrames(f *testing.F) {
	for _, seed := range []string{
		`{"type":"context:update","contextIds":["$card","$card"],"baseSeq":-1}` + "\n" + `{"type":"step:retry"}`,
		`{"type":"card:edit","cardId":"$card","content":"\ud800\u0000"}` + "\n" + `{"type":"take:select","stepNumber":2,"take":0}`,
		`{"type":"branch:create","name":"b","fromStep":1}` + "\n" + `{"type":"branch:switch","branchId":"$branch"}`,
		`{"type":"settings:update","customTools":[{"name":"t","schema":{}}],"enabledTools":["t"],"tuning":{"maxOutput":1,"temperature":0.5}}`,
		`{"type":"snapshot:create","name":"s"}` + "\n" + `{"type":"card:summarize","cardIds":["$card"]}` + "\n" + `{"type":"tool:answer","callId":"$card","result":{}}`,
		`{"type":"instructions:update","instructions":" "}` + "\n" + `{"type":"message:send","content":"let me try","mayOpenCell":true}`,
	} {
		f.Add(seed)
	}
	r := apprig.New(f, rig.Options{})
	commands := server.Commands(app.Describe())
	f.Fuzz(func(t *testing.T, frames string) {
		r.Double.Reset()
		r.Double.Queue(double.Reply{Reasoning: "Hm.", Calls: []double.Call{{Name: "calculator", Args: `{"expression":"1"}`}}})
		id, err := r.Engine.Create(t.Context(), r.Engine.Blank(t.Context(), server.Owner))
		rig.Must(t, err)
		s, err := r.Engine.Open(t.Context(), server.Owner, id)
		rig.Must(t, err)
		defer s.Release()
		do := func(cmd wire.Command) error {
			done := make(chan struct{})
			err := s.Do(t.Context(), cmd, func() { close(done) })
			if err == nil {
				<-done
			}
			return err
		}
		rig.Must(t, do(engine.MessageSend{Content: new("hello")}))
		rig.Must(t, do(engine.StepExecute{}))
		for frame := range strings.Lines(frames) {
			state, err := s.State("")
			rig.Must(t, err)
			ids := strings.NewReplacer("$card", state.Messages[len(state.Messages)-1].ID, "$branch", state.Branches[0].ID)
			cmd, _, err := server.ReadCommand(commands, strings.NewReader(ids.Replace(frame)), true)
			// Running tools could wait for a person.
			if err == nil && (cmd.CommandType() != "step:execute" && cmd.CommandType() != "step:retry" || len(state.CustomTools) == 0) {
				err = do(cmd)
			}
			if err != nil && (fault.From(err).Code == fault.Internal || fault.Is(err, fault.NotSaved)) {
				t.Fatalf("%s: %v", frame, err)
			}
		}
		if _, err := s.NextRequest(t.Context(), ""); err != nil && fault.From(err).Code == fault.Internal {
			t.Fatal(err)
		}
		for _, seen := range r.Double.Requests() {
			rig.Equal(t, seen.Refused, "")
		}
		rig.Must(t, s.Delete(t.Context()))
	})
}
