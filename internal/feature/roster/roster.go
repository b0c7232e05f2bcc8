// Package roster shows a teacher how each learner of a class is getting on, in lessons and in research.
package roster

import (
	"cmp"
	"slices"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research"
	"glassbox/internal/server"
)

// LearnerList answers GET /api/classes/{id}/learners, in the order of their labels.
type LearnerList struct {
	Learners []LearnerRow `json:"learners"`
}

// LearnerRow is how one learner is getting on.
type LearnerRow struct {
	Label string `json:"label"`
	// Seat is what the teacher wrote beside the label, such as initials.
	Seat string `json:"seat,omitempty"`
	// SeenAt is their last request, to the minute, in Unix milliseconds.
	SeenAt int64 `json:"seen_at"`
	// Calling is set while a model call of theirs runs or stands in line.
	Calling  bool       `json:"calling"`
	Spent    wire.Spent `json:"spent"`
	Sessions int        `json:"sessions"`
	// Level is as in Progress. Lessons counts those that they have finished, and Lesson is the class's own, if it has one.
	Level   int                    `json:"level"`
	Lessons int                    `json:"lessons"`
	Lesson  *lesson.LessonProgress `json:"lesson,omitempty"`
	// Playing is the lesson that they worked on last, which may be of any level.
	Playing *lesson.LessonProgress `json:"playing,omitempty"`
	// Research is the record that they saved last.
	Research *research.Summary `json:"research,omitempty"`
}

type roster struct {
	classes *class.Service
	lessons *lesson.Course
	records *research.Service
}

// Feature serves the roster.
func Feature(classes *class.Service, lessons *lesson.Course, records *research.Service) server.Feature {
	return server.Feature{Name: "A class's roster", Routes: []server.Route{
		{Pattern: "GET /api/classes/{id}/learners", Who: wire.Teachers, Handler: server.Answer(roster{classes, lessons, records}.list),
			Doc: "How each learner is getting on."},
	}}
}

func (r roster) list(c *server.Call) (LearnerList, error) {
	ctx := c.Context()
	in, err := r.classes.Get(ctx, c.PathValue("id"))
	if err != nil {
		return LearnerList{}, err
	}
	records, err := r.records.List(ctx, research.ActorOf(c.Visitor), research.Filter{Class: in.ID})
	if err != nil {
		return LearnerList{}, err
	}
	latest := map[string]*research.Summary{}
	for _, record := range slices.Backward(records.Sessions) {
		latest[record.Label] = &record
	}
	seats, err := r.classes.Seats(ctx, in.ID)
	list := LearnerList{Learners: make([]LearnerRow, len(seats))}
	for i := 0; i < len(seats) && err == nil; i++ {
		seat := &seats[i]
		l, unread := r.classes.Learner(ctx, seat.Name)
		list.Learners[i] = LearnerRow{Label: seat.Label, Seat: l.Initials, SeenAt: seat.SeenAt, Calling: seat.Calling(), Spent: seat.SpentIn(in), Research: latest[seat.Label]}
		progress, unchecked := r.lessons.Progress(ctx, seat.Name)
		list.Learners[i].addProgress(progress, in.Lesson)
		err = cmp.Or(unread, unchecked)
	}
	return list, err
}

func (row *LearnerRow) addProgress(progress lesson.Progress, lessonID string) {
	row.Sessions, row.Level = progress.Sessions, progress.Level
	for _, level := range progress.Levels {
		for _, l := range level.Lessons {
			if l.Done {
				row.Lessons++
			}
			if l.ID == lessonID {
				row.Lesson = &l
			}
			if l.ID == progress.Latest {
				row.Playing = &l
			}
		}
	}
}
