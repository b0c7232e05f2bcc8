package lesson

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// TaskAnswered is the body of POST /api/sessions/{id}/lesson/answers, and the event that it stores.
type TaskAnswered struct {
	// Task counts from 0. So does Choice, which answers a multiple choice. Text is a written answer.
	Task   int    `json:"task"`
	Choice *int   `json:"choice,omitempty"`
	Text   string `json:"text,omitempty"`
}

// Texts implements wire.Typed.
func (a *TaskAnswered) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "written answer", Text: &a.Text}}
}

func (*TaskAnswered) EventType() string { return "lesson.task_answered" }

func (a *TaskAnswered) Apply(s *session.Session, _ int64, _ *session.Change) error {
	s.Parts[answersPart] = append(answersIn(s), answer{*a, s.Seq})
	return nil
}

const answersPart = "lesson answers"

// answer belongs to the whole session, so no branch or snapshot takes it back.
type answer struct {
	TaskAnswered
	seq int64
}

// answerList is a session.Part.
type answerList []answer

func (answerList) TakeEnded(*session.Session, *session.Take) {}

func answersIn(s *session.Session) answerList {
	all, _ := s.Parts[answersPart].(answerList)
	return all
}

// answersTo gives what the learner has answered to a task, oldest first.
func (j judge) answersTo(t *task) []answer {
	return slices.DeleteFunc(slices.Clone(answersIn(j.Session)), func(a answer) bool { return a.Task != t.at })
}

// Answer takes a choice for the present task, or words for any written one that has been reached.
func (c *Course) Answer(ctx context.Context, s *engine.Session, a TaskAnswered) error {
	f, err := c.find(ctx, Played(s))
	if err != nil {
		return err
	}
	a.Text = strings.TrimSpace(a.Text)
	return s.Record(ctx, engine.When{DuringStep: true}, func(v engine.View) (e engine.Effect, _ error) {
		if v.Session.Origin.Revision != f.revision {
			return e, fault.New(fault.Conflict, "The teacher has changed this lesson, so this answer would not count. Open the new lesson.")
		}
		status := f.status(v.Session)
		if a.Task < 0 || a.Task > status.TasksDone || a.Task >= len(f.Tasks) {
			return e, bad(`This session has not reached such a task. "task" counts from 0.`)
		}
		switch view := status.Tasks[a.Task]; {
		case view.Kind == doChoose && (a.Choice == nil || *a.Choice < 0 || *a.Choice >= len(view.Choices) || a.Text != ""):
			return e, bad(`This task is a multiple choice. Give only a "choice", from 0 to %d.`, len(view.Choices)-1)
		case view.Kind == doChoose && slices.Contains(view.Picked, *a.Choice), view.Kind == doWrite && a.Text != "" && a.Text == view.Written:
			return engine.Events()
		case view.Kind == doChoose && a.Task < status.TasksDone:
			return e, fault.New(fault.Conflict, "That task is done already.")
		case view.Kind == doWrite && (prompt.Blank(a.Text) || a.Choice != nil):
			return e, bad("This task asks for your own words. Write them first.")
		case view.Kind != doChoose && view.Kind != doWrite:
			return e, bad("This task is done in the lab, and takes no answer here.")
		}
		return engine.Events(&a)
	})
}

func (c *Course) postAnswer(call *server.Call, a TaskAnswered) (status LessonStatus, err error) {
	if n := utf8.RuneCountInString(a.Text); n > longestWritten {
		return status, fault.New(fault.TooLarge, "A written answer may hold %d characters, and this has %d. Shorten it.", longestWritten, n)
	}
	if err = call.CheckTyped(&a); err == nil {
		err = c.Answer(call.Context(), call.Session, a)
	}
	if err != nil {
		return status, err
	}
	return c.getStatus(call)
}

// writtenAnswers gives the latest words for each task, by the event that stored them.
func writtenAnswers(s *session.Session) map[int64]string {
	latest, bySeq := map[int]answer{}, map[int64]string{}
	for _, a := range answersIn(s) {
		if a.Text != "" {
			latest[a.Task] = a
		}
	}
	for _, a := range latest {
		bySeq[a.seq] = fmt.Sprintf("Task %d: %s", a.Task+1, a.Text)
	}
	return bySeq
}
