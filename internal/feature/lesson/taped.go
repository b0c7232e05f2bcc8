package lesson

import (
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// Tapes names the model that plays a built-in lesson from its tape, or nothing if it has none.
type Tapes func(lessonID string) string

// lastTaped is the highest whose built-in lessons have tapes.
const lastTaped = 2

// live reports whether only a live model can finish the lesson.
func (f *file) live() bool {
	taped := f.builtIn && f.Level <= lastTaped
	return !taped && slices.ContainsFunc(f.Tasks, func(t task) bool {
		return !slices.Contains([]string{doChoose, doWrite, doCell, doMessage, doBranch, doSnapshot}, t.Check.Do)
	})
}

// modelFor is the owner's live model, or else the lesson's tape. It is empty if there is neither.
func (c *Course) modelFor(ctx context.Context, owner string, f *file) string {
	live := c.engine.Models.Default(engine.OnBehalfOf(ctx, owner))
	if live != "" || !f.builtIn || c.Tapes == nil {
		return live
	}
	return c.Tapes(f.ID)
}

// meetsNeeds is true of a model that a provider sells and that calls tools. Only a small one falls short of a built-in lesson.
func (c *Course) meetsNeeds(f *file, modelName string) bool {
	if !f.builtIn || f.Needs == "" || modelName == "" {
		return false
	}
	info := c.engine.Models.Describe(modelName).Info()
	return !info.NoTools && info.Price != nil && info.Price.Output > 0
}

// catchUp gives a session that has no live model the one that its lesson would start with now.
func (c *Course) catchUp(ctx context.Context, owner, lessonID, sessionID string) error {
	f, err := c.find(ctx, lessonID)
	if err != nil {
		return err
	}
	s, err := c.engine.Open(ctx, owner, sessionID)
	if err != nil {
		return err
	}
	defer s.Release()
	name := c.modelFor(ctx, owner, f)
	err = s.Record(ctx, engine.When{}, func(v engine.View) (engine.Effect, error) {
		settings := v.Session.Active.Setup.Settings
		if was := settings.SelectedModel; name == "" || name == was || was != "" && !model.IsRecording(was) {
			return engine.Events()
		}
		settings.SelectedModel = name
		return engine.Events(&session.SettingsChanged{Settings: settings})
	})
	if fault.Is(err, fault.Busy) {
		return nil
	}
	return err
}

// PutBack leads a session that plays from a recording back onto it. The context, instructions and settings
// become what they were at the last step that was played, or at the start. Other cards stay offstage.
type PutBack struct{}

func (PutBack) CommandType() string { return "lesson:put-back" }

func putBack(_ context.Context, v engine.View, _ PutBack) (engine.Effect, error) {
	b := v.Session.Active
	if !model.IsRecording(b.Setup.SelectedModel) {
		return engine.Effect{}, fault.New(fault.BadRequest, "This session does not play from a recording, so its cards can stay as they are.")
	}
	// The events that made the session were stored at one time.
	made := 1
	for made < len(v.Log) && v.Log[made].At == v.Log[0].At {
		made++
	}
	start, err := session.Fold(v.Session.ID, v.Log[:made])
	if err != nil {
		return engine.Effect{}, err
	}
	to := lastOnTape(session.Point{Context: start.Active.Context, Setup: start.Active.Setup}, b.Steps)
	to.Setup.SelectedModel = b.Setup.SelectedModel
	return engine.Events(
		&session.InstructionsChanged{Instructions: to.Setup.Instructions},
		&session.SettingsChanged{Settings: to.Setup.Settings},
		session.ChangeContext(b.Context, to.Context))
}

// lastOnTape keeps an answer in context only while Retry can take it away. Otherwise Continue must have something to answer.
func lastOnTape(to session.Point, steps []*session.Step) session.Point {
	for _, step := range steps {
		take := step.Take()
		switch {
		case step.UndoneAt != 0 || take.Status != session.Done:
		case step.Kind == session.ModelStep && model.IsRecording(take.Model):
			to = take.Input
			if step.Number == len(steps) || steps[step.Number].Kind == session.ToolsStep {
				to.Context = slices.Concat(to.Context, take.Staged)
			}
		case step.Kind == session.ToolsStep && !slices.ContainsFunc(take.CallIDs, func(id string) bool { return !slices.Contains(to.Context, id) }):
			to.Context = slices.Concat(to.Context, take.Staged)
		}
	}
	return to
}
