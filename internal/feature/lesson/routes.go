package lesson

import (
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature serves the lessons, and holds their sessions to their limits.
func (c *Course) Feature() server.Feature {
	return server.Feature{Name: "Lessons", Extension: engine.Extension{Hooks: []engine.Hook{Limit{}}}, Forget: c.Forget, Routes: []server.Route{
		{Pattern: "GET /api/lessons", Who: wire.LessonUsers, Handler: server.Answer(c.listLessons),
			Doc: "The lessons, in the order of play."},
		{Pattern: "POST /api/lessons/{lesson}/start", Who: wire.LessonUsers, Handler: server.Answer(c.startLesson), Query: server.Query{"resume": "go back to your latest session of it, if there is one"},
			Doc: "Makes a session of the lesson. Its state's `origin` has the `kind` `lesson`, and the lesson's id as its `source`."},
		{Pattern: "GET /api/sessions/{id}/lesson", Who: wire.Watchers, Handler: server.Answer(c.getStatus),
			Doc: "How far the session has come in its lesson, or 404 if it plays none."},
		{Pattern: "GET /api/progress", Who: wire.LessonUsers, Handler: server.Answer(c.getProgress),
			Doc: "Your progress through the levels."},
		{Pattern: "PUT /api/progress", Who: wire.LessonUsers, Handler: server.JSON(c.putChoices),
			Doc: "Sets your choices."},
		{Pattern: "POST /api/lessons", Handler: server.Answer(c.addFile).Takes(server.File{}),
			Doc: "Adds a lesson file."},
		{Pattern: "POST /api/sessions/{id}/lesson", Handler: server.JSON(c.addDraft),
			Doc: "Adds a lesson that is made from a snapshot."},
		{Pattern: "GET /api/lessons/{lesson}/file", Handler: server.Answer(c.getFile),
			Doc: "The lesson's file."},
		{Pattern: "DELETE /api/lessons/{lesson}", Handler: server.Done(c.removeLesson),
			Doc: "Removes an added lesson."},
	}}
}

func (c *Course) listLessons(call *server.Call) (LessonList, error) {
	all, err := c.List(call.Context())
	return LessonList{Lessons: all}, err
}

func (c *Course) startLesson(call *server.Call) (wire.SessionRef, error) {
	start := c.Start
	if call.URL.Query().Has("resume") {
		start = c.Resume
	}
	id, err := start(call.Context(), call.Visitor.Name, call.PathValue("lesson"))
	return wire.SessionRef{SessionID: id}, err
}

func (c *Course) getStatus(call *server.Call) (LessonStatus, error) {
	return c.Status(call.Context(), call.Session)
}

func (c *Course) getProgress(call *server.Call) (Progress, error) {
	return c.Progress(call.Context(), call.Visitor.Name)
}

func (c *Course) putChoices(call *server.Call, choices LessonChoices) (server.None, error) {
	return server.None{}, c.Choose(call.Context(), call.Visitor.Name, choices)
}

func (c *Course) addFile(call *server.Call) (AddedLesson, error) {
	data, err := call.ReadBody(MaxFile, ErrTooLarge)
	if err != nil {
		return AddedLesson{}, err
	}
	return c.Add(call.Context(), data)
}

func (c *Course) addDraft(call *server.Call, draft LessonDraft) (AddedLesson, error) {
	return c.AddFromSnapshot(call.Context(), call.Session, draft)
}

func (c *Course) getFile(call *server.Call) (server.File, error) {
	source, err := c.Source(call.Context(), call.PathValue("lesson"))
	return server.Text("application/toml", []byte(source)), err
}

func (c *Course) removeLesson(call *server.Call) error {
	return c.Remove(call.Context(), call.PathValue("lesson"))
}
