package lesson

import (
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/server"
)

// HintOpened is the body of POST /api/sessions/{id}/lesson/hints, and the event that it stores. Both numbers count from 0.
type HintOpened struct {
	Task int `json:"task"`
	Hint int `json:"hint"`
}

func (*HintOpened) EventType() string { return "lesson.hint_opened" }

func (*HintOpened) Apply(*session.Session, int64, *session.Change) error { return nil }

// noteHint stores each hint once, however often it is hidden and opened again.
func (c *Course) noteHint(call *server.Call, opened HintOpened) (server.None, error) {
	status, err := c.Status(call.Context(), call.Session)
	if err != nil {
		return server.None{}, err
	}
	if t := opened.Task; t < 0 || t >= len(status.Tasks) || opened.Hint < 0 || opened.Hint >= len(status.Tasks[t].Hints) {
		return server.None{}, fault.New(fault.BadRequest, `This lesson has no such hint. "task" and "hint" count from 0.`)
	}
	return server.None{}, call.Session.Record(call.Context(), engine.When{DuringStep: true}, func(v engine.View) (engine.Effect, error) {
		if slices.ContainsFunc(v.Log, func(e session.Event) bool { known, ok := e.Body.(*HintOpened); return ok && *known == opened }) {
			return engine.Events()
		}
		return engine.Events(&opened)
	})
}
