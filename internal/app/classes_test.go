package app_test

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/roster"
	"glassbox/internal/feature/share"
	"glassbox/internal/server"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func (s *site) labClass(rules string) class.ClassLink {
	return get[class.ClassLink](s, "POST /api/classes", `{"name":"Lab","surfaces":["research","lab","cells","sharing"],`+rules+`}`)
}

func (p person) dial() *rig.Socket { return rig.Dial(p.t, p.url, p.header) }

func (p person) begin() *rig.Socket {
	c := p.dial()
	c.Do(wire.SessionCreate{})
	return c
}

func (p person) enter(id string) *rig.Socket {
	c := p.dial()
	c.Do(wire.SessionJoin{SessionID: id})
	return c
}

func (p person) share(id, access string) share.ShareLinks {
	return ok[share.ShareLinks](p, "PUT /api/sessions/"+id+"/shares/"+access, "")
}

func (p person) seat() class.OwnSeat { return *ok[class.Me](p, "GET /api/me", "").Seat }

// typeIn enters a code in this person's browser.
func (p person) typeIn(code string) person {
	p.t.Helper()
	res := p.do("POST /api/join", `{"code":"`+code+`"}`)
	parse[class.Entrance](p, res, http.StatusOK)
	return person{p.site, http.Header{"Cookie": {res.cookies[0].Name + "=" + res.cookies[0].Value}}}
}

func hungUp(c *rig.Socket) {
	for c.TryNext() != nil { //nolint:revive // it only drains
	}
}

func TestAClassesRulesAreCheckedAndChangeOneAtATime(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"learner_cap":{"usd":0.25},"keep_days":0`)
	rig.Equal(t, []any{group.LearnerCap, group.KeepDays, group.Path[:7]}, []any{class.Cap{USD: 0.25, Tokens: 1_000_000}, 0, "/?join="})
	for body, want := range map[string]string{
		`{"name":" "}`: "name", `{"surfaces":[]}`: "research, lessons or the lab", `{"surfaces":null}`: "research, lessons or the lab", `{"surfaces":["shell"]}`: "may hold only",
		`{"surfaces":["research","cells"]}`: "the lab too", `{"surfaces":["lab"],"question":"Why?"}`: "research too", `{"class_cap":{"usd":-1}}`: "negative",
		`{"class_cap":{"usd":"5"}}`: "a number", `{"lesson":"unheard-of"}`: "no lesson", `{"lesson":"roll-again","question":"Why?"}`: "one lesson or one question", `{"at_once":0}`: "from 1 to 1000", `{"models":["nowhere/x"]}`: "nowhere",
	} {
		res := s.owner("PATCH /api/classes/"+group.ID, body)
		rig.Equal(t, res.status, 400)
		rig.Holds(t, res.body, want, true)
	}
	changed := get[class.ClassLink](s, "PATCH /api/classes/"+group.ID, `{"question":" Why is the sea salty? "}`)
	group.Question, group.Path = "Why is the sea salty?", "/research"+group.Path[1:]
	rig.Equal(t, changed, group)
}

func TestALinkLeadsToItsLessonAndTheOwnerSeesTheLevel(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"lesson":"forgotten-fact"`)
	pupil := s.learner(group.Path)
	rig.Equal(t, pupil.do("GET "+group.Path, "").header.Get("Location"), "/lessons/forgotten-fact")
	id := ok[wire.SessionRef](pupil, "POST /api/lessons/forgotten-fact/start?resume", "").SessionID
	row := get[roster.LearnerList](s, "GET /api/classes/"+group.ID+"/learners", "").Learners[0]
	rig.Equal(t, []any{row.Level, row.Lessons, row.Lesson.SessionID, row.Lesson.Tasks}, []any{1, 0, id, 3})

	ok[wire.SessionRef](pupil, "POST /api/lessons/pack-the-bag/start", "")
	row = get[roster.LearnerList](s, "GET /api/classes/"+group.ID+"/learners", "").Learners[0]
	rig.Equal(t, []any{row.Playing.ID, row.Playing.Level, row.Lesson.SessionID}, []any{"pack-the-bag", 4, id})
}

func TestEveryWayToAModelMeetsTheClassesRules(t *testing.T) {
	t.Parallel()
	s := serve(t, apprig.New(t, rig.Options{Set: map[string]string{"GLASSBOX_FALLBACK_MODEL": rig.Chat}}))
	group := s.labClass(`"reply_tokens":500`)
	pupil := s.learner(group.Path)
	pupil.save("r", aQuestion)
	c := pupil.begin()
	c.Refuse(fault.Forbidden, engine.SettingsUpdate{SelectedModel: new(rig.Chat)})
	rig.Equal(t, len(ok[wire.ModelList](pupil, "GET /api/models", "").Models), 1)
	c.Do(engine.SettingsUpdate{Tuning: &session.Tuning{MaxOutput: 9000}})
	card := c.Say("Hello")
	route := "/api/sessions/" + c.State.SessionID
	shown, step := pupil.do("GET "+route+"/request", "").body, c.Step()
	rig.Equal(t, string(s.Double.Last().Body), shown)
	rig.Holds(t, shown, `"max_tokens":500,`, true)
	rig.Equal(t, pupil.seat().Spent, wire.Spent{USD: *step.Usage.CostUSD, Tokens: step.Usage.Total(), Calls: 1})

	// The fallback is not the class's, and a call that the provider turned away is free.
	s.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Status: 529, RetryAfter: "0"} })
	c.Retry()
	rig.Equal(t, []any{s.Double.Last().Format, pupil.seat().Spent.Calls}, []any{"anthropic", 1})

	calls := len(s.Double.Requests())
	for rules, code := range map[string]fault.Code{
		`{"models":[],"class_cap":{"tokens":10}}`:                  fault.OverCap,
		`{"models":["` + rig.Chat + `"],"class_cap":{"tokens":0}}`: fault.Forbidden,
	} {
		s.owner("PATCH /api/classes/"+group.ID, rules)
		for _, cmd := range []wire.Command{engine.StepExecute{}, engine.StepRetry{}, engine.CardSummarize{CardIDs: []string{card}}} {
			got := c.Try(cmd).Code
			if got == "" {
				got = c.Last().ErrorCode
			}
			if got != fault.NothingToRetry {
				rig.Equal(t, []any{cmd.CommandType(), got}, []any{cmd.CommandType(), code})
			}
		}
		rig.Equal(t, pupil.do("POST "+route+"/count", "").code(), code)
		// The guide takes the class's first model. It has no price, so a cap in dollars alone cannot let it through.
		rig.Equal(t, pupil.do("POST …/guide", about("r", `"pass":"first"`)).code(), fault.OverCap)
		rig.Equal(t, pupil.do("POST …/skill", about("r", `"skill":"student-session-review"`)).code(), fault.OverCap)
	}
	rig.Equal(t, len(s.Double.Requests()), calls)

	s.owner("PATCH /api/classes/"+group.ID, `{"surfaces":["lab"]}`)
	rig.Holds(t, c.Refuse(fault.Forbidden, cell.Open{}), "turned off", true)
	rig.Equal(t, []int{pupil.do("GET …?list=1", "").status, pupil.do("PUT "+route+"/shares/watch", "").status}, []int{403, 403})
}

func TestClearingCookiesDoesNotGetRoundTheClassesCap(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"reply_tokens":100`)
	ask := func() wire.Step {
		c := s.learner(group.Path).begin()
		c.Say("Hello")
		return c.Step()
	}
	used := ask().Usage.Total()
	need := len(s.Double.Last().Body) + 1100
	s.owner("PATCH /api/classes/"+group.ID, fmt.Sprintf(`{"class_cap":{"tokens":%d}}`, need+used-1))
	rig.Holds(t, ask().Error, "your class's allowance", true)
	rig.Equal(t, get[class.ClassLink](s, "POST /api/classes/"+group.ID+"/refill", "").Spent, wire.Spent{})
	rig.Equal(t, ask().Error, "")
}

func TestLearnersSeeTheirPlaceInLineAndTheOwnerSeesThem(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"at_once":1`)
	first, second := s.learner(group.Path), s.learner(group.Path)
	second.save("r", aQuestion)
	a, b := first.begin(), second.begin()
	a.Say("One")
	b.Say("Two")
	s.Double.Queue(double.Reply{Text: "Slow answer", Hold: true})
	a.Start(engine.StepExecute{})
	s.Double.WaitHeld(t)
	id := b.Start(engine.StepExecute{})
	waiting := rig.Until[wire.StepWaiting](b.Client)
	rig.Equal(t, []any{waiting.Code, waiting.Place, len(s.Double.Requests())}, []any{fault.Queued, 1, 1})
	rig.Equal(t, rig.Until[wire.StepWaiting](second.dialAndStart(b.State.SessionID)).Place, 1)

	label := second.seat().Label
	for _, row := range get[roster.LearnerList](s, "GET /api/classes/"+group.ID+"/learners", "").Learners {
		rig.Equal(t, []any{row.Calling, row.Sessions, row.Research != nil}, []any{true, 1, row.Label == label})
	}
	rig.Holds(t, second.do("GET …?session_id=r&format=markdown", "").body, label, true)
	released := time.Now()
	s.Double.Release()
	b.Await(id)
	rig.Equal(t, b.Last().Status, "done")
	rig.Equal(t, b.Last().DurationMs <= time.Since(released).Milliseconds(), true)
}

func TestAnExperimentSaysItsPlaceInLine(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"at_once":1`)
	first, second := s.learner(group.Path), s.learner(group.Path)
	a, b := first.begin(), second.begin()
	b.Say("Two")
	b.Step()
	a.Say("One")
	s.Double.Queue(double.Reply{Text: "Slow answer", Hold: true})
	a.Start(engine.StepExecute{})
	s.Double.WaitHeld(t)

	route := " /api/sessions/" + b.State.SessionID + "/experiments"
	rig.Holds(t, second.do("POST"+route, `{"kind":"repeat","samples":3,"subjects":[{"step":2}]}`).body, `"status":"running"`, true)
	// No event gives the place, so it is asked for, as the page does.
	list := func() experiment.ExperimentList { return ok[experiment.ExperimentList](second, "GET"+route, "") }
	for deadline := time.Now().Add(time.Minute); !strings.Contains(list().Waiting, "number 1 in line"); {
		if time.Now().After(deadline) {
			t.Fatalf("the experiment says %q", list().Waiting)
		}
	}
	s.Double.Release()
	b.WaitFor(func(s wire.State) bool { return s.Totals.ModelCalls == 4 })
	rig.Equal(t, list().Waiting, "")
}

func (p person) dialAndStart(id string) *rig.Client {
	c := p.dial()
	c.Start(wire.SessionJoin{SessionID: id})
	return c.Client
}

func TestCodesJoinAClassAndResumeAllWork(t *testing.T) {
	s := newSite(t)
	group, stranger := s.labClass(`"keep_days":30`), person{s, http.Header{}}
	pupil := stranger.typeIn(" " + strings.ToLower(strings.ReplaceAll(group.Code, "-", " ")))
	pupil.save("r", aQuestion)
	socket, label := pupil.begin(), pupil.seat().Label
	code := ok[class.PrivateCode](pupil, "POST /api/me/code", "").Code
	rig.Equal(t, pupil.do("POST /api/logout", "").status, 204)
	hungUp(socket)

	home, school := stranger.typeIn(code), stranger.typeIn(code)
	rig.Equal(t, []any{home.seat().Label, home.list(""), len(ok[wire.SessionList](home, "GET /api/sessions", "").Sessions)}, []any{label, []string{"r"}, 1})
	rig.Equal(t, s.onDisk(code) || s.onDisk(strings.ReplaceAll(code, "-", "")) || s.onDisk(group.Code), false)

	renewed := get[class.PrivateCode](s, "POST /api/classes/"+group.ID+"/code", `{"label":"`+label+`","renew":true}`).Code
	rig.Equal(t, []int{school.do("GET /api/me", "").status, stranger.do("POST /api/join", `{"code":"`+code+`"}`).status}, []int{401, 403})

	// After a revocation, the new class's code and then the private one bring the work along.
	s.owner("DELETE /api/classes/"+group.ID, "")
	rig.Holds(t, stranger.do("POST /api/join", `{"code":"`+renewed+`"}`).body, "new class code first", true)
	next := s.newClass("Next")
	rig.Equal(t, stranger.typeIn(next.Code).typeIn(renewed).list(""), []string{"r"})

	// Past the limit a right code says no more than a wrong one. The link still works, and so does another address.
	for stranger.do("POST /api/join", `{"code":"`+group.Code+`"}`).status == 403 { //nolint:revive // it only guesses
	}
	rig.Equal(t, stranger.do("POST /api/join", `{"code":"`+next.Code+`"}`).status, 429)
	s.learner(next.Path)
	person{s, http.Header{"X-Forwarded-For": {"192.0.2.7"}}}.typeIn(next.Code)
}

func TestWorkExpiresByItsClassesRule(t *testing.T) {
	s := newSite(t)
	s.begin()
	s.teacher().save("teachers", aQuestion)
	usual, kept := s.labClass(`"name":"Usual"`), s.labClass(`"keep_days":0`)
	pupils := map[string]person{"Zorbina": s.learner(usual.Path), "Quillon": s.learner(kept.Path)}
	for word, pupil := range pupils {
		pupil.begin().Say("About " + word)
		pupil.save(word[:1], aQuestion)
	}
	left := func() []int {
		return []int{s.SQL("SELECT count(*) FROM sessions"), s.SQL("SELECT count(*) FROM records"), s.SQL("SELECT count(*) FROM documents WHERE kind = 'learner'")}
	}
	for _, c := range []struct{ days, want int }{{89, 3}, {91, 2}} {
		rig.Must(t, s.server.Classes.(*class.School).Expire(t.Context(), time.Now().AddDate(0, 0, c.days)))
		rig.Equal(t, left(), []int{c.want, c.want, c.want - 1})
	}
	rig.Equal(t, []int{pupils["Zorbina"].do("GET /api/me", "").status, pupils["Quillon"].do("GET /api/me", "").status}, []int{401, 200})
	rig.Equal(t, s.owner("POST /api/classes/"+kept.ID+"/erase", "").status, 204)
	rig.Equal(t, []any{left(), s.teacher().list(""), len(get[class.ClassList](s, "GET /api/classes", "").Classes)}, []any{[]int{1, 1, 0}, []string{"teachers"}, 1})
}

func TestALinkSharesOneSessionUntilItIsRevoked(t *testing.T) {
	s := newSite(t)
	host, route := s.begin()
	id, teacher := host.State.SessionID, s.teacher()
	_, private := s.begin()
	teacher.share(id, "watch")
	links := teacher.share(id, "work")
	rig.Equal(t, []int{s.call("GET "+links.Watch+"x", "", nil).status, s.call("GET "+strings.Replace(links.Work, id, private[14:], 1), "", nil).status}, []int{403, 403})

	// The watcher is on another server, and the partner is a learner, who brings their own caps.
	elsewhere := serve(t, s.Another())
	guest, pupil := elsewhere.learner(links.Watch), s.learner(s.newClass("A").Path)
	pupil.do("GET "+links.Work, "")
	watcher, partner := guest.enter(id), pupil.enter(id)
	rig.Equal(t, []string{watcher.Seen[0].(wire.SessionShared).Access, partner.Seen[0].(wire.SessionShared).Access}, []string{"watch", "work"})
	partner.Say("Hello")
	partner.Step()
	watcher.WaitFor(func(state wire.State) bool { return state.Seq == partner.State.Seq })
	rig.Equal(t, []any{watcher.Context(), pupil.seat().Spent.Calls}, []any{partner.Context(), 1})
	partner.Refuse(fault.Forbidden, engine.SettingsUpdate{Budget: &session.Budget{}})
	rig.Equal(t, []any{guest.do("GET "+private, "").status, guest.do("GET /", "").header.Get("Location")}, []any{403, "/session/" + id})

	teacher.do("DELETE "+route+"/shares/watch", "")
	hungUp(watcher)
	rig.Equal(t, teacher.share(id, "watch").Watch == links.Watch, false)
	rig.Equal(t, []int{guest.do("GET "+route, "").status, guest.do("GET /session/"+id, "").status, pupil.do("GET "+route, "").status}, []int{403, 403, 200})

	coding, err := s.Engine.CreateOpen(t.Context(), engine.Opening{Created: session.Created{Owner: server.Owner, Kind: session.Coding, Workspace: &session.Workspace{Dir: t.TempDir()}}})
	rig.Must(t, err)
	defer coding.Release()
	rig.Holds(t, teacher.do("PUT /api/sessions/"+coding.ID()+"/shares/watch", "").body, "never shared", true)
}

func TestALearnerInTheOwnersSessionPaysForEveryCallThatFollows(t *testing.T) {
	s := newSite(t)
	host, route := s.begin()
	group := s.labClass(`"name":"A"`)
	pupil := s.learner(group.Path)
	pupil.do("GET "+s.teacher().share(host.State.SessionID, "work").Work, "")
	c := pupil.enter(host.State.SessionID)
	c.Do(engine.SettingsUpdate{ThroughTools: new(true)})
	c.Say("What time is it?")
	s.Double.Queue(double.Reply{Calls: []double.Call{{Name: "current_time"}}}, double.Reply{Text: "Noon."})
	rig.Equal(t, []int{c.Step().StepNumber, pupil.seat().Spent.Calls}, []int{4, 2})

	s.owner("PATCH /api/classes/"+group.ID, `{"learner_cap":{"tokens":10}}`)
	rig.Equal(t, []any{pupil.do("POST "+route+"/steps/4/why", `{"contains":"Noon"}`).code(), len(s.Double.Requests())}, []any{fault.OverCap, 2})
}

func TestAGuestInALearnersSessionSpendsTheLearnersAllowance(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"name":"A"`)
	pupil := s.learner(group.Path)
	id := pupil.begin().State.SessionID
	guest := s.learner(pupil.share(id, "work").Work).enter(id)
	guest.Say("Hello")
	guest.Step()
	rig.Equal(t, pupil.seat().Spent.Calls, 1)
	s.owner("PATCH /api/classes/"+group.ID, `{"surfaces":["lab"]}`)
	hungUp(guest)
}

func TestSharingOnTheNetworkOpensAndClosesASecondListener(t *testing.T) {
	s := newSite(t, onTheLAN)
	t.Cleanup(func() { s.server.CloseSockets(t.Context()) })
	_, port, _ := net.SplitHostPort(strings.TrimPrefix(s.url, "http://"))
	s.server.Listening = netip.MustParseAddrPort("127.0.0.1:" + port)
	if probe, err := net.Listen("tcp", "127.0.0.2:0"); err != nil {
		t.Skip("this system has only one loopback address")
	} else {
		_ = probe.Close()
	}
	rig.Equal(t, []any{get[wire.Network](s, "GET /api/network", "").State, s.owner("POST /api/network", `{"ip":"127.0.0.3"}`).status}, []any{"off", 400})
	room := *s
	room.url = get[wire.Network](s, "POST /api/network", "").Origin
	rig.Equal(t, []string{room.url, get[class.Me](s, "GET /api/me", "").Origin}, []string{"http://127.0.0.2:" + port, room.url})
	socket := room.learner(s.labClass(`"name":"A"`).Path).begin()
	ada := s.invite("Ada", "")
	rig.Equal(t, []any{room.call("GET "+ada.Path, "", nil).status, room.call("GET /api/classes", "", ada.header).status, get[class.StaffList](s, "GET /api/teachers", "").Origin}, []any{403, 401, ""})

	coding, err := s.Engine.CreateOpen(t.Context(), engine.Opening{Created: session.Created{Owner: server.Owner, Kind: session.Coding, Workspace: &session.Workspace{Dir: t.TempDir()}}})
	rig.Must(t, err)
	defer coding.Release()
	posing := http.Header{"Authorization": {"Bearer " + token}, "Host": {"localhost"}, "X-Forwarded-Proto": {"https"}}
	rig.Equal(t, []int{room.call("GET /api/sessions/"+coding.ID(), "", posing).status, s.call("GET /api/sessions/"+coding.ID(), "", posing).status}, []int{401, 200})

	rig.Equal(t, get[wire.Network](s, "DELETE /api/network", "").State, "off")
	hungUp(socket)
	_, err = net.Dial("tcp", "127.0.0.2:"+port)
	rig.Equal(t, err != nil, true)
}

func TestBehindAProxyThePublicURLIsKnownAndCookiesAreSecure(t *testing.T) {
	const public = "https://glassbox.school.test"
	s := newSite(t, func(o *server.Options) { o.PublicURL = public })
	link := s.newClass("A").Path
	rig.Equal(t, s.call("GET "+link, "", http.Header{"Host": {"glassbox.school.test"}}).cookies[0].Secure, true)
	rig.Equal(t, s.call("GET "+link, "", nil).cookies[0].Secure, false)
	rewritten := rig.Bearer(token)
	rewritten.Set("Origin", public)
	rig.Dial(t, s.url, rewritten).Do(wire.SessionCreate{})
	rewritten.Set("Origin", public+".elsewhere.test")
	rig.Equal(t, []any{s.call("GET /api/me", "", rewritten).status, get[class.Me](s, "GET /api/me", "").Origin}, []any{403, public})
}
