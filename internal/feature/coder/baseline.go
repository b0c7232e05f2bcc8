package coder

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/coder/checkpoint"
)

// baselines holds the checks that were run on the files as they had been. Only a check step uses it.
type baselines map[baselineKey]harness.CheckRun

type baselineKey struct {
	command, firstActivity string
}

// checkBefore runs a check on a copy of the workspace as it was before all that the agent did after a step.
// The person's files stay as they are. If it cannot be done, the run has no exit code.
func (a *agent) checkBefore(ctx context.Context, command string, step int) harness.CheckRun {
	var since stretch
	var err error
	a.session.Read(func(v engine.View) {
		since, err = a.after(v, step)
		// Dependencies are not copied, so once the agent has changed them there is no going back.
		since.unrecorded = since.unrecorded || slices.ContainsFunc(v.Session.Active.CardIDs, func(id string) bool {
			c := v.Session.Cards[id]
			return c.Metadata.StepNumber > step && slices.ContainsFunc(c.Did().Changed, checkpoint.InDependencies)
		})
	})
	if err != nil || since.unrecorded || len(since.activities) == 0 || isRemote(a.terms()) || len(a.further) > 0 {
		return harness.CheckRun{}
	}
	first := since.activities[0]
	key := baselineKey{command, first.ID + string(first.Before)}
	if _, known := a.baselines[key]; !known {
		run, err := a.checkCopy(ctx, command, since.activities)
		if err != nil {
			a.Engine.Log.Info("the check was not run on the earlier files", "error", err)
			return harness.CheckRun{}
		}
		a.baselines[key] = run
	}
	return a.baselines[key]
}

func (a *agent) checkCopy(ctx context.Context, command string, since []checkpoint.Activity) (run harness.CheckRun, err error) {
	terms := a.terms()
	box, err := a.sandbox(terms)
	if err != nil {
		return run, err
	}
	dir, err := os.MkdirTemp("", "glassbox-before-")
	if err != nil {
		return run, err
	}
	defer os.RemoveAll(dir)
	in := &sandbox.StandIn{}
	if in.Dir, err = filepath.EvalSymlinks(dir); err != nil {
		return run, err
	} else if in.Shared, err = a.checkpoints.Copy(ctx, since, in.Dir); err != nil {
		return run, err
	}
	sh := shell.New(box, shell.Options{Access: a.access, StandIn: in})
	defer sh.Close()
	limited, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	result, err := sh.Run(limited, command)
	return harness.CheckRun{Output: strings.ReplaceAll(result.Text, in.Dir, a.dir()), ExitCode: &result.ExitCode}, err
}
