package cell

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell/runner"
)

// checkImport refuses a run that could not be shown.
func checkImport(s *session.Session, event session.Body) error {
	end, ok := event.(*session.StepFinished)
	if !ok || end.Cell == nil {
		return nil
	}
	run := end.Cell
	switch err := engine.CheckID(run.RunID); {
	case err != nil:
		return err
	case s.Runs[run.RunID] != nil:
		return fmt.Errorf("the run id %s is taken", run.RunID)
	case !cellIDForm().MatchString(run.CellID):
		return fmt.Errorf("%s is no cell's id", fault.Quote(run.CellID))
	case len(run.Code) > runner.MaxCode:
		return fmt.Errorf("its code is over %d KiB", runner.MaxCode>>10)
	}
	details, err := runDetails(run)
	if t := cmp.Or(details.Trace, &runner.Trace{}); err != nil || len(t.Steps) != run.TraceSteps || !hangsTogether(t) {
		return errors.New("the trace of its run is damaged")
	} else if details.Drawing != nil && !details.Drawing.Sound() {
		return errors.New("the drawing of its run is damaged")
	}
	return nil
}

// hangsTogether reports whether every index in a trace leads somewhere.
func hangsTogether(t *runner.Trace) bool {
	outside := func(indexes []int, n int) bool {
		return slices.ContainsFunc(indexes, func(i int) bool { return i < 0 || i >= n })
	}
	return !slices.ContainsFunc(t.Steps, func(s runner.TraceStep) bool {
		return s.Output < 0 || outside(s.Stack, len(t.Frames)) || outside(s.Scopes, len(t.Scopes)) || outside(s.Microtasks, len(t.Tasks)) || outside(s.Timers, len(t.Tasks))
	}) &&
		!slices.ContainsFunc(t.Frames, func(f runner.TraceFrame) bool { return outside(f.Variables, len(t.Variables)) }) &&
		!slices.ContainsFunc(t.Scopes, func(s runner.TraceScope) bool { return outside(s.Variables, len(t.Variables)) })
}
