package app_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"glassbox/internal/app"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/rig"
)

const (
	token       = "the-owners-token"
	recordsPath = "/api/student-sandbox-session"
)

// allRoutes gives the whole API, by pattern.
func allRoutes() map[string]server.Route {
	all := map[string]server.Route{}
	for _, f := range app.Describe() {
		for _, route := range f.Routes {
			all[route.Pattern] = route
		}
	}
	return all
}

type site struct {
	*rig.Rig
	t      *testing.T
	server *server.Server
	url    string
}

func newSite(t *testing.T, changes ...func(*server.Options)) *site {
	t.Helper()
	t.Parallel()
	return serve(t, apprig.New(t, rig.Options{}), changes...)
}

func serve(t *testing.T, r *rig.Rig, changes ...func(*server.Options)) *site {
	o := r.App.(*app.App).ServerOptions(token)
	o.AllowedHosts = []string{"lab.school.test"}
	o.Web = fstest.MapFS{"index.html": {Data: []byte("the app")}, "assets/app.js": {Data: []byte("script")}}
	for _, change := range changes {
		change(&o)
	}
	s := &site{Rig: r, t: t, server: server.New(o)}
	listening := httptest.NewServer(s.server)
	t.Cleanup(listening.Close)
	s.url = listening.URL
	return s
}

type response struct {
	status  int
	header  http.Header
	cookies []*http.Cookie
	body    string
}

func (r response) code() fault.Code {
	var f wire.Failure
	if json.Unmarshal([]byte(r.body), &f) != nil || f.Error == "" {
		return ""
	}
	return f.Code
}

// call sends "METHOD path" with only the headers given, and follows no redirect.
func (s *site) call(route, body string, header http.Header) response {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	rig.Must(s.t, err)
	if header != nil {
		req.Header = header
	}
	if host := header.Get("Host"); host != "" {
		req.Host = host
	}
	res, err := http.DefaultTransport.RoundTrip(req)
	rig.Must(s.t, err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	rig.Must(s.t, err)
	return response{status: res.StatusCode, header: res.Header, cookies: res.Cookies(), body: string(data)}
}

func (s *site) owner(route, body string) response {
	s.t.Helper()
	return s.call(route, body, rig.Bearer(token))
}

func get[T any](s *site, route, body string) (value T) {
	s.t.Helper()
	res := s.owner(route, body)
	if res.status != http.StatusOK {
		s.t.Fatalf("%s: %d %s", route, res.status, res.body)
	}
	rig.Must(s.t, json.Unmarshal([]byte(res.body), &value))
	return value
}

func (s *site) dial() *rig.Socket { return rig.Dial(s.t, s.url, rig.Bearer(token)) }

// begin opens a socket on a new session, and gives the session's route.
func (s *site) begin() (*rig.Socket, string) {
	c := s.dial()
	c.Do(wire.SessionCreate{})
	return c, "/api/sessions/" + c.State.SessionID
}

func (s *site) join(id string) *rig.Socket {
	c := s.dial()
	c.Do(wire.SessionJoin{SessionID: id})
	return c
}
