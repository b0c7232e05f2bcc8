package lesson

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// guessing is what a learner has guessed and seen in one lesson, over any number of sessions.
type guessing struct {
	// Firsts are by the task's place.
	Firsts map[int]FirstGuess `json:"firsts"`
	// Looks says when the answer to each arrangement, and to each request, was first on show.
	Looks map[string]int64 `json:"looks"`
}

// with keeps the earlier of each, and changes neither. A guess whose answer nobody has seen comes after any other.
func (g guessing) with(other guessing) guessing {
	both := guessing{map[int]FirstGuess{}, map[string]int64{}}
	maps.Copy(both.Firsts, g.Firsts)
	maps.Copy(both.Looks, g.Looks)
	for task, first := range other.Firsts {
		if known := both.Firsts[task].At; known == 0 || first.At > 0 && first.At < known {
			both.Firsts[task] = first
		}
	}
	for arrangement, at := range other.Looks {
		both.Looks[arrangement] = min(at, cmp.Or(both.Looks[arrangement], at))
	}
	return both
}

// firstGuesses gives each task's over all of an owner's sessions of a lesson, the deleted ones too.
func (r record) firstGuesses(f *file, tallies []tally) map[int]FirstGuess {
	g := r.Deleted[f.ID+"@"+f.revision]
	for _, t := range slices.Backward(tallies) {
		if t.current && t.lesson == f.ID {
			g = g.with(t.guessing())
		}
	}
	firsts := maps.Clone(g.Firsts)
	for task, first := range firsts {
		before := func(at int64) bool { return at > 0 && at < first.At }
		if before(g.Looks[first.Arrangement]) || before(g.Looks[first.Request]) ||
			slices.ContainsFunc(tallies, func(t tally) bool { return before(t.looks[first.Request]) }) {
			first.Verdict = seen
			firsts[task] = first
		}
	}
	return firsts
}

func (t tally) guessing() guessing {
	g := guessing{map[int]FirstGuess{}, t.looks}
	for i, w := range t.tasks {
		if w.Guess != nil {
			first := *w.Guess
			first.Class = t.class
			g.Firsts[i] = first
		}
	}
	return g
}

// lessonsIn gives the lesson that a session plays, or else those that ask for a guess and whose cards it has borrowed.
func lessonsIn(s *session.Session, all []*file) []*file {
	if i := place(all, lessonOf(s)); i >= 0 && all[i].revision == s.Origin.Revision {
		return all[i : i+1]
	}
	held := map[string]bool{}
	for _, card := range s.Cards {
		held[card.Content] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(f *file) bool {
		return !f.asksGuess() || !slices.ContainsFunc(f.Cards, func(c LessonCard) bool { return held[c.Content] })
	})
}

// keepGuesses stores what a session that is about to be deleted has shown its learner, so that deleting it gives no second first guess.
// A failure does not stop the deletion, which may be what frees the disk.
func (c *Course) keepGuesses(ctx context.Context, s *engine.Session) {
	all, err := c.all(ctx)
	var owner string
	var lessons []*file
	s.Read(func(v engine.View) { owner, lessons = v.Session.Owner, lessonsIn(v.Session, all) })
	var tallies []tally
	if len(lessons) > 0 {
		tallies, err = c.tallyAll(ctx, owner, all)
	}
	if at := slices.IndexFunc(tallies, func(t tally) bool { return t.sessionID == s.ID() }); at >= 0 {
		t := tallies[at]
		g := t.guessing()
		maps.DeleteFunc(g.Firsts, func(_ int, first FirstGuess) bool { return first.At == 0 })
		if len(g.Firsts)+len(g.Looks) == 0 {
			return
		}
		_, err = recordTable.Change(ctx, c.engine.Store, owner, func(r *record) error {
			if r.Deleted == nil {
				r.Deleted = map[string]guessing{}
			}
			for _, f := range lessons {
				key := f.ID + "@" + f.revision
				r.Deleted[key] = r.Deleted[key].with(g)
			}
			return nil
		})
	}
	if err != nil {
		c.engine.Log.Warn("a deleted session's first guesses not saved", "error", err)
	}
}

// addFirstGuesses tells the learner how each task that is done was first met, and makes the lesson's claim if they earned it.
func (c *Course) addFirstGuesses(ctx context.Context, status *LessonStatus, owner string, kept record, all []*file) error {
	if !status.hadGuess {
		return nil
	}
	tallies, err := c.tallyAll(ctx, owner, all)
	f, earned := all[place(all, status.ID)], status.TasksDone == len(status.Tasks)
	for task, first := range kept.firstGuesses(f, tallies) {
		if earned = earned && first.Verdict == experiment.Right; task >= status.TasksDone {
			continue
		}
		if status.Tasks[task].First = first.Verdict; first.Verdict == waiting {
			status.Tasks[task].First = seen // they had stopped the model halfway
		}
	}
	if earned && err == nil {
		status.Earned = f.Earned
	}
	return err
}
