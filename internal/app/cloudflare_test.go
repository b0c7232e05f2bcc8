package app_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/feature/class"
	"glassbox/internal/server"
	"glassbox/internal/server/cfaccess"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestBehindAccessOnlyTheListedGetInAndNoEmailIsKept(t *testing.T) {
	team := double.NewTeam(t)
	s := newSite(t, func(o *server.Options) {
		o.Cloudflare = cfaccess.New(config.Access{Team: team.URL, Audience: double.Audience, Allowed: []string{"@school.test"}, Owners: []string{"head@school.test"}}, time.Now)
	})
	as := func(email string) person { return person{s, http.Header{cfaccess.Header: {team.Token(email, nil)}}} }
	link := ok[class.ClassLink](as("head@school.test"), "POST /api/classes", `{"name":"A"}`).Path

	claimed := http.Header{"Cf-Access-Authenticated-User-Email": {"head@school.test"}}
	routes := []string{"GET /", "GET /assets/app.js", "GET /join", "GET " + link, "GET /?token=" + token}
	for pattern := range allRoutes() {
		if !strings.HasSuffix(pattern, "/healthz") {
			routes = append(routes, pattern)
		}
	}
	outsider := as("someone@elsewhere.test")
	for _, route := range routes {
		rig.Equal(t, []any{route, s.call(route, "", claimed).status, outsider.do(route, "").status}, []any{route, 401, 403})
	}
	rig.Equal(t, []int{s.call("GET /healthz", "", nil).status, s.owner("GET /api/classes", "").status}, []int{200, 200})

	pupil := as("zorbina@school.test")
	rig.Equal(t, []any{pupil.do("GET /", "").header.Get("Location"), len(pupil.do("GET /?token="+token, "").cookies)}, []any{"/join", 0})
	cookie := pupil.do("GET "+link, "").cookies[0]
	pupil.header.Set("Cookie", cookie.Name+"="+cookie.Value)
	pupil.save("r", aQuestion)
	rig.Equal(t, []any{pupil.do("GET /api/classes", "").status, s.onDisk("zorbina"), s.onDisk("school.test")}, []any{403, false, false})

	next := as("quillon@school.test")
	next.header.Set("Cookie", pupil.header.Get("Cookie"))
	rig.Equal(t, next.do("GET …?session_id=r", "").status, 401)
}
