package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/experiment"
)

// mostCellCases bounds the runs that follow each of a learner's own.
const mostCellCases = 12

// triedToo introduces a case, whose run the learner has not seen.
const triedToo = "Glassbox tested your program too. "

// CellGoal makes a task of a code cell. With neither Prints nor Cases, the task is to run the code as it is.
type CellGoal struct {
	// Language is javascript unless it is given.
	Language string `toml:"language,omitempty" json:"language,omitempty"`
	// Code is what the cell starts with. Without it, the task goes on in the cell of the last task that had one.
	Code string `toml:"code,multiline,omitempty" json:"code,omitempty"`
	// Predict asks what the code will print before it runs.
	Predict bool `toml:"predict,omitempty" json:"predict,omitempty"`
	// Prints is all that the learner's own run must print, less its questions.
	Prints string `toml:"prints,omitempty" json:"prints,omitempty"`
	// Cases are run unseen after the learner's own.
	Cases []CellCase `toml:"cases,omitempty" json:"cases,omitempty"`
	// Keeps holds pieces of code that must stay.
	Keeps []string `toml:"keeps,omitempty" json:"keeps,omitempty"`
}

// CellCase is what a program must print when those lines are typed.
type CellCase struct {
	Input  []string `toml:"input" json:"input"`
	Prints string   `toml:"prints" json:"prints"`
}

// asGiven reports whether the code is only to be run.
func (g *CellGoal) asGiven() bool { return g.Prints == "" && len(g.Cases) == 0 }

// cellTask is met by a run of the lesson's cell.
type cellTask struct{ plain }

func (k cellTask) validate(t *task) error {
	g := t.Cell
	switch {
	case g == nil:
		return errors.New("needs cell.code, the program that its cell starts with")
	case g.Predict && !g.asGiven():
		return errors.New("can ask for a prediction or for a change to the code, but not both. Make two tasks of it")
	case g.Predict && prompt.Blank(g.Code):
		return errors.New("needs cell.code, the program whose output is to be predicted")
	case g.asGiven() && len(g.Keeps) > 0:
		return errors.New("needs cell.prints or cell.cases, to say what the changed code must print")
	case slices.ContainsFunc(g.Cases, func(c CellCase) bool { return prompt.Blank(c.Prints) }):
		return errors.New("has a case that does not say what it prints")
	}
	for _, c := range append([]CellCase{{Prints: g.Prints}}, g.Cases...) {
		if err := cell.CheckExercise(cmp.Or(g.Language, javascript), g.Code, c.Input); err != nil {
			return fmt.Errorf("has a cell that cannot run. %s", strings.TrimSuffix(fault.From(err).Message, "."))
		} else if len(c.Prints) > cell.MaxSaid/2 {
			return fmt.Errorf("can expect at most %d bytes of output", cell.MaxSaid/2)
		}
	}
	return k.plain.validate(t)
}

// runsOf gives a cell's runs that reached an end, on every branch, by the events that began them.
func (j judge) runsOf(cellID string) (runs []cellRun) {
	for _, b := range j.Branches {
		for _, step := range b.Steps {
			for _, take := range step.Takes {
				if step.Kind != session.CellStep || len(take.CardIDs) == 0 {
					continue
				}
				if run := j.Runs[take.CardIDs[0]]; run != nil && run.CellID == cellID && run.Exercise != nil && !run.Stopped && !run.Waiting {
					runs = append(runs, cellRun{run, take.Seq})
				}
			}
		}
	}
	slices.SortFunc(runs, func(a, b cellRun) int { return cmp.Compare(a.seq, b.seq) })
	return slices.Compact(runs)
}

type cellRun struct {
	*session.CellFinished
	seq int64
}

func (cellTask) meets(j judge, t *task, after int64) (seq int64, missed string) {
	c := j.lesson.cellOf(t)
	for _, run := range j.runsOf(c.ID) {
		if run.seq <= after {
			continue
		} else if missed, _ = t.Cell.lacks(c, run); missed == "" {
			return run.seq, ""
		}
	}
	return 0, missed
}

func (cellTask) tried(j judge, t *task, after, met int64) (w TaskWork) {
	c := j.lesson.cellOf(t)
	for i, run := range j.runsOf(c.ID) {
		if run.seq <= after || met > 0 && run.seq > met {
			continue
		}
		_, w.Reason = t.Cell.lacks(c, run)
		if w.Tries++; !t.Cell.Predict || w.Guess != nil {
			continue
		}
		// Once the program has been seen to run, a prediction shows nothing.
		switch w.Guess = (&FirstGuess{Verdict: seen, seq: run.seq}); {
		case i > 0 || w.Reason != "":
		case *run.PredictedRight:
			w.Guess.Claim, w.Guess.Verdict = "it will print what it does", experiment.Right
		default:
			w.Guess.Claim, w.Guess.Verdict = "it will print something else", experiment.Wrong
		}
	}
	return w
}

// lacks says why a run does not meet the goal: to the learner, and to a class in words that hold nothing of the learner's.
func (g *CellGoal) lacks(c LessonCell, run cellRun) (missed, reason string) {
	both := func(why string) (string, string) { return why, why }
	switch {
	case run.Language != c.Language || g.asGiven() && !cell.SameCode(c.Language, run.Code, c.Code):
		return both("That was not the lesson’s program. Press Start this program again.")
	case g.Predict && run.PredictedRight == nil:
		return both("That run had no prediction. Write what it will print, then press Run.")
	case g.asGiven():
		return "", ""
	case !run.Success:
		return both("The program stopped with an error.")
	}
	for _, part := range g.Keeps {
		if !cell.HoldsCode(c.Language, run.Code, part) {
			return both("Keep this as it was: " + shown(part))
		}
	}
	if g.Prints != "" && !cell.SameOutput(g.Prints, run.Exercise.Said) {
		return both(fmt.Sprintf("It should print %s.", shown(g.Prints)))
	}
	for _, want := range g.Cases {
		at := slices.IndexFunc(run.Exercise.Trials, func(t session.CellTrial) bool { return slices.Equal(t.Input, want.Input) })
		if at < 0 {
			return both("The program could not be tried on every case. Run it again.")
		}
		got := run.Exercise.Trials[at]
		reason = fmt.Sprintf("With %s typed, it should print %s", typedLines(want.Input), shown(want.Prints))
		if got.Error != "" {
			return fmt.Sprintf("%s%s, but it stopped: %s", triedToo, reason, clip.Bytes(got.Error, 200)), reason + "."
		} else if !cell.SameOutput(want.Prints, got.Said) {
			return fmt.Sprintf("%s%s, but it printed %s.", triedToo, reason, shown(got.Said)), reason + "."
		}
	}
	return "", ""
}

func shown(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return "nothing"
	}
	return "“" + clip.Bytes(strings.ReplaceAll(text, "\n", " ⏎ "), 200) + "”"
}

func typedLines(lines []string) string {
	all := make([]string, len(lines))
	for i, line := range lines {
		all[i] = shown(line)
	}
	return cmp.Or(strings.Join(all, " and then "), "nothing")
}
