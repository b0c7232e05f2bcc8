package server

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/share"
)

const (
	// Owner owns the sessions of whoever holds the token.
	Owner = class.Owner

	logins    store.Table[login] = "login"
	loginTime                    = 90 * 24 * time.Hour
	// learnerTime outlasts a school year, and is the most that browsers allow.
	learnerTime = 400 * 24 * time.Hour
	launchTime  = 5 * time.Minute
	// leftCookie is set by a learner's page that was left while the server was away, since it cannot clear the real one.
	leftCookie = "glassbox-left"

	notInTheRoom = "Others on this network can read what is sent to this address, so the teacher cannot sign in here. " +
		"Use the computer that runs Glassbox, and the link that it printed."
)

var (
	errSignedOut = fault.New(fault.Unauthorized,
		"You are not signed in. Open the link that Glassbox printed in its terminal, or send its token as Authorization: Bearer TOKEN. Students open their class link.")
	errExpired = fault.New(fault.Unauthorized, "Your sign-in has expired. Reload the page to sign in again.")
)

// visitor is who sent a request.
type visitor struct {
	// name is the owner of the sessions that they make and may open.
	name string
	// loginID is set when they came with a cookie.
	loginID string
	// Learner is the zero value for the owner, and has no class for a guest.
	class.Learner
	// grant is set when a link lets them into the session that the request names.
	grant share.Grant
}

func (v visitor) isOwner() bool { return v.name == Owner }

func (v visitor) inClass() bool { return v.ClassID != "" }

func (v visitor) has(surface string) bool { return v.isOwner() || v.Class.Has(surface) }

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

// identify still names a learner along with class.ErrRevoked, so that a new class link can give them their work back.
func (s *Server) identify(r *http.Request) (visitor, error) {
	token, sent := bearer(r)
	switch p := allowedPerson(r); {
	case sent && viaLAN(r):
		return visitor{}, fault.New(fault.Unauthorized, notInTheRoom)
	case s.Token == "" || sent && s.isToken(token):
		return visitor{name: Owner}, nil
	case sent:
		return visitor{}, errSignedOut
	case s.Allowlist != nil && time.Now().After(p.Until): // a socket can outlast its token
		return visitor{}, errExpired
	case p.Owner:
		return visitor{name: Owner}, nil
	}
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return visitor{}, errSignedOut
	}
	id := s.cookieID(r, cookie.Value)
	l, err := logins.Get(r.Context(), s.Store, id)
	if err != nil {
		return visitor{}, err
	}
	if l.ExpiresAt < time.Now().UnixMilli() || l.Name == Owner && viaLAN(r) {
		return visitor{}, errSignedOut
	}
	v := visitor{name: l.Name, loginID: id}
	if v.isOwner() {
		return v, nil
	}
	switch v.Learner, err = s.classes.Learner(r.Context(), l.Name); {
	case err != nil:
		return visitor{}, err
	case v.Seed != l.Seed:
		return visitor{}, errSignedOut
	case hasLeft(r) || v.Class.HasEnded(l.StartedAt, l.UsedAt):
		_ = logins.Delete(r.Context(), s.Store, id) // else the next request tries again
		return visitor{}, errSignedOut
	case v.Class.Revoked:
		return v, class.ErrRevoked
	case v.Class.SharedComputers && time.Since(time.UnixMilli(l.UsedAt)) > time.Minute:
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

// LaunchCode returns a value for ?launch= that signs the owner in once. The
// browser is started with it because other users can read a command line.
func (s *Server) LaunchCode() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	code := rand.Text()
	s.launches[code] = time.Now().Add(launchTime)
	return code
}

func (s *Server) useLaunchCode(code string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	expires := s.launches[code]
	delete(s.launches, code)
	return time.Now().Before(expires)
}

// signIn trades a link's token or launch code for a cookie, and sends the
// browser on to the same page without it.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) error {
	if viaLAN(r) {
		return fault.New(fault.Forbidden, notInTheRoom)
	}
	query := r.URL.Query()
	valid := s.Allowlist == nil && (s.useLaunchCode(query.Get("launch")) || s.isToken(query.Get("token")))
	v, err := s.identify(r)
	if valid && !v.isOwner() {
		v.loginID, err = s.newLogin(w, r, v, class.Learner{Name: Owner})
	}
	if err != nil {
		return err
	}
	query.Del("token")
	query.Del("launch")
	// Only one slash may lead, and a backslash gets escaped, so this stays on this origin.
	target := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, "/"), RawQuery: query.Encode()}
	if valid && v.loginID != "" {
		target.Fragment = "key=" + s.originKey(v.loginID)
	}
	http.Redirect(w, r, target.String(), http.StatusSeeOther)
	return nil
}

// newLogin sets a new cookie, and revokes the one that the visitor came with. On a shared computer it ends with the browser.
func (s *Server) newLogin(w http.ResponseWriter, r *http.Request, was visitor, as class.Learner) (loginID string, err error) {
	cookie, lasts, now := rand.Text(), learnerTime, time.Now()
	if as.Name == Owner {
		lasts = loginTime
	}
	err = logins.Put(r.Context(), s.Store, s.cookieID(r, cookie), login{Name: as.Name, Seed: as.Seed, ExpiresAt: now.Add(lasts).UnixMilli(), StartedAt: now.UnixMilli(), UsedAt: now.UnixMilli()})
	if err == nil && was.loginID != "" {
		err = logins.Delete(r.Context(), s.Store, was.loginID)
	}
	if err != nil {
		return "", fault.New(fault.NotSaved, "Signing in failed, because the database could not be written. Free some disk space, then open the link again.").Because(err)
	}
	if as.Class.SharedComputers {
		lasts = 0
	}
	s.setCookie(w, r, cookie, int(lasts.Seconds()))
	return s.cookieID(r, cookie), nil
}

// logout refuses nobody, so that a learner who has been shut out can leave too.
func (s *Server) logout(w http.ResponseWriter, r *http.Request, _ visitor) error {
	if allowedPerson(r).Owner {
		return fault.New(fault.Conflict, "You are signed in through Cloudflare Access. To sign out, open /cdn-cgi/access/logout at this address.")
	}
	if v, err := s.identify(r); v.loginID != "" {
		if err := logins.Delete(r.Context(), s.Store, v.loginID); err != nil {
			return err
		}
		s.hangUpOn(v.loginID)
	} else if err != nil && !fault.Is(err, fault.Unauthorized) {
		return err
	}
	s.setCookie(w, r, "", -1)
	w.WriteHeader(http.StatusNoContent)
	return nil
}
