package class

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

var errBadLink = fault.New(fault.Forbidden, "This class link does not work. It may have been turned off, or copied only in part. Ask your teacher for a new one.")

var errIsStaff = fault.New(fault.Conflict, "This browser is signed in as the teacher. Use a learner's code in another browser, or a private window.")

// ErrClosed refuses a private code or link that leads into a revoked class.
var ErrClosed = fault.New(fault.Forbidden, "Your work is saved, but your class's link was turned off. Join with your teacher's new class code first, and then use your private code or link again.")

// followLink goes on to the page that asks who is there, where someone has not left a shared computer or another open class.
func (s *School) followLink(c *server.Call) error {
	code := c.Query("join")
	class, err := s.Get(c.Context(), server.LinkID(code))
	if fault.Is(err, fault.NotFound) || err == nil && (class.Revoked || !s.server.Opens(code, class.Seed)) {
		return errBadLink
	} else if err != nil {
		return err
	}
	if err := c.Recognize(); err != nil {
		return err
	}
	v, page := c.Visitor, class.firstPage()
	inAnother := v.InClass() && v.ClassID != class.ID && !v.Revoked
	if v.IsLearnerOrGuest() && (class.SharedComputers || v.SharedComputer || inAnother) {
		page = server.JoinPage + "#" + s.codes.Join(class)
	} else if err := s.join(c, class); err != nil {
		return err
	}
	c.Redirect(page)
	return nil
}

// enterCode takes a class's join code, or a learner's private one. The first never opens the work of whoever was at the browser last without asking.
func (s *School) enterCode(c *server.Call, entry CodeEntry) (Entrance, error) {
	if !slices.Contains([]string{"", "same", "new"}, entry.As) {
		return Entrance{}, fault.New(fault.BadRequest, `"as" must be "same" or "new".`)
	}
	class, l, err := s.codes.Enter(c.Context(), c.Sender(), entry.Code)
	if err == nil {
		err = c.Recognize()
	}
	switch seated := c.Visitor.IsLearnerOrGuest(); {
	case err != nil:
	case class.ID == "":
		err = s.ComeBack(c, l)
		class = LearnerOf(c.Visitor.Learner).Class
	case seated && entry.As == "":
		return Entrance{Path: server.JoinPage, Seated: cmp.Or(LearnerOf(c.Visitor.Learner).Label, "Guest")}, nil
	case seated && entry.As == "new":
		err = s.LogInTo(c, class, "")
	default:
		err = s.join(c, class)
	}
	return Entrance{Path: class.firstPage()}, err
}

// join leaves a teacher a teacher. A learner keeps their work, also if their last class was revoked.
func (s *School) join(c *server.Call, class Class) error {
	if c.Visitor.IsStaff() || c.Visitor.ClassID == class.ID {
		return nil
	}
	return s.LogInTo(c, class, c.Visitor.Name)
}

// LogInTo seats someone in a class, and signs them in in the visitor's place. An empty name makes a new learner.
func (s *School) LogInTo(c *server.Call, class Class, name string) error {
	if c.Visitor.IsStaff() {
		return errIsStaff
	}
	l, err := s.Enrol(c.Context(), class, cmp.Or(name, server.NewName()))
	if err == nil && name != "" {
		err = s.Follow(context.WithoutCancel(c.Context()), l)
	}
	if err != nil {
		return err
	}
	return c.LogIn(l.Name, l.forServer())
}

// ComeBack signs a learner in again, in the visitor's place. If their class was revoked and this browser has joined another, they move to that.
func (s *School) ComeBack(c *server.Call, l Learner) error {
	switch v := c.Visitor; {
	case v.IsStaff():
		return errIsStaff
	case l.Class.Revoked && v.InClass() && !v.Revoked:
		return s.LogInTo(c, LearnerOf(v.Learner).Class, l.Name)
	case l.Class.Revoked:
		return ErrClosed
	case v.Name == l.Name:
		return nil
	}
	return c.LogIn(l.Name, l.forServer())
}

// RenewCode ends a learner's code, their resume links and their cookies together, since whoever had one could read
// the others. The visitor who asks keeps their way in.
func (s *School) RenewCode(c *server.Call, l Learner) (Learner, error) {
	ctx := context.WithoutCancel(c.Context())
	if err := errors.Join(s.codes.Forget(ctx, l), s.Records.RenewLinks(ctx, l.Name, c.Visitor.Name)); err != nil {
		return l, err
	}
	defer s.server.HangUpOn(l.Name)
	renewed, err := s.Reseed(ctx, l.Name)
	if renewed.Class = l.Class; err == nil && c.Visitor.Name == l.Name {
		err = c.LogIn(l.Name, renewed.forServer())
	}
	return renewed, err
}

func (s *School) privateCode(c *server.Call, l Learner, renew bool) (code PrivateCode, err error) {
	if renew {
		l, err = s.RenewCode(c, l)
	}
	if err == nil {
		code.Code, err = s.codes.Private(c.Context(), l)
	}
	return code, err
}

func (s *School) ownCode(c *server.Call, ask CodeAsk) (PrivateCode, error) {
	return s.privateCode(c, LearnerOf(c.Visitor.Learner), ask.Renew && c.Visitor.InClass())
}

func (s *School) me(c *server.Call) (Me, error) {
	v, l := c.Visitor, LearnerOf(c.Visitor.Learner)
	me := Me{
		Role: v.Role(), SignIn: s.server.Token != "", ClassName: l.Class.Name, CanStart: v.Has(wire.SurfaceResearch) && l.Class.AllowsOwnQuestions(),
		GuideModel: s.Gate.Default(c.Context()), Origin: c.LinkAddress(), Visitor: v.Mark(),
	}
	if me.Name = v.Staff.Title; v.Staff.Role == server.RoleTeacher {
		m, err := memberTable.Get(c.Context(), s.store, v.Name)
		spent, unread := s.allowanceOf(c.Context(), m)
		me.Allowance = &Allowance{Cap: m.Cap, Spent: spent}
		return me, cmp.Or(err, unread)
	} else if !v.InClass() {
		return me, nil
	}
	spent, err := s.Spent(c.Context(), l)
	me.Seat = &OwnSeat{Label: l.Label, Rules: l.Class.ClassRules, Spent: spent}
	return me, err
}
