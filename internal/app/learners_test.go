package app_test

import (
	"net/http"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/server"
	"glassbox/internal/testkit/rig"

	"github.com/coder/websocket"
)

func TestALearnerReachesOnlyResearch(t *testing.T) {
	s := newSite(t)
	group := s.newClass("Period 3")
	pupil := s.learner(group.Path)
	me := ok[class.Me](pupil, "GET /api/me", "")
	rig.Equal(t, me, class.Me{Role: "learner", SignIn: true, ClassName: "Period 3", CanStart: true, GuideModel: rig.Claude, Visitor: me.Visitor, Seat: &class.OwnSeat{Label: me.Seat.Label, Rules: group.ClassRules}})
	rig.Equal(t, pupil.do("GET …?list=1&format=csv", "").code(), fault.Forbidden)
	_, res, err := websocket.Dial(t.Context(), s.url+"/ws", &websocket.DialOptions{HTTPHeader: pupil.header}) //nolint:bodyclose // Dial closes it
	rig.Equal(t, []any{err != nil, res.StatusCode}, []any{true, 403})
	for _, page := range []string{"/", "/session/x", "/research/review"} {
		rig.Equal(t, pupil.do("GET "+page, "").header.Get("Location"), "/research")
	}
	rig.Equal(t, []string{pupil.do("GET /research", "").body, s.call("GET /research/guide", "", nil).body}, []string{"the app", "the app"})
	stranger := s.call("GET /research", "", nil)
	rig.Equal(t, stranger.status, 401)
	rig.Holds(t, stranger.body, "class link", true)
}

func TestALearnerCannotTouchAnothersRecord(t *testing.T) {
	s := newSite(t)
	link := s.newClass("A").Path
	mine, other := s.learner(link), s.learner(link)
	before := mine.save("r", everything).Record
	// One body and one query serve every route, so that a new route is tried too.
	body := about("r", aQuestion+`,"hide":["caffeine"],"to":"ai_first_pass","pass":"first","skill":"student-session-review","renew":true`)
	for route, declared := range allRoutes() {
		if declared.Who == wire.Researchers && route != "GET "+recordsPath+"/skills" {
			for _, query := range []string{"?session_id=r", "?session_id=r&format=markdown"} {
				rig.Equal(t, []any{route, other.do(route+query, body).code()}, []any{route, fault.NotFound})
			}
		}
	}
	rig.Equal(t, other.do("POST …", about("r", `"preview":true`)).code(), fault.NotFound)
	rig.Equal(t, [][]string{other.list(""), other.list("&q=caffeine"), mine.list("")}, [][]string{nil, nil, {"r"}})
	rig.Equal(t, []any{mine.record("r"), len(s.Double.Requests())}, []any{before, 0})
}

func TestTheObserversPartIsTheOwnersAlone(t *testing.T) {
	s := newSite(t)
	teacher, pupil := s.teacher(), s.learner(s.newClass("A").Path)
	pupil.save("r", aQuestion)
	teacher.save("r", `"observer":{"note":"Zorbina hurried","used_ai_for_hints":"yes"}`)
	rig.Equal(t, pupil.do("POST …", about("r", `"observer":{"note":"Brilliant"}`)).code(), fault.Forbidden)
	res := pupil.do("POST …", about("r", `"observer":{},"hide":["hurried"],"chat_turns":[{"role":"agent","text":"Forged"}],"reflection":{"reflect_next":"My name is Zorbina."}`))
	for _, part := range []string{"hurried", "used_ai_for_hints", "Forged", "observer.note"} {
		rig.Holds(t, res.body, part, false)
	}
	rig.Equal(t, teacher.record("r").Observer, &api.Observer{Note: "[name] hurried", UsedAIForHints: "yes"})
}

func TestRevokingAClassLinkEndsAccessButLosesNoWork(t *testing.T) {
	s := newSite(t)
	group, teacher := s.newClass("A"), s.teacher()
	pupil := s.learner(group.Path)
	pupil.save("r", aQuestion)
	resume := ok[api.ResumeLink](pupil, "POST …/resume", `{"session_id":"r"}`).Path
	rig.Equal(t, len(pupil.do("GET "+group.Path, "").cookies), 0)
	for _, link := range []string{group.Path + "x", "/research?join=" + group.ID, "/research?join=" + group.ID + ".", "/research?join="} {
		res := s.call("GET "+link, "", nil)
		rig.Equal(t, []int{res.status, len(res.cookies)}, []int{403, 0})
	}
	rig.Equal(t, s.onDisk(group.Path[len(group.Path)-20:]) || s.onDisk(resume[len(resume)-20:]), false)

	revoked := ok[class.ClassLink](teacher, "DELETE /api/classes/"+group.ID, "")
	rig.Equal(t, revoked, class.ClassLink{ID: group.ID, ClassEntry: group.ClassEntry, CreatedAt: group.CreatedAt, Revoked: true, Records: 1})
	rig.Equal(t, []int{pupil.do("GET …?session_id=r", "").status, s.call("GET "+group.Path, "", nil).status, s.call("GET "+resume, "", nil).status}, []int{401, 403, 403})
	rig.Holds(t, pupil.do("GET /research", "").body, "turned off", true)

	next := s.newClass("B")
	rig.Equal(t, ok[class.ClassList](teacher, "GET /api/classes", "").Classes, []class.ClassLink{next, revoked})
	rig.Equal(t, pupil.open(next.Path).list(""), []string{"r"})
	rig.Equal(t, pupil.do("GET /api/me", "").status, 401)
}

// open follows a link that replaces the browser's cookie.
func (p person) open(link string) person {
	cookie := p.do("GET "+link, "").cookies[0]
	return person{p.site, http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}}
}

func TestAResumeLinkOpensOneRecord(t *testing.T) {
	s := newSite(t)
	teacher := s.teacher()
	teacher.save("a.b", aQuestion+`,"observer":{"note":"Private"}`)
	teacher.save("other", aQuestion)
	link := func(fields string) string {
		return ok[api.ResumeLink](teacher, "POST …/resume", about("a.b", fields)).Path
	}
	first := link(`"renew":false`)
	rig.Equal(t, link(`"renew":false`), first)
	rig.Equal(t, s.call("GET "+first, "", nil).header.Get("Location"), "/research?record=a.b")
	for _, wrong := range []string{strings.Replace(first, "a.b", "other", 1), first[:len(first)-1], "/research?resume=a.b", "/research?resume="} {
		res := s.call("GET "+wrong, "", nil)
		rig.Equal(t, []int{res.status, len(res.cookies)}, []int{403, 0})
	}

	guest := s.learner(first)
	rig.Equal(t, []any{guest.save("a.b", everything).Record.Observer == nil, guest.list(""), ok[class.Me](guest, "GET /api/me", "").CanStart}, []any{true, []string{"a.b"}, false})
	rig.Equal(t, []int{guest.do("POST …", "{}").status, guest.do("GET /api/sessions", "").status}, []int{403, 403})

	pupil := s.learner(s.newClass("A").Path)
	pupil.save("own", aQuestion)
	pupil.do("GET "+first, "")
	second := ok[api.ResumeLink](pupil, "POST …/resume", about("a.b", `"renew":true`)).Path
	rig.Equal(t, [][]string{pupil.list(""), guest.list(""), s.learner(second).list("")}, [][]string{{"own", "a.b"}, nil, {"a.b"}})
	rig.Equal(t, s.call("GET "+first, "", nil).status, 403)
}

func TestLinksNeverTakeTheOwnersPlace(t *testing.T) {
	s := newSite(t)
	link := s.newClass("A").Path
	owner := s.learner(link).open("/?token=" + token)
	rig.Equal(t, len(owner.do("GET "+link, "").cookies), 0)
	rig.Equal(t, ok[class.Me](owner, "GET /api/me", "").Role, "owner")
	rig.Equal(t, len(s.learner(link).do("GET /?token=wrong", "").cookies), 0)

	open := serve(t, s.Another(), func(o *server.Options) { o.Token = "" })
	rig.Holds(t, open.call("POST /api/classes", `{"name":"A"}`, nil).body, "--auth none", true)
}
