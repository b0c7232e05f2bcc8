package lesson

import (
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature serves the lessons, and holds their sessions to their limits.
func (c *Course) Feature() server.Feature {
	extension := engine.Extension{Deleting: c.keepGuesses, Hooks: []engine.Hook{Limit{}}, Events: []func() session.Body{session.New[HintOpened], session.New[TaskAnswered]}}
	extension.Commands = append(extension.Commands, engine.Handle(wire.Partners, putBack))
	return server.Feature{Name: "Lessons", Extension: extension, Forget: c.Forget, Pages: map[string]wire.Audience{builderPage: wire.Teachers}, Routes: []server.Route{
		{Pattern: "GET /api/lessons", Who: wire.LessonUsers, Handler: server.Answer(c.listLessons),
			Doc: "The lessons that you may open, in the order of play. A teacher's are those that they may assign."},
		{Pattern: "POST /api/lessons/{lesson}/start", Who: wire.LessonUsers, Handler: server.Answer(c.startLesson), Query: server.Query{"resume": "go back to your latest session of it, if there is one"},
			Doc: "Makes a session of the lesson. Its state's `origin` has the `kind` `lesson`, and the lesson's id as its `source`. A lesson that is not open gives 403, and another class's 404."},
		{Pattern: "GET /api/sessions/{id}/lesson", Who: wire.Watchers, Handler: server.Answer(c.getStatus),
			Doc: "How far the session has come in its lesson, or 404 if it plays none."},
		{Pattern: "POST /api/sessions/{id}/lesson/hints", Who: wire.Partners, Handler: server.JSON(c.noteHint),
			Doc: "Notes that a hint was opened, which a class's teacher sees."},
		{Pattern: "POST /api/sessions/{id}/lesson/answers", Who: wire.Partners, Handler: server.JSON(c.postAnswer),
			Doc: "Answers a multiple choice, or a task that asks for up to 2,000 characters of the learner's own."},
		{Pattern: "POST /api/sessions/{id}/lesson/cases", Who: wire.Partners, Handler: server.Answer(c.postCases),
			Doc: "Starts the present task's secret tests as an experiment, under the same limits as any other. `conflict` if it has none."},
		{Pattern: "GET /api/progress", Who: wire.LessonUsers, Handler: server.Answer(c.getProgress),
			Doc: "Your progress through the levels."},
		{Pattern: "PUT /api/progress", Who: wire.LessonUsers, Handler: server.JSON(c.putChoices),
			Doc: "Sets your choices."},
		{Pattern: "POST /api/lessons", Who: wire.Teachers, Handler: server.Answer(c.addFile).Takes(server.File{}), Query: server.Query{"ask": "answer `held`, and change nothing, if a class would have to begin the lesson afresh"},
			Doc: "Adds a lesson file, as a draft that no class sees until it is assigned."},
		{Pattern: "POST /api/sessions/{id}/lesson", Who: wire.Teachers, Handler: server.JSON(c.addDraft),
			Doc: "Adds a lesson that is made from a snapshot."},
		{Pattern: "GET /api/lesson-form", Who: wire.Teachers, Handler: server.Answer(c.getForm), Query: server.Query{"lesson": "a lesson's id; one that is not yours opens as a copy"},
			Doc: "A lesson as the builder shows it, or an empty one."},
		{Pattern: "GET /api/sessions/{id}/lesson-form", Who: wire.Teachers, Handler: server.Answer(c.getSessionForm), Query: server.Query{"snapshot": "a snapshot's id, by default the session as it stands"},
			Doc: "A new lesson that starts with the session's instructions, tools and cards."},
		{Pattern: "POST /api/lesson-form", Who: wire.Teachers, Handler: server.Answer(c.postForm).Takes(LessonSave{}),
			Doc: "Writes the form as a lesson file, and adds it. It gives 409 if the lesson has changed since that `version`."},
		{Pattern: "GET /api/lessons/{lesson}/file", Who: wire.Teachers, Handler: server.Answer(c.getFile),
			Doc: "The lesson's file."},
		{Pattern: "DELETE /api/lessons/{lesson}", Who: wire.Teachers, Handler: server.Done(c.removeLesson),
			Doc: "Removes a lesson that you added, and takes it out of every unit."},
	}}
}

func (c *Course) listLessons(call *server.Call) (LessonList, error) {
	all, err := c.For(call.Context(), call.Visitor)
	return LessonList{Lessons: all}, err
}

func (c *Course) startLesson(call *server.Call) (wire.SessionRef, error) {
	if _, _, err := c.reach(call); err != nil {
		return wire.SessionRef{}, err
	}
	start := c.Start
	if call.URL.Query().Has("resume") {
		start = c.Resume
	}
	id, err := start(call.Context(), call.Visitor.Name, call.PathValue("lesson"))
	return wire.SessionRef{SessionID: id}, err
}

func (c *Course) getStatus(call *server.Call) (LessonStatus, error) {
	shelf, err := c.Classes.ShelfOf(call.Context(), call.Visitor)
	if err != nil {
		return LessonStatus{}, err
	}
	return c.statusOn(call.Context(), shelf, call.Session)
}

func (c *Course) getProgress(call *server.Call) (Progress, error) {
	shelf, err := c.Classes.ShelfOf(call.Context(), call.Visitor)
	if err != nil {
		return Progress{}, err
	}
	return c.progressOn(call.Context(), shelf, call.Visitor.Name)
}

func (c *Course) putChoices(call *server.Call, choices LessonChoices) (server.None, error) {
	return server.None{}, c.Choose(call.Context(), call.Visitor.Name, choices)
}

func (c *Course) addFile(call *server.Call) (SavedLesson, error) {
	data, err := call.ReadBody(MaxFile, ErrTooLarge)
	if err != nil {
		return SavedLesson{}, err
	}
	shelf, err := c.Classes.ShelfOf(call.Context(), call.Visitor)
	if err != nil {
		return SavedLesson{}, err
	}
	return c.add(call.Context(), shelf, data, !call.URL.Query().Has("ask"), nil)
}

func (c *Course) addDraft(call *server.Call, draft LessonDraft) (AddedLesson, error) {
	shelf, err := c.Classes.ShelfOf(call.Context(), call.Visitor)
	if err != nil {
		return AddedLesson{}, err
	}
	return c.AddFromSnapshot(call.Context(), shelf, call.Session, draft)
}

func (c *Course) getFile(call *server.Call) (server.File, error) {
	f, _, err := c.reach(call)
	if err != nil {
		return server.File{}, err
	}
	return server.Text("application/toml", []byte(f.source)), nil
}

func (c *Course) removeLesson(call *server.Call) error {
	f, shelf, err := c.reach(call)
	switch {
	case err != nil:
		return err
	case f.builtIn:
		return c.notBuiltIn(call.Context(), f.ID)
	case !shelf.owns(f.author):
		return errNotTheirs
	}
	if err := c.Classes.Unassign(call.Context(), f.ID); err != nil {
		return err
	}
	return c.Remove(call.Context(), f.ID)
}
