package app_test

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/roster"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// school is a site on either database. postgres is empty for SQLite.
type school struct {
	*site
	postgres string
}

func onBothDatabases(t *testing.T, test func(*testing.T, school)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { test(t, school{site: newSite(t)}) })
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		address := pgtest.Database(t)
		test(t, school{serve(t, apprig.New(t, rig.Options{Set: map[string]string{"GLASSBOX_DATABASE_URL": address}})), address})
	})
}

// holdsNothingOf searches every kind of document, so that a new one is covered too.
func (s school) holdsNothingOf(name string) {
	s.t.Helper()
	for _, rows := range []string{
		`documents WHERE kind <> 'revoked' AND kind || id || data LIKE '%NAME%'`, `sessions WHERE owner = 'NAME'`, `records WHERE owner = 'NAME'`, `record_guests WHERE name = 'NAME'`,
	} {
		if rows = strings.ReplaceAll(rows, "NAME", name); s.postgres != "" {
			pgtest.Exec(s.t, s.postgres, `DO $$ BEGIN ASSERT NOT EXISTS (SELECT 1 FROM `+rows+`); END $$`)
		} else if n := s.SQL(`SELECT count(*) FROM ` + rows); n > 0 {
			s.t.Errorf("%d are left in %s", n, rows)
		}
	}
}

func (s *site) rows(group class.ClassLink) []roster.LearnerRow {
	return get[roster.LearnerList](s, "GET /api/classes/"+group.ID+"/learners", "").Learners
}

func (s *site) nameOf(in class.ClassLink, p person) string {
	l, err := class.New(s.Store).Find(s.t.Context(), in.ID, p.seat().Label)
	rig.Must(s.t, err)
	return l.Name
}

func (s *site) expireIn(days int) {
	rig.Must(s.t, s.server.Classes.(*class.School).Expire(s.t.Context(), time.Now().AddDate(0, 0, days)))
}

func (s *site) erase(group class.ClassLink) {
	s.t.Helper()
	rig.Equal(s.t, s.owner("POST /api/classes/"+group.ID+"/erase", "").status, 204)
}

// work makes the record id and a session, and spends something.
func (p person) work(id string) *rig.Socket {
	p.save(id, aQuestion)
	c := p.begin()
	c.Say("Hello")
	c.Step()
	return c
}

func (p person) sessions() int { return len(ok[wire.SessionList](p, "GET /api/sessions", "").Sessions) }

func (p person) privateLink(id string) string {
	return ok[api.ResumeLink](p, "POST …/resume", about(id, `"renew":false`)).Path
}

func (p person) privateCode() string { return ok[class.PrivateCode](p, "POST /api/me/code", "").Code }

func TestWorkSpendingAndExpiryFollowALearnerOutOfARevokedClass(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, s school) {
		old, next := s.labClass(`"keep_days":7`), s.labClass(`"keep_days":30`)
		s.owner("POST /api/classes/"+next.ID+"/refill", "")
		pupil, absent := s.learner(old.Path), s.learner(old.Path)
		pupil.work("r")
		absent.work("left")
		spent, before := pupil.seat().Spent, pupil.record("r")
		s.owner("DELETE /api/classes/"+old.ID, "")
		pupil = pupil.open(next.Path)

		row := s.rows(next)[0]
		rig.Equal(t, []any{row.Research != nil, row.Spent, len(s.rows(old))}, []any{true, spent, 1})
		before.Label = row.Label
		rig.Equal(t, []any{pupil.record("r"), s.teacher().list("&class_id=" + old.ID)}, []any{before, []string{"left"}})
		s.expireIn(8)
		rig.Equal(t, s.teacher().list(""), []string{"r"})
		s.erase(old)
		rig.Equal(t, []any{pupil.list(""), pupil.sessions(), pupil.seat().Spent}, []any{[]string{"r"}, 1, spent})
		name := s.nameOf(next, pupil)
		s.expireIn(31)
		s.holdsNothingOf(name)
	})
}

// alsoJoin follows another class's link, which must ask who is there, and answers that it is the same learner.
func (p person) alsoJoin(group class.ClassLink) person {
	p.t.Helper()
	res := p.do("GET "+group.Path, "")
	rig.Equal(p.t, []any{strings.HasPrefix(res.header.Get("Location"), "/join#"), len(res.cookies)}, []any{true, 0})
	res = p.do("POST /api/join", fmt.Sprintf(`{"code":%q,"as":"same"}`, group.Code))
	return person{p.site, http.Header{"Cookie": {res.cookies[0].Name + "=" + res.cookies[0].Value}}}
}

func TestALearnerInTwoClassesLosesNothingOfOneWithTheOther(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, s school) {
		science, history, art := s.labClass(`"name":"Science"`), s.labClass(`"name":"History"`), s.labClass(`"name":"Art"`)
		pupil := s.learner(science.Path)
		pupil.work("cells")
		pupil = pupil.alsoJoin(history)
		pupil.work("kings")
		rig.Equal(t, []any{s.rows(science)[0].Research.SessionID, pupil.seat().Spent.Calls}, []any{"cells", 1})
		s.erase(science)
		rig.Equal(t, []any{s.teacher().list("&class_id=" + history.ID), pupil.seat().Spent.Calls}, []any{[]string{"kings", "cells"}, 2})

		pupil = pupil.alsoJoin(art)
		pupil.save("paint", aQuestion)
		s.erase(art)
		rig.Equal(t, []any{pupil.list(""), pupil.sessions(), ok[class.Me](pupil, "GET /api/me", "").ClassName}, []any{[]string{"kings", "cells"}, 2, "History"})
	})
}

func TestWorkThatWasLeftInARevokedClassCatchesUpWithItsLearner(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, s school) {
		old, next := s.labClass(`"keep_days":7`), s.labClass(`"keep_days":0`)
		pupil := s.learner(old.Path)
		pupil.work("r")
		pupil = pupil.alsoJoin(next)
		_, err := class.New(s.Store).Revoke(t.Context(), old.ID) // as if the server had stopped before it moved anything
		rig.Must(t, err)
		s.expireIn(8)
		s.expireIn(8)
		rig.Equal(t, []any{s.teacher().list("&class_id=" + next.ID), pupil.seat().Spent.Calls, len(s.rows(old))}, []any{[]string{"r"}, 1, 0})
	})
}

func TestAPrivateLinkIsTheSameLearnerOnAnyDevice(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"name":"A"`)
	pupil := s.learner(group.Path)
	pupil.work("r")
	pupil.save("other", aQuestion)
	link, other, code := pupil.privateLink("r"), pupil.privateLink("other"), pupil.privateCode()
	home := s.learner(link)
	rig.Equal(t, []any{home.seat(), home.sessions(), len(s.rows(group))}, []any{pupil.seat(), 1, 1})
	rig.Equal(t, s.learner(group.Path).open(link).seat(), pupil.seat())

	// Whoever had the link could read the code and the other links, so all of them end together.
	res := pupil.do("POST …/resume", about("r", `"renew":true`))
	fresh := parse[api.ResumeLink](pupil, res, 200).Path
	pupil = s.holding(res)
	rig.Equal(t, []int{
		home.do("GET /api/me", "").status, s.call("GET "+link, "", nil).status, s.call("GET "+other, "", nil).status, s.call("POST /api/join", `{"code":"`+code+`"}`, nil).status,
	}, []int{401, 403, 403, 403})
	rig.Equal(t, s.learner(fresh).seat(), pupil.seat())
	s.owner("POST /api/classes/"+group.ID+"/code", `{"renew":true,"label":"`+pupil.seat().Label+`"}`)
	rig.Equal(t, s.call("GET "+fresh, "", nil).status, 403)

	link, next := s.teacher().privateLink("r"), s.labClass(`"name":"B"`)
	s.owner("DELETE /api/classes/"+group.ID, "")
	back := s.learner(next.Path).open(link)
	rig.Equal(t, []any{back.seat().Spent.Calls, s.teacher().list("&class_id=" + next.ID)}, []any{1, []string{"other", "r"}})
}

// holding is the browser that keeps an answer's cookie.
func (s *site) holding(res response) person {
	return person{s, http.Header{"Cookie": {res.cookies[0].Name + "=" + res.cookies[0].Value}}}
}

func TestAClassCodeAsksBeforeItOpensAnyonesWork(t *testing.T) {
	s := newSite(t)
	group, next := s.newClass("A"), s.newClass("B")
	first := s.learner(group.Path)
	first.save("r", aQuestion)
	label, code := first.seat().Label, first.privateCode()
	enter := func(p person, group class.ClassLink, as string) response {
		return p.do("POST /api/join", fmt.Sprintf(`{"code":%q,"as":%q}`, group.Code, as))
	}
	asks := func(p person, group class.ClassLink) {
		t.Helper()
		res := enter(p, group, "")
		rig.Equal(t, []any{parse[map[string]string](p, res, 200), len(res.cookies)}, []any{map[string]string{"path": "/join", "seated": label}, 0})
	}
	asks(first, group)
	asks(first, next)
	rig.Equal(t, []any{enter(first, group, "me").code(), enter(first, group, "same").status, first.list("")}, []any{fault.BadRequest, 200, []string{"r"}})
	second := s.holding(enter(first, group, "new"))
	rig.Equal(t, []any{second.seat().Label == label, second.list(""), first.do("GET /api/me", "").status}, []any{false, []string(nil), 401})

	first = second.typeIn(code)
	s.owner("DELETE /api/classes/"+group.ID, "")
	asks(first, next)
	rig.Equal(t, s.holding(enter(first, next, "same")).list(""), []string{"r"})
}

func TestOnSharedComputersASeatEndsWithTheLesson(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"name":"A"`)
	end := "POST /api/classes/" + group.ID + "/end-lesson"
	early := s.learner(group.Path)
	rig.Equal(t, s.owner(end, "").code(), fault.Conflict)
	s.owner("PATCH /api/classes/"+group.ID, `{"shared_computers":true}`)
	joined := s.call("GET "+group.Path, "", nil)
	pupil := s.holding(joined)
	socket, code := pupil.work("r"), pupil.privateCode()
	rig.Equal(t, []int{joined.cookies[0].MaxAge, early.do("GET /api/me", "").status}, []int{0, 200})
	rig.Equal(t, pupil.do("GET "+group.Path, "").header.Get("Location"), "/join#"+group.Code)

	rig.Equal(t, s.owner(end, "").status, 200)
	hungUp(socket)
	rig.Equal(t, []any{pupil.do("GET /api/me", "").status, early.do("GET /api/me", "").status, pupil.open(group.Path).list("")}, []any{401, 401, []string(nil)})
	pupil = pupil.typeIn(code)

	// Each request starts the half hour again.
	idleFor := func(minutes int) int {
		s.SQL(fmt.Sprintf(`UPDATE documents SET data = json_set(data, '$.usedAt', data ->> '$.usedAt' - %d) WHERE kind = 'login'`, minutes*60_000))
		s.SQL(`UPDATE documents SET data = json_set(data, '$.sharedSince', 1) WHERE kind = 'class'`)
		return pupil.do("GET …?session_id=r", "").status
	}
	rig.Equal(t, []int{idleFor(29), idleFor(29), idleFor(31)}, []int{200, 200, 401})
}

func TestLeavingWorksWhateverHasBecomeOfTheClass(t *testing.T) {
	s := newSite(t)
	group, next := s.newClass("A"), s.newClass("B")
	pupil := s.learner(group.Path)
	pupil.save("r", aQuestion)
	s.owner("DELETE /api/classes/"+group.ID, "")
	for range 2 {
		res := pupil.do("POST /api/logout", "")
		rig.Equal(t, res.status, 204)
		rig.Equal(t, res.cookies[0].MaxAge, -1)
	}
	rig.Equal(t, pupil.open(next.Path).list(""), []string(nil))
}

func TestRemovingErasingAndExpiringForgetAllOfALearner(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, s school) {
		teacher := s.teacher()
		host, _ := s.begin()
		teacher.save("teachers", aQuestion)
		elsewhere := s.labClass(`"keep_days":60`)
		for _, way := range []string{"remove", "erase", "expire"} {
			group := s.labClass(`"keep_days":30`)
			classmate := s.learner(elsewhere.Path).alsoJoin(group)
			classmate.save("classmates", aQuestion)
			pupil := s.learner(group.Path)
			if way == "remove" {
				pupil = pupil.alsoJoin(elsewhere)
				pupil.work("far")
				pupil = pupil.alsoJoin(group)
			}
			socket := pupil.work("r")
			id, label, name := socket.State.SessionID, pupil.seat().Label, s.nameOf(group, pupil)
			socket.Say("About quokkas")
			pupil.save("r", `"worksheet":{"intent":"Why do quokkas smile?"}`)
			ok[any](pupil, "POST /api/sessions/"+id+"/predictions", `{"kind":"free","text":"It likes quokkas","confidence":80}`)
			ok[any](pupil, "POST /api/lessons/forgotten-fact/start", "")
			rig.Equal(t, pupil.do("PUT /api/progress", `{"showEverything":true}`).status < 300, true)
			ok[any](pupil, "POST /api/library/templates", `{"name":"Mine","text":"Teach me."}`)
			pupil.do("GET "+teacher.share(host.State.SessionID, "watch").Watch, "")
			pupil.do("GET "+teacher.privateLink("teachers"), "")
			watch, link, code := pupil.share(id, "watch").Watch, pupil.privateLink("r"), pupil.privateCode()
			home := person{s.site, http.Header{}}.typeIn(code)

			switch remove := "DELETE /api/classes/" + group.ID + "/learners/" + url.PathEscape(label); way {
			case "remove":
				rig.Equal(t, []int{s.owner(remove, "").status, s.owner(remove, "").status}, []int{204, 404})
				hungUp(socket)
				rig.Equal(t, []any{len(s.rows(group)), classmate.list(""), get[class.ClassList](s.site, "GET /api/classes", "").Classes[0].Spent.Calls}, []any{1, []string{"classmates"}, 1})
				classmate.do("DELETE …?session_id=classmates", "")
			case "erase":
				s.erase(group)
			default:
				s.expireIn(31)
			}
			s.holdsNothingOf(name)
			rig.Equal(t, []any{way, home.do("GET /api/me", "").status, s.call("GET "+watch, "", nil).status, s.call("GET "+link, "", nil).status}, []any{way, 401, 403, 403})
			rig.Equal(t, []any{s.call("POST /api/join", `{"code":"`+code+`"}`, nil).status, teacher.list("")}, []any{403, []string{"teachers"}})
			rig.Equal(t, s.postgres == "" && s.onDisk("quokkas"), false)
		}
	})
}

func TestASaveDoesNotOverwriteAnObserversPartThatItHasNotSeen(t *testing.T) {
	s := newSite(t)
	teacher, pupil := s.teacher(), s.learner(s.newClass("A").Path)
	pupil.save("r", aQuestion)
	const first = `"base_observer":{},"observer":{"note":"From one tab"}`
	teacher.save("r", first)
	teacher.save("r", first) // as when its answer was lost
	rig.Equal(t, teacher.do("POST …", about("r", `"base_observer":{},"observer":{"used_ai_for_hints":"yes"}`)).code(), fault.Conflict)
	pupil.save("r", everything+`,"base_observer":{}`)
	rig.Equal(t, teacher.save("r", `"base_observer":{"note":"From one tab"},"observer":{"note":"From both"}`).Record.Observer.Note, "From both")
}

func TestTheRoomsListenerTakesNoOwnersSignIn(t *testing.T) {
	s := newSite(t, onTheLAN)
	t.Cleanup(func() { s.server.CloseSockets(t.Context()) })
	s.server.Listening = netip.MustParseAddrPort(strings.TrimPrefix(s.url, "http://"))
	if probe, err := net.Listen("tcp", "127.0.0.2:0"); err != nil {
		t.Skip("this system has only one loopback address")
	} else {
		_ = probe.Close()
	}
	room := *s
	room.url = get[wire.Network](s, "POST /api/network", "").Origin
	launch := "/?launch=" + s.server.LaunchCode()
	for _, link := range []string{"/?token=" + token, "/?token=wrong", launch} {
		res := room.call("GET "+link, "", nil)
		rig.Equal(t, []int{res.status, len(res.cookies)}, []int{403, 0})
		rig.Holds(t, res.body, "computer that runs Glassbox", true)
	}
	cookie := s.signIn(launch)
	for _, header := range []http.Header{rig.Bearer(token), cookie} {
		header.Set("Host", strings.TrimPrefix(s.url, "http://"))
		header.Set("X-Forwarded-Proto", "https")
		for _, route := range []string{"GET /api/classes", "GET /api/me", "GET /ws", "GET /classes", "GET /metrics"} {
			rig.Equal(t, []any{route, room.call(route, "", header).status}, []any{route, 401})
		}
		rig.Equal(t, s.call("GET /api/classes", "", header).status, 200)
	}
	rig.Equal(t, ok[class.Me](room.learner(s.newClass("A").Path), "GET /api/me", "").Role, "learner")
}
