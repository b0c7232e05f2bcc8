package lesson

import (
	"slices"

	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// actionTask waits for the learner to use a control.
type actionTask struct{ plain }

func (actionTask) meets(j judge, t *task, after int64) (seq int64, missed string) {
	if later := slices.DeleteFunc(j.events(t.Check.Do), func(seq int64) bool { return seq <= after }); len(later) > 0 {
		return slices.Min(later), ""
	}
	return 0, ""
}

var stepKinds = map[string]session.StepKind{doMessage: session.MessageStep, doSummarize: session.CompactionStep}

func (j judge) events(do string) (seqs []int64) {
	for _, b := range j.Branches {
		if do == doBranch && b.ParentID != "" {
			seqs = append(seqs, b.ForkPoint.Seq)
		}
		for _, step := range b.Steps {
			for _, take := range step.Takes {
				if step.Kind == stepKinds[do] && take.Status == session.Done {
					seqs = append(seqs, take.Seq)
				}
			}
		}
	}
	for _, n := range j.Snapshots {
		if do == doSnapshot {
			seqs = append(seqs, n.Seq)
		}
	}
	for _, e := range experiment.StateOf(j.Session).Experiments {
		if string(e.Kind) == do && e.End != nil && e.End.Status == session.Done {
			seqs = append(seqs, e.Seq)
		}
	}
	return seqs
}
