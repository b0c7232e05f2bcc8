package server

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research"
)

// entrance is the page that a class's link leads to.
func entrance(c class.Class) string {
	if c.Question != "" || !slices.Contains(c.Surfaces, wire.SurfaceLab) && !slices.Contains(c.Surfaces, wire.SurfaceLessons) {
		return researchPage
	} else if c.Lesson != "" {
		return "/lessons/" + url.PathEscape(c.Lesson)
	}
	return "/"
}

func (s *Server) classLink(ctx context.Context, c class.Class, records map[string]int) (link wire.ClassLink, err error) {
	link = wire.ClassLink{ID: c.ID, ClassEntry: c.ClassEntry, CreatedAt: research.Timestamp(c.CreatedAt), Revoked: c.Revoked, Records: records[c.ID]}
	if !c.Revoked {
		link.Path, link.Code = entrance(c)+"?join="+s.linkCode(c.ID, c.Seed), s.codes.Join(c)
	}
	link.Spent, err = s.classes.ClassSpent(ctx, c)
	return link, err
}

func (s *Server) listClasses(w http.ResponseWriter, r *http.Request, _ visitor) error {
	all, err := s.classes.List(r.Context())
	if err != nil {
		return err
	}
	records, err := s.research.CountByClass(r.Context())
	list := wire.ClassList{Classes: make([]wire.ClassLink, len(all)), Defaults: class.DefaultRules()}
	for i := 0; i < len(all) && err == nil; i++ {
		list.Classes[i], err = s.classLink(r.Context(), all[i], records)
	}
	return answer(w, list, err)
}

// readEdit reads a body that is laid over a class's name and rules.
func (s *Server) readEdit(w http.ResponseWriter, r *http.Request) (class.Edit, error) {
	data, err := readBody(w, r, maxBody, fault.New(fault.TooLarge, "A class's rules may hold at most %d KiB.", maxBody>>10))
	var lessons []wire.Lesson
	if err == nil {
		lessons, err = s.lessons.List(r.Context())
	}
	return func(entry *wire.ClassEntry) error {
		was := entry.Lesson
		if len(data) > 0 {
			if err := decode(data, entry); err != nil {
				return err
			}
		}
		if id := entry.Lesson; id != "" && id != was && !slices.ContainsFunc(lessons, func(l wire.Lesson) bool { return l.ID == id }) {
			return fault.New(fault.BadRequest, "There is no lesson %.60q. It may have been removed; choose another.", id)
		}
		if entry.Judge != "" && !class.IsModeration(entry.Judge) {
			if err := s.Engine.Models.Check(entry.Judge); err != nil {
				return err
			}
		}
		for _, name := range entry.Models {
			if err := s.Engine.Models.Check(name); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// classHandler changes a class, which becomes the answer.
type classHandler func(http.ResponseWriter, *http.Request) (class.Class, error)

func (s *Server) withClass(h classHandler) handler {
	return func(w http.ResponseWriter, r *http.Request, _ visitor) error {
		records, err := s.research.CountByClass(r.Context())
		if err != nil {
			return err
		}
		c, err := h(w, r)
		if err != nil {
			return err
		}
		link, err := s.classLink(r.Context(), c, records)
		return answer(w, link, err)
	}
}

func (s *Server) createClass(w http.ResponseWriter, r *http.Request) (class.Class, error) {
	if s.Token == "" {
		return class.Class{}, fault.New(fault.Forbidden, "A class link needs sign-in, or every student would be the owner. Start Glassbox without --auth none.")
	}
	edit, err := s.readEdit(w, r)
	if err != nil {
		return class.Class{}, err
	}
	return s.classes.Create(r.Context(), edit)
}

func (s *Server) changeClass(w http.ResponseWriter, r *http.Request) (class.Class, error) {
	edit, err := s.readEdit(w, r)
	if err != nil {
		return class.Class{}, err
	}
	c, err := s.classes.Change(r.Context(), r.PathValue("id"), edit)
	if err == nil && !c.Has(wire.SurfaceLessons) {
		s.hangUpOn(c.ID)
	}
	return c, err
}

func (s *Server) revokeClass(_ http.ResponseWriter, r *http.Request) (class.Class, error) {
	defer s.hangUpOn(r.PathValue("id"))
	c, err := s.classes.Revoke(r.Context(), r.PathValue("id"))
	if err != nil {
		return c, err
	}
	return c, s.classes.Release(context.WithoutCancel(r.Context()), learnersWork{s}, c)
}

func (s *Server) endLesson(_ http.ResponseWriter, r *http.Request) (class.Class, error) {
	c, err := s.classes.EndLesson(r.Context(), r.PathValue("id"))
	if err == nil {
		s.hangUpOn(c.ID)
	}
	return c, err
}

func (s *Server) refillClass(_ http.ResponseWriter, r *http.Request) (class.Class, error) {
	return s.classes.Refill(r.Context(), r.PathValue("id"))
}

func (s *Server) eraseClass(w http.ResponseWriter, r *http.Request, _ visitor) error {
	defer s.hangUpOn(r.PathValue("id"))
	if err := s.classes.Erase(context.WithoutCancel(r.Context()), learnersWork{s}, r.PathValue("id")); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) removeLearner(w http.ResponseWriter, r *http.Request, _ visitor) error {
	l, err := s.classes.Find(r.Context(), r.PathValue("id"), r.PathValue("label"))
	if err != nil {
		return err
	}
	defer s.hangUpOn(l.Name)
	if err := s.classes.Remove(context.WithoutCancel(r.Context()), learnersWork{s}, l); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) listLearners(w http.ResponseWriter, r *http.Request, v visitor) error {
	ctx := r.Context()
	c, err := s.classes.Get(ctx, r.PathValue("id"))
	if err != nil {
		return err
	}
	records, err := s.research.List(ctx, v.actor(), research.Filter{Class: c.ID})
	if err != nil {
		return err
	}
	latest := map[string]*wire.ResearchSummary{}
	for _, record := range slices.Backward(records.Sessions) {
		latest[record.Label] = &record
	}
	seats, err := s.classes.Seats(ctx, c.ID)
	list := wire.LearnerList{Learners: make([]wire.LearnerRow, len(seats))}
	for i := 0; i < len(seats) && err == nil; i++ {
		seat := &seats[i]
		list.Learners[i] = wire.LearnerRow{Label: seat.Label, SeenAt: seat.SeenAt, Calling: seat.Calling(), Spent: seat.SpentIn(c), Research: latest[seat.Label]}
		l, unread := s.classes.Learner(ctx, seat.Name)
		list.Learners[i].Seat = l.Initials
		err = cmp.Or(unread, s.addProgress(ctx, &list.Learners[i], seat.Name, c.Lesson))
	}
	return answer(w, list, err)
}

func (s *Server) addProgress(ctx context.Context, row *wire.LearnerRow, name, lessonID string) error {
	progress, err := s.lessons.Progress(ctx, name)
	row.Sessions, row.Level = progress.Sessions, progress.Level
	for _, level := range progress.Levels {
		for _, l := range level.Lessons {
			if l.Done {
				row.Lessons++
			}
			if l.ID == lessonID {
				row.Lesson = &l
			}
			if l.ID == progress.Latest {
				row.Playing = &l
			}
		}
	}
	return err
}
