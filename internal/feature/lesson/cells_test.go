package lesson

import (
	"strings"
	"testing"

	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/testkit/rig"
)

func newCellDesk(t *testing.T) desk {
	d, cells := newDesk(t), cell.New()
	t.Cleanup(cells.Runner.Close)
	cells.Exercises = d.Exercise
	d.Engine.Extend(cells.Feature().Extension)
	return d
}

// runCell runs the present task's cell, with pairs of a piece of its code and what replaces that.
func (a attempt) runCell(prediction string, input cell.Lines, changes ...string) {
	s, err := a.Status(a.t.Context(), a.live)
	rig.Must(a.t, err)
	c := s.Cells[len(s.Cells)-1]
	a.Do(cell.Run{CellID: c.ID, Language: c.Language, Code: new(strings.NewReplacer(changes...).Replace(c.Code)), Prediction: prediction, Input: input})
}

func (a attempt) pickChoice(choice int) {
	rig.Must(a.t, a.Answer(a.t.Context(), a.live, TaskAnswered{Task: a.status().TasksDone, Choice: &choice}))
}

func TestTheSwapIsPredictedAndThenMended(t *testing.T) {
	t.Parallel()
	d := newCellDesk(t)
	a := d.begin("swap")
	a.runCell("dog cat", nil)
	a.stands(1, "")
	a.pickChoice(1)
	a.runCell("x", nil, "console.log(a, b, c)", `console.log("x")`)
	a.stands(2, "not the lesson’s program")
	a.runCell("", nil)
	a.stands(2, "no prediction")
	a.runCell("frog frog fish", nil)
	pets := cell.Lines{"cat", "dog"}
	a.runCell("", pets[:1])
	a.stands(3, "")
	a.runCell("", pets)
	a.stands(3, "Glassbox tested your program too. With “rabbit” and then “snake” typed, it should print “snake rabbit”, but it printed “snake snake”.")
	a.runCell("", pets, "console.log(left, right)", `console.log("snake rabbit") // console.log(left, right)`)
	a.stands(3, "Keep this")
	a.runCell("", pets, "left = right;\nright = left;", `left = "snake"; right = "rabbit";`)
	a.stands(3, "“crab pony”")
	a.runCell("", pets, "left = right;\nright = left;", "let spare = left; left = right; right = spare;")
	a.stands(4, "")

	// The second prediction came after the program had been seen to run.
	s, err := a.Status(t.Context(), a.live)
	rig.Must(t, err)
	rig.Equal(t, []any{s.Tasks[0].First, s.Tasks[2].First, s.Earned, len(d.Double.Requests())}, []any{experiment.Wrong, seen, "", 0})
}

func TestTheBugIsMendedOnlyIfUnseenNumbersAddUp(t *testing.T) {
	t.Parallel()
	a := newCellDesk(t).begin("pocket-money")
	coins := cell.Lines{"12", "30"}
	a.runCell("", coins)
	a.pickChoice(2)
	a.stands(2, "")
	a.runCell("", coins, "saved + gift", "42")
	a.stands(2, "should print “7”, but it printed “42”")
	a.runCell("", coins, "saved + gift", `"42 7 349"`)
	a.stands(2, "should print “42”")
	a.runCell("", coins, "saved + gift", "gift > 0 ? 42 : nope")
	a.stands(2, "but it stopped: ReferenceError")
	a.runCell("", coins, "saved + gift", "Number(saved) + Number(gift)")
	a.runCell("", coins)
	a.stands(3, "but it printed “206”")
	a.runCell("", coins, "+ fare", "+ Number(fare)")
	a.stands(4, "")
}

func TestABadCellTaskIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	for fields, says := range map[string]string{
		`cell.prints = "1"`:                                                                         "needs cell.code",
		`cell = {code = "1", language = "cobol"}`:                                                   "cobol",
		`cell = {code = "1", predict = true, prints = "1"}`:                                         "not both",
		`cell = {code = "1", cases = [{input = ["1"]}]}`:                                            "what it prints",
		`cell = {code = "1", prints = "1", keeps = ["x"]}`:                                          "does not start with",
		"cell.code = '1'\ncheck.says = ['yes']":                                                     "no other check",
		`cell = {code = "1", cases = [` + strings.Repeat(`{prints = "1"},`, mostCellCases+1) + `]}`: "at most 12 cases",
	} {
		if _, err := parse([]byte("id = 'x'\ntitle = 'X'\nlevel = 1\n[[tasks]]\ntext = 'Go.'\n" + fields)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gave %v", fields, err)
		}
	}
}
