package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// guess judges the failure of a check that only the project's files suggested. The agent answers for
// what it caused, and for a failure that it was asked to mend. In doubt, it caused it.
type guess struct {
	command string
	// settled is the last step at which the edits needed no check, and justPassed says that it had passed since the person spoke.
	settled    int
	justPassed bool
	// task is what the person has said since then.
	task string
}

func guessOf(v engine.View, command string) guess {
	g, spoke, settled := guess{command: command}, false, false
	for c := range past(v, nil) {
		f := c.Did()
		passed := f.Check && succeeded(f)
		if !settled && (passed || f.Waived) {
			g.settled, g.justPassed, settled = c.Metadata.StepNumber, passed && !spoke, true
		}
		if c.Type == session.User && (!settled || !spoke) {
			g.task, spoke = g.task+c.Content+"\n", true
		}
		if settled && spoke {
			break
		}
	}
	return g
}

var testName = lazy.Regexp(`\b(?:test_|Test)(\w+)`)

// asked reports whether mending a failure that was there before is the task. Where the
// edits have mended nothing of it, less is needed to think so: a word about tests, or the name of one that fails.
func (g guess) asked(now, earlier CheckRun) bool {
	task := check.NewText(g.task)
	tests, mending := task.Says("test*|spec|specs|check*|build|suite|CI"), task.Says("fail*|pass*|fix*|mend*|repair*|bug*|green|red|broken")
	named := slices.ContainsFunc(testName().FindAllStringSubmatch(now.Output, 100), func(name []string) bool {
		return task.Says(name[1]) || task.Says(strings.ReplaceAll(name[1], "_", " "))
	})
	return tests && mending || earlier.sameFailure(now) && (tests && !task.Says("add*|write") || mending && named)
}

// thorough gives a form of the check that goes on past its first failure, behind which the agent's own could hide, or "".
func (g guess) thorough() string {
	switch {
	case strings.Contains(g.command, "make test"):
		return strings.Replace(g.command, "make test", "make -i test", 1)
	case strings.Contains(g.command, "pytest"):
		return g.command + " --continue-on-collection-errors"
	case strings.Contains(g.command, "cargo test"):
		return strings.Replace(g.command, "cargo test", "cargo test --no-fail-fast", 1)
	}
	return ""
}

// excuse gives the card that lets the agent finish, if the failure is not its own. Otherwise it gives what the agent is told of that.
func (g guess) excuse(ctx context.Context, r Verification, now CheckRun) (excuse *engine.Reminder, note string) {
	if g.justPassed || now.ExitCode == nil {
		return nil, ""
	}
	earlier, whole := r.Before(ctx, g.command, g.settled), now
	same := now.sameFailure(earlier)
	if command := g.thorough(); same && command != "" {
		whole.Output, whole.ExitCode, _ = r.Run(ctx, command) // without an exit code it is not the same
		if !whole.sameFailure(r.Before(ctx, command, g.settled)) {
			return nil, fmt.Sprintf(" It did so before your edits too, but `%s` shows a failure that is new. Only that one is yours.", command)
		}
	}
	why := "failed in the same way before the agent's edits"
	switch {
	case same && whole.couldNotStart(), earlier.ExitCode == nil && now.notFound():
		why = "cannot start here"
	case same && g.asked(now, earlier):
		return nil, " It failed in the same way before your edits."
	case !same && earlier.ExitCode != nil && *earlier.ExitCode == 0:
		return nil, " It passed before your edits."
	case !same:
		return nil, ""
	}
	return &engine.Reminder{
		Author: verificationAuthor, Offstage: true, Facts: &session.Facts{ExitCode: now.ExitCode, Check: true, Waived: true},
		Text: fmt.Sprintf("The edits were not verified: the check that Glassbox guessed, `%s`, %s. Name the one that must pass with --verify.\n\n%s", g.command, why, now.Output),
	}, ""
}
