package lesson

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/server"
)

// secretCase is one thing that the learner's agent must get right. Each run takes the next of its questions.
type secretCase struct {
	Asks []string `toml:"asks"`
	check.Check
}

// casesTask waits for the learner's instructions and tools to be tried on questions that the page is never sent beforehand.
type casesTask struct{ plain }

func (casesTask) validate(t *task) error {
	c := t.Check
	switch {
	case !reflect.DeepEqual(c, goal{Do: c.Do, Cases: c.Cases, MayFail: c.MayFail}):
		return fmt.Errorf("waits for %q, which takes no other check than cases and mayFail", c.Do)
	case len(c.Cases) == 0 || len(c.Cases) > experiment.MaxCases:
		return fmt.Errorf("needs from 1 to %d cases", experiment.MaxCases)
	}
	for _, one := range c.Cases {
		if len(one.Asks) == 0 || slices.ContainsFunc(one.Asks, prompt.Blank) || one.Empty() {
			return errors.New(`has a case without its questions or its check. One is { asks = ["What is 2 + 2?"], says = ["4"] }`)
		} else if err := one.Validate(); err != nil {
			return fmt.Errorf("has a case that %w", err)
		}
	}
	return nil
}

func caseRuns(s *session.Session) []*experiment.Stored {
	return slices.DeleteFunc(slices.Clone(experiment.StateOf(s).Experiments), func(x *experiment.Stored) bool { return x.Kind != experiment.KindCases })
}

// judgeRuns goes through the whole runs after an event, up to the one that meets the goal.
func (j judge) judgeRuns(c goal, after int64) (seq int64, w TaskWork) {
	for _, x := range caseRuns(j.Session) {
		if x.Seq <= after || x.End == nil || x.End.Status != session.Done {
			continue
		}
		passed := x.CasesPassed()
		if w.Tries, w.Reason = w.Tries+1, ""; c.MayFail || passed == x.Cases {
			return x.Seq, w
		}
		w.Reason = fmt.Sprintf("The agent passed %d of %d tests.", passed, x.Cases)
	}
	return 0, w
}

func (casesTask) meets(j judge, t *task, after int64) (seq int64, missed string) {
	seq, w := j.judgeRuns(t.Check, after)
	if w.Reason != "" {
		missed = w.Reason + " Read the results under its answer, mend it, and test again."
	}
	return seq, missed
}

func (casesTask) tried(j judge, t *task, after, _ int64) TaskWork {
	_, w := j.judgeRuns(t.Check, after)
	return w
}

// RunCases starts the secret tests of a session's present task.
func (c *Course) RunCases(ctx context.Context, s *engine.Session) (experiment.Experiment, error) {
	status, err := c.Status(ctx, s)
	if err != nil {
		return experiment.Experiment{}, err
	}
	f, err := c.find(ctx, status.ID)
	if err != nil {
		return experiment.Experiment{}, err
	}
	if at := status.TasksDone; status.Replaced || at >= len(f.Tasks) || f.Tasks[at].Check.Do != doCases {
		return experiment.Experiment{}, fault.New(fault.Conflict, "The present task has no secret tests.")
	}
	var runs int
	s.Read(func(v engine.View) { runs = len(caseRuns(v.Session)) })
	var cases []experiment.Case
	for _, one := range f.Tasks[status.TasksDone].Check.Cases {
		cases = append(cases, experiment.Case{Ask: one.Asks[runs%len(one.Asks)], Check: one.Check})
	}
	return c.Experiments.StartCases(ctx, s, cases)
}

func (c *Course) postCases(call *server.Call) (experiment.Experiment, error) {
	return c.RunCases(call.Context(), call.Session)
}
