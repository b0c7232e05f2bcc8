package lesson

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// What can be written for a model to read. All but Message and Reason are also the names of controls.
const (
	Message      = "message"
	Edit         = "edit"
	Instructions = "instructions"
	Attach       = "attach"
	DefineTool   = "defineTool"
	// Reason is why a call was refused.
	Reason = "reason"
)

// Without free talk, a session takes this many messages, and a text may be this many characters longer than the lesson's longest.
const (
	mostMessages = 5
	mostAdded    = 300
)

// typing lists what someone without free talk may still write: what the tasks need, until they are done.
// A teacher's lesson need not say how it is to be solved, so it leaves the usual ways open.
func (f *file) typing(s *session.Session, tasksDone int) []string {
	controls, messages := f.controls(), 0
	for _, card := range s.Cards {
		if card.Type == session.User && card.Metadata.StepNumber > 0 && card.Metadata.EditOf == "" {
			messages++
		}
	}
	return slices.DeleteFunc([]string{Message, Edit, Instructions, Attach, DefineTool, Reason}, func(way string) bool {
		needed := slices.Contains(controls, way) || !f.builtIn && way != Attach && way != DefineTool
		switch way {
		case Message:
			needed = messages < mostMessages && (needed || slices.ContainsFunc(f.Tasks, func(t task) bool {
				return len(t.Messages) > 0 || t.Check.Do == doMessage || t.Check.Echoes || t.Check.NewMessage || t.Check.Start == startKept ||
					check.NewText(t.Text+"\n"+strings.Join(t.Hints, "\n")).Says("send the message")
			}))
		case DefineTool:
			needed = needed || len(f.CustomTools) > 0 // their results are written by hand
		case Reason:
			needed = slices.ContainsFunc(f.PretendTools, func(p pretendTool) bool { return p.Asks != "" })
		}
		return !needed || tasksDone == len(f.Tasks)
	})
}

// Played gives the id of the lesson that a session was started from, or "".
func Played(s *engine.Session) (id string) {
	s.Read(func(v engine.View) { id = lessonOf(v.Session) })
	return id
}

// AllowsTyping refuses a text, written in that way, that the session's lesson does not call for.
func (c *Course) AllowsTyping(ctx context.Context, s *engine.Session, way, text string) error {
	status, err := c.Status(ctx, s)
	if err != nil {
		return err
	}
	f, err := c.find(ctx, status.ID)
	if err != nil {
		return err
	}
	longest := 0
	if way != Message {
		longest = utf8.RuneCountInString(f.Instructions)
		for _, card := range f.Cards {
			longest = max(longest, utf8.RuneCountInString(card.Content))
		}
	}
	switch {
	case !slices.Contains(status.Typing, way):
		return fault.New(fault.Forbidden, "Your class has lessons, without free talk, and this lesson does not need that now. Follow its task, or start it again.")
	case way != Attach && utf8.RuneCountInString(text) > longest+mostAdded:
		return fault.New(fault.TooLarge, "In this lesson that may hold at most %d characters. Shorten it.", longest+mostAdded)
	}
	return nil
}
