package class

import (
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/server"
)

// A class spends the allowance of the teacher whose it is. Whoever it is shared with can
// therefore neither raise its cap nor refill it, or their own cap would bound nothing.
var errNotTheirs = fault.New(fault.Forbidden, "This class is shared with you. Only the teacher whose it is can change its cap, count from zero, share it, revoke its link or delete it.")

// ledBy reports whether the class is a visitor's own, and not only shared with them. Every class is the owner's.
func (c Class) ledBy(v server.Visitor) bool { return v.IsOwner() || c.Teacher == v.Name }

// needOwn refuses a visitor with whom the class that the path names is only shared.
func (s *School) needOwn(c *server.Call) error {
	class, err := s.Get(c.Context(), c.PathValue("id"))
	if err == nil && !class.ledBy(c.Visitor) {
		return errNotTheirs
	}
	return err
}

// NeedWhole refuses a teacher the ways to all of a learner's work, such as their private code, if some of it is in another's class.
func (s *Service) NeedWhole(ctx context.Context, v server.Visitor, learner string) error {
	if v.IsOwner() || !v.IsStaff() {
		return nil
	}
	seatedIn, err := s.classesOf(ctx, learner)
	if slices.ContainsFunc(seatedIn, func(c Class) bool { return !v.Teaches(c.ID) }) {
		return fault.New(fault.Forbidden, "This learner is in another teacher's class too, and this would reach their work there. Ask whoever runs Glassbox to do it.")
	}
	return err
}

// Taught returns the classes that a visitor teaches, newest first.
func (s *Service) Taught(ctx context.Context, v server.Visitor) ([]Class, error) {
	all, err := s.List(ctx)
	return slices.DeleteFunc(all, func(c Class) bool { return !v.Teaches(c.ID) }), err
}

func (s *School) classTeachers(c *server.Call) (ClassTeachers, error) {
	list := ClassTeachers{SharedWith: []Colleague{}, Others: []Colleague{}}
	class, err := s.Get(c.Context(), c.PathValue("id"))
	if err != nil {
		return list, err
	}
	all, err := s.members(c.Context())
	for _, m := range all {
		switch {
		case m.Name == class.Teacher:
			list.Teacher = new(m.colleague())
		case slices.Contains(class.SharedWith, m.Name):
			list.SharedWith = append(list.SharedWith, m.colleague())
		case m.teaches():
			list.Others = append(list.Others, m.colleague())
		}
	}
	return list, err
}

func (s *School) needTeacher(ctx context.Context, name string) error {
	m, err := memberTable.Get(ctx, s.store, name)
	if err == nil && !m.teaches() {
		return errNoMember
	}
	return err
}

func (s *School) shareClass(c *server.Call) error {
	name := c.PathValue("teacher")
	if err := s.needOwn(c); err != nil {
		return err
	} else if err := s.needTeacher(c.Context(), name); err != nil {
		return err
	}
	_, err := s.update(c.Context(), c.PathValue("id"), func(class *Class) error {
		if class.unshare(name); class.Teacher != name {
			class.SharedWith = append(class.SharedWith, name)
		}
		return nil
	})
	return err
}

func (c *Class) unshare(name string) {
	c.SharedWith = slices.DeleteFunc(c.SharedWith, func(other string) bool { return other == name })
}

func (s *School) unshareClass(c *server.Call) error {
	if err := s.needOwn(c); err != nil {
		return err
	}
	name, was := c.PathValue("teacher"), false
	_, err := s.update(c.Context(), c.PathValue("id"), func(class *Class) error {
		was = slices.Contains(class.SharedWith, name)
		class.unshare(name)
		return nil
	})
	if was {
		s.server.HangUpOn(name)
	}
	return err
}

func (s *School) handOver(c *server.Call, to HandOver) (none server.None, err error) {
	if to.Teacher == server.Owner {
		to.Teacher = ""
	} else if to.Teacher == "" {
		return none, fault.Missing("teacher")
	} else if err := s.needTeacher(c.Context(), to.Teacher); err != nil {
		return none, err
	}
	var was string
	_, err = s.update(c.Context(), c.PathValue("id"), func(class *Class) error {
		was, class.Teacher = class.Teacher, to.Teacher
		class.unshare(to.Teacher)
		return nil
	})
	if was != "" && was != to.Teacher {
		s.server.HangUpOn(was)
	}
	return none, err
}
