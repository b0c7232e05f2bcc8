package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/unit"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const ownLesson = "id='mine'\ntitle='=Greet'\nlevel=1\n[[cards]]\ntype='user'\ncontent='Hi'\n" +
	"[[tasks]]\ntext='Guess'\nhints=['Look','Look again']\ncheck.guess='hello'\n[[tasks]]\ntext='Go'\ncheck.says=['goodbye']"

// assign edits a class's unit as it stands.
func (p person) assign(in class.ClassLink, edit func(*class.Unit)) class.Unit {
	p.t.Helper()
	route := " /api/classes/" + in.ID + "/unit"
	u := ok[class.Unit](p, "GET"+route, "")
	edit(&u)
	body, err := json.Marshal(u)
	rig.Must(p.t, err)
	return ok[class.Unit](p, "PUT"+route, string(body))
}

func holding(items ...class.UnitItem) func(*class.Unit) {
	return func(u *class.Unit) { u.Items = items }
}

func (p person) lessonIDs() (ids []string) {
	p.t.Helper()
	for _, l := range ok[lesson.LessonList](p, "GET /api/lessons", "").Lessons {
		ids = append(ids, l.ID)
	}
	return ids
}

func TestATeachersLessonIsADraftUntilItIsAssigned(t *testing.T) {
	s := newSite(t)
	teacher, ours, theirs := s.teacher(), s.labClass(`"keep_days":0`), s.labClass(`"keep_days":0`)
	pupil, outsider := s.learner(ours.Path), s.learner(theirs.Path)
	rig.Equal(t, ok[lesson.Lesson](teacher, "POST /api/lessons", ownLesson).Draft, true)
	hiddenFrom := func(p person) {
		t.Helper()
		rig.Equal(t, p.do("POST /api/lessons/mine/start?resume", "").body, p.do("POST /api/lessons/none/start", "").body)
		routes := []string{"/api/lessons", "/api/progress", "/api/unit"}
		for _, id := range p.lessonIDs()[:3] { // the last of these comes just before it
			_, session := p.play(id)
			routes = append(routes, session+"/lesson")
		}
		for _, route := range routes {
			rig.Holds(t, p.do("GET "+route, "").body, "Greet", false)
		}
	}
	hiddenFrom(pupil)
	teacher.play("mine")

	teacher.assign(ours, holding(class.UnitItem{Lesson: "mine", Open: true}))
	rig.Equal(t, ok[lesson.Lesson](teacher, "POST /api/lessons", ownLesson).Draft, false)
	_, session := pupil.play("mine")
	hiddenFrom(outsider)

	// A file that would take the class's results away waits for a yes.
	rig.Equal(t, ok[lesson.SavedLesson](teacher, "POST /api/lessons?ask", "tokenLimit = 900\n"+ownLesson).Held, true)
	rig.Equal(t, ok[lesson.LessonStatus](pupil, "GET "+session+"/lesson", "").Replaced, false)

	// A later lesson with the same id is a draft again.
	rig.Equal(t, teacher.do("DELETE /api/lessons/mine", "").status, http.StatusNoContent)
	ok[lesson.Lesson](teacher, "POST /api/lessons", ownLesson)
	hiddenFrom(pupil)
}

func TestTheServerHoldsAClassToItsUnit(t *testing.T) {
	s := newSite(t)
	teacher, group := s.teacher(), s.labClass(`"keep_days":0`)
	pupil := s.learner(group.Path)
	const question = "Why did Zelda Quimby map the tides?"
	u := teacher.assign(group, holding(class.UnitItem{Lesson: "roll-again", Open: true}, class.UnitItem{Lesson: "first-visit"}, class.UnitItem{Question: question}))
	start := "POST /api/unit/" + u.Items[2].ID + "/start"
	opening := func(open bool) {
		teacher.assign(group, func(u *class.Unit) {
			for i := range u.Items {
				u.Items[i].Open = open
			}
		})
	}
	rig.Holds(t, pupil.do("GET /api/unit", "").body+pupil.do("GET /api/me", "").body, "tides", false)
	rig.Equal(t, []any{pupil.do(start, "").code(), pupil.do("POST /api/lessons/first-visit/start", "").code(), slices.Contains(pupil.lessonIDs(), "first-visit")},
		[]any{fault.Forbidden, fault.Forbidden, false})
	rig.Equal(t, ok[lesson.Progress](pupil, "GET /api/progress", "").Next, "roll-again")

	opening(true)
	c, session := pupil.play("roll-again")
	rig.Equal(t, ok[lesson.LessonStatus](pupil, "GET "+session+"/lesson", "").Next.ID, "first-visit")
	id := ok[unit.BegunResearch](pupil, start, "").RecordID
	sheet := `"worksheet":{"intent":"` + question + ` And when?","boundary":"I decide on wombats"}`
	rig.Equal(t, pupil.save(id, sheet).Record.Worksheet.Intent, question+" And when?")
	rig.Equal(t, []any{ok[unit.BegunResearch](pupil, start, "").RecordID, pupil.record(id).Revision}, []any{id, 2})

	// What is shut again can be read, and words can be hidden in it. Nothing else is taken, even on a socket that was open.
	rig.Equal(t, pupil.record(id).Shut, false)
	opening(false)
	rig.Equal(t, []bool{pupil.record(id).Shut, pupil.save(id, sheet).Record.Shut, teacher.record(id).Shut}, []bool{true, true, false})
	c.Refuse(fault.Forbidden, engine.StepExecute{})
	c.Refuse(fault.Forbidden, message("Hello"))
	changed := strings.Replace(sheet, "I decide", "We decide", 1)
	for _, r := range [][2]string{
		{"POST " + session + "/experiments", "{}"}, {"POST /api/lessons/roll-again/start?resume", ""}, {"POST …", about(id, changed)}, {"POST …", about(id, changed+`,"hide":["quokka"]`)},
		{"POST …/guide", about(id, `"pass":"first"`)}, {"POST …/skill", about(id, `"skill":"student-session-review"`)},
	} {
		rig.Equal(t, []any{r, pupil.do(r[0], r[1]).code()}, []any{r, fault.Forbidden})
	}
	ok[wire.State](pupil, "GET "+session, "")
	rig.Equal(t, pupil.save(id, sheet+`,"hide":["wombats"]`).Record.Worksheet.Boundary, "I decide on [hidden]")
	// An open page's last words are no loss.
	late := strings.Replace(sheet, "on wombats", "alone", 1) + `,"base_revision":` + strconv.Itoa(pupil.record(id).Revision)
	rig.Equal(t, []any{pupil.save(id, late).Record.Shut, teacher.record(id).Worksheet.Boundary}, []any{true, "I decide alone"})
	rig.Equal(t, len(s.Double.Requests()), 0)
	ok[api.ResearchRecord](teacher, "POST …/send-back", about(id, `"message":"One more try."`))
	rig.Equal(t, pupil.save(id, changed).Record.Shut, false)
	rig.Equal(t, ok[unit.OwnUnit](pupil, "GET /api/unit", "").Items[2].State, api.SentBack)

	all := teacher.assign(group, func(*class.Unit) {}).Items
	teacher.assign(group, holding())
	teacher.assign(group, holding(all...))
	rig.Equal(t, ok[unit.OwnUnit](pupil, "GET /api/unit", "").Items[2].RecordID, id)

	other, _ := pupil.play("forgotten-fact")
	pupil.save("own", aQuestion)
	teacher.assign(group, func(u *class.Unit) { u.Only, u.Items[1].Open = true, true })
	other.Refuse(fault.Forbidden, engine.StepExecute{})
	rig.Equal(t, []any{pupil.lessonIDs(), pupil.do("POST …", about("new", aQuestion)).code(), ok[class.Me](pupil, "GET /api/me", "").CanStart},
		[]any{[]string{"first-visit"}, fault.Forbidden, false})
}

func TestAUnitThatMakesNoSenseIsRefused(t *testing.T) {
	s := newSite(t)
	route, researchOnly := "PUT /api/classes/"+s.labClass(`"keep_days":0`).ID+"/unit", s.newClass("R")
	for body, why := range map[string]string{
		`{"items":[{}]}`: "Item 1 of the unit needs either", `{"items":[{"lesson":"clock","question":"Why?"}]}`: "needs either", `{"items":[{"question":" "}]}`: "needs either",
		`{"items":[{"lesson":"none"}]}`: "no lesson that you have", `{"items":[{"lesson":"clock"},{"lesson":"clock"}]}`: "Item 2 of the unit is a lesson that the unit has",
		`{"revision":3}`: "changed somewhere else",
		`{"items":[{"question":"` + strings.Repeat("é", 2001) + `"}]}`:                "at most 2000",
		`{"items":[` + strings.Repeat(`{"question":"a"},`, 50) + `{"question":"a"}]}`: "at most 50",
	} {
		rig.Holds(t, s.owner(route, body).body, why, true)
	}
	rig.Holds(t, s.owner("PUT /api/classes/"+researchOnly.ID+"/unit", `{"items":[{"lesson":"clock"}]}`).body, "needs lessons", true)
}

func TestACommentOnAStepIsForItsLearnerAloneAndGoesWithTheSession(t *testing.T) {
	s := newSite(t)
	teacher, group := s.teacher(), s.labClass(`"keep_days":30`)
	const words = "Try it without the numbat card."
	for _, way := range []string{"comment", "session", "learner", "expiry"} {
		pupil := s.learner(group.Path)
		c := pupil.begin()
		c.Say("Hello")
		c.Step()
		session := "/api/sessions/" + c.State.SessionID
		entry := fmt.Sprintf(`{"startSeq":%d,"text":%q}`, c.State.Steps[1].StartSeq, words)
		rig.Equal(t, teacher.do("POST "+session+"/comments", `{"startSeq":999,"text":"x"}`).code(), fault.BadRequest)
		made := ok[unit.StepComments](teacher, "POST "+session+"/comments", entry).Comments[0]
		rig.Equal(t, ok[unit.StepComments](pupil, "GET "+session+"/comments", ""), unit.StepComments{Comments: []unit.StepComment{made}})
		rig.Equal(t, ok[unit.OwnUnit](pupil, "GET /api/unit", "").Commented, []unit.CommentedSession{{SessionID: c.State.SessionID, Title: "Hello", Comments: 1}})

		guest := s.learner(pupil.share(c.State.SessionID, "work").Work)
		for _, p := range []person{pupil, guest} {
			rig.Equal(t, []fault.Code{p.do("POST "+session+"/comments", entry).code(), p.do("DELETE "+session+"/comments/"+made.ID, "").code()}, []fault.Code{fault.Forbidden, fault.Forbidden})
		}
		rig.Holds(t, guest.do("GET "+session+"/comments", "").body+pupil.do("GET "+session+"/export", "").body+pupil.do("GET "+session+"/request", "").body, words, false)

		switch way {
		case "comment":
			teacher.do("DELETE "+session+"/comments/"+made.ID, "")
		case "session":
			pupil.do("DELETE "+session, "")
		case "learner":
			teacher.do("DELETE /api/classes/"+group.ID+"/learners/"+url.PathEscape(pupil.seat().Label), "")
		default:
			s.expireIn(31)
		}
		rig.Equal(t, []any{way, s.SQL("SELECT count(*) FROM step_comments"), s.onDisk(words)}, []any{way, 0, false})
	}
}

func TestTheResultsSheetHasARowForEachLearnerAndNoFormula(t *testing.T) {
	s := newSite(t)
	teacher, group := s.teacher(), s.labClass(`"keep_days":30`)
	route := "/api/classes/" + group.ID
	ok[lesson.Lesson](teacher, "POST /api/lessons", ownLesson)
	u := teacher.assign(group, holding(class.UnitItem{Lesson: "mine", Open: true}, class.UnitItem{Question: "Why tides?", Open: true}, class.UnitItem{Question: "Why tides?"}))
	pupil, idle := s.learner(group.Path), s.learner(group.Path)
	learner := route + "/learners/" + url.PathEscape(pupil.seat().Label)

	c, session := pupil.play("mine")
	pupil.do("POST "+session+"/lesson/hints", `{"task":0,"hint":0}`)
	ok[any](pupil, "POST "+session+"/predictions", `{"kind":"mentions","text":"hello","confidence":80}`)
	s.Double.Queue(double.Reply{Text: "Hello!"}, double.Reply{Text: "No."})
	c.Step()
	c.Say("=1+1 please\n- say it")
	c.Step()
	id := ok[unit.BegunResearch](pupil, "POST /api/unit/"+u.Items[1].ID+"/start", "").RecordID
	pupil.save(id, `"reflection":{"reflect_help":"Words;=2"}`)
	teacher.save(id, `"observer":{"note":"Rushed it"}`)
	ok[api.ResearchRecord](teacher, "POST …/send-back", about(id, `"message":"Go on."`))
	teacher.do("PUT "+learner+"/seat", `{"seat":"+JW"}`)
	rig.Equal(t, teacher.do("PUT "+learner+"/mark", `{"mark":"`+strings.Repeat("é", 101)+`"}`).code(), fault.TooLarge)
	rig.Equal(t, teacher.do("PUT "+learner+"/mark", `{"mark":" -quokka  B "}`).status, http.StatusNoContent)

	rows := map[string]map[string]string{}
	for _, row := range teacher.sheet("GET " + route + "/results.csv") {
		rows[row["label"]] = row
	}
	rig.Equal(t, rows[pupil.seat().Label], map[string]string{
		"label": pupil.seat().Label, "seat": "'+JW", "first guesses": "1", "first-guess accuracy (%)": "100", "mark": "'-quokka B",
		"check before": "", "check after": "", "check out of": "", "lessons done at check before": "", "lessons done at check after": "",
		"'=Greet: state": "task 2 of 2", "'=Greet: tries": "2", "'=Greet: hints": "1", "'=Greet: written answers": "'=1+1 please\n'- say it",
		"'=Greet: first guesses": "1", "'=Greet: first guesses right": "1",
		"Why tides?: step": "step 1 of 7, sent back", "Why tides?: written answers": "Question: Why tides?\nAI helped with: Words;'=2",
		"Why tides? (2): step": "not started", "Why tides? (2): written answers": "",
	})
	blank := rows[idle.seat().Label]
	rig.Equal(t, []any{len(rows), blank["'=Greet: state"], blank["first-guess accuracy (%)"]}, []any{2, "not started", ""})
	rig.Holds(t, pupil.do("GET /api/me", "").body+pupil.do("GET /api/unit", "").body, "quokka", false)

	// A session that is filed under no class was promised to be private, but for how far it has come.
	s.SQL("UPDATE sessions SET class = '' RETURNING 1")
	rig.Holds(t, serve(t, s.Another()).teacher().do("GET "+route+"/results.csv", "").body, "task 2 of 2,0,0,,", true)

	s.expireIn(31)
	rig.Equal(t, []any{len(teacher.sheet("GET " + route + "/results.csv")), s.onDisk("quokka"), s.onDisk("Go on.")}, []any{0, false, false})
}

func TestATeacherReachesOnlyTheirOwnLessonsAndResearch(t *testing.T) {
	s := newSite(t)
	author, colleague := s.invite("Ms Okafor", ""), s.invite("Mr Lund", "")
	ours, theirs := author.ownClass("A", ""), colleague.ownClass("B", "")
	ok[lesson.Lesson](author.person, "POST /api/lessons", ownLesson)
	author.assign(ours, holding(class.UnitItem{Lesson: "mine"}))
	s.learner(ours.Path).save("r", aQuestion)
	s.teacher().save("owners", aQuestion)
	colleague.save("colleagues", aQuestion)
	rig.Equal(t, author.feedback("POST …/send-back", `"message":"Go on."`).Feedback.Rounds[0].By, "Ms Okafor")

	for _, r := range []struct {
		route, body string
		want        fault.Code
	}{
		{"GET /api/lessons/mine/file", "", fault.NotFound}, {"DELETE /api/lessons/mine", "", fault.NotFound}, {"POST /api/lessons", ownLesson, fault.Conflict},
		{"PUT /api/classes/" + theirs.ID + "/unit", `{"items":[{"lesson":"mine"}]}`, fault.BadRequest}, {"PATCH /api/classes/" + theirs.ID, `{"lesson":"mine"}`, fault.BadRequest},
		{"GET …?session_id=r", "", fault.NotFound}, {"GET …?session_id=owners", "", fault.NotFound},
	} {
		rig.Equal(t, []any{r.route, colleague.do(r.route, r.body).code()}, []any{r.route, r.want})
	}
	rig.Equal(t, [][]string{author.list(""), colleague.list(""), colleague.list("&class_id=" + ours.ID)}, [][]string{{"r"}, {"colleagues"}, nil})

	// Sharing the class lets them play its lesson, and not take it from its author.
	author.gets(http.StatusNoContent, "PUT /api/classes/"+ours.ID+"/teachers/"+colleague.ID, "")
	colleague.play("mine")
	rig.Equal(t, []any{colleague.do("DELETE /api/lessons/mine", "").code(), colleague.list("")}, []any{fault.Forbidden, []string{"r", "colleagues"}})
}

func TestAClassWithNoModelIsOfferedOnlyWhatItCanFinish(t *testing.T) {
	s := newSite(t)
	teacher, group := s.teacher(), s.labClass(`"recordings_only":true`)
	teacher.assign(group, holding(class.UnitItem{Lesson: "planted-order", Open: true}, class.UnitItem{Lesson: "roll-again", Open: true}))
	pupil := s.learner(group.Path)
	rig.Holds(t, pupil.do("POST /api/lessons/planted-order/start", "").body, "needs a live model", true)
	items := ok[unit.OwnUnit](pupil, "GET /api/unit", "").Items
	rig.Equal(t, []any{items[0].Open, items[1].Open, ok[lesson.Progress](pupil, "GET /api/progress", "").Next}, []any{false, true, "roll-again"})
	for _, l := range ok[lesson.LessonList](pupil, "GET /api/lessons", "").Lessons {
		rig.Equal(t, []any{l.ID, l.Live}, []any{l.ID, false})
	}
	_, session := pupil.play("mind-reader")
	next := ok[lesson.LessonStatus](pupil, "GET "+session+"/lesson", "").Next
	rig.Equal(t, next == nil || !next.Live, true)
}
