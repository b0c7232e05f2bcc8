package lesson

import (
	"fmt"
	"reflect"

	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// whyTask waits for a Why? to end, and may ask that it found a cause with some words in it.
type whyTask struct{ plain }

func (whyTask) validate(t *task) error {
	if c := t.Check; !reflect.DeepEqual(c, goal{Do: c.Do, Cause: c.Cause}) {
		return fmt.Errorf("waits for %q, which takes no other check than cause", c.Do)
	} else if c.Cause != "" {
		return check.ValidateWords([]string{c.Cause})
	}
	return nil
}

func (whyTask) meets(j judge, t *task, after int64) (seq int64, missed string) {
	for _, x := range experiment.StateOf(j.Session).Experiments {
		if x.Kind != experiment.KindWhy || x.Seq <= after || x.End == nil || x.End.Status != session.Done {
			continue
		}
		if t.Check.Cause == "" || j.foundCause(x, t.Check.Cause) {
			return x.Seq, ""
		}
		missed = fmt.Sprintf("That search did not find where %s comes from. Press Why? under an answer that says it, and pick that word.", check.Quote(t.Check.Cause))
	}
	return 0, missed
}

func (j judge) foundCause(x *experiment.Stored, words string) bool {
	for _, cause := range experiment.View(j.Session, x).Why.Causes {
		for _, part := range cause.Parts {
			if j.says(part.Text, words) {
				return true
			}
		}
	}
	return false
}
