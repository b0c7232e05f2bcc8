// Package assessment is the short check before and after the course. Code scores it, and no model is called.
package assessment

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/sheet"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/server"
)

// Service keeps every learner's check.
type Service struct {
	Store   *store.Store
	Lessons *lesson.Course
}

// Feature serves the check, and deletes it with a learner's other work.
func (s Service) Feature() server.Feature {
	return server.Feature{Name: "The check before and after the course", Expire: s.expire, Forget: s.forget, Routes: []server.Route{
		{Pattern: "GET /api/check", Who: wire.LessonUsers, Handler: server.Answer(s.get),
			Doc: "Your two sittings, each with its next question or its score. Right answers come only once the second is done."},
		{Pattern: "POST /api/check/start", Who: wire.LessonUsers, Handler: server.JSON(s.start),
			Doc: "Begins a sitting, once. The one after the course needs a finished lesson, and in a class its unit's `check_after`. It closes the one before."},
		{Pattern: "POST /api/check/answers", Who: wire.LessonUsers, Handler: server.JSON(s.answer),
			Doc: "Answers the next question. Another answer to an earlier one gives 409."},
		{Pattern: "GET /api/check/answers.csv", Who: wire.LessonUsers, Handler: server.Answer(s.export),
			Doc: "Your answers so far, and your scores."},
	}}
}

// lessonsDone leaves out the first visit, which comes before the course. A finished lesson counts even once it is shut.
func (s Service) lessonsDone(c *server.Call) (done int, err error) {
	p, err := s.Lessons.Progress(c.Context(), c.Visitor.Name)
	for _, level := range p.Levels {
		for _, l := range level.Lessons {
			if l.Level > 0 && l.Done {
				done++
			}
		}
	}
	return done, err
}

// waits keeps a learner from spending the check after the course before their teacher wants it.
func waits(v server.Visitor) bool {
	return v.InClass() && !class.LearnerOf(v.Learner).Class.Unit.CheckAfter
}

func (s Service) get(c *server.Call) (CourseCheck, error) {
	all, unread := ideas()
	done, uncounted := s.lessonsDone(c)
	r, err := recordTable.Get(c.Context(), s.Store, c.Visitor.Name)
	if err = cmp.Or(unread, uncounted, err); err != nil {
		return CourseCheck{}, err
	}
	return r.view(all, done, waits(c.Visitor)), nil
}

func (s Service) change(c *server.Call, edit func(*record) error) (CourseCheck, error) {
	_, err := recordTable.Change(c.Context(), s.Store, c.Visitor.Name, func(r *record) error {
		r.UpdatedAt = time.Now().UnixMilli()
		return edit(r)
	})
	if err != nil {
		return CourseCheck{}, err
	}
	return s.get(c)
}

func (s Service) start(c *server.Call, start CheckStart) (CourseCheck, error) {
	all, unread := ideas()
	done, err := s.lessonsDone(c)
	if err = cmp.Or(unread, err); err != nil {
		return CourseCheck{}, err
	}
	return s.change(c, func(r *record) error {
		place, err := r.sitting(start.When)
		switch {
		case err != nil:
			return err
		case *place != nil:
			return store.ErrUnchanged
		case r.After != nil:
			return errMissed
		case start.When == after && done == 0:
			return fault.New(fault.Conflict, "This check is for after the lessons. Finish at least one of them first.")
		case start.When == after && waits(c.Visitor):
			return fault.New(fault.Conflict, "This check is for after the lessons, and your teacher has not opened it yet.")
		}
		*place = &sitting{Class: c.Visitor.ClassID, LessonsDone: done, Asked: r.draw(all)}
		return nil
	})
}

func (s Service) answer(c *server.Call, a CheckAnswer) (CourseCheck, error) {
	return s.change(c, func(r *record) error { return r.answer(a) })
}

func (s Service) export(c *server.Call) (server.File, error) {
	all, unread := ideas()
	r, err := recordTable.Get(c.Context(), s.Store, c.Visitor.Name)
	if err = cmp.Or(unread, err); err != nil {
		return server.File{}, err
	}
	rows := [][]string{{"check", "score", "out of", "question", "your answer", "right answer"}}
	for i, one := range []*sitting{r.Before, r.After} {
		for n := 0; one != nil && n < len(one.Picked); n++ {
			q := one.marked(all, n)
			row := []string{[]string{before, after}[i], "", strconv.Itoa(len(one.Asked)), strconv.Itoa(n+1) + ". " + q.Text, q.Choices[q.Picked], ""}
			if score := one.score(); score != nil {
				row[1] = strconv.Itoa(score.Right)
			}
			if r.After.score() != nil {
				row[5] = q.Choices[q.Right]
			}
			rows = append(rows, row)
		}
	}
	c.NameFile("attachment", "my-check.csv")
	return server.Text("text/csv", sheet.CSV(rows)), nil
}

// Scores gives several learners', by name, of the sittings in classes that a teacher may read.
func (s Service) Scores(ctx context.Context, names []string, mayRead func(classID string) bool) (map[string]CheckScores, error) {
	records, err := recordTable.Many(ctx, s.Store, names)
	readable := func(one *sitting) *CheckScore {
		if one == nil || !mayRead(one.Class) {
			return nil
		}
		return one.score()
	}
	scores := map[string]CheckScores{}
	for name, r := range records {
		scores[name] = CheckScores{readable(r.Before), readable(r.After)}
	}
	return scores, err
}

func (s Service) expire(ctx context.Context, name string, before time.Time) (left bool, err error) {
	if r, err := recordTable.Get(ctx, s.Store, name); err != nil || r.UpdatedAt == 0 || r.UpdatedAt >= before.UnixMilli() {
		return r.UpdatedAt > 0, err
	}
	return false, s.forget(ctx, name)
}

func (s Service) forget(ctx context.Context, name string) error {
	return recordTable.Delete(ctx, s.Store, name)
}
