package harness

import (
	"context"
	"fmt"

	"glassbox/internal/check"
	"glassbox/internal/engine"
	"glassbox/internal/session"
)

// guess judges the failure of a check that only the project's files suggested. The agent answers for
// what it caused, and for a failure that it was asked to mend. In doubt, it caused it.
type guess struct {
	command string
	// settled is the last step at which the edits needed no check, and justPassed says that it had passed since the person spoke.
	settled    int
	justPassed bool
	// asked says that the person spoke of making tests pass.
	asked bool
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
			text := check.NewText(c.Content)
			g.asked = g.asked || text.Says("test*|spec|specs|check*|build|suite|CI") && text.Says("fail*|pass*|fix*|mend*|green|red|broken")
			spoke = true
		}
		if settled && spoke {
			break
		}
	}
	return g
}

// excuse gives the card that lets the agent finish, if the failure is not its own. Otherwise it gives what the agent is told of that.
func (g guess) excuse(ctx context.Context, now CheckRun, before func(context.Context, string, int) CheckRun) (excuse *engine.Reminder, note string) {
	if g.justPassed || now.ExitCode == nil {
		return nil, ""
	}
	earlier := before(ctx, g.command, g.settled)
	same := now.sameFailure(earlier)
	why := "failed in the same way before the agent's edits"
	switch {
	case same && now.couldNotStart(), earlier.ExitCode == nil && now.notFound():
		why = "cannot start here"
	case same && g.asked:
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
