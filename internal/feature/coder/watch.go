package coder

import (
	"context"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"glassbox/internal/agent/harness"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/checkpoint"
)

const changesAuthor = "changes"

// watch accounts for the gaps between calls, while a background job or an MCP server could change files.
type watch struct {
	// served says that an MCP server was called in this turn. It may go on working after it has answered.
	served atomic.Bool

	// mu guards what follows. It may be taken under the session's lock, never the reverse.
	mu  sync.Mutex
	gap *gap
	// missed says that a gap could not be recorded.
	missed bool
	// byChecks and byJobs are the files that each has been seen to write.
	byChecks, byJobs map[string]bool
}

type gap struct {
	checkpoint.Activity
	journal   string
	sandboxed bool
}

func (a *agent) jobs() []<-chan struct{} {
	a.shells.mu.Lock()
	defer a.shells.mu.Unlock()
	if a.shells.current == nil {
		return nil
	}
	return a.shells.current.Jobs()
}

// hasBackgroundWork reports whether files could change with no call running.
func (a *agent) hasBackgroundWork() bool { return a.watch.served.Load() || len(a.jobs()) > 0 }

// beginGap records from now until endGap, or until the jobs have ended.
func (a *agent) beginGap(journal string, activity checkpoint.Activity, sandboxed bool) {
	w, jobs := &a.watch, a.jobs()
	w.mu.Lock()
	defer w.mu.Unlock()
	activity, err := a.checkpoints.Begin(context.Background(), journal, activity)
	if err != nil {
		w.missed = true
		return
	}
	g := &gap{activity, journal, sandboxed}
	if w.gap = g; w.served.Load() {
		return
	}
	go func() {
		for _, ended := range jobs {
			<-ended
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.gap == g {
			a.endGapLocked()
		}
	}()
}

// endGap reports whether there was one.
func (a *agent) endGap() bool {
	a.watch.mu.Lock()
	defer a.watch.mu.Unlock()
	open := a.watch.gap != nil
	a.endGapLocked()
	return open
}

func (a *agent) endGapLocked() (ended checkpoint.ID) {
	g := a.watch.gap
	if g == nil {
		return ""
	}
	activity, _, _, err := a.finish(context.Background(), g.journal, g.Activity, g.sandboxed && g.Cause != checkpoint.Idle)
	a.watch.gap, a.watch.missed = nil, a.watch.missed || err != nil
	return activity.After
}

// splitGap ends a gap and, if there is still need, begins the next at the given step.
func (a *agent) splitGap(v engine.View, cause checkpoint.Cause, step int) {
	hasBackgroundWork := a.hasBackgroundWork()
	a.watch.mu.Lock()
	next := checkpoint.Activity{Span: checkpoint.Span{Before: a.endGapLocked()}, Cause: cause, Branch: v.Session.Active.ID, Step: step}
	a.watch.mu.Unlock()
	if hasBackgroundWork {
		a.beginGap(v.Session.ID, next, !unconfined(v.Session.Workspace.Terms))
	}
}

// stopJobs ends the background jobs, and records what they did last.
func (a *agent) stopJobs() {
	a.shells.close()
	a.endGap()
}

// undisturbed reports whether a run of the check judged the files as they are now. Its own output
// cannot be told from a job's, so beside a job it counts once it has changed only what an earlier run changed.
func (w *watch) undisturbed(run recorded) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	isNew := false
	for _, c := range run.Changes {
		isNew = !isOutput(c) && !seenBefore(&w.byChecks, c.Path) || isNew
	}
	return !isNew || !run.withJobs
}

func isOutput(c checkpoint.Change) bool { return c.Ignored || path.Ext(c.Path) == ".log" }

func seenBefore(set *map[string]bool, name string) bool {
	if *set == nil {
		*set = map[string]bool{}
	}
	seen := (*set)[name]
	(*set)[name] = true
	return seen
}

// betweenTurns keeps the journal in step with the conversation.
type betweenTurns struct {
	engine.NoHook
	agent *agent
}

// BeforeMessage implements engine.Hook. It ends what a killed process left open, so that the person's later work is no part of that.
func (h betweenTurns) BeforeMessage(v engine.View) []engine.Reminder {
	a := h.agent
	a.checkpoints.Refresh()
	a.splitGap(v, checkpoint.Job, len(v.Session.Active.Steps)+1)
	if !a.hasBackgroundWork() && len(a.subagents.unheard()) == 0 {
		activities, _ := a.checkpoints.Journal(v.Session.ID) // what stays open counts as a change
		for _, open := range activities {
			if open.After == "" {
				open.Cause = checkpoint.Interrupted
				_, _ = a.checkpoints.End(context.Background(), v.Session.ID, open)
			}
		}
	}
	return nil
}

// lateChanges is a harness.Verification.Late. It reads the journal, so it also knows what an earlier process's jobs did last.
func (a *agent) lateChanges(v engine.View) []engine.Reminder {
	b, w := v.Session.Active, &a.watch
	w.served.Store(false)
	a.splitGap(v, checkpoint.Idle, len(b.Steps))
	activities, err := a.activities(v)

	w.mu.Lock()
	defer w.mu.Unlock()
	facts := &session.Facts{MayHaveChanged: err != nil || w.missed}
	w.missed = false
	told, since := toldOf(v)
	for _, activity := range activities {
		inGap := activity.Cause == checkpoint.Job || activity.Cause == checkpoint.Idle
		verified := activity.Step < since || activity.Step == since && !inGap
		hasCard := activity.Cause == checkpoint.Check || activity.Cause == checkpoint.Redone || told[activity.Span]
		if verified || hasCard || w.gap != nil && activity.ID == w.gap.ID {
			continue
		}
		account, err := a.checkpoints.Changes(activity.Span)
		// Or a job that outlives every check would call for another for ever. The same goes for its log.
		facts.MayHaveChanged = facts.MayHaveChanged || err != nil || account.Blind && activity.Step > since
		account.Changes = slices.DeleteFunc(account.Changes, func(c checkpoint.Change) bool {
			return inGap && isOutput(c) && !c.Autorun && seenBefore(&w.byJobs, c.Path)
		})
		facts.Changed, facts.Autorun = append(facts.Changed, checkpoint.Paths(account.Changes)...), append(facts.Autorun, autorunOf(account.Changes)...)
		if activity.After != "" {
			facts.Checkpoints = append(facts.Checkpoints, pairOf(activity.Span))
		}
	}
	slices.Sort(facts.Changed)
	facts.Changed = slices.Compact(facts.Changed)
	notice := engine.Reminder{Author: changesAuthor, Facts: facts, Offstage: true, Text: "Changed between calls, as by a background job: " + some(facts.Changed) + "."}
	switch facts.Changed = facts.Changed[:min(len(facts.Changed), mostChanged)]; {
	case len(facts.Changed) > 0:
	case facts.MayHaveChanged && !harness.Unverified(v):
		notice.Text = "Glassbox could not tell whether files changed between calls, so it assumes that they did."
	default:
		return nil
	}
	return []engine.Reminder{notice}
}

// toldOf gives the step at which the check last passed or was waived, and the spans that cards have told of since.
func toldOf(v engine.View) (told map[checkpoint.Span]bool, since int) {
	told = map[checkpoint.Span]bool{}
	verified := false
	for _, id := range slices.Backward(v.Session.Active.CardIDs) {
		c := v.Session.Cards[id]
		f := c.Did()
		if verified = verified || f.Waived || f.Check && f.ExitCode != nil && *f.ExitCode == 0; verified && c.Metadata.StepNumber > 0 {
			return told, c.Metadata.StepNumber
		}
		for _, pair := range f.Checkpoints {
			told[spanOf(pair)] = true
		}
	}
	return told, 0
}
