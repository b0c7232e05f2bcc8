package coder

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/checkpoint"
)

// The authors of the cards that say what an undo and a redo did.
const (
	UndoAuthor = "undo"
	RedoAuthor = "redo"
)

// OpenForUndo opens an earlier session on its own terms, with no model or sandbox. One that is named may be
// of any folder, and one whose folder has moved to the Launch's follows it. The caller releases it.
func (c *Coder) OpenForUndo(ctx context.Context, l Launch) (*engine.Session, error) {
	ws, err := c.acquireWorkspace(l.Dir, session.Bounds{})
	if err != nil {
		return nil, err
	}
	defer c.releaseWorkspace(ws)
	all, err := c.LastUsedFirst(ctx, l.Owner)
	if err != nil {
		return nil, err
	}
	for _, s := range all {
		if s.SessionID == l.SessionID && !vacated(s.Workspace, ws.dir()) && !slices.Contains(c.knownPaths(ws.dir()), s.Workspace) {
			return c.Engine.Open(ctx, l.Owner, s.SessionID)
		}
	}
	o := &Opened{}
	if _, err = c.earlier(ctx, ws, l, o); l.Latest && fault.Is(err, fault.NotFound) || err == nil && o.Session == nil {
		return nil, fault.New(fault.NotFound, "There is no session in %s. Go to the agent's folder, or give an id: glassbox sessions lists them.", ws.dir())
	} else if err != nil {
		return nil, err
	}
	if err = c.move(ctx, ws, l, o); err != nil {
		o.Release()
		return nil, err
	}
	return o.Session, nil
}

// LastUndone gives the session that holds a folder's latest undo that has not been redone, or "" if there is none.
func (c *Coder) LastUndone(ctx context.Context, owner, dir string) (id string, err error) {
	sessions, err := c.Sessions(ctx, owner, dir)
	if err != nil {
		return "", err
	}
	var latest int64
	for _, summary := range sessions {
		if summary.UpdatedAt < latest {
			break
		}
		s, err := c.Engine.Open(ctx, owner, summary.SessionID)
		if err != nil {
			return "", err
		}
		s.Read(func(v engine.View) {
			if _, card := lastUndo(v.Session); card != nil && card.Timestamp > latest {
				id, latest = summary.SessionID, card.Timestamp
			}
		})
		s.Release()
	}
	return id, nil
}

// lastKept is the step that an undo goes back to: the one given, or else the one before the person's last message, or their last command that changed files.
func lastKept(v engine.View, fromStep *int) (int, error) {
	steps, kept := v.Session.Active.Steps, -1
	for i, step := range steps {
		if step.Kind == session.MessageStep || changedByHand(v.Session, step) {
			kept = i
		}
	}
	if fromStep != nil {
		kept = *fromStep
	}
	switch {
	case kept < 0 && fromStep == nil:
		return 0, fault.New(fault.BadRequest, "There is nothing to undo yet.")
	case kept < 0 || kept >= len(steps):
		return 0, fault.New(fault.NotFound, "There is nothing after step %d to undo.", kept)
	}
	return kept, nil
}

// Undo takes back what a coding session's later steps did to the files, and forks there. The old branch stays whole.
type Undo struct {
	// FromStep is the last step to keep. Without it, that is the one before the last message.
	FromStep *int `json:"fromStep,omitempty"`
	// Force also overwrites the person's own later edits, which otherwise give edited_since.
	Force bool `json:"force,omitempty"`
	// Keep are the files and folders to leave as they are.
	Keep []string `json:"keep,omitempty"`
}

func (Undo) CommandType() string { return "agent:undo" }

func (a *agent) undo(ctx context.Context, v engine.View, cmd Undo) (engine.Effect, error) {
	kept, err := lastKept(v, cmd.FromStep)
	if err != nil {
		return engine.Effect{}, err
	}
	reminders, choice := repeatPlanNotice(v, kept), checkpoint.Choice{Keep: cmd.Keep, Force: cmd.Force, Trial: true}
	// A job would write over what is restored, but an undo that is refused must not cost it.
	if len(a.jobs()) > 0 {
		if _, _, err := a.takeBack(ctx, v, kept, choice); err != nil {
			return engine.Effect{}, err
		}
		reminders = append(reminders, engine.Reminder{Author: changesAuthor, Text: "The person took back some steps, which stopped all background jobs."})
	}
	a.subagents.stop()
	a.watch.served.Store(false)
	a.stopJobs()
	choice.Trial = false
	outcome, notes, err := a.takeBack(ctx, v, kept, choice)
	if err != nil {
		return engine.Effect{}, err
	}

	notice := engine.Reminder{Author: UndoAuthor, Offstage: true, Facts: &session.Facts{}}
	notice.Text = fmt.Sprintf("Went back to before step %d, on a new branch. %s", kept+1, written("restored", outcome.Restored))
	if unsure := slices.DeleteFunc(outcome.Restored, func(c checkpoint.Change) bool { return c.Doubt == checkpoint.Certain }); len(unsure) > 0 {
		notice.Text += "\nThese may have held work of yours, which redo brings back: " + some(checkpoint.Paths(unsure)) + "."
	}
	if len(outcome.Kept) > 0 {
		notice.Text += "\nLeft as they are: " + some(checkpoint.Paths(outcome.Kept)) + "."
	}
	if len(outcome.Copies) > 0 {
		notice.Text += "\nWhat you saved in the middle of a step is beside each file: " + some(outcome.Copies) + "."
	}
	notice.Text += notRestored(outcome)
	for _, note := range notes {
		notice.Text += "\n" + note
	}
	// No check has seen the files as they now are.
	notice.Facts.MayHaveChanged = len(outcome.Kept)+len(outcome.Stayed) > 0
	if s := outcome.Span; s.Before != s.After {
		notice.Facts.Checkpoints = []session.CheckpointPair{pairOf(s)}
	}
	fork := engine.Fork(v.Session, fmt.Sprintf("before step %d", kept+1), &kept)
	// The person's choice of model and pace is no part of what is undone.
	return engine.Effect{Events: []session.Body{fork, &session.SettingsChanged{Settings: v.Session.Active.Setup.Settings}}, Reminders: append(reminders, notice)}, nil
}

// written tells the files that were put back from those that were deleted.
func written(verb string, takenBack []checkpoint.Change) string {
	var back, deleted, sentences []string
	for _, c := range takenBack {
		if c.Kind == checkpoint.Added {
			deleted = append(deleted, c.Path)
		} else {
			back = append(back, c.Path)
		}
	}
	if len(back) > 0 || len(deleted) == 0 {
		sentences = append(sentences, "Files "+verb+": "+some(back)+".")
	}
	if len(deleted) > 0 {
		sentences = append(sentences, "Files deleted: "+some(deleted)+".")
	}
	return strings.Join(sentences, " ")
}

func notRestored(outcome checkpoint.Outcome) (text string) {
	const most = 20
	for _, c := range outcome.Stayed[:min(len(outcome.Stayed), most)] {
		text += fmt.Sprintf("\nNot restored: %s %s", c.Path, c.Stays)
	}
	if len(outcome.Stayed) > most {
		text += "\nNor these: " + some(checkpoint.Paths(outcome.Stayed[most:]))
	}
	return text
}

// repeatPlanNotice repeats the notice of plan mode if it came after the point of return, since the terms stay as they are.
func repeatPlanNotice(v engine.View, kept int) []engine.Reminder {
	b, from := v.Session.Active, 0
	if kept > 0 {
		from = b.Steps[kept-1].After.Cards
	}
	if slices.ContainsFunc(v.Session.Lookup(b.CardIDs[from:]), func(c *session.Card) bool { return c.Metadata.Author == harness.PlanAuthor }) {
		return []engine.Reminder{harness.PlanNotice(v.Session.Workspace.Terms)}
	}
	return nil
}

func (a *agent) takeBack(ctx context.Context, v engine.View, kept int, choice checkpoint.Choice) (outcome checkpoint.Outcome, notes []string, err error) {
	later, err := a.after(v, kept)
	if err == nil && len(later.activities)+len(choice.Keep) > 0 {
		outcome, err = a.checkpoints.Undo(context.WithoutCancel(ctx), v.Session.ID, later.activities, choice)
	}
	if err == nil && len(outcome.Conflicts) > 0 {
		return outcome, nil, fault.New(fault.EditedSince, "Nothing was undone, because these files have been changed since, and perhaps not by the agent: %s.", some(outcome.Conflicts))
	}
	return outcome, later.notes(checkpoint.Account{Blind: outcome.Blind}), notRestorable(err)
}

func notRestorable(err error) error {
	if err == nil || fault.Is(err, fault.BadRequest) {
		return err
	}
	return fault.New(fault.UnreadableFile, "The files could not be restored: %v", err).Because(err)
}

// lastUndo finds the latest undo that has not been redone: the branch that it began, and its card.
func lastUndo(s *session.Session) (*session.Branch, *session.Card) {
	redone := map[string]bool{}
	for _, c := range s.Cards {
		redone[c.Did().Redoes] = true
	}
	for _, b := range slices.Backward(s.Branches) {
		for _, c := range s.Lookup(b.CardIDs[b.ForkPoint.Cards:]) {
			if c.Type == session.Reminder && c.Metadata.Author == UndoAuthor && !redone[b.ID] {
				return b, c
			}
		}
	}
	return nil, nil
}

// Redo brings back what the last undo overwrote or deleted. If no step has been taken since, it returns to the branch that the undo left.
type Redo struct{}

func (Redo) CommandType() string { return "agent:redo" }

func (a *agent) redo(ctx context.Context, v engine.View, _ Redo) (e engine.Effect, err error) {
	branch, card := lastUndo(v.Session)
	if branch == nil {
		return e, fault.New(fault.BadRequest, "There is no undo to take back.")
	}
	active := v.Session.Active
	returns := branch == active && len(active.Steps) == active.ForkStep
	var outcome checkpoint.Outcome
	if pairs := card.Did().Checkpoints; len(pairs) > 0 {
		var as checkpoint.Activity
		if !returns {
			as.Branch, as.Step = active.ID, len(active.Steps)
		}
		a.endGap()
		outcome, err = a.checkpoints.Redo(context.WithoutCancel(ctx), v.Session.ID, spanOf(pairs[0]), as)
		a.splitGap(v, checkpoint.Idle, len(active.Steps))
		if err != nil {
			return e, notRestorable(err)
		}
	}
	restored := checkpoint.Paths(outcome.Restored)
	notice := engine.Reminder{Author: RedoAuthor, Offstage: true, Facts: &session.Facts{Redoes: branch.ID, Autorun: autorunOf(outcome.Restored)}}
	notice.Text = "Took back the last undo. " + written("brought back", outcome.Restored)
	if len(outcome.Kept) > 0 {
		notice.Text += "\nChanged again since, and left as they are: " + some(checkpoint.Paths(outcome.Kept)) + "."
	}
	if len(outcome.Copies) > 0 {
		notice.Text += " Their versions from before the undo are beside them: " + some(outcome.Copies) + "."
	}
	if notice.Text += notRestored(outcome); returns {
		e.Events = []session.Body{&session.BranchSwitched{ID: branch.ParentID}}
	} else {
		notice.Facts.Changed = restored[:min(len(restored), mostChanged)]
	}
	e.Reminders = []engine.Reminder{notice}
	return e, nil
}
