package app_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
	"glassbox/internal/testkit/rig"
)

func TestACodingSessionNeedsTheOwnerOnLoopbackOrTLSAndMoreThanACookie(t *testing.T) {
	s := newSite(t)
	coding, err := s.Engine.CreateOpen(t.Context(), engine.Opening{Created: session.Created{Owner: server.Owner, Kind: session.Coding, Workspace: &session.Workspace{Dir: t.TempDir()}}})
	rig.Must(t, err)
	defer coding.Release()
	rig.Must(t, coding.Do(t.Context(), engine.SessionRename{Name: "In use"}, func() {})) // or no list would show it
	signIn := func() (cookie, key string) {
		res := s.call("GET /?token="+token, "", nil)
		_, key, _ = strings.Cut(res.header.Get("Location"), "#key=")
		return res.cookies[0].Name + "=" + res.cookies[0].Value, key
	}
	cookie, key := signIn()
	_, otherKey := signIn()
	proxied := func(proto string) http.Header {
		header := rig.Bearer(token)
		maps.Copy(header, http.Header{"Host": {"lab.school.test"}, "X-Forwarded-Proto": {proto}, "X-Forwarded-For": {"192.0.2.1"}})
		return header
	}
	for name, c := range map[string]struct {
		site   *site
		header http.Header
		status int
	}{
		"the token":              {s, rig.Bearer(token), 200},
		"a cookie with its key":  {s, http.Header{"Cookie": {cookie}, "X-Glassbox-Key": {key}}, 200},
		"a TLS proxy":            {s, proxied("https"), 200},
		"a cookie alone":         {s, http.Header{"Cookie": {cookie}}, 403},
		"another cookie's key":   {s, http.Header{"Cookie": {cookie}, "X-Glassbox-Key": {otherKey}}, 403},
		"a proxy without TLS":    {s, proxied("http"), 403},
		"a server without login": {serve(t, s.Another(), func(o *server.Options) { o.Token = "" }), nil, 403},
	} {
		rig.Equal(t, []any{name, c.site.call("GET /api/sessions/"+coding.ID(), "", c.header).status}, []any{name, c.status})
		rig.Holds(t, c.site.call("GET /api/sessions", "", c.header).body, coding.ID(), c.status == 200)
	}

	// A stolen cookie cannot be traded for the key, nor pass for a visit from elsewhere.
	rig.Holds(t, s.call("GET /?token=wrong", "", http.Header{"Cookie": {cookie}}).header.Get("Location"), "key", false)
	posing := proxied("https")
	posing.Del("Authorization")
	posing.Set("Cookie", "glassbox="+strings.SplitN(cookie, "=", 2)[1])
	rig.Equal(t, s.call("GET /api/sessions/"+coding.ID(), "", posing).status, 403)

	join := wire.SessionJoin{SessionID: coding.ID()}
	rig.Dial(t, s.url, http.Header{"Cookie": {cookie}}).Refuse(fault.Forbidden, join)
	rig.Dial(t, s.url, http.Header{"Cookie": {cookie}, "X-Glassbox-Key": {key}}).Do(join)
}
