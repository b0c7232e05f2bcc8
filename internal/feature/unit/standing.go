package unit

import (
	"fmt"
	"strings"

	"glassbox/internal/feature/research"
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
	s := Standing{State: started, RecordID: r.SessionID}
	s.Step, s.Steps = r.Step()
	if r.Returned != "" {
		s.State = r.Returned
	} else if s.Step == s.Steps {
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
	case s.State == started || s.State == done:
		return fmt.Sprintf("step %d of %d", s.Step, s.Steps)
	}
	return fmt.Sprintf("step %d of %d, %s", s.Step, s.Steps, strings.ReplaceAll(s.State, "_", " "))
}
