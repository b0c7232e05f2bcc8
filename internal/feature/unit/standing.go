package unit

import (
	"fmt"
	"slices"

	"glassbox/internal/feature/research"
	"glassbox/internal/feature/research/api"
)

func lessonStanding(begun, finished bool, tasksDone, tasks int) Standing {
	switch {
	case finished:
		return Standing{State: done, Step: tasks, Steps: tasks}
	case begun:
		return Standing{State: started, Step: tasksDone + 1, Steps: tasks}
	}
	return Standing{State: notStarted}
}

func researchStanding(r research.Summary) Standing {
	s := Standing{State: started, Step: slices.Index(api.ResearchStates, r.State) + 1, Steps: len(api.ResearchStates), RecordID: r.SessionID}
	if r.Returned != "" {
		s.State = r.Returned
	} else if r.State == api.StateReview {
		s.State = done
	}
	return s
}

// words says it for a spreadsheet, which would take 2/3 for a date.
func (s Standing) words(kind string) string {
	switch {
	case s.State == notStarted:
		return "not started"
	case kind == kindLesson && s.State == done:
		return "done"
	case kind == kindLesson:
		return fmt.Sprintf("task %d of %d", s.Step, s.Steps)
	}
	return fmt.Sprintf("step %d of %d%s", s.Step, s.Steps, map[string]string{api.SentBack: ", sent back", api.Resubmitted: ", resubmitted"}[s.State])
}
