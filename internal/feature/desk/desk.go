// Package desk is what a teacher uses while a lesson runs: the live grid, the way into a learner's
// session, and sending everyone to a lesson. It also serves what learners' pages follow.
//
// It stores nothing of its own and pages ask it at intervals, so any server can answer.
package desk

import (
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research"
	"glassbox/internal/server"
)

type desk struct {
	school  *class.School
	lessons *lesson.Course
	records *research.Service
}

// Feature serves the desk.
func Feature(school *class.School, lessons *lesson.Course, records *research.Service) server.Feature {
	d := desk{school, lessons, records}
	return server.Feature{
		Name: "During a lesson",
		Doc: "A class's teachers can read each session that a learner began in it, as a link to watch would let them. " +
			"While the class's rule `paused` is set, a learner's steps and model calls are refused with `paused`.",
		Routes: []server.Route{
			{Pattern: "GET /api/classes/{id}/grid", Who: wire.Teachers, Handler: server.Answer(d.getGrid),
				Query: server.Query{"lesson": "a lesson's id, by default that which the class was just sent to, or else the one that most worked on last"},
				Doc:   "The learners by task, who is stuck and why, and their guesses."},
			{Pattern: "POST /api/classes/{id}/send", Who: wire.Teachers, Handler: server.JSON(d.send),
				Doc: "Has every learner's page open the lesson, which is opened in the class's unit if it was shut."},
			{Pattern: "DELETE /api/classes/{id}/learners/{label}/hand", Who: wire.Teachers, Handler: server.Done(d.lowerHand),
				Doc: "Lowers the learner's hand."},
			{Pattern: "GET /api/sessions/{id}/learner", Who: wire.Watchers, Handler: server.Answer(d.getWatched),
				Doc: "Whose session this is. It is for a teacher of its class alone."},
			{Pattern: "GET /api/me/room", Who: wire.SignedIn, Handler: server.Answer(d.getRoom),
				Doc: "Whether a learner's class is paused or has been sent to a lesson, and whether their hand is up."},
			{Pattern: "PUT /api/me/hand", Who: wire.SignedIn, Handler: server.JSON(d.setHand),
				Doc: "Raises or lowers a learner's own hand. It comes down by itself after an hour."},
		},
	}
}

func (d desk) send(c *server.Call, choice LessonChoice) (server.None, error) {
	if err := d.school.OpenLesson(c, c.PathValue("id"), choice.Lesson); err != nil {
		return server.None{}, err
	}
	return server.None{}, d.school.Send(c.Context(), c.PathValue("id"), choice.Lesson)
}

func (d desk) lowerHand(c *server.Call) error {
	l, err := d.school.Find(c.Context(), c.PathValue("id"), c.PathValue("label"))
	if err != nil {
		return err
	}
	return d.school.SetHand(c.Context(), c.PathValue("id"), l.Name, false)
}

func (d desk) getWatched(c *server.Call) (Watched, error) {
	ctx, grant := c.Context(), c.Visitor.Grant
	if grant.Class == "" {
		return Watched{}, server.ErrOwnerOnly
	}
	l, err := d.school.Learner(ctx, grant.Host)
	if err != nil {
		return Watched{}, err
	}
	seat, err := d.school.Seat(ctx, grant.Class, grant.Host)
	if err != nil {
		return Watched{}, err
	}
	watched := Watched{ClassID: grant.Class, Label: seat.Label, Seat: l.Initials}
	if c.Visitor.Teaches(l.ClassID) {
		watched.ClassID, watched.Label = l.ClassID, l.Label
	}
	sessions, err := c.Server.Store.List(ctx, grant.Host, "")
	for _, s := range sessions {
		if c.Visitor.Oversees(s.Class) {
			watched.Sessions = append(watched.Sessions, WatchedSession{ID: s.ID, Title: s.Title, UpdatedAt: s.UpdatedAt})
		}
	}
	return watched, err
}
