package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
)

const recordTable store.Table[record] = "lesson-progress"

// record is what outlives an owner's sessions: deleting one takes no finished challenge away.
type record struct {
	// Done holds the key of each lesson that was finished.
	Done []string `json:"done"`
	// Deleted is what their deleted sessions had shown them, by a lesson's id and revision. It holds none of their words.
	Deleted map[string]guessing `json:"deleted,omitempty"`
	LessonChoices
}

// keep adds finished lessons to the owner's record, and gives it.
func (c *Course) keep(ctx context.Context, owner string, done []string) (record, error) {
	kept, err := recordTable.Get(ctx, c.engine.Store, owner)
	if err != nil || !slices.ContainsFunc(done, func(id string) bool { return !slices.Contains(kept.Done, id) }) {
		return kept, err
	}
	add := func(r *record) error {
		r.Done = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Done, done))))
		return nil
	}
	// Reading goes on when the disk is full. The logs still prove it, so a later call saves it.
	if _, err := recordTable.Change(ctx, c.engine.Store, owner, add); err != nil {
		c.engine.Log.Warn("lesson progress not saved", "error", err)
	}
	err = add(&kept)
	return kept, err
}

// endsLevel reports whether a lesson is the last built-in one of its level, and the others are done.
func (r record) endsLevel(all []*file, at int) bool {
	for i, f := range all {
		if f.builtIn && f.Level == all[at].Level && (i > at || i < at && !slices.Contains(r.Done, f.key())) {
			return false
		}
	}
	return all[at].builtIn
}

// Choose remembers an owner's choices.
func (c *Course) Choose(ctx context.Context, owner string, choices LessonChoices) error {
	_, err := recordTable.Change(ctx, c.engine.Store, owner, func(r *record) error { r.LessonChoices = choices; return nil })
	return err
}

// Forget removes an owner's record.
func (c *Course) Forget(ctx context.Context, owner string) error {
	c.mu.Lock()
	delete(c.tallies, owner)
	c.mu.Unlock()
	return recordTable.Delete(ctx, c.engine.Store, owner)
}

// tally is what one log comes to. It saves reading a log again that has not changed.
type tally struct {
	sessionID, class string
	updatedAt        int64
	// source is the lesson's revision and file when it was checked, and current says that the session began with that revision.
	lesson, source               string
	current                      bool
	tasksDone, retries, branches int
	tasks                        []TaskWork
	looks                        map[string]int64
}

func sourceOf(all []*file, id string) string {
	if i := place(all, id); i >= 0 {
		return all[i].revision + all[i].source
	}
	return ""
}

// tallyAll gives the owner's lab sessions, newest first.
func (c *Course) tallyAll(ctx context.Context, owner string, all []*file) ([]tally, error) {
	listedAt := time.Now()
	sessions, err := c.engine.Store.List(ctx, owner, "")
	if err != nil {
		return nil, fmt.Errorf("list sessions: %w", err)
	}
	return c.tallyListed(ctx, owner, sessions, listedAt, all)
}

func (c *Course) tallyListed(ctx context.Context, owner string, sessions []store.Summary, listedAt time.Time, all []*file) (tallies []tally, err error) {
	// A log that changed in that very millisecond could change again within it.
	settled := listedAt.UnixMilli() - 1
	c.mu.Lock()
	known := c.tallies[owner]
	c.mu.Unlock()
	fresh := map[string]tally{}
	for _, s := range sessions {
		if s.Workspace != "" {
			continue
		}
		t, ok := known[s.ID]
		if !ok || t.updatedAt != s.UpdatedAt || t.source != sourceOf(all, t.lesson) {
			if t, err = c.tally(ctx, s, all); err != nil {
				return nil, fmt.Errorf("read the progress in %s: %w", s.ID, err)
			}
		}
		if tallies = append(tallies, t); s.UpdatedAt < settled {
			fresh[s.ID] = t
		}
	}
	c.mu.Lock()
	c.tallies[owner] = fresh
	c.mu.Unlock()
	return tallies, nil
}

func (c *Course) tally(ctx context.Context, row store.Summary, all []*file) (tally, error) {
	t := tally{sessionID: row.ID, class: row.Class, updatedAt: row.UpdatedAt}
	events, err := c.engine.Store.Read(ctx, c.engine.Events, row.ID, 0)
	if errors.Is(err, store.ErrNotFound) || err == nil && len(events) == 0 {
		return t, nil
	} else if err != nil {
		return t, err
	}
	s, err := session.Fold(row.ID, events)
	if err != nil {
		return t, err
	}
	for _, e := range events[min(int(s.Imported), len(events)):] {
		switch body := e.Body.(type) {
		case *session.StepStarted:
			if body.Retry && body.FallbackFor == "" {
				t.retries++
			}
		case *session.BranchCreated:
			t.branches++
		}
	}
	t.lesson, t.looks = lessonOf(s), answered(s, events)
	if i := place(all, t.lesson); i >= 0 {
		if t.source, t.current = sourceOf(all, t.lesson), all[i].revision == s.Origin.Revision; t.current {
			t.tasks, t.tasksDone = all[i].work(s, events)
			maps.Copy(t.looks, all[i].looks(s))
		}
	}
	return t, nil
}

// Progress works out how far an owner has come.
func (c *Course) Progress(ctx context.Context, owner string) (Progress, error) {
	return c.progressOn(ctx, Shelf{All: true}, owner)
}

// progressOn lists only the lessons on a shelf.
func (c *Course) progressOn(ctx context.Context, shelf Shelf, owner string) (p Progress, err error) {
	all, err := c.all(ctx)
	stages, unread := levels()
	if err = cmp.Or(err, unread); err != nil {
		return p, err
	}
	tallies, err := c.tallyAll(ctx, owner, all)
	if err != nil {
		return p, err
	}
	latest, done := map[string]tally{}, []string{}
	var workedAt int64
	for _, t := range slices.Backward(tallies) {
		p.Sessions, p.Retries, p.Branches = p.Sessions+1, p.Retries+t.retries, p.Branches+t.branches
		if !t.current {
			continue
		}
		if latest[t.lesson] = t; t.updatedAt >= workedAt {
			p.Latest, workedAt = t.lesson, t.updatedAt
		}
		if f := all[place(all, t.lesson)]; t.tasksDone == len(f.Tasks) {
			done = append(done, f.key())
		}
	}
	kept, err := c.keep(ctx, owner, done)
	p.LessonChoices = kept.LessonChoices
	for _, stage := range stages {
		p.Levels = append(p.Levels, LevelProgress{Level: stage, Done: true, Lessons: []LessonProgress{}})
	}
	begun, modelName := false, c.engine.Models.Default(engine.OnBehalfOf(ctx, owner))
	for _, f := range all {
		t, level := latest[f.ID], &p.Levels[f.Level]
		l := LessonProgress{Lesson: shelf.describe(f), Done: slices.Contains(kept.Done, f.key()), SessionID: t.sessionID, TasksDone: t.tasksDone, Tasks: len(f.Tasks)}
		if c.meetsNeeds(f, modelName) {
			l.Needs = ""
		}
		if level.Done = level.Done && (l.Done || !f.builtIn); shelf.holds(f) {
			level.Lessons = append(level.Lessons, l)
		}
		guesses, right := score(kept.firstGuesses(f, tallies))
		p.Guesses, p.GuessesRight = p.Guesses+guesses, p.GuessesRight+right
		begun = begun || l.Done || f.Level > 0 && l.SessionID != ""
	}
	if begun {
		for p.Level = 1; p.Level < lastLevel && p.Levels[p.Level].Done; {
			p.Level++
		}
	}
	p.Next = shelf.first(all, min(p.Level, 1), func(f *file) bool { return !slices.Contains(kept.Done, f.key()) })
	return p, err
}
