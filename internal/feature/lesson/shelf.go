package lesson

import (
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/server"
)

// Shelf says which lessons someone may open. The zero value holds the built-in ones.
type Shelf struct {
	// All is the owner's. Author is an invited teacher's name, and gives them the lessons that they added.
	All    bool
	Author string
	// Assigned are the lessons that their classes were given, and Locked those that a learner may not open yet.
	Assigned, Locked []string
	// Only leaves out every lesson that is not assigned.
	Only bool
	// NoModel leaves out those that only a live model can finish.
	NoModel bool
	// Public holds the added lessons that are marked for no class in particular.
	Public bool
	// Order is the open part of a learner's unit, with "" for each item that is no lesson.
	Order []string
}

// Classes says who has been assigned what.
type Classes interface {
	ShelfOf(context.Context, server.Visitor) (Shelf, error)
	// Unassign takes a lesson that is being removed out of every unit.
	Unassign(ctx context.Context, lessonID string) error
}

var (
	errNotYet       = fault.New(fault.Forbidden, "This lesson is not open for your class just now. Any work that you did in it is kept. Your teacher can open it.")
	errNoModel      = fault.New(fault.Forbidden, "This lesson needs a live model, and your class has none just now. Choose another lesson, or ask your teacher.")
	errNotTheirs    = fault.New(fault.Forbidden, "Another teacher added this lesson, so you cannot remove it. Take it out of your class's unit instead.")
	errIDIsAnothers = fault.New(fault.Conflict, "Another teacher's lesson has this id. Give yours another.")
)

func (s Shelf) holds(f *file) bool {
	switch {
	case slices.Contains(s.Locked, f.ID) || s.NoModel && f.live():
		return false
	case s.owns(f.author) || slices.Contains(s.Assigned, f.ID):
		return true
	}
	return !s.Only && (f.builtIn || s.Public && !f.private)
}

func (s Shelf) owns(author string) bool { return s.All || s.Author != "" && s.Author == author }

// describe tells a teacher which lessons are theirs to change, and which no class of theirs has.
func (s Shelf) describe(f *file) Lesson {
	l := f.describe()
	l.Own = !f.builtIn && s.owns(f.author)
	l.Draft = l.Own && f.private && !slices.Contains(s.Assigned, f.ID)
	return l
}

// refusal does not let on that another class's lesson exists.
func (s Shelf) refusal(f *file) error {
	withModel := s
	withModel.NoModel = false
	switch {
	case s.holds(f):
		return nil
	case withModel.holds(f):
		return errNoModel
	case f.builtIn || slices.Contains(s.Locked, f.ID):
		return errNotYet
	}
	return errGone
}

// after gives the lesson to play next: the unit's if this one is in it, and otherwise the course's.
func (s Shelf) after(all []*file, at int) *Lesson {
	if i := slices.Index(s.Order, all[at].ID); i >= 0 {
		if i+1 == len(s.Order) || place(all, s.Order[i+1]) < 0 || !s.holds(all[place(all, s.Order[i+1])]) {
			return nil
		}
		return new(all[place(all, s.Order[i+1])].describe())
	}
	if i := slices.IndexFunc(all[at+1:], s.holds); i >= 0 {
		return new(all[at+1+i].describe())
	}
	return nil
}

// first gives the id of the first lesson of the unit that is still to do, or else of the course from a level on.
func (s Shelf) first(all []*file, level int, toDo func(*file) bool) string {
	for _, id := range s.Order {
		if i := place(all, id); i >= 0 && s.holds(all[i]) && toDo(all[i]) {
			return id
		}
	}
	if i := slices.IndexFunc(all, func(f *file) bool { return f.Level >= level && s.holds(f) && toDo(f) }); i >= 0 {
		return all[i].ID
	}
	return ""
}

// On gives the lessons on a shelf, in the order of play.
func (c *Course) On(ctx context.Context, s Shelf) ([]Lesson, error) {
	all, err := c.all(ctx)
	list := []Lesson{}
	for _, f := range all {
		if s.holds(f) {
			list = append(list, s.describe(f))
		}
	}
	return list, err
}

// For gives the lessons that a visitor may open, which for a teacher are those that they may assign.
func (c *Course) For(ctx context.Context, v server.Visitor) ([]Lesson, error) {
	shelf, err := c.Classes.ShelfOf(ctx, v)
	if err != nil {
		return nil, err
	}
	return c.On(ctx, shelf)
}

// Opens reports whether a lesson is on a shelf. It parses no file, since every command of a learner's asks.
func (c *Course) Opens(ctx context.Context, s Shelf, id string) (opens, exists bool, err error) {
	added, err := addedTable.Get(ctx, c.engine.Store, addedID)
	if i := slices.IndexFunc(added, func(a addedLesson) bool { return a.ID == id }); i >= 0 || err != nil {
		return i >= 0 && s.holds(&file{ID: id, author: added[i].Author, private: added[i].Private}), i >= 0, err
	}
	given, err := builtIn()
	i := place(given, id)
	return i >= 0 && s.holds(given[i]), i >= 0, err
}

// AllowsWork refuses further work on a lesson that has been taken off a shelf. One that was removed is a plain session.
func (c *Course) AllowsWork(ctx context.Context, s Shelf, id string) error {
	opens, exists, err := c.Opens(ctx, s, id)
	if err == nil && exists && !opens {
		return errNotYet
	}
	return err
}

// reach refuses the lesson that a route's path names, unless it is on the visitor's shelf.
func (c *Course) reach(call *server.Call) (*file, Shelf, error) {
	shelf, err := c.Classes.ShelfOf(call.Context(), call.Visitor)
	if err != nil {
		return nil, shelf, err
	}
	f, err := c.find(call.Context(), call.PathValue("lesson"))
	if err == nil {
		err = shelf.refusal(f)
	}
	return f, shelf, err
}
