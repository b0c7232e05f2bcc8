package server

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
)

// Inline styles are allowed because dialogs and dragging need them. Nothing
// loads from another origin, so model output cannot leak through an image.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

func setPolicy(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// checkOrigin refuses other sites' pages. Host is checked by itself, because
// after DNS rebinding it agrees with Origin. Unlike http.CrossOriginProtection
// this covers GET, and with it the socket.
func (s *Server) checkOrigin(r *http.Request) error {
	if !s.knownHost(r) {
		return fault.New(fault.Forbidden, "Glassbox does not answer to this host name. If it is yours, add it to GLASSBOX_ALLOWED_HOSTS.")
	}
	foreign := false
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		// A proxy may put its own Host on a request from the public URL.
		foreign = err != nil || !strings.EqualFold(u.Host, r.Host) && origin != s.PublicURL
	} else if site := r.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" {
		// Another site may link to a page, and do nothing else.
		foreign = r.Header.Get("Sec-Fetch-Mode") != "navigate" || strings.HasPrefix(r.URL.Path, "/api/")
	}
	if foreign {
		return fault.New(fault.Forbidden, "Glassbox does not take requests from other sites' pages.")
	}
	return nil
}

func (s *Server) knownHost(r *http.Request) bool {
	name := hostName(r.Host)
	if name == "localhost" || s.isPublic(r) || slices.ContainsFunc(s.AllowedHosts, func(allowed string) bool { return hostName(allowed) == name }) {
		return true
	}
	ip, err := netip.ParseAddr(name)
	if err != nil {
		return false
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ip.IsLoopback() || ok && local.AddrPort().Addr().Unmap() == ip
}

// isPublic reports whether a request names the public URL's host.
func (s *Server) isPublic(r *http.Request) bool {
	_, host, _ := strings.Cut(s.PublicURL, "://")
	return host != "" && hostName(host) == hostName(r.Host)
}

// isSecure reports whether the browser speaks TLS, if only to a proxy.
func (s *Server) isSecure(r *http.Request) bool {
	return overTLS(r) || strings.HasPrefix(s.PublicURL, "https:") && (s.isPublic(r) || strings.EqualFold(r.Header.Get("X-Forwarded-Proto"), "https"))
}

func hostName(hostPort string) string {
	return strings.ToLower((&url.URL{Host: hostPort}).Hostname())
}
