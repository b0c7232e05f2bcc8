//go:build unix

package binary

import (
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

func answerOf[T any](p *process, request, body, cookie string) (answer T) {
	p.t.Helper()
	text, _ := p.ask(request, body, p.as(cookie), http.StatusOK)
	rig.Must(p.t, json.Unmarshal([]byte(text), &answer))
	return answer
}

func awaitEnd(socket *rig.Socket) {
	for socket.TryNext() != nil { //nolint:revive // it only drains
	}
}

// The database is a released one's, moved to PostgreSQL. The owner is on one server, and the teacher on the other.
func TestATeacherIsHeldAndRevokedAcrossServersAndStoredClassesStayTheOwners(t *testing.T) {
	const stored = "/api/classes/po3mnrtrxhgp"
	dump, err := os.ReadFile("testdata/v1.sql")
	rig.Must(t, err)
	h := newHome(t).with(dumpSettings...)
	_, err = h.sqlite().Exec(string(dump))
	rig.Must(t, err)
	h = h.with("GLASSBOX_DATABASE_URL=" + pgtest.Database(t))
	h.run("copy-to-postgres", "", 0)
	one, other := h.serve(), h.elsewhere().serve()

	before := one.fetch("/api/classes", http.StatusOK)
	ada := answerOf[class.StaffMember](one, "POST /api/teachers", `{"name":"Ada","cap":{"tokens":100}}`, "")
	cookie := other.follow(ada.Path)
	rig.Equal(t, len(answerOf[class.ClassList](other, "GET /api/classes", "", cookie).Classes), 0)
	other.ask("GET "+stored+"/learners", "", other.as(cookie), http.StatusNotFound)

	one.ask("PUT "+stored+"/teachers/"+ada.ID, "", one.as(""), http.StatusNoContent)
	other.ask("GET "+stored+"/learners", "", other.as(cookie), http.StatusOK)
	one.ask("DELETE "+stored+"/teachers/"+ada.ID, "", one.as(""), http.StatusNoContent)
	other.ask("GET "+stored+"/learners", "", other.as(cookie), http.StatusNotFound)
	rig.Equal(t, one.fetch("/api/classes", http.StatusOK), before)

	group := answerOf[class.ClassLink](one, "POST /api/classes", `{"name":"7A","surfaces":["lab"]}`, "")
	sharing := " /api/classes/" + group.ID + "/teachers/" + ada.ID
	work := answerOf[wire.SessionRef](one, "POST /api/sessions", "", one.follow(group.Path))
	one.ask("PUT"+sharing, "", one.as(""), http.StatusNoContent)
	watching := rig.Dial(t, other.url, other.as(cookie))
	watching.Do(wire.SessionJoin(work))
	one.ask("DELETE"+sharing, "", one.as(""), http.StatusNoContent)
	other.ask("GET /api/sessions/"+work.SessionID, "", other.as(cookie), http.StatusNotFound)
	awaitEnd(watching)

	idle, busy := rig.Dial(t, other.url, other.as(cookie)), rig.Dial(t, other.url, other.as(cookie))
	idle.Do(wire.SessionCreate{})
	busy.Do(wire.SessionCreate{})
	busy.Say("Hello")
	rig.Equal(t, busy.Step().ErrorCode, fault.OverCap)
	one.ask("PATCH /api/teachers/"+ada.ID, `{"cap":{"tokens":100000}}`, one.as(""), http.StatusOK)
	rig.Equal(t, busy.Step().ErrorCode, "")
	rig.Equal(t, answerOf[class.StaffList](one, "GET /api/teachers", "", "").Teachers[0].Spent.Calls, 1)

	one.ask("DELETE /api/teachers/"+ada.ID, "", one.as(""), http.StatusOK)
	other.ask("GET /api/classes", "", other.as(cookie), http.StatusUnauthorized)
	seq := busy.State.Seq
	busy.Start(engine.MessageSend{Content: new("Too late")})
	awaitEnd(busy)
	awaitEnd(idle)
	rig.Equal(t, busy.State.Seq, seq)
}
