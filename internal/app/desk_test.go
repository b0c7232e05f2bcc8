package app_test

import (
	"net/http"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/desk"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

func (s *site) grid(c class.ClassLink) desk.Grid {
	return get[desk.Grid](s, "GET /api/classes/"+c.ID+"/grid", "")
}

func (p person) room() desk.Room { return ok[desk.Room](p, "GET /api/me/room", "") }

func (p person) guess(route, kind string) {
	ok[experiment.Prediction](p, "POST "+route+"/predictions", `{"kind":"`+kind+`","text":"biscuit","confidence":90}`)
}

// The learners are at one server, and their teacher at the other.
func TestALessonRunsAcrossTwoServersOnPostgreSQL(t *testing.T) {
	t.Parallel()
	front := serve(t, apprig.New(t, rig.Options{Set: map[string]string{"GLASSBOX_DATABASE_URL": pgtest.Database(t)}}))
	back := serve(t, front.Another())
	front.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Biscuit."} })
	group := front.labClass(`"calls_per_minute":0`)
	in := "/api/classes/" + group.ID
	ada, bo, cy, di := back.learner(group.Path), back.learner(group.Path), back.learner(group.Path), back.learner(group.Path)
	rig.Equal(t, front.owner("POST "+in+"/send", `{"lesson":"no-such"}`).status >= http.StatusBadRequest, true)
	rig.Equal(t, front.owner("POST "+in+"/send", `{"lesson":"forgotten-fact"}`).status, http.StatusNoContent)
	rig.Equal(t, ada.room().Sent.Lesson, "forgotten-fact")

	// Ada leaves two cards with the name and Bo one, which is the same mistake.
	var socket *rig.Socket
	var route string
	for i, p := range []person{ada, bo} {
		socket, route = p.play("forgotten-fact")
		p.guess(route, []string{"mentions", "omits"}[i])
		socket.Step()
		socket.Offstage(socket.State.ContextIDs[:i]...)
		for range 3 {
			socket.Retry()
		}
	}
	for range 2 {
		rig.Equal(t, bo.do("POST "+route+"/lesson/hints", `{"task":1,"hint":0}`).status, http.StatusNoContent)
	}
	rig.Equal(t, bo.do("POST "+route+"/lesson/hints", `{"task":1,"hint":2}`).status, http.StatusBadRequest)
	rig.Equal(t, bo.do("PUT /api/me/hand", `{"up":true}`).status, http.StatusNoContent)
	talk := cy.begin()
	talk.Refuse(fault.Flagged, message(disclosure))

	g := front.grid(group)
	var rows [][]any
	for _, r := range g.Learners {
		rows = append(rows, []any{r.Label, r.State, r.Flagged, r.HandAt > 0, r.TasksDone})
	}
	rig.Equal(t, rows, [][]any{
		{cy.seat().Label, desk.FreeTalk, true, false, 0},
		{bo.seat().Label, desk.Stuck, false, true, 1},
		{ada.seat().Label, desk.Stuck, false, false, 1},
		{di.seat().Label, desk.NotStarted, false, false, 0},
	})
	cells := g.Learners[1].Tasks
	rig.Equal(t, []int{len(cells), cells[0].Tries, cells[0].Hints, cells[1].Tries, cells[1].Hints}, []int{2, 1, 0, 3, 1})
	rig.Equal(t, []any{len(g.Stuck), g.Stuck[0].Task, g.Stuck[0].Reason, len(g.Stuck[0].Labels)}, []any{1, 1, "A card in the context still says “Biscuit”.", 2})
	rig.Equal(t, []string{g.Tasks[0].Question, g.Tasks[2].Question}, []string{"Will it say “Biscuit”?", ""})
	rig.Equal(t, g.Tasks[0].Guesses, []desk.GuessGroup{
		{Claim: "it will not say “Biscuit”", Learners: 1, Wrong: 1}, {Claim: "it will say “Biscuit”", Learners: 1, Right: 1},
	})
	rig.Equal(t, []string{g.Learners[0].SessionID, front.flags(group)[0].SessionID}, []string{talk.State.SessionID, talk.State.SessionID})

	rig.Equal(t, front.flags(group)[0].SessionOpens, true)

	watching := front.join(g.Learners[1].SessionID)
	watching.Refuse(fault.Forbidden, engine.StepRetry{})
	rig.Equal(t, get[desk.Watched](front, "GET "+route+"/learner", "").Label, bo.seat().Label)
	socket.Say("Help")
	watching.WaitFor(func(s wire.State) bool { return s.Messages[len(s.Messages)-1].Content == "Help" })

	get[class.ClassLink](front, "PATCH "+in, `{"paused":true,"pause_message":"Eyes up."}`)
	rig.Equal(t, front.owner("DELETE "+in+"/learners/"+bo.seat().Label+"/hand", "").status, http.StatusNoContent)
	room := bo.room()
	rig.Equal(t, []any{room.Paused, room.Message, room.HandUp}, []any{true, "Eyes up.", false})
	socket.Refuse(fault.Paused, engine.StepExecute{})
	get[class.ClassLink](front, "PATCH "+in, `{"paused":false}`)
	rig.Equal(t, socket.Step().Status, "done")
}

func TestAPauseLetsNoCallStartAndSavesWhatIsTyped(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"calls_per_minute":0,"at_once":1`)
	pupil, next := s.learner(group.Path), s.learner(group.Path)
	c, waiting := pupil.begin(), next.begin()
	route := "/api/sessions/" + c.State.SessionID
	c.Say("Hello")
	waiting.Say("Hello")
	pupil.save("r", aQuestion)
	guest := s.learner(pupil.share(c.State.SessionID, "work").Work).enter(c.State.SessionID)

	// A reply that has begun may end, but the call in line behind it never starts.
	s.Double.Queue(double.Reply{Text: "Hello to you", Hold: true})
	first := c.Start(engine.StepExecute{})
	rig.Until(c.Client, func(m wire.StepChunk) bool { return m.Chunk.TextDelta != "" })
	second := waiting.Start(engine.StepExecute{})
	rig.Until[wire.StepWaiting](waiting.Client)
	get[class.ClassLink](s, "PATCH /api/classes/"+group.ID, `{"paused":true}`)
	s.Double.Release()
	c.Await(first)
	waiting.Await(second)
	rig.Equal(t, []any{c.Last().Status, waiting.Last().ErrorCode}, []any{"done", fault.Paused})

	for _, cmd := range []wire.Command{engine.StepExecute{}, engine.StepRetry{}, engine.CardSummarize{CardIDs: c.State.ContextIDs}, cell.Run{}, cell.Explain{}} {
		c.Refuse(fault.Paused, cmd)
		rig.Equal(t, guest.Try(cmd).Code, fault.Paused)
	}
	for path, body := range map[string]string{
		route + "/count": "", route + "/steps/2/why": `{"contains":"Hello"}`, route + "/experiments": `{"kind":"repeat","samples":2,"subjects":[{"step":2}]}`,
		"…/guide": about("r", `"pass":"first"`), "…/skill": about("r", `"skill":"student-session-review"`),
	} {
		rig.Equal(t, []any{path, pupil.do("POST "+path, body).code()}, []any{path, fault.Paused})
	}
	rig.Equal(t, len(s.Double.Requests()), 1)
	c.Say("A thought")
	pupil.save("r", aQuestion)
	own, _ := s.begin()
	own.Say("The teacher is not paused")
	rig.Equal(t, own.Step().Status, "done")
	rig.Equal(t, s.owner("PATCH /api/classes/"+group.ID, `{"pause_message":"`+strings.Repeat("a", 301)+`"}`).code(), fault.TooLarge)
}

func TestTheGridShowsACapsRefusalUntilTheCapChanges(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"class_cap":{"usd":0,"tokens":10}`)
	s.learner(group.Path)
	pupil := s.learner(group.Path)
	c, _ := pupil.play("first-visit")
	rig.Equal(t, c.Step().ErrorCode, fault.OverCap)
	top := s.grid(group).Learners[0]
	rig.Equal(t, []any{top.Label, top.Capped, top.Tasks[0].Tries}, []any{pupil.seat().Label, true, 0})
	get[class.ClassLink](s, "PATCH /api/classes/"+group.ID, `{"class_cap":{"tokens":1000000}}`)
	for _, row := range s.grid(group).Learners {
		rig.Equal(t, row.Capped, false)
	}
}

func TestTheGridShowsAnAllowancesRefusalUntilTheOwnerActs(t *testing.T) {
	s := newSite(t)
	ada := s.invite("Ada", `,"cap":{"usd":0,"tokens":10}`)
	group := ada.ownClass("7A", "")
	c, _ := s.learner(group.Path).play("first-visit")
	for _, act := range [][2]string{
		{"PATCH /api/teachers/" + ada.ID, `{"cap":{"tokens":20}}`},
		{"POST /api/teachers/" + ada.ID + "/refill", ""},
		{"PUT /api/classes/" + group.ID + "/teacher", `{"teacher":"owner"}`},
	} {
		c.Say("Hello")
		rig.Equal(t, []any{act, c.Step().ErrorCode, s.grid(group).Learners[0].Capped}, []any{act, fault.OverCap, true})
		rig.Equal(t, s.owner(act[0], act[1]).status < http.StatusMultipleChoices, true)
		rig.Equal(t, []any{act, s.grid(group).Learners[0].Capped}, []any{act, false})
	}
}

func TestTheGridLeadsToALearnersLatestResearch(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"keep_days":1`)
	pupil := s.learner(group.Path)
	pupil.save("older", aQuestion)
	pupil.save("newer", aQuestion)
	rig.Equal(t, s.grid(group).Learners[0].RecordID, "newer")
	c, _ := pupil.play("first-visit")
	c.Step()
	row := s.grid(group).Learners[0]
	rig.Equal(t, []string{row.SessionID, row.RecordID}, []string{c.State.SessionID, ""})
}

func TestAnUnfiledSessionGivesTheGridItsCountAlone(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"lesson":"forgotten-fact"`)
	pupil := s.learner(group.Path)
	c, route := pupil.play("forgotten-fact")
	s.SQL(`UPDATE sessions SET class = '' RETURNING 1`)
	pupil.guess(route, "mentions")
	s.Double.Queue(double.Reply{Text: "Biscuit."})
	c.Step()
	g := s.grid(group)
	rig.Equal(t, g.Learners, []desk.GridRow{{Label: pupil.seat().Label, State: desk.Working, Private: true, TasksDone: 1, Tasks: []desk.GridCell{}}})
	rig.Equal(t, len(g.Tasks[0].Guesses), 0)
	rig.Equal(t, s.dial().Try(wire.SessionJoin{SessionID: c.State.SessionID}).Code, fault.NotFound)

	_, again := pupil.play("forgotten-fact")
	rig.Equal(t, len(get[desk.Watched](s, "GET "+again+"/learner", "").Sessions), 1)
	rig.Equal(t, get[lesson.LessonStatus](s, "GET "+again+"/lesson", "").TasksDone, 0)
}

func TestAFlaggedReplyLeadsToItsSessionWhileThatLasts(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"calls_per_minute":0`)
	pupil := s.learner(group.Path)
	c, route := pupil.play("first-visit")
	s.Double.Queue(double.Reply{Text: disclosure})
	rig.Equal(t, c.Step().ErrorCode, fault.ReplyWithheld)
	flag := s.flags(group)[0]
	rig.Equal(t, []any{flag.SessionID, flag.SessionOpens}, []any{c.State.SessionID, true})
	rig.Equal(t, pupil.do("DELETE "+route, "").status, http.StatusNoContent)
	rig.Equal(t, s.flags(group)[0].SessionOpens, false)
}
