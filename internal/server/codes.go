package server

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
)

// sender tells visitors apart for the limit on wrong codes. A proxy adds the address that it saw at the end of its list.
func (s *Server) sender(r *http.Request) string {
	if list := strings.Join(r.Header.Values("X-Forwarded-For"), ","); list != "" && (s.PublicURL != "" || fromLoopback(r)) {
		last := strings.TrimSpace(list[strings.LastIndex(list, ",")+1:])
		return last[:min(len(last), 64)]
	}
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}

// enterCode takes a class's join code, or a learner's private one. The first never opens the work of whoever was at the browser last without asking.
func (s *Server) enterCode(w http.ResponseWriter, r *http.Request, _ visitor) error {
	var entry wire.CodeEntry
	if err := readJSON(w, r, &entry); err != nil {
		return err
	}
	if !slices.Contains([]string{"", "same", "new"}, entry.As) {
		return fault.New(fault.BadRequest, `"as" must be "same" or "new".`)
	}
	c, l, err := s.codes.Enter(r.Context(), s.sender(r), entry.Code)
	if err != nil {
		return err
	}
	v, err := s.lastVisitor(r)
	switch {
	case err != nil:
	case c.ID == "":
		v, err = s.comeBack(w, r, v, l)
		c = v.Class
	case v.isSeated() && entry.As == "":
		return sendOK(w, wire.Entrance{Path: joinPage, Seated: cmp.Or(v.Label, "Guest")})
	case v.isSeated() && entry.As == "new":
		err = s.joinClass(w, r, visitor{loginID: v.loginID}, c)
	default:
		err = s.joinClass(w, r, v, c)
	}
	return answer(w, wire.Entrance{Path: entrance(c)}, err)
}

// comeBack signs a learner in again, in the visitor's place. If their class was revoked and this browser has joined another, they move to that.
func (s *Server) comeBack(w http.ResponseWriter, r *http.Request, v visitor, l class.Learner) (visitor, error) {
	switch {
	case v.isOwner():
		return v, fault.New(fault.Conflict, "This browser is signed in as the teacher. Use a learner's code in another browser, or a private window.")
	case l.Class.Revoked && v.inClass() && !v.Class.Revoked:
		return s.enrol(w, r, visitor{name: l.Name, loginID: v.loginID}, v.Class)
	case l.Class.Revoked:
		return v, errClassClosed
	case v.name == l.Name:
		return v, nil
	}
	return s.logInLearner(w, r, v, l)
}

// ownCode gives a learner the code that resumes their work.
func (s *Server) ownCode(w http.ResponseWriter, r *http.Request, v visitor) error {
	var ask wire.CodeAsk
	err := readJSON(w, r, &ask)
	l := v.Learner
	if err == nil && ask.Renew && v.inClass() {
		l, err = s.renewCode(w, r, v, l)
	}
	return s.sendCode(w, r, l, err)
}

// learnersCode lets the owner help a learner who has lost theirs.
func (s *Server) learnersCode(w http.ResponseWriter, r *http.Request, v visitor) error {
	var ask wire.CodeAsk
	if err := readJSON(w, r, &ask); err != nil {
		return err
	}
	l, err := s.classes.Find(r.Context(), r.PathValue("id"), ask.Label)
	if err == nil && ask.Renew {
		l, err = s.renewCode(w, r, v, l)
	}
	return s.sendCode(w, r, l, err)
}

// renewCode ends a learner's code, their resume links and their cookies together, since whoever had one could read
// the others. The visitor who asks keeps their way in.
func (s *Server) renewCode(w http.ResponseWriter, r *http.Request, v visitor, l class.Learner) (class.Learner, error) {
	ctx := context.WithoutCancel(r.Context())
	if err := errors.Join(s.codes.Forget(ctx, l), s.research.RenewLinks(ctx, l.Name, v.name)); err != nil {
		return l, err
	}
	defer s.hangUpOn(l.Name)
	renewed, err := s.classes.Reseed(ctx, l.Name)
	if renewed.Class = l.Class; err == nil && v.name == l.Name {
		_, err = s.logInLearner(w, r, v, renewed)
	}
	return renewed, err
}

func (s *Server) sendCode(w http.ResponseWriter, r *http.Request, l class.Learner, err error) error {
	if err != nil {
		return err
	}
	code, err := s.codes.Private(r.Context(), l)
	return answer(w, wire.PrivateCode{Code: code}, err)
}
