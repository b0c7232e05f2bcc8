package server

import (
	"crypto/subtle"
	"errors"
	"net/http"
	"net/netip"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
)

// A session with a workspace is a shell on this computer, so reaching one takes more than being signed in.

// pageKeyHeader carries the page's key. A socket or a picture, which can set no header, sends ?key= instead.
const pageKeyHeader = "X-Glassbox-Key"

var (
	// ErrNoSignIn refuses what only a signed-in owner may have.
	ErrNoSignIn  = fault.New(fault.Forbidden, "Coding sessions are turned off, because Glassbox was started with --auth none. Start it without that.")
	errPlainHTTP = fault.New(fault.Forbidden, "A coding session can run commands, so it opens only on Glassbox's own computer or over HTTPS.")
	errNoPageKey = fault.New(fault.Forbidden, "A coding session can run commands, so a cookie alone does not open it. Open the link that Glassbox printed in its terminal once more, in this browser.")
)

// MayUseFiles reports whether the request may read and write this computer's files, as a coding session does.
func (c *Call) MayUseFiles() bool { return c.whyNoWorkspace() == nil }

// whyNoWorkspace is nil when the request may reach coding sessions.
func (c *Call) whyNoWorkspace() error {
	s, r, v := c.Server, c.Request, c.Visitor
	switch {
	case !v.IsOwner() || v.Grant.Access != "":
		return ErrOwnerOnly
	case s.Token == "":
		return ErrNoSignIn
	case !onLoopback(r) && !overTLS(r):
		return errPlainHTTP
	case v.loginID != "" && !s.hasPageKey(r, v):
		return errNoPageKey
	}
	return nil
}

// NeedOwnComputer refuses all but the signed-in owner, sitting at this computer. Behind a proxy, several people may be the owner.
func (c *Call) NeedOwnComputer() error {
	switch err := c.whyNoWorkspace(); {
	case errors.Is(err, ErrOwnerOnly):
		return err
	case !onLoopback(c.Request):
		return fault.New(fault.Forbidden, "Glassbox shows its computer's files only in a browser on that computer. From here, import a file of your own.")
	case errors.Is(err, ErrNoSignIn):
		return fault.New(fault.Forbidden, "Glassbox was started with --auth none, so it shows none of this computer's files. Start it without that.")
	case err != nil:
		return fault.New(fault.Forbidden, "A cookie alone does not open this computer's files. Open the link that Glassbox printed in its terminal once more, in this browser.")
	}
	return nil
}

// pageKey goes with one cookie, and is kept in the page's own storage. Browsers send a cookie
// to every port of localhost, where any program may listen, but keep each port's storage apart.
// Every cookie needs its key, since whoever took one on localhost could claim any host.
func (s *Server) pageKey(loginID string) string { return s.loginID("origin " + loginID) }

func (s *Server) hasPageKey(r *http.Request, v Visitor) bool {
	key := r.Header.Get(pageKeyHeader)
	if key == "" {
		key = r.URL.Query().Get("key")
	}
	return subtle.ConstantTimeCompare([]byte(key), []byte(s.pageKey(v.loginID))) == 1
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

// Open is the one way from a request to a session. The caller releases it.
func (c *Call) Open(id string) (*engine.Session, error) {
	s, v := c.Server, c.Visitor
	owner := v.Name
	if v.Grant.Access != "" && v.Grant.SessionID == id {
		owner = v.Grant.Host
	}
	session, err := s.Engine.Open(c.Context(), owner, id)
	if err != nil {
		return nil, err
	}
	session.Read(func(view engine.View) {
		if !s.Engine.Kind(view.Session.Kind).Harmless {
			err = c.whyNoWorkspace()
		}
	})
	if err != nil {
		session.Release()
		return nil, err
	}
	return session, nil
}
