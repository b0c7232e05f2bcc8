package server

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research"
)

const researchPage = "/research"

var (
	errBadClassLink  = fault.New(fault.Forbidden, "This class link does not work. It may have been turned off, or copied only in part. Ask your teacher for a new one.")
	errBadResumeLink = fault.New(fault.Forbidden, "This resume link does not work. It may have been replaced, or copied only in part, or the research may have been deleted. Your teacher can give you a new link.")
	errClassClosed   = fault.New(fault.Forbidden, "Your work is saved, but your class's link was turned off. Join with your teacher's new class code first, and then use your private code or link again.")
)

func (v visitor) actor() research.Actor {
	return research.Actor{Name: v.name, Owner: v.isOwner(), Class: v.ClassID, Label: v.Label}
}

func actorOf(l class.Learner) research.Actor { return visitor{name: l.Name, Learner: l}.actor() }

// linkCode is the secret of a class link or a resume link. It takes both the
// stored seed and the token to make one, so the database alone opens nothing,
// and a link is no help in guessing the token.
func (s *Server) linkCode(id, seed string) string {
	mac := hmac.New(sha256.New, []byte(s.Token))
	mac.Write([]byte("link " + id + " " + seed))
	return id + "." + strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil)[:20]))
}

// linkID is the class or the record that a code claims to open.
func linkID(code string) string { return code[:max(0, strings.LastIndex(code, "."))] }

func (s *Server) opens(code, seed string) bool {
	return hmac.Equal([]byte(code), []byte(s.linkCode(linkID(code), seed)))
}

// join follows a class link. Where someone has not left a shared computer, or another open class, it goes on to the page that asks who is there.
func (s *Server) join(w http.ResponseWriter, r *http.Request) error {
	code := r.URL.Query().Get("join")
	c, err := s.classes.Get(r.Context(), linkID(code))
	if fault.Is(err, fault.NotFound) || err == nil && (c.Revoked || !s.opens(code, c.Seed)) {
		return errBadClassLink
	} else if err != nil {
		return err
	}
	v, err := s.lastVisitor(r)
	if err != nil {
		return err
	}
	page := entrance(c)
	inAnother := v.inClass() && v.ClassID != c.ID && !v.Class.Revoked
	if v.isSeated() && (c.SharedComputers || v.Class.SharedComputers || inAnother) {
		page = joinPage + "#" + s.codes.Join(c)
	} else if err := s.joinClass(w, r, v, c); err != nil {
		return err
	}
	http.Redirect(w, r, page, http.StatusSeeOther)
	return nil
}

// lastVisitor is whoever a browser that comes by a link or a code has been: perhaps nobody, or a learner whose class was revoked.
func (s *Server) lastVisitor(r *http.Request) (visitor, error) {
	v, err := s.identify(r)
	if fault.Is(err, fault.Unauthorized) {
		err = nil
	}
	return v, err
}

func (v visitor) isSeated() bool { return v.name != "" && !v.isOwner() }

// joinClass leaves the owner the owner. A learner keeps their work, also if their last class was revoked.
func (s *Server) joinClass(w http.ResponseWriter, r *http.Request, v visitor, c class.Class) error {
	if v.isOwner() || v.ClassID == c.ID {
		return nil
	}
	_, err := s.enrol(w, r, v, c)
	return err
}

// resume follows a resume link. It never makes its visitor the owner.
func (s *Server) resume(w http.ResponseWriter, r *http.Request) error {
	code := r.URL.Query().Get("resume")
	v, err := s.lastVisitor(r)
	if err != nil {
		return err
	}
	err = s.research.Admit(r.Context(), linkID(code), func(link research.Link) (a research.Actor, err error) {
		if !s.opens(code, link.Seed) {
			return a, errBadResumeLink
		}
		if !v.isOwner() {
			v, err = s.holderOf(w, r, v, link)
		}
		return v.actor(), err
	})
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.BadRequest) {
		return errBadResumeLink
	} else if err != nil {
		return err
	}
	http.Redirect(w, r, researchPage+"?record="+url.QueryEscape(linkID(code)), http.StatusSeeOther)
	return nil
}

// holderOf signs a link's visitor in as the learner whose record it opens. If it is no learner's, they are a guest of that one record.
func (s *Server) holderOf(w http.ResponseWriter, r *http.Request, v visitor, link research.Link) (visitor, error) {
	l, err := s.classes.Learner(r.Context(), link.Owner)
	var c class.Class
	if err == nil && link.Class != "" {
		c, err = s.classes.Get(r.Context(), link.Class)
	}
	switch {
	case err != nil:
		return v, err
	case l.ClassID != "" && !l.Class.Has(wire.SurfaceResearch) && c.Has(wire.SurfaceResearch): // they are in two classes
		return s.enrol(w, r, visitor{name: l.Name, loginID: v.loginID}, c)
	case l.ClassID != "":
		return s.comeBack(w, r, v, l)
	case v.inClass() && !v.Class.Revoked:
		return v, nil
	case c.Revoked:
		return v, errClassClosed
	case c.ID != "": // a seat in the record's class, so that its caps hold
		return s.enrol(w, r, v, c)
	case v.Class.Revoked:
		return v, class.ErrRevoked
	case v.name == "":
		return s.logInGuest(w, r)
	}
	return v, nil
}

// enrol seats a visitor in a class, under their name if they have one.
func (s *Server) enrol(w http.ResponseWriter, r *http.Request, v visitor, c class.Class) (visitor, error) {
	l, err := s.classes.Enrol(r.Context(), c, cmp.Or(v.name, class.NewName()))
	if err == nil && v.name != "" {
		err = s.classes.Follow(context.WithoutCancel(r.Context()), learnersWork{s}, l)
	}
	if err != nil {
		return v, err
	}
	return s.logInLearner(w, r, v, l)
}

func (s *Server) logInGuest(w http.ResponseWriter, r *http.Request) (visitor, error) {
	return s.logInLearner(w, r, visitor{}, class.Learner{Name: class.NewName()})
}

func (s *Server) logInLearner(w http.ResponseWriter, r *http.Request, was visitor, l class.Learner) (visitor, error) {
	id, err := s.newLogin(w, r, was, l)
	if err == nil && was.loginID != "" { // pages of whoever was here may be open in other tabs
		s.hangUpOn(was.loginID)
	}
	return visitor{name: l.Name, loginID: id, Learner: l}, err
}

func (s *Server) resumeLink(w http.ResponseWriter, r *http.Request, v visitor) error {
	var ask wire.ResumeAsk
	if err := readJSON(w, r, &ask); err != nil {
		return err
	}
	link, err := s.research.ResumeLink(r.Context(), v.actor(), ask)
	var l class.Learner
	if err == nil && ask.Renew {
		l, err = s.classes.Learner(r.Context(), link.Owner)
	}
	if err == nil && l.ClassID != "" {
		if _, err = s.renewCode(w, r, v, l); err == nil {
			link, err = s.research.ResumeLink(r.Context(), v.actor(), wire.ResumeAsk{SessionID: ask.SessionID})
		}
	}
	if err != nil {
		return err
	}
	return sendOK(w, wire.ResumeLink{Path: researchPage + "?resume=" + url.QueryEscape(s.linkCode(ask.SessionID, link.Seed))})
}

func (s *Server) me(w http.ResponseWriter, r *http.Request, v visitor) error {
	me := wire.Me{
		Role: v.role(), SignIn: s.Token != "", ClassName: v.Class.Name, CanStart: v.has(wire.SurfaceResearch),
		GuideModel: s.research.GuideModel(r.Context()), Origin: s.linkOrigin(r), Visitor: v.mark(),
	}
	if !v.inClass() {
		return sendOK(w, me)
	}
	spent, err := s.classes.Spent(r.Context(), v.Learner)
	me.Seat = &wire.Seat{Label: v.Label, Rules: v.Class.ClassRules, Spent: spent}
	return answer(w, me, err)
}

// mark is empty for the owner.
func (v visitor) mark() string {
	if !v.isSeated() {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(v.name)))
}

func (v visitor) role() string {
	if v.isOwner() {
		return "owner"
	} else if v.inClass() {
		return "learner"
	}
	return "guest"
}
