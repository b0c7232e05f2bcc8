package server

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/server/cfaccess"
)

type personKey struct{}

// checkCloudflare comes before everything else, pages included. Loopback is not exempt, because a
// tunnel arrives there. The owner's token is, since a program such as Prometheus has no email.
func (s *Server) checkCloudflare(w http.ResponseWriter, r *http.Request) bool {
	if token, sent := bearer(r); s.Cloudflare == nil || r.URL.Path == "/healthz" || sent && s.isToken(token) {
		return true
	}
	p, err := s.Cloudflare.Check(r.Context(), r.Header.Get(cfaccess.Header))
	if errors.Is(err, cfaccess.ErrNotListed) {
		if v, unread := s.invitedByEmail(r.Context(), p.Email); unread != nil || v.Name != "" {
			err = unread
		}
	}
	if err == nil {
		// In place, since the request's log reads the route from this very value.
		*r = *r.WithContext(context.WithValue(r.Context(), personKey{}, p))
		return true
	}
	f := fault.From(err)
	if f.Cause != nil {
		s.logFor(r).Warn("access token refused", "error", f.Cause)
	}
	if strings.Contains(r.Header.Get("Accept"), "text/html") {
		notice{Title: "Glassbox could not let you in", Text: f.Message}.send(w, StatusOf(f.Code))
	} else {
		s.fail(w, r, f)
	}
	return false
}

// allowedPerson is the zero value unless checkCloudflare let them in.
func allowedPerson(r *http.Request) cfaccess.Person {
	p, _ := r.Context().Value(personKey{}).(cfaccess.Person)
	return p
}
