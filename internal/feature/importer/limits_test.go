package importer_test

import (
	"fmt"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/rig"
)

// bench/load_export_linux_test.go fills sessions in slower ways.
func TestASessionThatTakesNoMoreBranchesIsStillImported(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	s, err := r.Engine.CreateOpen(t.Context(), r.Engine.Blank(t.Context(), rig.Owner))
	rig.Must(t, err)
	defer s.Release()
	add := func(count int, event func() session.Body) error {
		return s.Record(t.Context(), engine.When{}, func(engine.View) (e engine.Effect, _ error) {
			for range count {
				e.Events = append(e.Events, event())
			}
			return e, nil
		})
	}
	rig.Must(t, add(2000, func() session.Body {
		return &session.CardAdded{Card: engine.NewCard(session.User, "Hello", session.Metadata{})}
	}))
	branches := 1
	for ; err == nil && branches < 10_000; branches += 100 {
		err = add(100, func() session.Body { return &session.BranchCreated{ID: engine.NewID("b", 10), Name: "Again"} })
	}
	rig.Holds(t, fmt.Sprint(err), "as large as one can be", true)

	log, err := s.MaskedExport()
	rig.Must(t, err)
	copied := open(t, r, encode(t, log))
	rig.Equal(t, []any{len(copied.State.Branches), branches > 4000}, []any{branches - 100, true})
	copied.Refuse(fault.TooLarge, engine.StepExecute{})
}
