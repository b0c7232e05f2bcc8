// Package unit serves what comes before and after a lesson: the unit that a class is
// assigned, a teacher's comments on steps, and the results and marks for a gradebook.
package unit

import (
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/assessment"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research"
	"glassbox/internal/server"
)

type service struct {
	store   *store.Store
	school  *class.School
	lessons *lesson.Course
	checks  assessment.Service
	records *research.Service
}

// Feature serves units, comments on steps, and results.
func Feature(db *store.Store, school *class.School, lessons *lesson.Course, checks assessment.Service, records *research.Service) server.Feature {
	s := service{db, school, lessons, checks, records}
	return server.Feature{Name: "Units, comments and results", Routes: []server.Route{
		{Pattern: "GET /api/classes/{id}/unit", Who: wire.Teachers, Handler: server.Answer(s.getUnit),
			Doc: "What the class has been assigned."},
		{Pattern: "PUT /api/classes/{id}/unit", Who: wire.Teachers, Handler: server.JSON(s.putUnit),
			Doc: "Replaces the unit, of up to 50 items. One that is not open cannot be started or changed, and work in it can still be read."},
		{Pattern: "GET /api/unit", Who: wire.SignedIn, Handler: server.Answer(s.ownUnit),
			Doc: "A learner's own unit, and how far they have come."},
		{Pattern: "POST /api/unit/{item}/start", Who: wire.Researchers, Handler: server.Answer(s.startQuestion),
			Doc: "Gives a learner's record of an open question of their unit, and starts it if they have none."},

		{Pattern: "GET /api/sessions/{id}/comments", Who: wire.Watchers, Handler: server.Answer(s.listComments),
			Doc: "A teacher's comments on the session's steps. Someone who came by a link gets none."},
		{Pattern: "POST /api/sessions/{id}/comments", Who: wire.Watchers, Handler: server.JSON(s.addComment),
			Doc: "For a teacher of the session's class. Comments on a step, in up to 2,000 characters, which no model is sent. A session holds 200."},
		{Pattern: "DELETE /api/sessions/{id}/comments/{comment}", Who: wire.Watchers, Handler: server.Answer(s.deleteComment),
			Doc: "For a teacher of the session's class. Removes a comment."},

		{Pattern: "GET /api/classes/{id}/results", Who: wire.Teachers, Handler: server.Answer(s.getResults),
			Doc: "How far each learner has come, with their mark."},
		{Pattern: "GET /api/classes/{id}/results.csv", Who: wire.Teachers, Handler: server.Answer(s.getSheet),
			Doc: "The same with their written answers, as a spreadsheet with a row for each learner."},
		{Pattern: "PUT /api/classes/{id}/learners/{label}/mark", Who: wire.Teachers, Handler: server.JSON(s.putMark),
			Doc: "Sets the learner's mark, of up to 100 characters, which only teachers see."},
	}}
}

func unitOf(c class.Class) class.Unit {
	c.Unit.Items = append([]class.UnitItem{}, c.Unit.Items...)
	return c.Unit
}

func (s service) getUnit(c *server.Call) (class.Unit, error) {
	in, err := s.school.Get(c.Context(), c.PathValue("id"))
	return unitOf(in), err
}

func (s service) putUnit(c *server.Call, unit class.Unit) (class.Unit, error) {
	in, err := s.school.Assign(c.Context(), c.Visitor, c.PathValue("id"), unit)
	return unitOf(in), err
}

func (s service) ownUnit(c *server.Call) (own OwnUnit, err error) {
	ctx, v, in := c.Context(), c.Visitor, class.LearnerOf(c.Visitor.Learner).Class
	own = OwnUnit{Items: []OwnItem{}, Commented: []CommentedSession{}}
	if in.Has(wire.SurfaceLessons) {
		own.Commented, err = s.commented(ctx, v.Name)
	}
	if err != nil || len(in.Unit.Items) == 0 {
		return own, err
	}
	progress, err := s.lessons.Progress(ctx, v.Name)
	if err != nil {
		return own, err
	}
	lessons := map[string]lesson.LessonProgress{}
	for _, level := range progress.Levels {
		for _, l := range level.Lessons {
			lessons[l.ID] = l
		}
	}
	records, err := s.records.List(ctx, research.ActorOf(v), research.Filter{})
	for _, item := range in.Unit.Items {
		one := OwnItem{ID: item.ID, Kind: kindQuestion, Open: in.Opens(item), Standing: Standing{State: notStarted}}
		if l, exists := lessons[item.Lesson]; exists {
			one.Kind, one.Title, one.Lesson, one.Open = kindLesson, l.Title, l.ID, one.Open && (!l.Live || !s.school.NoModel(ctx, in))
			if one.Standing = lessonStanding(l.SessionID != "", l.Done, l.TasksDone, l.Tasks); in.Has(wire.SurfaceLessons) {
				one.SessionID = l.SessionID
			}
		} else if i := slices.IndexFunc(records.Sessions, func(r research.Summary) bool { return r.Assignment == item.ID }); i >= 0 {
			one.Title, one.Standing = item.Question, researchStanding(records.Sessions[i])
		} else if one.Open {
			one.Title = item.Question
		}
		own.Items = append(own.Items, one)
	}
	return own, err
}

func (s service) startQuestion(c *server.Call) (BegunResearch, error) {
	in := class.LearnerOf(c.Visitor.Learner).Class
	item, assigned := in.Unit.Item(c.PathValue("item"))
	switch {
	case !assigned || item.Question == "":
		return BegunResearch{}, fault.New(fault.NotFound, "Your class has no such question. Your teacher may have changed the unit.")
	case !in.Opens(item):
		return BegunResearch{}, research.ErrNotOpen
	}
	id, err := s.records.Begin(c.Context(), research.ActorOf(c.Visitor), item)
	return BegunResearch{RecordID: id}, err
}
