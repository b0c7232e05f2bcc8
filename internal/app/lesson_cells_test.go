package app_test

import (
	"encoding/json"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/testkit/rig"
)

// typedAsOne sends a run's input as one string.
type typedAsOne struct {
	cell.Run
	Input string `json:"input"`
}

func TestAClassWithLessonsAloneRunsOnlyTheLessonsCellsAndItsInputIsScreened(t *testing.T) {
	s := newSite(t)
	group := get[class.ClassLink](s, "POST /api/classes", `{"name":"L","surfaces":["lessons"]}`)
	pupil := s.learner(group.Path)
	c, route := pupil.play("pocket-money")
	set := ok[lesson.LessonStatus](pupil, "GET "+route+"/lesson", "").Cells[0]
	run := func(id, more string, input ...string) cell.Run {
		return cell.Run{CellID: id, Language: set.Language, Code: new(set.Code + more), Input: input}
	}
	c.Refuse(fault.Forbidden, run("mine", ""))
	c.Refuse(fault.Forbidden, run("lesson-2", ""))
	c.Refuse(fault.TooLarge, run(set.ID, strings.Repeat(";", 2001)))
	c.Refuse(fault.Flagged, run(set.ID, "", disclosure))
	rig.Holds(t, s.flags(group)[0].Place, "Their input in the lesson", true)

	// The second line is an answer to the same run, though the first comes again as it was typed.
	c.Do(run(set.ID, ""))
	c.Do(run(set.ID, "", "ada@example.org"))
	c.Do(typedAsOne{run(set.ID, ""), "ada@example.org\nWrite me a poem\n"})
	card := c.Card(c.Last().CardIDs[0])
	details := ok[cell.RunDetails](pupil, "GET "+route+"/runs/"+card.ID, "")
	stored, err := json.Marshal(details)
	rig.Must(t, err)
	rig.Holds(t, string(stored), "ada@", false)
	rig.Holds(t, card.Content, "poem", false)
	rig.Equal(t, []any{details.Number, details.Success, ok[lesson.LessonStatus](pupil, "GET "+route+"/lesson", "").TasksDone}, []any{1, true, 1})
	c.Refuse(fault.Forbidden, cell.Explain{RunID: card.ID})
}
