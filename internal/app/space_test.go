package app_test

import (
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func smallSite(t *testing.T) *site {
	t.Parallel()
	return serve(t, apprig.New(t, rig.Options{Set: map[string]string{"GLASSBOX_LEARNER_SPACE_MIB": "1", "GLASSBOX_CLASS_SPACE_MIB": "2"}}))
}

func (p person) attach(c *rig.Socket, kib int) response {
	return p.do("POST /api/sessions/"+c.State.SessionID+"/documents?name=a.txt", strings.Repeat("a", kib<<10))
}

func noRoom(t *testing.T, res response, words string) {
	t.Helper()
	rig.Equal(t, res.code(), fault.TooLarge)
	rig.Holds(t, res.body, words, true)
}

func TestAFullLearnerCanAddNothingButKeepsAndDeletesTheirWork(t *testing.T) {
	s := smallSite(t)
	pupil := s.learner(s.labClass(`"keep_days":0`).Path)
	pupil.save("r", aQuestion)
	full, c := pupil.begin(), pupil.begin()
	rig.Equal(t, pupil.attach(full, 1000).status, 200)
	noRoom(t, pupil.attach(full, 24), "one learner's work may take up at most 1 MiB")

	// The reply that passes the limit is kept whole.
	long := strings.Repeat("word ", 6000)
	s.Double.Queue(double.Reply{Text: long})
	c.Say("Hello")
	c.Step()
	rig.Equal(t, c.State.Messages[1].Content, long)

	c.Refuse(fault.TooLarge, engine.MessageSend{Content: new("More")})
	c.Refuse(fault.TooLarge, engine.StepRetry{})
	c.Do(engine.StepCancel{})
	route := "/api/sessions/" + c.State.SessionID
	adding := map[string]string{
		"POST /api/sessions":                 "",
		"POST /api/sessions/import":          pupil.do("GET "+route+"/export", "").body,
		"POST /api/lessons/roll-again/start": "",
		"POST /api/library/templates":        `{"name":"t","text":"Be brief."}`,
		"POST " + recordsPath:                about("r", `"reflection":{"reflect_next":"I would read a second source."}`),
	}
	for route, body := range adding {
		noRoom(t, pupil.do(route, body), "Delete a session")
	}
	pupil.save("r", `"hide":["caffeine"]`)
	rig.Equal(t, s.teacher().attach(s.teacher().begin(), 2100).status, 200)

	rig.Equal(t, pupil.do("DELETE /api/sessions/"+full.State.SessionID, "").status, 204)
	for route, body := range adding {
		rig.Equal(t, []any{route, pupil.do(route, body).status}, []any{route, 200})
	}
}

func TestNeitherNewCookiesNorASharedSessionGetRoundTheSpace(t *testing.T) {
	s := smallSite(t)
	link, teacher := s.labClass(`"keep_days":0`).Path, s.teacher()
	add := func(p person) response { return p.attach(p.begin(), 900) }
	rig.Equal(t, []int{add(s.learner(link)).status, add(s.learner(link)).status}, []int{200, 200})
	noRoom(t, add(s.learner(link)), "class's work may take up at most 2 MiB")
	rig.Equal(t, add(s.learner(s.labClass(`"keep_days":0`).Path)).status, 200)

	c := teacher.begin()
	guest := s.learner(teacher.share(c.State.SessionID, "work").Work)
	rig.Equal(t, guest.attach(c, 900).status, 200)
	noRoom(t, guest.attach(c, 900), "a shared session may hold at most 1 MiB")
	rig.Equal(t, teacher.attach(c, 900).status, 200)
}
