package lesson

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/server"

	"github.com/pelletier/go-toml/v2"
)

const (
	builderPage = "/lesson-builder"
	// usualLevel shows the controls for moving cards.
	usualLevel = 2
)

var errStale = fault.New(fault.Conflict, "This lesson was changed somewhere else after you opened it, so yours is not saved yet.")

func versionOf(source string) string {
	sum := sha256.Sum256([]byte(source))
	return hex.EncodeToString(sum[:8])
}

func (c *Course) editorOf(f file, version string) (e LessonEditor, err error) {
	stages, err := levels()
	if err != nil {
		return e, err
	}
	e = LessonEditor{Version: version, Levels: stages[1:], Tools: []string{}}
	for _, t := range c.engine.Tools {
		e.Tools = append(e.Tools, t.Def().Name)
	}
	e.Form, err = formOf(f)
	return e, err
}

// Edit opens a lesson of the teacher's own, and any other as a new copy.
func (c *Course) Edit(ctx context.Context, by Shelf, id string) (LessonEditor, error) {
	if id == "" {
		return c.editorOf(file{Level: usualLevel}, "")
	}
	f, err := c.find(ctx, id)
	if err == nil {
		err = by.refusal(f)
	}
	if err != nil {
		return LessonEditor{}, err
	} else if by.describe(f).Own {
		return c.editorOf(*f, versionOf(f.source))
	}
	twin := *f
	twin.ID, twin.Title, twin.Level = "", fmt.Sprintf("%.93s (copy)", f.Title), max(f.Level, 1)
	return c.editorOf(twin, "")
}

// startingFrom gives a lesson with no task that starts where a snapshot stands, or with no id where the session does.
func (c *Course) startingFrom(s *engine.Session, snapshotID string) (file, error) {
	content, err := kit.OfSnapshot(c.engine, s, snapshotID)
	if err != nil {
		return file{}, err
	}
	f, err := fileOf(content)
	f.Level = usualLevel
	s.Read(func(v engine.View) {
		if lessonOf(v.Session) != "" {
			f.Level, f.TokenLimit = max(v.Session.Origin.Level, 1), v.Session.Origin.TokenLimit
		}
	})
	return f, err
}

// write gives a lesson's file, and first an id if it has none.
func (f *file) write() ([]byte, error) {
	if f.ID == "" {
		f.ID = "lesson-" + strings.ToLower(rand.Text()[:8])
	}
	data, err := toml.Marshal(f)
	return []byte(f.comments.placeIn(string(data))), err
}

// Save writes a form as a lesson's file, and adds that.
func (c *Course) Save(ctx context.Context, by Shelf, save LessonSave) (saved SavedLesson, err error) {
	f, err := save.Form.file()
	if err != nil {
		return saved, err
	}
	data, err := f.write()
	if err != nil {
		return saved, err
	}
	return c.add(ctx, by, data, save.Afresh, &save.Version)
}

// AddFromSnapshot adds a lesson of one task.
func (c *Course) AddFromSnapshot(ctx context.Context, by Shelf, s *engine.Session, d LessonDraft) (AddedLesson, error) {
	f, err := c.startingFrom(s, d.SnapshotID)
	if err != nil {
		return AddedLesson{}, err
	}
	words := check.Check{Says: filled([]string{d.Says}), Omits: filled([]string{d.Omits})}
	if words.Empty() {
		return AddedLesson{}, bad("Give words that the answer must say, or must not say. Glassbox checks the task by them.")
	}
	f.Title, f.Level, f.TokenLimit = strings.TrimSpace(d.Title), d.Level, cmp.Or(d.TokenLimit, f.TokenLimit)
	f.Tasks = []task{{Text: strings.TrimSpace(d.Task), Hints: filled([]string{d.Hint}), Check: goal{Check: words}}}
	data, err := f.write()
	if err != nil {
		return AddedLesson{}, err
	}
	return c.Add(ctx, by, data)
}

func (c *Course) getForm(call *server.Call) (LessonEditor, error) {
	shelf, err := c.Classes.ShelfOf(call.Context(), call.Visitor)
	if err != nil {
		return LessonEditor{}, err
	}
	return c.Edit(call.Context(), shelf, call.Query("lesson"))
}

func (c *Course) getSessionForm(call *server.Call) (LessonEditor, error) {
	f, err := c.startingFrom(call.Session, call.Query("snapshot"))
	if err != nil {
		return LessonEditor{}, err
	}
	return c.editorOf(f, "")
}

func (c *Course) postForm(call *server.Call) (saved SavedLesson, err error) {
	var save LessonSave
	data, err := call.ReadBody(2*MaxFile, ErrTooLarge) // JSON takes more room than the file will
	if err == nil {
		err = server.Decode(data, &save)
	}
	if err != nil {
		return saved, err
	}
	shelf, err := c.Classes.ShelfOf(call.Context(), call.Visitor)
	if err != nil {
		return saved, err
	}
	return c.Save(call.Context(), shelf, save)
}
