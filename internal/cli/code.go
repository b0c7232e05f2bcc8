package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui"
	"glassbox/internal/tui/plain"

	"charm.land/huh/v2"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// pickSession is the value of a --resume that has none.
const pickSession = "pick"

func codeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "code [TASK]", Short: "Work with the coding agent in this folder",
		Example:           "  glassbox code\n  glassbox code \"Make the failing test pass\"\n  glassbox code --continue\n  glassbox code --resume",
		ValidArgsFunction: completeResumed,
	}
	launch := agentFlags(cmd)
	// The flag may now stand alone, so the parser takes an id after a space for an argument.
	resume := cmd.Flags().Lookup("resume")
	resume.NoOptDefVal, resume.Usage = pickSession, "go on with the session that has this `ID`, or pick one"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		l, err := launch()
		if l.SessionID == pickSession && len(args) > 0 && len(strings.Fields(args[0])) == 1 {
			l.SessionID, args = args[0], args[1:]
		}
		switch {
		case err != nil:
			return err
		case !canAsk() || !term.IsTerminal(int(os.Stdout.Fd())):
			return errors.New(`code needs a terminal; in a script or a pipe, use glassbox run "TASK"`)
		}
		err = code(cmd.Context(), l, strings.TrimSpace(strings.Join(args, " ")))
		if errors.Is(err, errInterrupted) {
			return errLeft
		}
		return failed(cmd.Context(), err)
	}
	return cmd
}

func code(ctx context.Context, l coder.Launch, task string) (err error) {
	a, err := openAgentApp(ctx, true)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	if l.SessionID == pickSession {
		if l.SessionID, err = askSession(ctx, a.Coder, l); err != nil {
			return err
		}
	}
	if err = askOffers(ctx, a.Coder, l.Dir, os.Stdout); err != nil {
		return err
	}
	s, err := openWithNotice(ctx, a.Coder, l)
	if fault.Is(err, fault.NoModel) {
		fmt.Println("No model is set up yet, so that comes first.")
		if err = askConfig(ctx, a.Coder.Config, os.Stdout); err == nil {
			s, err = openWithNotice(ctx, a.Coder, l)
		}
	}
	if err != nil {
		return err
	}
	lines, restore := logTo.divert()
	outcome, err := tui.Run(ctx, s, tui.Options{
		Coder: a.Coder, Launch: l, Task: task, Models: a.Providers.Models, Log: lines,
		OpenInBrowser: func(ctx context.Context, id string) (string, error) { return openLab(ctx, a, id) },
	})
	restore()
	if outcome.Unsaved != "" {
		fmt.Println("The last step is lost.", plain.Visible(outcome.Unsaved))
	}
	if outcome.SessionID != "" {
		fmt.Println("\nTo go on: glassbox code --resume", outcome.SessionID)
	}
	if err == nil && outcome.Interrupted {
		return errInterrupted
	}
	return err
}

// openWithNotice explains a wait, which for a local model can be a minute.
func openWithNotice(ctx context.Context, c *coder.Coder, l coder.Launch) (*coder.Opened, error) {
	notice := time.AfterFunc(2*time.Second, func() { fmt.Println("Waiting for the model and the sandbox to be ready…") })
	defer notice.Stop()
	return c.Open(ctx, l)
}

func askSession(ctx context.Context, c *coder.Coder, l coder.Launch) (id string, err error) {
	sessions, err := c.Sessions(ctx, l.Owner, l.Dir)
	if err != nil {
		return "", err
	} else if len(sessions) == 0 {
		return "", fault.New(fault.NotFound, "There is no earlier session in %s to resume. Leave out --resume to start one.", l.Dir)
	}
	var options []huh.Option[string]
	for _, s := range sessions {
		label := fmt.Sprintf("%s  %9s  %s", time.UnixMilli(s.UpdatedAt).Format("Jan _2 15:04"), english.Plural(s.Steps, "step", ""), plain.Line(s.Title, 48))
		options = append(options, huh.NewOption(strings.TrimRight(label, " "), s.SessionID))
	}
	err = askOne(ctx, "Which session?", "These were made in this folder. Press / to search.", options, &id)
	return id, err
}
