//go:build unix

package binary

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

// In v1.sql the record "sky" has its learner, and a second one whom its resume link made. Either may be the one who goes on.
func TestAStoredClassesResearchOutlivesItInTheNextClass(t *testing.T) {
	t.Parallel()
	const sky = "/api/student-sandbox-session?session_id=sky"
	dump, err := os.ReadFile("testdata/v1.sql")
	rig.Must(t, err)
	var cookies []string
	for line := range strings.Lines(string(dump)) {
		var promised promise
		if text, ok := strings.CutPrefix(line, promiseMark); ok && json.Unmarshal([]byte(text), &promised) == nil && promised.Path == sky && promised.Cookie != "" {
			cookies = append(cookies, promised.Cookie)
		}
	}
	rig.Equal(t, len(cookies), 2)
	for i, who := range []string{"its learner", "the second"} {
		t.Run(who, func(t *testing.T) {
			h := newHome(t).with(dumpSettings...)
			_, err := h.sqlite().Exec(string(dump))
			rig.Must(t, err)
			onPostgres := h.with("GLASSBOX_DATABASE_URL=" + pgtest.Database(t))
			onPostgres.run("copy-to-postgres", "", 0)
			for _, p := range []*process{h.serve(), onPostgres.serve()} {
				var next class.ClassLink
				made, _ := p.ask("POST /api/classes", `{"name":"Period 4"}`, p.as(""), http.StatusOK)
				rig.Must(t, json.Unmarshal([]byte(made), &next))
				p.ask("DELETE /api/classes/po3mnrtrxhgp", "", p.as(""), http.StatusOK)
				_, joined := p.ask("POST /api/join", `{"as":"same","code":"`+next.Code+`"}`, p.as(cookies[i]), http.StatusOK)
				p.ask("POST /api/classes/po3mnrtrxhgp/erase", "", p.as(""), http.StatusNoContent)
				set, err := http.ParseSetCookie(joined.Get("Set-Cookie"))
				rig.Must(t, err)
				p.keeps(promise{Cookie: set.Value, Path: sky, Holds: []string{"Why is the sky blue?", "On light", "Where do I start?"}})
				p.keeps(promise{Path: "/api/classes/" + next.ID + "/learners", Holds: []string{"Why is the sky blue?"}})
			}
		})
	}
}

func TestAStoredLearnersLabStaysPrivateFromTheirTeacher(t *testing.T) {
	const stored, cookie = "s_axv43iyfhy6yn3lh5gj5", "M245KENNQWA6QAJ5MQ2THNY6JT"
	dump, err := os.ReadFile("testdata/v1.sql")
	rig.Must(t, err)
	h := newHome(t).with(dumpSettings...)
	_, err = h.sqlite().Exec(string(dump))
	rig.Must(t, err)
	onPostgres := h.with("GLASSBOX_DATABASE_URL=" + pgtest.Database(t))
	onPostgres.run("copy-to-postgres", "", 0)
	for _, p := range []*process{h.serve(), onPostgres.serve()} {
		learner, teacher := p.as(cookie), p.as("")
		p.ask("PATCH /api/sessions/"+stored, `{"title":"Changed since"}`, learner, http.StatusNoContent)
		for _, part := range []string{"", "/export", "/learner"} {
			p.ask("GET /api/sessions/"+stored+part, "", teacher, http.StatusNotFound)
		}
		grid, _ := p.ask("GET /api/classes/po3mnrtrxhgp/grid", "", teacher, http.StatusOK)
		rig.Holds(t, grid, stored, false)

		var made wire.SessionRef
		answer, _ := p.ask("POST /api/sessions", "", learner, http.StatusOK)
		rig.Must(t, json.Unmarshal([]byte(answer), &made))
		theirs, _ := p.ask("GET /api/sessions/"+made.SessionID+"/learner", "", teacher, http.StatusOK)
		rig.Holds(t, theirs, made.SessionID, true)
		rig.Holds(t, theirs, stored, false)
	}
}
