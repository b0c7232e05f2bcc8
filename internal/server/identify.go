package server

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
)

const (
	logins    store.Table[login] = "login"
	loginTime                    = 90 * 24 * time.Hour
	// learnerTime outlasts a school year, and is the most that browsers allow.
	learnerTime = 400 * 24 * time.Hour
	launchTime  = 5 * time.Minute
	// leftCookie is set by a learner's page that was left while the server was away, since it cannot clear the real one.
	leftCookie = "glassbox-left"

	notInTheRoom = "Others on this network can read what is sent to this address, so the teacher cannot sign in here. " +
		"Use the computer that runs Glassbox, or a school server."
)

var (
	errSignedOut = fault.New(fault.Unauthorized,
		"You are not signed in. Open the link that Glassbox printed in its terminal, or send its token as Authorization: Bearer TOKEN. Teachers open their invitation, and students their class link.")
	errExpired = fault.New(fault.Unauthorized, "Your sign-in has expired. Reload the page to sign in again.")
)

// login is the stored record of one cookie.
type login struct {
	Name string `json:"name"`
	// Seed is the learner's when they signed in, so that a new private code ends the cookie.
	Seed      string `json:"seed,omitempty"`
	ExpiresAt int64  `json:"expiresAt"`
	// StartedAt and UsedAt end it with a lesson. UsedAt is kept up, to the minute, only on shared computers.
	StartedAt int64 `json:"startedAt,omitempty"`
	UsedAt    int64 `json:"usedAt,omitempty"`
}

func bearer(r *http.Request) (token string, sent bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token, strings.EqualFold(scheme, "Bearer")
}

// identify still names a learner along with ErrRevoked, so that a new class link can give them their work back.
func (s *Server) identify(r *http.Request) (Visitor, error) {
	token, sent := bearer(r)
	switch p := allowedPerson(r); {
	case sent && viaLAN(r):
		return Visitor{}, fault.New(fault.Unauthorized, notInTheRoom)
	case s.Token == "" || sent && s.isToken(token):
		return Visitor{Name: Owner}, nil
	case sent:
		return Visitor{}, errSignedOut
	case s.Cloudflare != nil && time.Now().After(p.Until): // a socket can outlast its token
		return Visitor{}, errExpired
	case p.Owner:
		return Visitor{Name: Owner}, nil
	}
	if v, err := s.invitedByEmail(r.Context(), allowedPerson(r).Email); err != nil || v.Name != "" {
		return v, err
	}
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return Visitor{}, errSignedOut
	}
	id := s.cookieID(r, cookie.Value)
	l, err := logins.Get(r.Context(), s.Store, id)
	if err != nil {
		return Visitor{}, err
	}
	if l.ExpiresAt < time.Now().UnixMilli() || (l.Name == Owner || IsStaffName(l.Name)) && viaLAN(r) {
		return Visitor{}, errSignedOut
	}
	v := Visitor{Name: l.Name, loginID: id}
	if v.IsOwner() {
		return v, nil
	} else if IsStaffName(l.Name) {
		if v, err = s.asStaff(r.Context(), l.Name); err != nil || v.Name == "" || v.Staff.Seed != l.Seed {
			return Visitor{}, cmp.Or[error](err, errSignedOut)
		}
		v.loginID = id
		return v, nil
	}
	switch v.Learner, err = s.Classes.Identify(r.Context(), l.Name); {
	case err != nil:
		return Visitor{}, err
	case v.Seed != l.Seed:
		return Visitor{}, errSignedOut
	case hasLeft(r) || v.HasEnded(l.StartedAt, l.UsedAt):
		_ = logins.Delete(r.Context(), s.Store, id) // else the next request tries again
		return Visitor{}, errSignedOut
	case v.Revoked:
		return v, ErrRevoked
	case v.SharedComputer && time.Since(time.UnixMilli(l.UsedAt)) > time.Minute:
		s.noteUse(r.Context(), id)
	}
	return v, nil
}

func hasLeft(r *http.Request) bool { return len(r.CookiesNamed(leftCookie)) > 0 }

// noteUse does not bring back a login that has ended meanwhile.
func (s *Server) noteUse(ctx context.Context, id string) {
	_, err := logins.Change(ctx, s.Store, id, func(l *login) error {
		if l.UsedAt = time.Now().UnixMilli(); l.Name == "" {
			return store.ErrUnchanged
		}
		return nil
	})
	if err != nil {
		s.Log.Warn("presence not saved", "error", err)
	}
}

func (s *Server) isToken(candidate string) bool {
	return subtle.ConstantTimeCompare([]byte(candidate), []byte(s.Token)) == 1
}

// loginID keys a cookie's record by the token too, so that the database holds
// nothing to sign in with, and a new token revokes every cookie.
func (s *Server) loginID(cookie string) string {
	mac := hmac.New(sha256.New, []byte(s.Token))
	mac.Write([]byte(cookie))
	return hex.EncodeToString(mac.Sum(nil))
}

// cookieName includes the port, because browsers share cookies between a host's ports.
func cookieName(r *http.Request) string {
	return "glassbox" + (&url.URL{Host: r.Host}).Port()
}

// cookieID also ties a cookie to the person whom the allow-list let in, so that
// the next at that browser does not inherit it. It shows nothing of their email.
func (s *Server) cookieID(r *http.Request, cookie string) string {
	if email := allowedPerson(r).Email; email != "" {
		cookie = email + "\n" + cookie
	}
	return s.loginID(cookie)
}

func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.isSecure(r),
	})
	if hasLeft(r) {
		http.SetCookie(w, &http.Cookie{Name: leftCookie, Path: "/", MaxAge: -1})
	}
}

// Recognize sets the Visitor of a call that anyone may make to whoever the browser has been: perhaps nobody, or a learner whose class was revoked.
func (c *Call) Recognize() (err error) {
	if c.Visitor, err = c.Server.identify(c.Request); fault.Is(err, fault.Unauthorized) {
		return nil
	}
	return err
}
