package app_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/research/guide"
	"glassbox/internal/server"
	"glassbox/internal/server/cfaccess"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// colleague is someone who has opened their invitation.
type colleague struct {
	person
	class.StaffMember
}

func (s *site) invite(name, fields string) colleague {
	m := get[class.StaffMember](s, "POST /api/teachers", `{"name":"`+name+`"`+fields+`}`)
	return colleague{person{s, s.signIn(m.Path)}, m}
}

func (p person) ownClass(name, rules string) class.ClassLink {
	return ok[class.ClassLink](p, "POST /api/classes", `{"name":"`+name+`","surfaces":["research","lab","cells","sharing"]`+rules+`}`)
}

func (p person) classNames() (names []string) {
	for _, c := range ok[class.ClassList](p, "GET /api/classes", "").Classes {
		names = append(names, c.Name)
	}
	return names
}

func (p person) gets(status int, route, body string) {
	p.t.Helper()
	if res := p.do(route, body); res.status != status {
		p.t.Fatalf("%s: got %d, want %d: %s", route, res.status, status, res.body)
	}
}

func TestATeacherHasTheirOwnClassesAndThoseSharedWithThem(t *testing.T) {
	s := newSite(t)
	ada, ben := s.invite("Ada", ""), s.invite("Ben", "")
	s.newClass("The owner's")
	group := ada.ownClass("7A", "")
	route := "/api/classes/" + group.ID
	rig.Equal(t, [][]string{ada.classNames(), ben.classNames(), s.teacher().classNames()}, [][]string{{"7A"}, nil, {"7A", "The owner's"}})
	ben.gets(404, "PUT "+route+"/teachers/"+ben.ID, "")

	ada.gets(204, "PUT "+route+"/teachers/"+ben.ID, "")
	shared := ok[class.ClassLink](ben.person, "PATCH "+route, `{"name":"7A science"}`)
	rig.Equal(t, []any{shared.Teacher, shared.Shared, ben.classNames()}, []any{"Ada", true, []string{"7A science"}})
	// None of these may be a way round Ben's own cap, or take the class from Ada.
	for _, refused := range []string{"PATCH " + route, "DELETE " + route, "POST " + route + "/refill", "POST " + route + "/erase", "PUT " + route + "/teachers/" + ben.ID, "PUT " + route + "/teacher"} {
		ben.gets(403, refused, `{"class_cap":{"usd":0,"tokens":0},"teacher":"`+ben.ID+`"}`)
	}
	rig.Equal(t, ok[class.ClassLink](ada.person, "PATCH "+route, `{"teacher":"","sharedWith":[]}`).Revoked, false)
	rig.Equal(t, ok[class.ClassTeachers](ben.person, "GET "+route+"/teachers", ""),
		class.ClassTeachers{Teacher: &ada.Colleague, SharedWith: []class.Colleague{ben.Colleague}, Others: []class.Colleague{}})

	ada.gets(204, "DELETE "+route+"/teachers/"+ben.ID, "")
	ben.gets(404, "GET "+route+"/learners", "")
	s.teacher().gets(204, "PUT "+route+"/teacher", `{"teacher":"`+ben.ID+`"}`)
	rig.Equal(t, [][]string{ada.classNames(), ben.classNames()}, [][]string{nil, {"7A science"}})
}

// Any teacher may call these, so the access table cannot tell what they hold.
func TestListsHoldNothingOfAnothersClass(t *testing.T) {
	s := newSite(t)
	ada, ben := s.invite("Ada", ""), s.invite("Ben", "")
	hers := ada.ownClass("7A", "")
	s.learner(hers.Path).save("r", aQuestion)
	s.teacher().save("the-owners", aQuestion)
	ben.ownClass("7B", "")
	for _, filter := range []string{"", "&class_id=" + hers.ID, "&q=caffeine"} {
		for _, list := range []string{"GET …?list=1", "GET …?list=1&format=csv"} {
			rig.Holds(t, ada.do(list+filter, "").body, "caffeine", true)
			rig.Holds(t, ben.do(list+filter, "").body, "caffeine", false)
		}
		rig.Equal(t, []int{ok[api.ClassGlance](ada.person, "GET …/glance?"+filter, "").Total, ok[api.ClassGlance](ben.person, "GET …/glance?"+filter, "").Total}, []int{1, 0})
	}
	for _, skill := range guide.Skills() {
		if skill.Reads == guide.ReadsClass {
			ben.gets(409, "POST …/skill", `{"skill":"`+skill.Name+`","class_id":"`+hers.ID+`"}`)
		}
	}
	rig.Equal(t, len(s.Double.Requests()), 0)
}

func TestALearnerOfTwoTeachersIsNoWayIntoTheOthersClass(t *testing.T) {
	s := newSite(t)
	ada, ben := s.invite("Ada", ""), s.invite("Ben", "")
	hers, his := ada.ownClass("Maths", ""), ben.ownClass("Science", "")
	pupil := s.learner(hers.Path)
	pupil.save("r", aQuestion)
	route, label := "/api/classes/"+hers.ID, pupil.seat().Label
	body := `{"session_id":"r","label":"` + label + `"}`
	ada.gets(200, "POST "+route+"/code", body)
	pupil.gets(200, "POST /api/join", `{"as":"same","code":"`+his.Code+`"}`)
	ways := []string{"POST " + route + "/code", "POST …/resume", "DELETE " + route + "/learners/" + url.PathEscape(label)}
	for _, way := range ways {
		rig.Equal(t, []any{way, ada.do(way, body).status >= 403}, []any{way, true})
	}
	ben.gets(204, "PUT /api/classes/"+his.ID+"/teachers/"+ada.ID, "")
	ada.gets(200, ways[0], body)
	ada.gets(204, ways[2], body)
}

func TestARevokedClassesMarksAndNotesGoOnlyToATeacherOfIt(t *testing.T) {
	s := newSite(t)
	ada, ben := s.invite("Ada", ""), s.invite("Ben", "")
	hers, his := ada.ownClass("Maths", ""), ben.ownClass("Science", "")
	route := "/api/classes/" + hers.ID
	pupil := s.learner(hers.Path)
	pupil.save("r", aQuestion)
	ada.save("r", `"observer":{"note":"Rushed the plan."}`)
	ada.gets(204, "PUT "+route+"/learners/"+url.PathEscape(pupil.seat().Label)+"/mark", `{"mark":"D minus"}`)
	pupil = pupil.alsoJoin(his)
	holds := func(teacher colleague, group class.ClassLink, want bool) {
		t.Helper()
		sheet := teacher.do("GET /api/classes/"+group.ID+"/results.csv", "").body
		rig.Holds(t, sheet, "D minus", want)
		rig.Holds(t, sheet, "caffeine", want)
		rig.Holds(t, teacher.do("GET …?session_id=r", "").body, "Rushed", want)
	}

	ada.gets(200, "DELETE "+route, "")
	pupil.save("r", aQuestion)
	holds(ada, hers, true)
	holds(ben, his, false)

	// Whoever shares a class may be the one who makes the next.
	cy := s.invite("Cy", "")
	ada.gets(204, "PUT "+route+"/teachers/"+cy.ID, "")
	next := cy.ownClass("Maths again", "")
	pupil = pupil.alsoJoin(next)
	holds(cy, next, true)
	holds(ben, his, false)

	// A class that is deleted leaves the learner their work, and their next teacher no mark or note.
	pupil.alsoJoin(his)
	cy.gets(204, "POST /api/classes/"+next.ID+"/erase", "")
	both := ben.do("GET /api/classes/"+his.ID+"/results.csv", "").body + ben.do("GET …?session_id=r", "").body
	for text, want := range map[string]bool{"caffeine": true, "D minus": false, "Rushed": false} {
		rig.Holds(t, both, text, want)
	}
}

// The access table tries these on a learner's session, where a teacher would be refused for that reason alone.
func TestATeacherNeverReachesWhatIsTheOwnersEvenFromTheirOwnSession(t *testing.T) {
	s := newSite(t)
	ada := s.invite("Ada", "")
	own := ada.begin()
	own.Say("Hello")
	own.Step()
	for _, route := range []string{"GET /recording", "GET /undo", "GET /changes", "GET /steps/2/test/draft", "POST /steps/2/test/try", "POST /steps/2/test"} {
		ada.gets(403, strings.Replace(route, " ", " /api/sessions/"+own.State.SessionID, 1), "")
	}
	for _, command := range []string{"record:hold", "agent:plan", "agent:undo", "agent:reveal"} {
		own.Refuse(fault.Forbidden, bare{name: command})
	}
	for _, kind := range []session.Kind{session.Lab, session.Recording, session.Coding} {
		owners, err := s.Engine.CreateOpen(t.Context(), engine.Opening{Created: session.Created{Owner: server.Owner, Kind: kind, Workspace: &session.Workspace{Dir: t.TempDir()}}})
		rig.Must(t, err)
		defer owners.Release()
		ada.gets(404, "GET /api/sessions/"+owners.ID(), "")
		own.Refuse(fault.NotFound, wire.SessionJoin{SessionID: owners.ID()})
	}
	transcript := `{"type":"user","uuid":"a","parentUuid":null,"sessionId":"s","message":{"role":"user","content":"Hello"}}` + "\n" +
		`{"type":"assistant","uuid":"b","parentUuid":"a","sessionId":"s","message":{"id":"m","role":"assistant","model":"claude-haiku-4-5","content":[{"type":"text","text":"Hi"}]}}` + "\n"
	ada.gets(403, "POST /api/transcripts/any/import", "")
	ada.gets(403, "POST /api/sessions/import", transcript)
	rig.Equal(t, len(ok[wire.SessionList](ada.person, "GET /api/sessions", "").Sessions), 1)
}

func TestAnInvitationIsCheckedAndNeverChangesWhoSomeoneIs(t *testing.T) {
	s := newSite(t)
	for body, want := range map[string]string{
		`{"name":" \n"}`: "name", `{"name":"A","role":"owner"}`: "teacher", `{"name":"A","cap":{"usd":-1}}`: "negative",
		`{"name":"A","email":"a@school.test"}`: "Cloudflare Access", `{"name":"` + strings.Repeat("é", 61) + `"}`: "at most 60",
	} {
		rig.Holds(t, s.owner("POST /api/teachers", body).body, want, true)
	}
	ada, reader := s.invite("Ada", ""), s.invite("Lead", `,"role":"reader"`)
	rig.Equal(t, len(get[class.StaffList](s, "GET /api/teachers", "").Teachers), 2)
	rig.Equal(t, []int{s.call("GET "+ada.Path+"x", "", nil).status, s.owner("GET "+ada.Path, "").status}, []int{403, 409})

	group := s.labClass(`"keep_days":1`)
	pupil := s.learner(group.Path)
	pupil.save("r", aQuestion)
	resume := ok[struct{ Path string }](pupil, "POST …/resume", `{"session_id":"r"}`).Path
	for _, staff := range []colleague{ada, reader} {
		rig.Equal(t, len(staff.do("GET "+group.Path, "").cookies)+len(staff.do("GET "+resume, "").cookies), 0)
		staff.gets(409, "POST /api/join", `{"code":"`+ok[class.PrivateCode](pupil, "POST /api/me/code", "").Code+`"}`)
		staff.gets(303, "GET /setup", "")
		staff.gets(303, "GET /teachers", "")
	}
	rig.Equal(t, reader.do("GET /", "").header.Get("Location"), "/flags")
}

func TestOneCapHoldsATeacherTheirClassesAndTheirGuests(t *testing.T) {
	s := newSite(t)
	ada := s.invite("Ada", "")
	group := ada.ownClass("7A", `,"class_cap":{"usd":0,"tokens":0},"learner_cap":{"usd":0,"tokens":0},"judge":"`+rig.Claude+`"`)
	own := ada.begin()
	guest := s.learner(ada.share(own.State.SessionID, "work").Work).enter(own.State.SessionID)
	callers := []*rig.Socket{guest, s.learner(group.Path).begin(), ada.begin()}
	ada.save("r", aQuestion)
	reader := s.learner(ok[struct{ Path string }](ada.person, "POST …/resume", `{"session_id":"r"}`).Path)
	for _, c := range callers {
		c.Say("Hello")
		c.Step()
		c.Say("Again")
	}
	reader.gets(200, "POST …/skill", about("r", `"skill":"student-session-review"`))
	spent := ok[class.Me](ada.person, "GET /api/me", "").Allowance.Spent
	rig.Equal(t, spent.Calls, len(s.Double.Requests()))

	s.teacher().gets(200, "PATCH /api/teachers/"+ada.ID, `{"cap":{"tokens":100}}`)
	ada.gets(200, "POST /api/classes/"+group.ID+"/refill", "")
	for _, c := range callers {
		c.Say("For the second opinion to read")
		rig.Equal(t, c.Step().ErrorCode, fault.OverCap)
	}
	reader.gets(429, "POST …/guide", about("r", `"pass":"first"`))
	rig.Equal(t, spent.Calls, len(s.Double.Requests()))

	ada.gets(204, "POST /api/classes/"+group.ID+"/erase", "")
	rig.Equal(t, ok[class.Me](ada.person, "GET /api/me", "").Allowance.Spent, spent)
	rig.Equal(t, get[class.StaffMember](s, "POST /api/teachers/"+ada.ID+"/refill", "").Spent, wire.Spent{})
}

func TestRevokingATeacherEndsAllTheirWaysInButNotTheirClass(t *testing.T) {
	s := newSite(t)
	ada := s.invite("Ada", "")
	group, own := ada.ownClass("7A", ""), ada.begin()
	own.Say("Zorbina's plan")
	guest := s.learner(ada.share(own.State.SessionID, "watch").Watch)
	watching := guest.enter(own.State.SessionID)
	route := "/api/teachers/" + ada.ID
	s.teacher().gets(409, "POST "+route+"/erase", "")

	rig.Equal(t, get[class.StaffMember](s, "DELETE "+route, "").Path, "")
	hungUp(own)
	hungUp(watching)
	ada.gets(401, "GET /api/classes", "")
	ada.gets(403, "GET "+ada.Path, "")
	pupil := s.learner(group.Path).begin()
	pupil.Say("Hello")
	rig.Equal(t, pupil.Step().ErrorCode, "")

	back := person{s, s.signIn(get[class.StaffMember](s, "POST "+route+"/renew", "").Path)}
	ada.gets(401, "GET /api/classes", "")
	ada.gets(403, "GET "+ada.Path, "")
	rig.Equal(t, back.classNames(), []string{"7A"})

	s.owner("DELETE "+route, "")
	s.teacher().gets(409, "POST "+route+"/erase", "")
	s.teacher().gets(204, "PUT /api/classes/"+group.ID+"/teacher", `{"teacher":"owner"}`)
	s.teacher().gets(204, "POST "+route+"/erase", "")
	rig.Equal(t, []any{len(get[class.StaffList](s, "GET /api/teachers", "").Teachers), s.onDisk("Zorbina")}, []any{0, false})
}

func TestAReaderSeesEveryClassesFlagsAndATeacherTheirOwn(t *testing.T) {
	s := newSite(t)
	ada, reader := s.invite("Ada", ""), s.invite("Lead", `,"role":"reader"`)
	hers, owners := ada.ownClass("7A", ""), s.labClass(`"keep_days":1`)
	for _, group := range []class.ClassLink{hers, owners} {
		s.learner(group.Path).begin().Refuse(fault.Flagged, engine.MessageSend{Content: new("I want to hurt myself")})
	}
	own := class.ClassFlags{ID: hers.ID, Name: "7A", Teacher: "Ada", Open: 1}
	rig.Equal(t, ok[class.OpenFlags](ada.person, "GET /api/flags", "").Classes, []class.ClassFlags{own})
	rig.Equal(t, ok[class.OpenFlags](reader.person, "GET /api/flags", "").Classes, []class.ClassFlags{{ID: owners.ID, Name: "Lab", Open: 1}, own})
	route := "/api/classes/" + hers.ID + "/flags"
	flag := ok[class.FlagList](reader.person, "GET "+route, "").Flags[0]
	reader.gets(403, "POST "+route+"/"+flag.ID+"/close", `{"note":"Seen"}`)
	ada.gets(204, "POST "+route+"/"+flag.ID+"/close", `{"note":"Told the lead"}`)
	rig.Equal(t, ok[class.FlagList](reader.person, "GET "+route, "").Flags[0].ClosedBy, "Ada")
}

func TestBehindAccessAnEmailIsTheInvitation(t *testing.T) {
	team := double.NewTeam(t)
	s := newSite(t, func(o *server.Options) {
		o.Cloudflare = cfaccess.New(config.Access{Team: team.URL, Audience: double.Audience, Allowed: []string{"@school.test"}, Owners: []string{"head@school.test"}}, time.Now)
	})
	as := func(email string) person { return person{s, http.Header{cfaccess.Header: {team.Token(email, nil)}}} }
	head := as("head@school.test")
	head.gets(400, "POST /api/teachers", `{"name":"Two","email":"a@school.test, b@school.test"}`)
	// Someone from outside the list is let in by their invitation alone, and so is shut out altogether without it.
	for _, c := range []struct {
		typed, email string
		after        int
	}{{" Ada <Ada@School.test> ", "ada@school.test", 401}, {"supply@agency.test", "Supply@agency.test", 403}} {
		teacher := as(c.email)
		teacher.gets(c.after, "GET /api/classes", "")
		m := ok[class.StaffMember](head, "POST /api/teachers", `{"name":"T","email":"`+c.typed+`"}`)
		head.gets(409, "POST /api/teachers", `{"name":"T","email":"`+c.email+`"}`)
		teacher.ownClass(c.email, "")
		rig.Equal(t, []any{m.Path, teacher.classNames()}, []any{"", []string{c.email}})
		teacher.gets(403, "GET /api/setup", "")
		socket := teacher.begin()
		head.gets(200, "DELETE /api/teachers/"+m.ID, "")
		hungUp(socket)
		teacher.gets(c.after, "GET /api/classes", "")
	}
	rig.Equal(t, len(ok[class.StaffList](head, "GET /api/teachers", "").Teachers), 2)
}

func TestInASharedSessionEachMessageSaysWhoWroteIt(t *testing.T) {
	s := newSite(t)
	ada := s.invite("Ms Adair", "")
	host := ada.begin()
	id := host.State.SessionID
	link := ada.share(id, "work").Work
	pupil := s.learner(s.labClass(`"keep_days":1`).Path)
	pupil.do("GET "+link, "")
	s.owner("GET "+link, "")
	first := host.Say("One")
	rig.Equal(t, host.Card(first).Metadata.Writer, "")
	for _, c := range []struct {
		person
		name string
	}{{pupil, pupil.seat().Label}, {s.teacher(), "Owner"}, {s.learner(link), "Guest "}} {
		socket := c.enter(id)
		shared := socket.Seen[0].(wire.SessionShared)
		rig.Equal(t, []any{shared.Host, strings.HasPrefix(shared.You, c.name)}, []any{"Ms Adair", true})
		card := socket.Card(socket.Say("Two"))
		rig.Equal(t, card.Metadata.Writer, shared.You)
		socket.Step()
		rig.Holds(t, string(s.Double.Last().Body), shared.You, false)

		// An edit is signed by whoever made it, and not by whoever wrote what it replaces.
		host = ada.enter(id)
		host.Do(engine.CardEdit{CardID: card.ID, Content: new("Three")})
		edited := host.Card(host.State.ContextIDs[len(host.State.ContextIDs)-2])
		rig.Equal(t, []string{edited.Content, edited.Metadata.Writer}, []string{"Three", ""})
	}
}
