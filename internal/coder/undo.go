package coder

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/coder/checkpoint"
	"glassbox/internal/engine"
	"glassbox/internal/fault"
	"glassbox/internal/harness"
	"glassbox/internal/session"
	"glassbox/internal/wire"
)

// What a card keeps of a command's changes. The checkpoints hold all of them.
const (
	mostChanged = 500
	mostDiff    = 64 << 10
)

// around calls do between two checkpoints and fills in facts. target is a path to record even if
// it is ignored. A failure does not keep the work from being done, and the note says so.
func (b *bench) around(ctx context.Context, target string, facts *session.Facts, do func()) (note string) {
	var include []string
	if target != "" {
		include = append(include, target)
	}
	store, err := b.checkpoints()
	var before, after checkpoint.ID
	if err == nil {
		before, err = store.Record(ctx, include...)
	}
	if ctx.Err() == nil {
		do()
	}
	if err == nil {
		after, err = store.Record(context.WithoutCancel(ctx))
	}
	if err == nil {
		facts.Checkpoints = []session.CheckpointPair{{Before: string(before), After: string(after)}}
		err = report(store, before, after, facts)
	}
	if err != nil {
		return fmt.Sprintf("\n[No checkpoint was made, so this cannot be undone: %v]", err)
	}
	return ""
}

// report lists what changed, unless the tool itself has.
func report(store *checkpoint.Store, before, after checkpoint.ID, facts *session.Facts) error {
	if before == after || len(facts.Changed) > 0 {
		return nil
	}
	changes, err := store.Changes(before, after)
	for _, c := range changes {
		if !litter(c.Path) && len(facts.Changed) < mostChanged {
			facts.Changed = append(facts.Changed, c.Path)
		}
	}
	if err != nil || len(facts.Changed) == 0 || len(changes) > mostChanged {
		return err
	}
	if facts.Diff, err = store.Diff(before, after); len(facts.Diff) > mostDiff {
		// It is cut between lines, since part of a secret would not be masked.
		facts.Diff = facts.Diff[:strings.LastIndexByte(facts.Diff[:mostDiff], '\n')+1] + "[The diff is cut here.]\n"
	}
	return err
}

func spansOf(cards []*session.Card) (spans []checkpoint.Span) {
	for _, c := range cards {
		for _, s := range c.Did().Checkpoints {
			if c.Type == session.ToolResult && s.Before != s.After {
				spans = append(spans, checkpoint.Span{Before: checkpoint.ID(s.Before), After: checkpoint.ID(s.After)})
			}
		}
	}
	return spans
}

// undo goes back to a step, or to before the person's last message: it takes back
// what later steps did to the files, and forks there. The old branch stays whole.
func (a *agent) undo(ctx context.Context, v engine.View, cmd wire.Command) (engine.Effect, error) {
	b := v.Session.Active
	kept := -1
	for i, step := range b.Steps {
		if step.Kind == session.MessageStep {
			kept = i
		}
	}
	if cmd.FromStep != nil {
		kept = *cmd.FromStep
	}
	switch {
	case kept < 0 && cmd.FromStep == nil:
		return engine.Effect{}, fault.New(fault.BadRequest, "There is nothing to undo yet.")
	case kept < 0 || kept >= len(b.Steps):
		return engine.Effect{}, fault.New(fault.NotFound, "There is nothing after step %d to undo.", kept)
	}
	var later []string
	for _, step := range b.Steps[kept:] {
		for _, take := range step.Takes {
			later = append(later, take.CardIDs...)
		}
	}
	outcome, err := a.takeBack(ctx, spansOf(v.Session.Lookup(later)), cmd.Force)
	if err != nil {
		return engine.Effect{}, err
	}

	notice := engine.Reminder{Author: "undo", Offstage: true, Facts: &session.Facts{}}
	notice.Text = fmt.Sprintf("Went back to before step %d, on a new branch. Files restored: %s.", kept+1, cmp.Or(strings.Join(outcome.Restored, ", "), "none"))
	for _, skip := range outcome.Skipped {
		notice.Text += fmt.Sprintf("\nNot restored: %s %s", skip.Path, skip.Reason)
	}
	if s := outcome.Span; s.Before != s.After {
		notice.Facts.Checkpoints = []session.CheckpointPair{{Before: string(s.Before), After: string(s.After)}}
	}
	fork := engine.Fork(v.Session, fmt.Sprintf("before step %d", kept+1), &kept)
	// The person's choice of model and pace is no part of what is undone.
	return engine.Effect{Events: []session.Body{fork, &session.SettingsChanged{Settings: b.Setup.Settings}}, Reminders: append(replan(v, kept), notice)}, nil
}

// replan repeats the notice of plan mode if it came after the point of return, since the terms stay as they are.
func replan(v engine.View, kept int) []engine.Reminder {
	b, from := v.Session.Active, 0
	if kept > 0 {
		from = b.Steps[kept-1].After.Cards
	}
	if slices.ContainsFunc(v.Session.Lookup(b.CardIDs[from:]), func(c *session.Card) bool { return c.Metadata.Author == harness.PlanAuthor }) {
		return []engine.Reminder{harness.PlanNotice(v.Session.Workspace.Plan)}
	}
	return nil
}

func (b *bench) takeBack(ctx context.Context, spans []checkpoint.Span, force bool) (outcome checkpoint.Outcome, err error) {
	if len(spans) == 0 {
		return outcome, nil
	}
	store, err := b.checkpoints()
	if err == nil {
		outcome, err = store.UndoSteps(context.WithoutCancel(ctx), spans, force)
	}
	switch {
	case err != nil:
		return outcome, fault.New(fault.UnreadableFile, "The files could not be restored: %v", err).Because(err)
	case len(outcome.Conflicts) > 0 && !force:
		return outcome, fault.New(fault.EditedSince, "Nothing was undone, because these files have been changed since, and not by the agent: %s.", strings.Join(outcome.Conflicts, ", "))
	}
	return outcome, nil
}

// Diff gives the changes to a session's workspace since just before its branch first changed a file.
func (c *Coder) Diff(ctx context.Context, s *engine.Session) (string, error) {
	var spans []checkpoint.Span
	var w *session.Workspace
	s.Read(func(v engine.View) {
		w, spans = v.Session.Workspace, spansOf(v.Session.Lookup(v.Session.Active.CardIDs))
	})
	if w == nil || len(spans) == 0 {
		return "", nil
	}
	b, err := c.takeBench(w.Dir)
	if err != nil {
		return "", err
	}
	defer c.leaveBench(b)
	store, err := b.checkpoints()
	if err != nil {
		return "", err
	}
	now, err := store.Record(ctx)
	if err != nil {
		return "", err
	}
	diff, err := store.Diff(spans[0].Before, now)
	masker := s.Masker()
	masker.Refresh()
	return masker.Mask(diff), err
}
