package app_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"github.com/coder/websocket"
)

func (s *site) signIn(link string) http.Header {
	s.t.Helper()
	res := s.call("GET "+link, "", nil)
	rig.Equal(s.t, []int{res.status, len(res.cookies)}, []int{http.StatusSeeOther, 1})
	cookie := res.cookies[0]
	rig.Equal(s.t, []any{cookie.HttpOnly, cookie.SameSite, strings.Contains(cookie.Value, token)}, []any{true, http.SameSiteLaxMode, false})
	return http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}
}

func TestEveryRouteRefusesStrangersAndOtherSites(t *testing.T) {
	s := newSite(t)
	c, _ := s.begin()
	cookie := s.signIn("/?token=" + token).Get("Cookie")
	name, _, _ := strings.Cut(cookie, "=")
	for pattern, declared := range allRoutes() {
		if declared.Who == wire.Everyone {
			continue
		}
		route := strings.NewReplacer("{id}", c.State.SessionID, "{n}", "1").Replace(pattern)
		for _, header := range []http.Header{nil, rig.Bearer("wrong"), rig.Bearer(""), {"Cookie": {name + "=" + token}}} {
			res := s.call(route+"?token="+token, "", header)
			rig.Equal(t, []any{route, res.status, res.code()}, []any{route, 401, fault.Unauthorized})
		}
		for _, header := range []http.Header{
			{"Origin": {"http://elsewhere.test"}},
			{"Origin": {"http://127.0.0.1:1"}},
			{"Origin": {"null"}},
			{"Sec-Fetch-Site": {"same-site"}},
			{"Host": {"rebound.test"}, "Origin": {"http://rebound.test"}},
			{"Host": {"localhost.rebound.test"}},
		} {
			header.Set("Cookie", cookie)
			header.Set("Authorization", "Bearer "+token)
			res := s.call(route, "", header)
			rig.Equal(t, []any{route, res.status, res.code()}, []any{route, 403, fault.Forbidden})
		}
	}
	for _, host := range []string{"localhost:7667", "[::1]:7667", "LAB.school.test:8080"} {
		header := http.Header{"Host": {host}, "Origin": {"http://" + host}, "Authorization": {"bearer " + token}}
		rig.Equal(t, s.call("GET /api/sessions", "", header).status, 200)
	}
	rig.Equal(t, s.call("GET /healthz", "", nil).status, 200)
}

func TestALinkSignsInAndLeavesTheAddressBar(t *testing.T) {
	s := newSite(t)
	for _, page := range []string{"/", "/session/x", "/index.html", "/?token=wrong", "/?launch="} {
		res := s.call("GET "+page, "", nil)
		rig.Equal(t, []int{res.status, len(res.cookies)}, []int{401, 0})
		rig.Holds(t, res.body, "printed a link in the terminal", true)
	}
	for link, want := range map[string]string{"/session/x?branch=b&token=": "/session/x?branch=b", "/%2F%5Celsewhere?token=": "/%5Celsewhere"} {
		page, _, _ := strings.Cut(s.call("GET "+link+token, "", nil).header.Get("Location"), "#key=")
		rig.Equal(t, page, want)
	}

	launch := "/?launch=" + s.server.LaunchCode()
	res := s.call("GET /session/x", "", s.signIn(launch))
	rig.Equal(t, res.body, "the app")
	rig.Holds(t, res.header.Get("Content-Security-Policy"), "default-src 'self';", true)
	rig.Holds(t, res.header.Get("Content-Security-Policy"), "frame-ancestors 'none'", true)
	again := s.call("GET "+launch, "", nil)
	rig.Equal(t, again.status, 401)
	rig.Holds(t, again.body, "type /lab for another", true)
}

func TestSigningOutOrANewTokenRevokesACookie(t *testing.T) {
	s := newSite(t)
	mine, other := s.signIn("/?token="+token), s.signIn("/?token="+token)
	socket := rig.Dial(t, s.url, mine)
	socket.Do(wire.SessionCreate{})
	rig.Equal(t, s.call("POST /api/logout", "", mine).status, 204)
	rig.Equal(t, socket.TryNext(), nil)
	rig.Equal(t, s.call("GET /api/sessions", "", mine).status, 401)

	other.Set("Host", strings.TrimPrefix(s.url, "http://"))
	rig.Equal(t, serve(t, s.Another()).call("GET /api/sessions", "", other).status, 200)
	rig.Equal(t, serve(t, s.Another(), func(o *server.Options) { o.Token = "new" }).call("GET /api/sessions", "", other).status, 401)
}

func TestWithSignInOffKeysCannotBeEnteredAndOtherSitesStayOut(t *testing.T) {
	s := newSite(t, func(o *server.Options) { o.Token = "" })
	rig.Equal(t, s.call("GET /", "", nil).body, "the app")
	rig.Equal(t, get[wire.SetupStatus](s, "GET /api/setup", "").CanEnterKeys, false)
	rig.Equal(t, s.call("POST /api/setup/key", `{"provider":"anthropic","key":"`+double.Key+`"}`, nil).status, 403)
	_, res, err := websocket.Dial(t.Context(), s.url+"/ws", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://elsewhere.test"}}}) //nolint:bodyclose // Dial closes it
	rig.Equal(t, []any{err != nil, res.StatusCode}, []any{true, 403})
}

func TestABinaryWithoutTheBundleNamesTheCommand(t *testing.T) {
	s := newSite(t, func(o *server.Options) { o.Web = fstest.MapFS{} })
	rig.Holds(t, s.owner("GET /", "").body, "make build", true)
}
