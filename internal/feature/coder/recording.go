package coder

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/feature/coder/checkpoint"
)

// reading notes a file's content as the agent saw it.
type reading struct {
	tool.Tool
	agent *agent
}

func (t reading) Run(ctx context.Context, call tool.Call) (string, error) {
	text, err := t.Tool.Run(ctx, call)
	t.agent.see(call.Facts, call.Facts.Read)
	return text, err
}

// writing runs a tool in its turn, between two checkpoints, and reports what changed between them.
type writing struct {
	tool.Tool
	agent *agent
}

func (t writing) InOrder(args json.RawMessage) bool {
	var deferred deferredCall
	return t.Def().Name != callTool || json.Unmarshal(args, &deferred) != nil || !deferred.onlyReads()
}

func (t writing) Run(ctx context.Context, call tool.Call) (text string, err error) {
	if !t.InOrder(call.Args) || t.Def().Name == bash && t.agent.terms().Plan {
		return t.Tool.Run(ctx, call)
	}
	a, activity := t.agent, checkpoint.Activity{Cause: checkpoint.Command}
	switch name := t.Def().Name; name {
	case bash:
		request, _ := shell.Parse(call.Args) // the tool refuses what cannot be read
		targets := shell.TargetsOf(request.Command)
		activity.Named = a.locate(append(targets.Destroyed, targets.Written...))
	case callTool:
		var deferred deferredCall
		if json.Unmarshal(call.Args, &deferred) == nil && deferred.Name != gitTool {
			a.watch.served.Store(true)
		}
	default:
		activity.Cause = checkpoint.Edit
		if target := a.files.Target(name, call.Args); target != "" {
			activity.Named = []string{target}
		}
	}
	err = context.Canceled // if it is stopped before it starts
	done := a.around(ctx, activity, t.Def().Name == bash, func() { text, err = t.Tool.Run(ctx, call) })
	a.report(done, call.Facts)
	if call.Facts.Check && !a.watch.undisturbed(done) {
		call.Facts.Check = false
		done.note += "\n[A background job may have changed files while the check ran, so this run of it does not count.]"
	}
	a.see(call.Facts, call.Facts.Changed)
	return text + done.note, err
}

// checking runs the harness's check between two checkpoints, and again if a background job changed files under it.
type checking struct {
	engine.Hook
	agent *agent
}

func (h checking) Due(v engine.View) *engine.Check {
	const mostRuns = 3
	check := h.Hook.Due(v)
	if check == nil {
		return nil
	}
	run := check.Run
	check.Run = func(ctx context.Context) (outcome engine.Reminder, err error) {
		var autorun []string
		for range mostRuns {
			err = context.Canceled // if it is stopped before it starts
			done := h.agent.around(ctx, checkpoint.Activity{Cause: checkpoint.Check}, true, func() { outcome, err = run(ctx) })
			if err != nil {
				break
			}
			autorun = append(autorun, autorunOf(done.Changes)...)
			slices.Sort(autorun)
			outcome.Text, outcome.Facts.Autorun = outcome.Text+done.note, slices.Compact(slices.Clone(autorun))
			if code := outcome.Facts.ExitCode; h.agent.watch.undisturbed(done) || code == nil || *code != 0 {
				break
			}
		}
		return outcome, err
	}
	return check
}

// recorded is what is known of an activity that has ended.
type recorded struct {
	checkpoint.Activity
	checkpoint.Account
	// withJobs says that something else of the agent's ran beside it.
	withJobs bool
	// note is for the end of its result.
	note string
}

// around calls do between two checkpoints. A failure does not keep the work from being done: the account is then blind,
// and the note says so. sandboxed says that do runs a command, which has no business making a repository with hooks.
func (a *agent) around(ctx context.Context, activity checkpoint.Activity, sandboxed bool, do func()) (done recorded) {
	var journal string
	journal, activity.Branch, activity.Step = a.place()
	sandboxed = sandboxed && !unconfined(a.terms())
	done.withJobs = a.endGap()
	activity, err := a.checkpoints.Begin(ctx, journal, activity)
	// What did not fit is taken out again, or it would leave no room for the work and the session's log.
	if fault.Is(err, fault.NotSaved) || activity.Partial && activity.Cause != checkpoint.Edit {
		a.sweep(ctx)
	}
	if ctx.Err() == nil {
		do()
	}
	ctx = context.WithoutCancel(ctx)
	// Asked first, so that what a job does last lies in this activity or in the gap after it.
	hasBackgroundWork := a.hasBackgroundWork()
	if err == nil {
		done.Activity, done.Account, done.note, err = a.finish(ctx, journal, activity, sandboxed)
	}
	if err != nil {
		done.Blind, done.note = true, fmt.Sprintf("\n[No checkpoint was made, so this cannot be undone: %v]", err)
	} else if done.Partial && done.Cause != checkpoint.Edit {
		done.Blind, done.note = true, "\n[The workspace did not fit in a checkpoint, so only the files that this command names can be restored.]"
	}
	if files := autorunOf(done.Changes); len(files) > 0 {
		done.note += "\n[This changed " + some(files) + ", which the person's own tools run by themselves, outside the sandbox.]"
	}
	if done.withJobs = done.withJobs || hasBackgroundWork; hasBackgroundWork {
		gap := checkpoint.Activity{Cause: checkpoint.Job, Branch: activity.Branch, Step: activity.Step}
		if activity.Cause == checkpoint.Check {
			gap.Cause = checkpoint.Idle
		}
		if !done.Partial {
			gap.Before = done.After
		}
		a.beginGap(journal, gap, sandboxed)
	}
	if fault.Is(err, fault.NotSaved) || (checkpoint.Sweeper{Dir: checkpointsIn(a.Config)}).Due() {
		a.sweep(ctx)
	}
	return done
}

func (a *agent) sweep(ctx context.Context) {
	var owner string
	a.session.Read(func(v engine.View) { owner = v.Session.Owner })
	Sweep(ctx, a.Config, a.Engine, owner)
}

// finish ends an activity and gives its account. The sandbox's own search for a new .git is bounded, and this one is not.
func (ws *sharedWorkspace) finish(ctx context.Context, journal string, activity checkpoint.Activity, sandboxed bool) (_ checkpoint.Activity, account checkpoint.Account, note string, err error) {
	end := func() {
		if activity, err = ws.checkpoints.End(ctx, journal, activity); err == nil {
			account, err = ws.checkpoints.Changes(activity.Span)
		}
	}
	end()
	for _, c := range account.Changes {
		if c.NewRepository && sandboxed {
			folder, file := ws.dir(), filepath.Join(ws.dir(), c.Path)
			for _, further := range ws.further {
				if workspace.Leaves(c.Path) && fspath.Holds(further.Dir(), file) {
					folder = further.Dir()
				}
			}
			note += "\nglassbox: " + sandbox.SetAsideGit(folder, file)
		}
	}
	if note != "" {
		end()
	}
	return activity, account, note, err
}

// place says in whose journal, and where in that session, the step that is running belongs. A sub-agent's work is its parent's.
func (a *agent) place() (journal, branch string, step int) {
	s := cmp.Or(a.parent, a).session
	s.Read(func(v engine.View) { branch, step = v.Session.Active.ID, len(v.Session.Active.Steps) })
	return s.ID(), branch, step
}

// What a card keeps of a command's changes. The checkpoints hold all of them.
const (
	mostChanged = 500
	mostDiff    = 64 << 10
)

// report fills in what changed, unless the tool itself has.
func (ws *sharedWorkspace) report(done recorded, facts *session.Facts) {
	if done.After != "" {
		facts.Checkpoints = []session.CheckpointPair{{Before: string(done.Before), After: string(done.After)}}
	}
	facts.Autorun, facts.MayHaveChanged = autorunOf(done.Changes), done.Blind && done.Cause != checkpoint.Edit
	if len(facts.Changed) > 0 || len(done.Changes) == 0 {
		return
	}
	if facts.Changed = checkpoint.Paths(done.Changes[:min(len(done.Changes), mostChanged)]); len(done.Changes) > mostChanged {
		return
	}
	if facts.Diff, _ = ws.checkpoints.Diff(done.Changes); len(facts.Diff) > mostDiff { // without a diff, the names still show
		// It is cut between lines, since part of a secret would not be masked.
		facts.Diff = facts.Diff[:strings.LastIndexByte(facts.Diff[:mostDiff], '\n')+1] + "[The diff is cut here.]\n"
	}
}

func autorunOf(changes []checkpoint.Change) (paths []string) {
	for _, c := range changes {
		if c.Autorun && len(paths) < mostChanged {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// mostStamps bounds what a command that writes thousands of files adds to its card.
const mostStamps = 100

func (ws *sharedWorkspace) see(facts *session.Facts, paths []string) {
	for _, p := range paths[:min(len(paths), mostStamps)] {
		facts.Seen = append(facts.Seen, ws.stamp(p))
	}
}
