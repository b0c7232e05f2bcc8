package server

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"time"

	"glassbox/internal/base/fault"
)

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
	valid := s.Cloudflare == nil && (s.useLaunchCode(query.Get("launch")) || s.isToken(query.Get("token")))
	v, err := s.identify(r)
	if valid && !v.IsOwner() {
		v.loginID, err = s.newLogin(w, r, v, Visitor{Name: Owner})
	}
	if err != nil {
		return err
	}
	query.Del("token")
	query.Del("launch")
	// Only one slash may lead, and a backslash gets escaped, so this stays on this origin.
	target := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, "/"), RawQuery: query.Encode()}
	if valid && v.loginID != "" {
		target.Fragment = "key=" + s.pageKey(v.loginID)
	}
	http.Redirect(w, r, target.String(), http.StatusSeeOther)
	return nil
}

// newLogin sets a new cookie, and revokes the one that the visitor came with. On a shared computer it ends with the browser.
func (s *Server) newLogin(w http.ResponseWriter, r *http.Request, was, as Visitor) (loginID string, err error) {
	cookie, lasts, now := rand.Text(), learnerTime, time.Now()
	if as.Name == Owner || IsStaffName(as.Name) {
		lasts = loginTime
	}
	err = logins.Put(r.Context(), s.Store, s.cookieID(r, cookie), login{Name: as.Name, Seed: as.Seed, ExpiresAt: now.Add(lasts).UnixMilli(), StartedAt: now.UnixMilli(), UsedAt: now.UnixMilli()})
	if err == nil && was.loginID != "" {
		err = logins.Delete(r.Context(), s.Store, was.loginID)
	}
	if err != nil {
		return "", fault.New(fault.NotSaved, "Signing in failed, because the database could not be written. Free some disk space, then open the link again.").Because(err)
	}
	if as.SharedComputer {
		lasts = 0
	}
	s.setCookie(w, r, cookie, int(lasts.Seconds()))
	return s.cookieID(r, cookie), nil
}

// LogIn signs a learner or a guest in, in the Visitor's place.
func (c *Call) LogIn(name string, l Learner) (err error) {
	was, as := c.Visitor, Visitor{Name: name, Learner: l}
	if as.loginID, err = c.Server.newLogin(c.Writer, c.Request, was, as); err != nil {
		return err
	}
	if c.Visitor = as; was.loginID != "" { // pages of whoever was here may be open in other tabs
		c.Server.HangUpOn(was.loginID)
	}
	return nil
}

// LogInStaff signs in someone who has opened their invitation. Like the owner's, their sign-in never crosses the room's network.
func (c *Call) LogInStaff(name, seed string) error {
	if viaLAN(c.Request) {
		return fault.New(fault.Forbidden, notInTheRoom)
	}
	switch err := c.Recognize(); {
	case err != nil || c.Visitor.Name == name:
		return err
	case c.Visitor.IsOwner():
		return fault.New(fault.Conflict, "This browser is signed in as the owner. Send this link to the person whom it is for, or try it in a private window.")
	case c.Visitor.IsStaff() && c.Visitor.loginID == "":
		return fault.New(fault.Conflict, "You are signed in by your email, and this link is someone else's.")
	}
	return c.LogIn(name, Learner{Seed: seed})
}

// logout refuses nobody, so that a learner who has been shut out can leave too.
func logout(c *Call) error {
	if err := c.Recognize(); err != nil {
		return err
	}
	if v := c.Visitor; allowedPerson(c.Request).Email != "" && v.IsStaff() && v.loginID == "" {
		return fault.New(fault.Conflict, "You are signed in through Cloudflare Access. To sign out, open /cdn-cgi/access/logout at this address.")
	}
	if id := c.Visitor.loginID; id != "" {
		if err := logins.Delete(c.Context(), c.Server.Store, id); err != nil {
			return err
		}
		c.Server.HangUpOn(id)
	}
	c.Server.setCookie(c.Writer, c.Request, "", -1)
	return nil
}
