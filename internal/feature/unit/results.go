package unit

import (
	"cmp"
	"context"
	"slices"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/assessment"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research"
	"glassbox/internal/server"
)

// classWork is all that a class's results are made from.
type classWork struct {
	class.Class
	// lessons are those that its teacher may see, and work and scores are by a learner's name.
	lessons []lesson.Lesson
	work    map[string]lesson.OwnersWork
	scores  map[string]assessment.CheckScores
	// records are by label and then by column, each the one that was saved last.
	records map[string]map[string]research.Summary
}

func (s service) getResults(c *server.Call) (results ClassResults, err error) {
	ctx := c.Context()
	var w classWork
	if w.Class, err = s.school.Get(ctx, c.PathValue("id")); err != nil {
		return results, err
	}
	seats, err := s.school.Seats(ctx, w.ID)
	if err == nil {
		err = s.read(ctx, c.Visitor, &w, seats)
	}
	results = ClassResults{Columns: w.columns(), Learners: make([]LearnerResults, len(seats))}
	for i := 0; i < len(seats) && err == nil; i++ {
		var l class.Learner
		l, err = s.school.Learner(ctx, seats[i].Name)
		results.Learners[i] = w.row(seats[i], results.Columns)
		results.Learners[i].Seat = l.Initials
	}
	return results, err
}

func (s service) read(ctx context.Context, teacher server.Visitor, w *classWork, seats []class.Seat) error {
	names := make([]string, len(seats))
	for i := range seats {
		names[i] = seats[i].Name
	}
	lessons, unlisted := s.lessons.For(ctx, teacher)
	work, unread := s.lessons.Work(ctx, names)
	// A class that has taken over from a revoked one keeps its scores, as it does its marks.
	scores, unscored := s.checks.Scores(ctx, names, func(classID string) bool {
		if classID == w.ID || classID == "" {
			return classID == w.ID
		}
		old, err := s.school.Get(ctx, classID)
		return err == nil && old.Revoked && w.Succeeds(old)
	})
	records, err := s.records.List(ctx, research.ActorOf(teacher), research.Filter{Class: w.ID})
	w.lessons, w.work, w.scores, w.records = lessons, work, scores, map[string]map[string]research.Summary{}
	for _, r := range slices.Backward(records.Sessions) {
		if w.records[r.Label] == nil {
			w.records[r.Label] = map[string]research.Summary{}
		}
		item, _ := w.Unit.Item(r.Assignment)
		w.records[r.Label][item.ID] = r
	}
	return cmp.Or(unlisted, unread, unscored, err)
}

func (w classWork) lesson(id string) lesson.Lesson {
	if i := slices.IndexFunc(w.lessons, func(l lesson.Lesson) bool { return l.ID == id }); i >= 0 {
		return w.lessons[i]
	}
	return lesson.Lesson{ID: id, Title: id}
}

func (w classWork) columns() []ResultColumn {
	columns := []ResultColumn{}
	for _, item := range w.Unit.Items {
		if item.Lesson != "" {
			columns = append(columns, ResultColumn{item.Lesson, kindLesson, w.lesson(item.Lesson).Title})
		} else {
			columns = append(columns, ResultColumn{item.ID, kindQuestion, item.Question})
		}
	}
	for _, l := range w.lessons {
		begun := l.ID == w.Lesson
		for _, work := range w.work {
			totals := work.In(l.ID)
			begun = begun || totals.Begun || totals.Done
		}
		if column := (ResultColumn{l.ID, kindLesson, l.Title}); begun && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	own := w.Has(wire.SurfaceResearch) && !slices.ContainsFunc(w.Unit.Items, func(item class.UnitItem) bool { return item.Question != "" })
	for _, records := range w.records {
		own = own || records[""].SessionID != ""
	}
	if own {
		columns = append(columns, ResultColumn{Kind: kindQuestion, Title: "Research"})
	}
	return columns
}

func (w classWork) row(seat class.Seat, columns []ResultColumn) LearnerResults {
	row, work := LearnerResults{Label: seat.Label, Mark: seat.Mark, Check: w.scores[seat.Name], Cells: make([]ResultCell, len(columns))}, w.work[seat.Name]
	// Of a session that is filed under no class, or another, this teacher may know only how far it has come.
	readable := work.Readable(func(classID string) bool { return classID == w.ID })
	for i, column := range columns {
		cell := &row.Cells[i]
		if column.Kind == kindQuestion {
			cell.State = notStarted
			if r, begun := w.records[seat.Label][column.ID]; begun {
				cell.Standing = researchStanding(r)
			}
			continue
		}
		totals := work.In(column.ID)
		cell.Standing = lessonStanding(totals.Begun, totals.Done, totals.TasksDone, w.lesson(column.ID).TaskCount)
		totals = readable.In(column.ID)
		cell.Tries, cell.Hints, cell.Guesses, cell.GuessesRight = totals.Tries, totals.Hints, totals.Guesses, totals.GuessesRight
		row.Guesses, row.GuessesRight = row.Guesses+totals.Guesses, row.GuessesRight+totals.GuessesRight
		for _, session := range slices.Backward(readable.Sessions) {
			if session.Lesson == column.ID {
				cell.SessionID, cell.sessions = session.ID, append(cell.sessions, session.ID)
			}
		}
	}
	return row
}

func (s service) putMark(c *server.Call, entry MarkEntry) (server.None, error) {
	l, err := s.school.Find(c.Context(), c.PathValue("id"), c.PathValue("label"))
	if err == nil {
		err = s.school.SetMark(c.Context(), c.PathValue("id"), l.Name, entry.Mark)
	}
	return server.None{}, err
}
