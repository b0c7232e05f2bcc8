package class

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/safety/harm"
	"glassbox/internal/server"
)

// IsLesson implements server.Classes.
func (s *School) IsLesson(session *engine.Session) bool { return lesson.Played(session) != "" }

// CheckCommand implements server.Classes.
func (s *School) CheckCommand(c *server.Call, cmd wire.Command) error {
	ctx, v := c.Context(), c.Visitor
	if err := s.CheckWork(c); err != nil && !slices.Contains(lookingBack, cmd.CommandType()) {
		return err
	}
	if err := s.refuseIfPaused(ctx, v.Payer(), cmd); err != nil {
		return err
	}
	if settings, ok := cmd.(*engine.SettingsUpdate); ok {
		if v.LessonsOnly() && len(settings.CustomTools) > 0 { // a model reads a tool's name and schema too
			if err := s.lessons.AllowsTyping(ctx, c.Session, lesson.DefineTool, ""); err != nil {
				return err
			}
		}
		if settings.SelectedModel != nil {
			return CheckModel(ctx, LearnerOf(v.Learner), s.Gate, *settings.SelectedModel)
		}
	}
	if !strings.HasPrefix(cmd.CommandType(), "cell:") || v.Payer() == server.Owner {
		return nil
	}
	payer, err := s.Learner(ctx, v.Payer())
	if err == nil && payer.ClassID != "" && !payer.Class.Has(wire.SurfaceCells) {
		return s.onlyLessonCells(c, payer.Class, cmd)
	}
	return err
}

// onlyLessonCells lets a class without code cells run those that a lesson sets.
func (s *School) onlyLessonCells(c *server.Call, class Class, cmd wire.Command) error {
	run, ok := cmd.(*cell.Run)
	if !ok {
		return ErrNoCells
	}
	if set, err := s.lessons.SetsCell(c.Context(), c.Session, run); !set {
		return cmp.Or[error](err, ErrNoCells)
	}
	if !class.Has(wire.SurfaceLab) {
		run.KeepFromModel()
	}
	return nil
}

// typed is what one command or request of the lab brings from a class's learner, or from a guest in a learner's session.
// Its Session is nil for what goes to none, such as a template.
type typed struct {
	*server.Call
	// learner is the visitor, or a guest's host.
	learner Learner
	// texts point into body.
	body  wire.Typed
	texts []wire.TypedText
	// asTyped is all the texts before any check changed them.
	asTyped string
	// hidden is what hideDetails took out.
	hidden []wire.HiddenText
}

// CheckTyped implements server.Classes.
func (s *School) CheckTyped(c *server.Call, body wire.Typed) (_ []wire.HiddenText, err error) {
	v := c.Visitor
	t := &typed{Call: c, learner: LearnerOf(v.Learner), body: body}
	t.texts = slices.DeleteFunc(body.Texts(), func(t wire.TypedText) bool { return t.Text == nil || *t.Text == "" })
	if len(t.texts) == 0 || v.Payer() == server.Owner {
		return nil, nil
	}
	if v.Payer() != v.Name {
		t.learner, err = s.Learner(c.Context(), v.Payer())
	}
	if err != nil || t.learner.ClassID == "" {
		return nil, err
	}
	// The screen comes first, so that a flag has the words as they were typed, whatever else would
	// refuse them. The judge follows the hiding of personal details, so that it is sent none.
	for _, check := range []func(*typed) error{s.screenTyped, s.hideDetails, s.judgeTyped, s.keepToLesson} {
		if err := check(t); err != nil {
			return nil, err
		}
	}
	for _, text := range t.texts {
		if text.Save != nil {
			text.Save()
		}
	}
	return t.hidden, nil
}

func (s *School) screenTyped(t *typed) error {
	t.asTyped = t.joined()
	if len(harm.Screen(t.asTyped)) == 0 {
		return nil // nearly always, and then the place need not be looked up
	}
	return t.learner.Class.Refuse(s.Gate.Screen(t.Context(), t.learner, s.placeOf(t), t.asTyped))
}

func (s *School) judgeTyped(t *typed) error {
	if t.learner.Class.Judge == "" {
		return nil
	}
	return t.learner.Class.Refuse(s.Gate.Judge(t.Context(), t.learner, s.placeOf(t), t.asTyped, t.joined()))
}

// joined has each text once, since a guess brings its words both as a check and as a sentence.
func (t *typed) joined() string {
	var texts []string
	seen := map[string]bool{}
	for _, one := range t.texts {
		if !seen[*one.Text] {
			texts, seen[*one.Text] = append(texts, *one.Text), true
		}
	}
	return strings.Join(texts, "\n\n")
}

func (s *School) placeOf(t *typed) Place {
	whose, what, where, sessionID := "Their", "entry", "their library", ""
	if t.Session != nil {
		what, where, sessionID = t.texts[len(t.texts)-1].Place, "the lab", t.Session.ID()
		if status, err := s.lessons.Status(t.Context(), t.Session); err == nil {
			where = fmt.Sprintf("the lesson “%s”", status.Title)
		}
	}
	if t.Visitor.Name != t.learner.Name {
		whose = "A guest’s"
	}
	saves := slices.ContainsFunc(t.texts, func(one wire.TypedText) bool { return one.Place == "instructions" })
	return Place{Name: fmt.Sprintf("%s %s in %s", whose, what, where), SessionID: sessionID, Draft: saves}
}

// typingWays gives the way of writing for each place whose text a model reads.
var typingWays = map[string]string{
	"message": lesson.Message, "card": lesson.Edit, "instructions": lesson.Instructions,
	"file name": lesson.Attach, "tool": lesson.DefineTool, "result": lesson.DefineTool, "reason": lesson.Reason,
}

func (s *School) keepToLesson(t *typed) error {
	for _, one := range t.texts {
		if way, read := typingWays[one.Place]; read && t.Visitor.LessonsOnly() {
			if t.Session == nil {
				return server.ErrFreeTalk
			} else if err := s.lessons.AllowsTyping(t.Context(), t.Session, way, *one.Text); err != nil {
				return err
			}
		}
	}
	return nil
}
