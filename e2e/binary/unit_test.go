//go:build unix

package binary

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/unit"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

// answer wants 200, as the visitor with that cookie.
func answer[T any](p *process, cookie, request, body string) (value T) {
	p.t.Helper()
	text, _ := p.ask(request, body, p.as(cookie), http.StatusOK)
	rig.Must(p.t, json.Unmarshal([]byte(text), &value))
	return value
}

func TestAUnitItsFeedbackAndItsMarksHoldAcrossTwoServers(t *testing.T) {
	h := newHome(t).with("GLASSBOX_DATABASE_URL="+pgtest.Database(t), "GLASSBOX_TOKEN=a-token-that-was-chosen")
	desk, room := h.serve(), h.elsewhere().serve()
	group := answer[class.ClassLink](desk, "", "POST /api/classes", `{"name":"A","surfaces":["research","lab"]}`)
	route, pupil := "/api/classes/"+group.ID, room.follow(group.Path)
	learner := route + "/learners/" + url.PathEscape(answer[class.Me](room, pupil, "GET /api/me", "").Seat.Label)
	u := answer[class.Unit](desk, "", "PUT "+route+"/unit", `{"items":[{"lesson":"roll-again","open":true},{"question":"Why tides?","open":true}]}`)

	id := answer[wire.SessionRef](room, pupil, "POST /api/lessons/roll-again/start", "").SessionID
	c := rig.Dial(t, room.url, room.as(pupil))
	c.Do(wire.SessionJoin{SessionID: id})
	c.Step()
	comments := " /api/sessions/" + id + "/comments"
	answer[any](desk, "", "POST"+comments, fmt.Sprintf(`{"startSeq":%d,"text":"Roll once more."}`, c.State.Steps[0].StartSeq))
	rig.Equal(t, answer[unit.StepComments](room, pupil, "GET"+comments, "").Comments[0].Text, "Roll once more.")
	rig.Equal(t, answer[unit.OwnUnit](room, pupil, "GET /api/unit", "").Commented[0].Comments, 1)

	const records = "POST /api/student-sandbox-session"
	start := "POST /api/unit/" + u.Items[1].ID + "/start"
	begun := answer[unit.BegunResearch](room, pupil, start, "")
	rig.Equal(t, answer[unit.BegunResearch](desk, pupil, start, ""), begun)
	about := `{"session_id":"` + begun.RecordID + `",`
	answer[any](desk, "", records+"/send-back", about+`"message":"Which coast?"}`)
	answer[any](room, pupil, records, about+`"question":"Why tides on this coast?"}`)
	answer[any](room, pupil, records+"/resubmit", about+`"_":0}`)
	room.ask("PUT "+learner+"/mark", `{"mark":"B+"}`, room.as(""), http.StatusNoContent)
	rig.Holds(t, desk.fetch(route+"/results.csv", http.StatusOK), `"step 1 of 7, resubmitted",Question: Why tides on this coast?,0,,,,,,,B+`, true)

	answer[any](desk, "", "PUT "+route+"/unit", `{"revision":1,"items":[{"lesson":"roll-again"}]}`)
	c.Refuse(fault.Forbidden, engine.StepRetry{})
	desk.ask("DELETE "+learner, "", desk.as(""), http.StatusNoContent)
	rig.Equal(t, strings.Count(room.fetch(route+"/results.csv", http.StatusOK), "\n"), 1)
}

func TestAnEarlierVersionsClassKeepsItsTeachersLessons(t *testing.T) {
	h := newHome(t).with(dumpSettings...)
	dump, err := os.ReadFile("testdata/v1.sql")
	rig.Must(t, err)
	_, err = h.sqlite().Exec(string(dump))
	rig.Must(t, err)
	p := h.serve()
	earlier := p.follow(answer[class.ClassList](p, "", "GET /api/classes", "").Classes[0].Path)
	later := p.follow(answer[class.ClassLink](p, "", "POST /api/classes", `{"name":"New","surfaces":["lab"]}`).Path)
	for _, id := range []string{"greet", "fresh"} {
		answer[any](p, "", "POST /api/lessons", "id = '"+id+"'\ntitle = 'Reworded'\nlevel = 1\n[[tasks]]\ntext = 'Say hello.'\ncheck.says = ['hello']\n")
	}
	p.ask("POST /api/lessons/greet/start", "", p.as(earlier), http.StatusOK)
	p.ask("POST /api/lessons/fresh/start", "", p.as(earlier), http.StatusNotFound)
	p.ask("POST /api/lessons/greet/start", "", p.as(later), http.StatusNotFound)
}
