package app_test

import (
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/server"
	"glassbox/internal/testkit/rig"

	"github.com/coder/websocket"
)

// roles are tried in this order. The learner comes last, since what they do may take the thing away.
var roles = []string{"nobody", "revoked", "reader", "other", "researcher", "watcher", "partner", "stranger", "colleague", "teacher", "owner", "learner"}

// cast is one of each role. The watcher and the partner are guests.
type cast struct {
	*site
	people  map[string]person
	session string
	// classID is the learner's.
	classID string
	// colleagueID is that of the teacher with whom every class of the teacher's is shared.
	colleagueID string
}

// onTheLAN lets 127.0.0.2 stand for the room's network.
func onTheLAN(o *server.Options) {
	o.Listening, o.LANAddress = netip.MustParseAddrPort("127.0.0.1:0"), "127.0.0.2"
}

func newCast(t *testing.T) *cast {
	s := newSite(t, onTheLAN)
	t.Cleanup(func() { s.server.CloseSockets(t.Context()) })
	teacher, stranger, revoked := s.invite("Teacher", "").person, s.invite("Stranger", "").person, s.invite("Revoked", "")
	group, shared := teacher.ownClass("Lab", `,"calls_per_minute":0`), s.invite("Colleague", "")
	teacher.gets(http.StatusNoContent, "PUT /api/classes/"+group.ID+"/teachers/"+shared.ID, "")
	teacher.gets(http.StatusNoContent, "PUT /api/classes/"+group.ID+"/teachers/"+revoked.ID, "")
	s.teacher().gets(http.StatusOK, "DELETE /api/teachers/"+revoked.ID, "")
	link := group.Path
	c := &cast{site: s, classID: group.ID, colleagueID: shared.ID, people: map[string]person{
		"nobody": {s, http.Header{}}, "owner": s.teacher(), "learner": s.learner(link), "other": s.learner(link), "researcher": s.learner(stranger.ownClass("R", `,"surfaces":["research"]`).Path),
		"teacher": teacher, "colleague": shared.person, "stranger": stranger, "revoked": revoked.person, "reader": s.invite("Reader", `,"role":"reader"`).person,
	}}
	c.prepare()
	return c
}

// prepare gives the learner a session with an answer, shared both ways, and a record.
func (c *cast) prepare() {
	learner := c.people["learner"]
	socket := learner.begin()
	socket.Say("Hello")
	socket.Step()
	_ = socket.Conn.CloseNow()
	c.session = socket.State.SessionID
	learner.share(c.session, "watch")
	links := learner.share(c.session, "work")
	for role, link := range map[string]string{"watcher": links.Watch, "partner": links.Work} {
		if guest, known := c.people[role]; known {
			rig.Equal(c.t, guest.do("GET "+link, "").status, http.StatusSeeOther)
		} else {
			c.people[role] = c.learner(link)
		}
	}
	c.people["reader"].do("GET "+links.Work, "") // which must give them nothing
	learner.save("r", aQuestion)
}

// try sends a route's request about the learner's things. One path and one body serve every route.
func (c *cast) try(role, pattern string) response {
	id, label := c.session, ""
	if strings.Contains(pattern, "/api/classes/") {
		group := c.people["teacher"].ownClass("Scratch", "")
		if role == "colleague" {
			c.people["teacher"].gets(http.StatusNoContent, "PUT /api/classes/"+group.ID+"/teachers/"+c.colleagueID, "")
		}
		id, label = group.ID, ok[class.Me](c.learner(group.Path), "GET /api/me", "").Seat.Label
	}
	if before, after, names := strings.Cut(pattern, "{teacher}"); names {
		pattern = before + get[class.StaffMember](c.site, "POST /api/teachers", `{"name":"Scratch"}`).ID + after
	}
	route := strings.NewReplacer("{id}", id, "{label}", url.PathEscape(label), "{n}", "2", "{access}", "watch", "{lesson}", "first-visit").Replace(pattern)
	return c.people[role].do(route+"?session_id=r&name="+rig.Claude, about("r", aQuestion+
		`,"to":"ai_first_pass","field":"worksheet.intent","text":"Why?","message":"Go on","pass":"first","skill":"student-session-review","path":"/nowhere","lesson":"first-visit","teacher":"owner","label":"`+label+`","sessionIds":["`+c.session+`"]`))
}

func TestEveryRouteLetsInWhomItsRowSays(t *testing.T) {
	c := newCast(t)
	const logout = "POST /api/logout"
	patterns := slices.DeleteFunc(slices.Sorted(maps.Keys(routeRows)), func(p string) bool { return p == logout })
	for _, pattern := range append(patterns, logout) {
		answers := map[string]response{}
		for _, role := range roles {
			calls := len(c.Double.Requests())
			answers[role] = c.try(role, pattern)
			if !slices.Contains(strings.Fields(routeRows[pattern]), role) || role == "watcher" {
				rig.Equal(t, []any{pattern, role, "model calls", len(c.Double.Requests())}, []any{pattern, role, "model calls", calls})
			}
			if strings.HasPrefix(pattern, "DELETE") && answers[role].status < 300 {
				c.prepare()
			}
		}
		for _, private := range []string{"caffeine", c.classID} {
			if strings.Contains(answers["stranger"].body, private) {
				t.Errorf("%s shows another class's teacher %q", pattern, private)
			}
		}
		var in []string
		for role, res := range answers {
			// A 404 that the thing's own owner gets too is about some part of it, and hides nothing.
			hidden := res.status == http.StatusNotFound && res.body != answers["learner"].body
			if res.status != http.StatusUnauthorized && res.status != http.StatusForbidden && !hidden {
				in = append(in, role)
			}
			if res.status == http.StatusInternalServerError {
				t.Errorf("%s as %s: %s", pattern, role, res.body)
			}
		}
		checkRow(t, pattern, in, routeRows[pattern])
	}
}

func TestEveryCommandLetsInWhomItsRowSays(t *testing.T) {
	c := newCast(t)
	in := map[string][]string{}
	for _, role := range roles {
		conn, res, err := websocket.Dial(t.Context(), c.url+"/ws", &websocket.DialOptions{HTTPHeader: c.people[role].header}) //nolint:bodyclose // Dial closes it
		if err != nil {
			rig.Equal(t, res.StatusCode == http.StatusUnauthorized || res.StatusCode == http.StatusForbidden, true)
			continue
		}
		_ = conn.CloseNow()
		socket := c.people[role].dial()
		for command := range commandRows {
			joined := socket.Try(wire.SessionJoin{SessionID: c.session}).Code == ""
			if command != "session:join" && command != "session:create" && !joined {
				socket = c.people[role].dial() // they may be in a session of their own by now
				socket.Try(wire.SessionJoin{SessionID: c.session})
			}
			code := socket.Try(bare{command, c.session}).Code
			if code != fault.Forbidden && code != fault.NoSession && (code != fault.NotFound || joined) {
				in[command] = append(in[command], role)
			}
		}
	}
	for command, want := range commandRows {
		checkRow(t, command, in[command], want)
	}
}

// bare is a command with none of its fields, but for that of session:join.
type bare struct {
	name      string
	SessionID string `json:"sessionId"`
}

func (b bare) CommandType() string { return b.name }

func checkRow(t *testing.T, name string, in []string, row string) {
	t.Helper()
	if got, want := slices.Sorted(slices.Values(in)), slices.Sorted(strings.FieldsSeq(row)); !slices.Equal(got, want) {
		t.Errorf("%s lets in %v, but its row says %v", name, got, want)
	}
}
