package lesson

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell"
)

const (
	javascript = "javascript"
	// mostCodeAdded is how many characters longer than the lesson's a program may be, in a class without code cells.
	mostCodeAdded = 2000
)

// LessonCell is a code cell that a lesson holds.
type LessonCell struct {
	// ID is the cellId to run it under.
	ID       string `json:"id"`
	Language string `json:"language"`
	// Code is what it starts with.
	Code string `json:"code"`
	// Present is set if the present task is done in it. That may want the code run AsGiven, and may want them to Predict.
	Present bool `json:"present,omitempty"`
	AsGiven bool `json:"asGiven,omitempty"`
	Predict bool `json:"predict,omitempty"`
}

// cellOf gives the cell in which a task is done. Its ID is empty if no task up to that one has code.
func (f *file) cellOf(t *task) (c LessonCell) {
	n := 0
	for _, earlier := range f.Tasks[:t.at+1] {
		if g := earlier.Cell; g != nil && !prompt.Blank(g.Code) {
			n++
			c = LessonCell{ID: fmt.Sprint("lesson-", n), Language: cmp.Or(g.Language, javascript), Code: strings.TrimRight(g.Code, "\r\n")}
		}
	}
	return c
}

// validateCells checks what a task cannot by itself.
func (f *file) validateCells() error {
	for i := range f.Tasks {
		g := f.Tasks[i].Cell
		if g == nil {
			continue
		}
		switch c := f.cellOf(&f.Tasks[i]); {
		case c.ID == "":
			return bad("Task %d needs cell.code, the program that its cell starts with. A comment will do.", i+1)
		case g.Language != "" && g.Language != c.Language:
			return bad("Task %d goes on in a cell whose language is %s. Give it cell.code of its own.", i+1, c.Language)
		case len(f.exercise(c.ID).Inputs) > mostCellCases:
			return bad("Task %d: one cell can have at most %d cases, over all its tasks.", i+1, mostCellCases)
		case slices.ContainsFunc(g.Keeps, func(part string) bool { return !cell.HoldsCode(c.Language, c.Code, part) }):
			return bad("Task %d keeps code that its cell does not start with. Copy each piece of cell.keeps from cell.code.", i+1)
		}
	}
	return nil
}

// cells gives those of the tasks that have been reached.
func (f *file) cells(tasksDone int) (cells []LessonCell) {
	for i := range f.Tasks[:min(tasksDone+1, len(f.Tasks))] {
		t := &f.Tasks[i]
		if t.Cell == nil {
			continue
		}
		c := f.cellOf(t)
		if i == tasksDone {
			c.Present, c.AsGiven, c.Predict = true, t.Cell.asGiven(), t.Cell.Predict
		}
		cells = append(slices.DeleteFunc(cells, func(other LessonCell) bool { return other.ID == c.ID }), c)
	}
	return cells
}

func (f *file) exercise(cellID string) (e *cell.Exercise) {
	for i := range f.Tasks {
		t := &f.Tasks[i]
		if c := f.cellOf(t); t.Cell != nil && c.ID == cellID {
			e = cmp.Or(e, &cell.Exercise{Starter: c.Code})
			for _, one := range t.Cell.Cases {
				e.Inputs = append(e.Inputs, one.Input)
			}
		}
	}
	return e
}

// Exercise is a cell.Exercises.
func (c *Course) Exercise(ctx context.Context, lesson session.Origin, cellID string) (*cell.Exercise, error) {
	all, err := c.all(ctx)
	if at := place(all, lesson.Source); at >= 0 && all[at].revision == lesson.Revision {
		return all[at].exercise(cellID), nil
	}
	return nil, err
}

// SetsCell reports whether a run is of a cell that the session's lesson has reached, which a class without code cells may run too.
func (c *Course) SetsCell(ctx context.Context, s *engine.Session, run *cell.Run) (bool, error) {
	if Played(s) == "" {
		return false, nil
	}
	status, err := c.Status(ctx, s)
	at := slices.IndexFunc(status.Cells, func(c LessonCell) bool { return c.ID == run.CellID && c.Language == run.Language })
	if err != nil || at < 0 {
		return false, err
	}
	if most := utf8.RuneCountInString(status.Cells[at].Code) + mostCodeAdded; run.Code != nil && utf8.RuneCountInString(*run.Code) > most {
		return false, fault.New(fault.TooLarge, "In this lesson the program may hold at most %d characters. Shorten it.", most)
	}
	return true, nil
}

// words gives what a learner may repeat from a cell.
func (g *CellGoal) words() []string {
	if g == nil {
		return nil
	}
	words := []string{g.Code, g.Prints}
	for _, c := range g.Cases {
		words = append(append(words, c.Input...), c.Prints)
	}
	return words
}
