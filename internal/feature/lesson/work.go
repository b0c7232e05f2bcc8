package lesson

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"glassbox/internal/feature/experiment"
)

// OwnersWork is what one person has done in the lab, as a teacher follows it.
type OwnersWork struct {
	// Sessions are newest first.
	Sessions []SessionWork
	// finished holds the id of each lesson that they have finished, perhaps in a session that has gone.
	finished []string
	// firsts are by a lesson's id, and then by a task's place.
	firsts map[string]map[int]FirstGuess
}

// SessionWork is what one session comes to.
type SessionWork struct {
	ID string
	// Class is that whose teachers may read it. For anyone else, all but TasksDone is private.
	Class     string
	UpdatedAt int64
	// Lesson is empty for free talk, and for a lesson that has been replaced since.
	Lesson    string
	TasksDone int
	// Tasks are those that are done, and then the present one. They are shared, and must not be changed.
	Tasks []TaskWork
}

// Totals sum up someone's sessions of one lesson.
type Totals struct {
	Begun, Done bool
	// TasksDone is the furthest that they have come.
	TasksDone, Tries, Hints int
	// Guesses counts the tasks whose very first guess was at something new, and has been answered.
	Guesses, GuessesRight int
}

// Work reads several people's, by name. It reads no log again that has not changed.
func (c *Course) Work(ctx context.Context, owners []string) (map[string]OwnersWork, error) {
	all, err := c.all(ctx)
	if err != nil {
		return nil, err
	}
	listedAt := time.Now()
	sessions, err := c.engine.Store.ListByOwner(ctx, owners)
	if err != nil {
		return nil, fmt.Errorf("list sessions: %w", err)
	}
	records, err := recordTable.Many(ctx, c.engine.Store, owners)
	if err != nil {
		return nil, err
	}
	everyones := make(map[string]OwnersWork, len(owners))
	for _, owner := range owners {
		tallies, err := c.tallyListed(ctx, owner, sessions[owner], listedAt, all)
		if err != nil {
			return nil, err
		}
		work := OwnersWork{firsts: map[string]map[int]FirstGuess{}}
		for _, f := range all {
			work.firsts[f.ID] = records[owner].firstGuesses(f, tallies)
			finishes := func(t tally) bool { return t.current && t.lesson == f.ID && t.tasksDone == len(f.Tasks) }
			if done := records[owner].Done; len(done) > 0 && slices.Contains(done, f.key()) || slices.ContainsFunc(tallies, finishes) {
				work.finished = append(work.finished, f.ID)
			}
		}
		for _, t := range tallies {
			s := SessionWork{ID: t.sessionID, Class: t.class, UpdatedAt: t.updatedAt}
			if t.current {
				s.Lesson, s.TasksDone, s.Tasks = t.lesson, t.tasksDone, t.tasks
			}
			work.Sessions = append(work.Sessions, s)
		}
		everyones[owner] = work
	}
	return everyones, nil
}

// In sums up a lesson.
func (w OwnersWork) In(lessonID string) Totals {
	done := slices.Contains(w.finished, lessonID)
	sum := Totals{Begun: done || len(w.firsts[lessonID]) > 0, Done: done}
	for _, s := range w.Sessions {
		if s.Lesson != lessonID {
			continue
		}
		sum.Begun, sum.TasksDone = true, max(sum.TasksDone, s.TasksDone)
		for _, t := range s.Tasks {
			sum.Tries, sum.Hints = sum.Tries+t.Tries, sum.Hints+t.Hints
		}
	}
	sum.Guesses, sum.GuessesRight = score(w.firsts[lessonID])
	return sum
}

func score(firsts map[int]FirstGuess) (guesses, right int) {
	for _, first := range firsts {
		if first.Verdict == experiment.Right {
			right++
		}
		if first.Verdict == experiment.Right || first.Verdict == experiment.Wrong {
			guesses++
		}
	}
	return guesses, right
}

// Readable keeps only the sessions and first guesses of the classes that a teacher may read.
func (w OwnersWork) Readable(mayRead func(classID string) bool) OwnersWork {
	readable := OwnersWork{firsts: map[string]map[int]FirstGuess{}}
	readable.Sessions = slices.DeleteFunc(slices.Clone(w.Sessions), func(s SessionWork) bool { return !mayRead(s.Class) })
	for id, firsts := range w.firsts {
		readable.firsts[id] = maps.Clone(firsts)
		maps.DeleteFunc(readable.firsts[id], func(_ int, first FirstGuess) bool { return !mayRead(first.Class) })
	}
	return readable
}

// FirstGuesses gives a lesson's first guesses at something new, by the task's place.
func (w OwnersWork) FirstGuesses(lessonID string) map[int]FirstGuess {
	firsts := maps.Clone(w.firsts[lessonID])
	maps.DeleteFunc(firsts, func(_ int, first FirstGuess) bool { return first.Verdict == seen })
	return firsts
}

// Tasks gives a lesson's, without their hints.
func (c *Course) Tasks(ctx context.Context, id string) ([]LessonTask, error) {
	f, err := c.find(ctx, id)
	if err != nil {
		return nil, err
	}
	tasks := make([]LessonTask, len(f.Tasks))
	for i, t := range f.Tasks {
		tasks[i] = LessonTask{Kind: t.Check.Do, Text: t.Text, Hints: []string{}, Guess: t.Check.Guess}
	}
	return tasks, nil
}
