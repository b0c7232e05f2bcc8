package app_test

import (
	"net/http"
	"testing"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestEachLearnerHasTheirOwnProgressAndAFileEarnsNone(t *testing.T) {
	c := newCast(t)
	learner, other := c.people["learner"], c.people["other"]
	ok[lesson.Lesson](c.people["owner"], "POST /api/lessons", "id='hi'\ntitle='Hi'\nlevel=1\n[[cards]]\ntype='user'\ncontent='Hi'\n[[tasks]]\ntext='Go'\ncheck.says=['hello']")
	ok[any](c.people["owner"], "PATCH /api/classes/"+ok[class.ClassList](c.people["owner"], "GET /api/classes", "").Classes[1].ID, `{"lesson":"hi"}`)
	id := ok[wire.SessionRef](learner, "POST /api/lessons/hi/start", "").SessionID
	socket := learner.dial()
	socket.Do(wire.SessionJoin{SessionID: id})
	c.Double.Queue(double.Reply{Text: "Hello!"})
	socket.Step()
	rig.Equal(t, learner.do("PUT /api/progress", `{"showEverything":true}`).status, http.StatusNoContent)

	copied := ok[wire.SessionRef](other, "POST /api/sessions/import", learner.do("GET /api/sessions/"+id+"/export", "").body).SessionID
	rig.Equal(t, other.do("GET /api/sessions/"+copied+"/lesson", "").status, http.StatusNotFound)
	for role, want := range map[string]bool{"learner": true, "other": false, "owner": false} {
		p := ok[lesson.Progress](c.people[role], "GET /api/progress", "")
		rig.Equal(t, []any{role, p.Levels[1].Lessons[2].Done, p.ShowEverything}, []any{role, want, want})
	}
}
