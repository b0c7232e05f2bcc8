package coder

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/checkpoint"
)

func checkpointsIn(cfg *config.Config) string { return filepath.Join(cfg.DataDir, "checkpoints") }

func spanOf(p session.CheckpointPair) checkpoint.Span {
	return checkpoint.Span{Before: checkpoint.ID(p.Before), After: checkpoint.ID(p.After)}
}

func pairOf(s checkpoint.Span) session.CheckpointPair {
	return session.CheckpointPair{Before: string(s.Before), After: string(s.After)}
}

// activities lists, oldest first, all that could have changed files on the active branch.
// Results that the journal lacks, as a sub-agent's own do, speak for themselves.
func (ws *sharedWorkspace) activities(v engine.View) ([]checkpoint.Activity, error) {
	// inherited is the last step that the branch has of each of its forebears.
	active := v.Session.Active
	inherited := map[string]int{active.ID: len(active.Steps) + 1}
	for branch := active; branch.ParentID != ""; branch = v.Session.Branch(branch.ParentID) {
		inherited[branch.ParentID] = min(branch.ForkStep, inherited[branch.ID])
	}
	all, err := ws.checkpoints.Journal(v.Session.ID)
	journaled := map[checkpoint.Span]bool{}
	all = slices.DeleteFunc(all, func(a checkpoint.Activity) bool {
		last, ok := inherited[a.Branch]
		journaled[a.Span] = journaled[a.Span] || a.Branch != ""
		return !ok || a.Step > last
	})
	for _, c := range v.Session.Lookup(active.CardIDs) {
		for _, pair := range c.Did().Checkpoints {
			if c.Type != session.ToolResult || journaled[spanOf(pair)] || pair.Before == pair.After {
				continue
			}
			a := checkpoint.Activity{Span: spanOf(pair), Cause: checkpoint.Command, Step: c.Metadata.StepNumber}
			if name := c.Metadata.ToolName; name == writeFile || name == editFile {
				a.Named = c.Did().Changed
			}
			all = append(all, a)
		}
	}
	slices.SortStableFunc(all, func(x, y checkpoint.Activity) int { return cmp.Compare(x.Step, y.Step) })
	return all, err
}

// stretch is the part of a branch that follows a step.
type stretch struct {
	activities []checkpoint.Activity
	// unrecorded says that a call in it has no checkpoints.
	unrecorded bool
}

func (ws *sharedWorkspace) after(v engine.View, kept int) (s stretch, err error) {
	s.activities, err = ws.activities(v)
	s.activities = slices.DeleteFunc(s.activities, func(a checkpoint.Activity) bool { return a.Step <= kept })
	s.unrecorded = slices.ContainsFunc(v.Session.Lookup(v.Session.Active.CardIDs), func(c *session.Card) bool {
		f := c.Did()
		return c.Type == session.ToolResult && c.Metadata.StepNumber > kept && len(f.Checkpoints) == 0 && (f.MayHaveChanged || len(f.Changed) > 0)
	})
	return s, err
}

// notes say what the list of files does not.
func (s stretch) notes(account checkpoint.Account) []string {
	notes := []string{}
	var first, last string
	moved := false
	for _, a := range s.activities {
		if a.HeadAfter != "" && a.HeadBefore != a.HeadAfter {
			if last = a.HeadAfter; !moved {
				first, moved = a.HeadBefore, true
			}
		}
		s.unrecorded = s.unrecorded || a.Partial && a.Cause == checkpoint.Command
	}
	if last != first {
		note := fmt.Sprintf("The commit %.7s remains: undo changes files, and never git's history.", last)
		if first != "" {
			note += fmt.Sprintf(" Before these steps git was at %.7s.", first)
		}
		notes = append(notes, note)
	}
	if s.unrecorded {
		notes = append(notes, "A checkpoint could not be saved for some of these steps, so not all that they changed is listed or can be undone.")
	}
	if account.Blind {
		notes = append(notes, "The workspace has too many files for all to be looked at, so others may have changed too.")
	}
	if account.Lost > 0 {
		notes = append(notes, "The checkpoints of some of these steps are gone, so what they changed is not listed and cannot be undone.")
	}
	return notes
}

var doubts = map[checkpoint.Doubt]string{
	checkpoint.Meanwhile: "may be yours: it changed while a command ran",
	checkpoint.Unwatched: "may be yours: it changed after the agent had stopped",
	checkpoint.Edited:    "holds edits that are not the agent's",
}

// Changes lists all that a session's active branch did to the files, with a diff.
func (c *Coder) Changes(ctx context.Context, s *engine.Session) (Changes, error) {
	return c.changesAfter(ctx, s, true, func(engine.View) (int, error) { return 0, nil })
}

// PreviewUndo lists what agent:undo would take back.
func (c *Coder) PreviewUndo(ctx context.Context, s *engine.Session, fromStep *int) (Changes, error) {
	return c.changesAfter(ctx, s, false, func(v engine.View) (int, error) { return lastKept(v, fromStep) })
}

func (c *Coder) changesAfter(ctx context.Context, s *engine.Session, withDiff bool, step func(engine.View) (int, error)) (Changes, error) {
	out := Changes{Files: []FileChange{}, Notes: []string{}}
	var dir string
	var bounds session.Bounds
	s.Read(func(v engine.View) {
		if w := v.Session.Workspace; w != nil {
			dir, bounds = w.Dir, w.Bounds
		}
	})
	if dir == "" {
		return out, nil
	}
	ws, err := c.acquireWorkspace(dir, bounds)
	if err != nil {
		return out, err
	}
	defer c.releaseWorkspace(ws)
	c.mu.Lock()
	a := c.agents[s.ID()]
	c.mu.Unlock()
	var later stretch
	s.Read(func(v engine.View) {
		var kept int
		if kept, err = step(v); err == nil {
			later, err = ws.after(v, kept)
		}
	})
	if err != nil {
		return out, err
	}
	var account checkpoint.Account
	if len(later.activities) > 0 {
		if account, err = ws.checkpoints.Preview(ctx, later.activities); err != nil {
			return out, err
		}
	}
	for _, f := range account.Changes {
		out.Files = append(out.Files, FileChange{
			Path: f.Path, Kind: FileChangeKind(f.Kind), Files: f.Files, Ignored: f.Ignored, Autorun: f.Autorun,
			Doubt: doubts[f.Doubt], Conflict: f.Doubt >= checkpoint.Unwatched && f.Stays == "", Stays: f.Stays,
		})
	}
	if out.Notes = later.notes(account); withDiff {
		out.Diff, err = ws.checkpoints.Diff(account.Changes)
		masker := s.Masker()
		masker.Refresh()
		out.Diff = masker.Mask(out.Diff)
	} else if a != nil && len(a.jobs()) > 0 {
		out.Notes = append(out.Notes, "Undo stops the agent's background jobs.")
	}
	return out, err
}

// some lists the first few names.
func some(names []string) string {
	const most = 50
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// Sweep removes the checkpoints of deleted sessions, and the oldest of the rest when they are too many.
// A failure costs only room, so it is logged.
func Sweep(ctx context.Context, cfg *config.Config, e *engine.Engine, owner string, deleted ...string) {
	sweeper := checkpoint.Sweeper{Dir: checkpointsIn(cfg), Keep: checkpoint.MostKept, Unjournaled: func() (map[string][]checkpoint.Activity, error) {
		return spansOnCards(ctx, e, owner)
	}}
	if err := sweeper.Sweep(deleted...); err != nil {
		e.Log.Warn("old checkpoints were not removed", "error", err)
	}
}

func spansOnCards(ctx context.Context, e *engine.Engine, owner string) (map[string][]checkpoint.Activity, error) {
	sessions, err := e.List(ctx, owner, "")
	spans := map[string][]checkpoint.Activity{}
	for _, summary := range sessions {
		if summary.Workspace == "" {
			continue
		}
		s, err := e.Open(ctx, owner, summary.SessionID)
		if fault.Is(err, fault.NotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		s.Read(func(v engine.View) {
			for _, c := range v.Session.Cards {
				for _, pair := range c.Did().Checkpoints {
					spans[s.ID()] = append(spans[s.ID()], checkpoint.Activity{Span: spanOf(pair), Time: c.Timestamp * 1e6})
				}
			}
		})
		s.Release()
	}
	return spans, err
}
