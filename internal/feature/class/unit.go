package class

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/server"
)

const maxUnitItems = 50

var itemID = lazy.Regexp(`^[a-z2-7]{12}$`)

// Unit is what a class has been assigned, in order.
type Unit struct {
	// Revision grows with each change. A change that names another gives 409.
	Revision int        `json:"revision"`
	Items    []UnitItem `json:"items"`
	// Only shuts every lesson that is not assigned, and keeps learners from starting questions of their own.
	Only bool `json:"only"`
	// CheckAfter opens the check after the course. It shows the right answers, so it cannot be taken twice.
	CheckAfter bool `json:"check_after,omitempty"`
}

// UnitItem is a lesson's id or a research question, of up to 2,000 characters.
type UnitItem struct {
	// ID is made by the server for an item that has none. A question that is put back with its id gets its research back.
	ID       string `json:"id"`
	Lesson   string `json:"lesson,omitempty"`
	Question string `json:"question,omitempty"`
	Open     bool   `json:"open"`
}

// Item finds one by its id.
func (u Unit) Item(id string) (UnitItem, bool) {
	i := slices.IndexFunc(u.Items, func(item UnitItem) bool { return item.ID == id })
	if i < 0 {
		return UnitItem{}, false
	}
	return u.Items[i], true
}

func (u Unit) placeOf(lessonID string) int {
	return slices.IndexFunc(u.Items, func(item UnitItem) bool { return item.Lesson == lessonID })
}

// surface is what a class must have for the item.
func (item UnitItem) surface() string {
	if item.Lesson != "" {
		return wire.SurfaceLessons
	}
	return wire.SurfaceResearch
}

// Opens reports whether the class's learners may work on an item of its unit now.
func (c Class) Opens(item UnitItem) bool { return item.Open && c.Has(item.surface()) }

// AllowsOwnQuestions reports whether its learners may start research that the unit does not hold.
func (c Class) AllowsOwnQuestions() bool { return !c.Unit.Only || c.Question != "" }

// Shelf is what the class's learners may open. The lesson that its link opens counts as assigned.
func (c Class) Shelf() lesson.Shelf {
	shelf := lesson.Shelf{Only: c.Unit.Only, Public: c.ID != "" && !c.AssignedOnly}
	if c.Lesson != "" {
		shelf.Assigned = []string{c.Lesson}
	}
	for _, item := range c.Unit.Items {
		if item.Open {
			shelf.Order = append(shelf.Order, item.Lesson)
		}
		if item.Lesson == "" {
			continue
		}
		if shelf.Assigned = append(shelf.Assigned, item.Lesson); !item.Open {
			shelf.Locked = append(shelf.Locked, item.Lesson)
		}
	}
	return shelf
}

// NoModel reports whether a class has only recordings to answer it.
func (s *School) NoModel(ctx context.Context, c Class) bool { return len(Allowed(ctx, c, s.Gate)) == 0 }

// ShelfOf implements lesson.Classes. A teacher's holds all that any class of theirs has been assigned, open or not.
func (s *School) ShelfOf(ctx context.Context, v server.Visitor) (lesson.Shelf, error) {
	if !v.IsTeacher() {
		in := LearnerOf(v.Learner).Class
		shelf := in.Shelf()
		shelf.NoModel = in.ID != "" && s.NoModel(ctx, in)
		return shelf, nil
	}
	shelf := lesson.Shelf{All: v.IsOwner()}
	if !shelf.All {
		shelf.Author = v.Name
	}
	all, err := s.List(ctx)
	for _, c := range all {
		if theirs := c.Shelf(); v.Teaches(c.ID) {
			shelf.Assigned, shelf.Public = append(shelf.Assigned, theirs.Assigned...), shelf.Public || theirs.Public
		}
	}
	return shelf, err
}

// Unassign implements lesson.Classes, so that a later lesson with the same id reaches no class unasked.
func (s *School) Unassign(ctx context.Context, lessonID string) error {
	all, err := s.List(ctx)
	for _, c := range all {
		if c.Unit.placeOf(lessonID) < 0 && c.Lesson != lessonID {
			continue
		}
		_, failed := s.update(ctx, c.ID, func(c *Class) error {
			c.Unit.Items = slices.DeleteFunc(c.Unit.Items, func(item UnitItem) bool { return item.Lesson == lessonID })
			if c.Unit.Revision++; c.Lesson == lessonID {
				c.Lesson = ""
			}
			return nil
		})
		err = errors.Join(err, failed)
	}
	return err
}

// Assign replaces a class's unit.
func (s *School) Assign(ctx context.Context, by server.Visitor, classID string, unit Unit) (Class, error) {
	lessons, err := s.lessons.For(ctx, by)
	if err != nil {
		return Class{}, err
	}
	return s.update(ctx, classID, func(c *Class) error {
		if unit.Revision != c.Unit.Revision {
			return fault.New(fault.Conflict, "The unit was changed somewhere else, perhaps by another teacher. Look at it again, then make your change.")
		}
		return c.assign(unit, lessons)
	})
}

// OpenLesson lets a class into a lesson that the teacher may assign, and adds it to the unit only if that is needed.
func (s *School) OpenLesson(call *server.Call, classID, lessonID string) error {
	ctx := call.Context()
	c, err := s.Get(ctx, classID)
	if err != nil {
		return err
	}
	lessons, err := s.lessons.For(ctx, call.Visitor)
	if err != nil {
		return err
	} else if slices.ContainsFunc(lessons, func(l lesson.Lesson) bool { return l.ID == lessonID && l.Live }) && s.NoModel(ctx, c) {
		return fault.New(fault.Conflict, "This lesson needs a live model, and the class has none. Choose one that plays from recordings, or give the class a model.")
	}
	if opens, _, err := s.lessons.Opens(ctx, c.Shelf(), lessonID); opens || err != nil {
		return err
	}
	unit := c.Unit
	if i := unit.placeOf(lessonID); i >= 0 && lessonID != "" {
		unit.Items[i].Open = true
	} else {
		unit.Items = append(unit.Items, UnitItem{Lesson: lessonID, Open: true})
	}
	_, err = s.Assign(ctx, call.Visitor, classID, unit)
	return err
}

func (c *Class) assign(unit Unit, lessons []lesson.Lesson) error {
	if len(unit.Items) > maxUnitItems {
		return fault.New(fault.TooLarge, "A unit may hold at most %d lessons and questions.", maxUnitItems)
	}
	next := Unit{Revision: c.Unit.Revision + 1, Only: unit.Only, CheckAfter: unit.CheckAfter}
	for i, item := range unit.Items {
		bad := func(why string) error { return fault.New(fault.BadRequest, "Item %d of the unit %s", i+1, why) }
		item.Question = strings.TrimSpace(item.Question)
		old, known := c.Unit.Item(item.ID)
		if _, taken := next.Item(item.ID); taken || !itemID().MatchString(item.ID) || known && old.Lesson != item.Lesson {
			item.ID, known = strings.ToLower(rand.Text()[:12]), false
		}
		switch {
		case (item.Lesson == "") == (item.Question == ""):
			return bad(`needs either a "lesson" or a "question".`)
		case utf8.RuneCountInString(item.Question) > maxQuestion:
			return fault.New(fault.TooLarge, "A question may hold at most %d characters.", maxQuestion)
		case item.Lesson != "" && next.placeOf(item.Lesson) >= 0:
			return bad("is a lesson that the unit has already.")
		case known:
		case item.Lesson != "" && !slices.ContainsFunc(lessons, func(l lesson.Lesson) bool { return l.ID == item.Lesson }):
			return bad("is no lesson that you have. It may have been removed; choose another.")
		case !wire.Includes(c.Surfaces, item.surface()):
			return bad("needs " + item.surface() + ", which this class cannot use. Change the class's rules first.")
		}
		next.Items = append(next.Items, item)
	}
	c.Unit = next
	return nil
}

// CheckWork implements server.Classes. In a shared session it is the host's class that counts.
func (s *School) CheckWork(c *server.Call) (err error) {
	id, l := lesson.Played(c.Session), LearnerOf(c.Visitor.Learner)
	if id != "" && c.Visitor.Grant.Access != "" {
		l, err = s.Learner(c.Context(), c.Visitor.Grant.Host)
	}
	if err != nil || id == "" || l.ClassID == "" {
		return err
	}
	return s.lessons.AllowsWork(c.Context(), l.Class.Shelf(), id)
}

// lookingBack are the commands that a lesson still takes once it is shut.
var lookingBack = []string{"step:cancel", "step:pause", "session:rename", "branch:switch", "take:select"}
