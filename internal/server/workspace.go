package server

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
)

// A session with a workspace is a shell on this computer, so reaching one takes more than being signed in.

// originKeyHeader carries the origin's key. A socket or a picture, which can set no header, sends ?key= instead.
const originKeyHeader = "X-Glassbox-Key"

var (
	// ErrNoSignIn refuses what only a signed-in owner may have.
	ErrNoSignIn    = fault.New(fault.Forbidden, "Coding sessions are turned off, because Glassbox was started with --auth none. Start it without that.")
	errPlainHTTP   = fault.New(fault.Forbidden, "A coding session can run commands, so it opens only on Glassbox's own computer or over HTTPS.")
	errNoOriginKey = fault.New(fault.Forbidden, "A coding session can run commands, so a cookie alone does not open it. Open the link that Glassbox printed in its terminal once more, in this browser.")
)

// whyNoWorkspace is nil when the request may reach coding sessions.
func (s *Server) whyNoWorkspace(r *http.Request, v visitor) error {
	switch {
	case !v.isOwner() || v.grant.Access != "":
		return errOwnerOnly
	case s.Token == "":
		return ErrNoSignIn
	case !onLoopback(r) && !overTLS(r):
		return errPlainHTTP
	case v.loginID != "" && !s.hasOriginKey(r, v):
		return errNoOriginKey
	}
	return nil
}

// originKey goes with one cookie, and is kept in the page's own storage. Browsers send a cookie
// to every port of localhost, where any program may listen, but keep each port's storage apart.
// Every cookie needs its key, since whoever took one on localhost could claim any host.
func (s *Server) originKey(loginID string) string { return s.loginID("origin " + loginID) }

func (s *Server) hasOriginKey(r *http.Request, v visitor) bool {
	key := r.Header.Get(originKeyHeader)
	if key == "" {
		key = r.URL.Query().Get("key")
	}
	return subtle.ConstantTimeCompare([]byte(key), []byte(s.originKey(v.loginID))) == 1
}

// onLoopback is false for what a proxy on this computer passes on.
func onLoopback(r *http.Request) bool {
	proxied := r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != ""
	return fromLoopback(r) && loopbackName(r.Host) && !proxied
}

func overTLS(r *http.Request) bool {
	return r.TLS != nil || fromLoopback(r) && strings.EqualFold(r.Header.Get("X-Forwarded-Proto"), "https")
}

func fromLoopback(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && peer.Addr().Unmap().IsLoopback() && !viaLAN(r)
}

func loopbackName(host string) bool {
	name := hostName(host)
	ip, err := netip.ParseAddr(name)
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || err == nil && ip.IsLoopback()
}

// openSession is the one way from a request to a session. The caller releases it.
func (s *Server) openSession(r *http.Request, v visitor, id string) (*engine.Session, error) {
	owner := v.name
	if v.grant.Access != "" && v.grant.SessionID == id {
		owner = v.grant.Host
	}
	session, err := s.Engine.Open(r.Context(), owner, id)
	if err != nil {
		return nil, err
	}
	session.Read(func(view engine.View) {
		if !s.Engine.Kind(view.Session.Kind).Harmless {
			err = s.whyNoWorkspace(r, v)
		}
	})
	if err != nil {
		session.Release()
		return nil, err
	}
	return session, nil
}
