package class

import (
	"cmp"
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/server"
)

func (s *School) describe(call *server.Call, c Class, records map[string]int) (link ClassLink, err error) {
	ctx := call.Context()
	link = ClassLink{ID: c.ID, ClassEntry: c.ClassEntry, CreatedAt: wire.Timestamp(c.CreatedAt), Revoked: c.Revoked, Records: records[c.ID]}
	if !c.Revoked {
		link.Path, link.Code = c.firstPage()+"?join="+s.server.LinkCode(c.ID, c.Seed), s.codes.Join(c)
	}
	if link.Shared = !c.ledBy(call.Visitor); c.Teacher != "" && c.Teacher != call.Visitor.Name {
		m, err := memberTable.Get(ctx, s.store, c.Teacher)
		if link.Teacher = m.Title; err != nil {
			return link, err
		}
	}
	link.Spent, err = s.ClassSpent(ctx, c)
	return link, err
}

func (s *School) listClasses(c *server.Call) (ClassList, error) {
	all, err := s.Taught(c.Context(), c.Visitor)
	if err != nil {
		return ClassList{}, err
	}
	records, err := s.Records.CountByClass(c.Context())
	list := ClassList{Classes: make([]ClassLink, len(all)), Defaults: DefaultRules()}
	for i := 0; i < len(all) && err == nil; i++ {
		list.Classes[i], err = s.describe(c, all[i], records)
	}
	return list, err
}

// givingClass answers with a class as a change has left it.
func (s *School) givingClass(change func(*server.Call) (Class, error)) server.Handler {
	return server.Answer(func(c *server.Call) (ClassLink, error) {
		records, err := s.Records.CountByClass(c.Context())
		if err != nil {
			return ClassLink{}, err
		}
		class, err := change(c)
		if err != nil {
			return ClassLink{}, err
		}
		return s.describe(c, class, records)
	})
}

// readEdit reads a body that is laid over a class's name and rules.
func (s *School) readEdit(c *server.Call) (Edit, error) {
	data, err := c.ReadBody(server.MaxBody, fault.New(fault.TooLarge, "A class's rules may hold at most %d KiB.", server.MaxBody>>10))
	var lessons []lesson.Lesson
	if err == nil {
		lessons, err = s.lessons.For(c.Context(), c.Visitor)
	}
	return func(entry *ClassEntry) error {
		was := entry.Lesson
		if len(data) > 0 {
			if err := server.Decode(data, entry); err != nil {
				return err
			}
		}
		if id := entry.Lesson; id != "" && id != was && !slices.ContainsFunc(lessons, func(l lesson.Lesson) bool { return l.ID == id }) {
			return fault.New(fault.BadRequest, "There is no lesson %.60q. It may have been removed; choose another.", id)
		}
		if entry.Judge != "" && !IsModeration(entry.Judge) {
			if err := s.Gate.Check(entry.Judge); err != nil {
				return err
			}
		}
		for _, name := range entry.Models {
			if err := s.Gate.Check(name); err != nil {
				return err
			}
		}
		return nil
	}, err
}

func (s *School) createClass(c *server.Call) (Class, error) {
	if s.server.Token == "" {
		return Class{}, fault.New(fault.Forbidden, "A class link needs sign-in, or every student would be the owner. Start Glassbox without --auth none.")
	}
	edit, err := s.readEdit(c)
	if err != nil {
		return Class{}, err
	}
	return s.Create(c.Context(), edit)
}

func (s *School) changeClass(c *server.Call) (Class, error) {
	edit, err := s.readEdit(c)
	if err != nil {
		return Class{}, err
	}
	notOwn := s.needOwn(c)
	class, err := s.Change(c.Context(), c.PathValue("id"), func(entry *ClassEntry) error {
		was := entry.ClassCap
		if err := edit(entry); err != nil || entry.ClassCap == was {
			return err
		}
		return notOwn
	})
	if err == nil && !class.Has(wire.SurfaceLessons) {
		s.server.HangUpOn(class.ID)
	}
	return class, err
}

func (s *School) revokeClass(c *server.Call) (Class, error) {
	if err := s.needOwn(c); err != nil {
		return Class{}, err
	}
	defer s.server.HangUpOn(c.PathValue("id"))
	class, err := s.Revoke(c.Context(), c.PathValue("id"))
	if err != nil {
		return class, err
	}
	return class, s.Release(context.WithoutCancel(c.Context()), class)
}

func (s *School) endLesson(c *server.Call) (Class, error) {
	class, err := s.EndLesson(c.Context(), c.PathValue("id"))
	if err == nil {
		s.server.HangUpOn(class.ID)
	}
	return class, err
}

func (s *School) refillClass(c *server.Call) (Class, error) {
	if err := s.needOwn(c); err != nil {
		return Class{}, err
	}
	return s.Refill(c.Context(), c.PathValue("id"))
}

func (s *School) eraseClass(c *server.Call) error {
	if err := s.needOwn(c); err != nil {
		return err
	}
	defer s.server.HangUpOn(c.PathValue("id"))
	return s.Erase(context.WithoutCancel(c.Context()), c.PathValue("id"))
}

func (s *School) removeLearner(c *server.Call) error {
	l, err := s.Find(c.Context(), c.PathValue("id"), c.PathValue("label"))
	if err == nil {
		err = s.NeedWhole(c.Context(), c.Visitor, l.Name)
	}
	if err != nil {
		return err
	}
	defer s.server.HangUpOn(l.Name)
	return s.Remove(context.WithoutCancel(c.Context()), l)
}

func (s *School) setSeat(c *server.Call, entry SeatEntry) (server.None, error) {
	l, err := s.Find(c.Context(), c.PathValue("id"), c.PathValue("label"))
	if err == nil {
		err = s.SetInitials(c.Context(), l.Name, entry.Seat)
	}
	return server.None{}, err
}

// learnersCode lets a teacher help a learner who has lost theirs.
func (s *School) learnersCode(c *server.Call, ask CodeAsk) (PrivateCode, error) {
	l, err := s.Find(c.Context(), c.PathValue("id"), ask.Label)
	if err == nil {
		err = s.NeedWhole(c.Context(), c.Visitor, l.Name)
	}
	if err != nil {
		return PrivateCode{}, err
	}
	return s.privateCode(c, l, ask.Renew)
}

func (s *School) listFlags(c *server.Call) (list FlagList, err error) {
	class, err := s.Get(c.Context(), c.PathValue("id"))
	if err != nil {
		return list, err
	}
	if class.Judge != "" {
		list.JudgeError = class.JudgeError
	}
	list.Flags, err = s.Flags(c.Context(), class.ID)
	for i, f := range list.Flags {
		if err == nil && f.SessionID != "" && f.ClosedAt == 0 {
			filed, unread := s.store.Filing(c.Context(), f.SessionID)
			list.Flags[i].SessionOpens, err = c.Visitor.Oversees(filed.Class), unread
		}
	}
	return list, err
}

func (s *School) closeFlag(c *server.Call, closing FlagClosing) (server.None, error) {
	return server.None{}, s.CloseFlag(c.Context(), c.PathValue("id"), c.PathValue("flag"), c.Visitor.Staff.Title, closing)
}

func (s *School) countFlags(c *server.Call) (OpenFlags, error) {
	all, err := s.List(c.Context())
	if err != nil {
		return OpenFlags{}, err
	}
	counts, err := s.OpenFlags(c.Context())
	titles, unread := s.titles(c.Context())
	open := OpenFlags{Classes: []ClassFlags{}}
	for _, class := range all {
		if c.Visitor.ReadsFlags(class.ID) {
			open.Classes = append(open.Classes, ClassFlags{ID: class.ID, Name: class.Name, Teacher: titles[class.Teacher], Open: counts[class.ID]})
		}
	}
	return open, cmp.Or(err, unread)
}
