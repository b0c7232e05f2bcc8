// Package lesson holds challenges as data files, and checks them against a
// session's events. No model judges anything here.
package lesson

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"

	"github.com/pelletier/go-toml/v2"
)

//go:embed levels.toml builtin
var files embed.FS

// levels is indexed by number. The first visit is level 0.
var levels = sync.OnceValues(func() ([]Level, error) {
	var all struct{ Levels []Level }
	data, err := files.ReadFile("levels.toml")
	if err == nil {
		err = toml.Unmarshal(data, &all)
	}
	return all.Levels, err
})

// builtIn is in the order of the files' names.
var builtIn = sync.OnceValues(func() (all []*file, err error) {
	names, err := fs.Glob(files, "builtin/*.toml")
	for _, name := range names {
		data, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		f, err := parse(data)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", name, err)
		}
		f.builtIn, f.revision, all = true, f.Edition, append(all, f)
	}
	return all, err
})

// Course serves every owner. It is safe for concurrent use.
type Course struct {
	engine *engine.Engine
	// Classes and Experiments must be set before the server starts.
	Classes     Classes
	Experiments *experiment.Service
	// Tapes is nil where there are none.
	Tapes Tapes

	// mu guards tallies, which are by owner and then by session.
	mu      sync.Mutex
	tallies map[string]map[string]tally
}

// New makes a Course.
func New(e *engine.Engine) *Course { return &Course{engine: e, tallies: map[string]map[string]tally{}} }

var errGone = fault.New(fault.NotFound, "There is no such lesson. It may have been removed; the Lessons page lists the others.")

// all gives each level's built-in lessons, and then the teacher's.
func (c *Course) all(ctx context.Context) ([]*file, error) {
	given, err := builtIn()
	if err != nil {
		return nil, err
	}
	added, err := addedTable.Get(ctx, c.engine.Store, addedID)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(given)
	for _, a := range added {
		f, err := parse([]byte(a.Source))
		if err != nil {
			return nil, fmt.Errorf("read the lesson %s: %w", a.ID, err)
		}
		// A teacher may have had the id before a built-in lesson did, and keeps it.
		all = slices.DeleteFunc(all, func(other *file) bool { return other.ID == f.ID })
		f.revision, f.author, f.private, all = a.Revision, a.Author, a.Private, append(all, f)
	}
	slices.SortStableFunc(all, func(a, b *file) int { return cmp.Compare(a.Level, b.Level) })
	return all, nil
}

func place(all []*file, id string) int {
	return slices.IndexFunc(all, func(f *file) bool { return f.ID == id })
}

func (c *Course) find(ctx context.Context, id string) (*file, error) {
	all, err := c.all(ctx)
	if i := place(all, id); i >= 0 {
		return all[i], nil
	}
	return nil, cmp.Or[error](err, errGone)
}

// List gives every lesson, in the order of play.
func (c *Course) List(ctx context.Context) ([]Lesson, error) { return c.On(ctx, Shelf{All: true}) }

// Start makes a new session of a lesson.
func (c *Course) Start(ctx context.Context, owner, id string) (sessionID string, err error) {
	f, err := c.find(ctx, id)
	if err != nil {
		return "", err
	}
	origin := &session.Origin{Kind: session.FromLesson, Source: f.ID, Revision: f.revision, Level: f.Level, TokenLimit: f.TokenLimit}
	return kit.Begin(ctx, c.engine, owner, kit.Start{Title: f.Title, Model: c.modelFor(ctx, owner, f), KitContent: f.kit(), Origin: origin})
}

// Resume gives the owner's latest session of a lesson, and starts one if there is none.
func (c *Course) Resume(ctx context.Context, owner, id string) (sessionID string, err error) {
	p, err := c.Progress(ctx, owner)
	if err != nil {
		return "", err
	}
	for _, level := range p.Levels {
		for _, l := range level.Lessons {
			if l.ID == id && l.SessionID != "" {
				if l.TasksDone < l.Tasks {
					err = c.catchUp(ctx, owner, id, l.SessionID)
				}
				return l.SessionID, err
			}
		}
	}
	return c.Start(ctx, owner, id)
}

// lessonOf is the id of the lesson that a session plays, or empty. An imported one plays none, since anyone can write a file.
func lessonOf(s *session.Session) string {
	if s.Origin == nil || s.Origin.Kind != session.FromLesson || s.Imported > 0 {
		return ""
	}
	return s.Origin.Source
}

// Status checks a session against its lesson.
func (c *Course) Status(ctx context.Context, s *engine.Session) (LessonStatus, error) {
	return c.statusOn(ctx, Shelf{}, s)
}

// statusOn takes the lesson that follows from a shelf.
func (c *Course) statusOn(ctx context.Context, shelf Shelf, s *engine.Session) (status LessonStatus, err error) {
	all, err := c.all(ctx)
	stages, unread := levels()
	if err = cmp.Or(err, unread); err != nil {
		return status, err
	}
	at, owner, modelName := -1, "", ""
	s.Read(func(v engine.View) {
		modelName = v.Session.Active.Setup.SelectedModel
		switch at, owner = place(all, lessonOf(v.Session)), v.Session.Owner; {
		case at < 0:
		case all[at].revision == v.Session.Origin.Revision:
			status = all[at].status(v.Session)
		default:
			status = LessonStatus{Lesson: all[at].describe(), Seq: v.Session.Seq, Replaced: true, Tasks: []LessonTask{}, Controls: []string{}}
		}
	})
	if at < 0 {
		return status, fault.New(fault.NotFound, "This session belongs to no lesson, or its lesson has been removed.")
	}
	status.Stage, status.Lesson = stages[status.Level], shelf.describe(all[at])
	status.Next = shelf.after(all, at)
	var done []string
	if status.TasksDone == len(all[at].Tasks) {
		done = []string{all[at].key()}
	}
	kept, err := c.keep(ctx, owner, done)
	status.EndsLevel = kept.endsLevel(all, at)
	if c.meetsNeeds(all[at], modelName) {
		status.Needs = ""
	}
	if status.LessonChoices = kept.LessonChoices; err == nil {
		err = c.addFirstGuesses(ctx, &status, owner, kept, all)
	}
	return status, err
}
