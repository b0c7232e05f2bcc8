package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/acp"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func acpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "acp", Short: "Let an editor drive the coding agent, in the Agent Client Protocol", Args: cobra.NoArgs,
	}
	launch := agentFlags(cmd)
	_, _ = cmd.Flags().MarkHidden("continue"), cmd.Flags().MarkHidden("resume") // the flags exist
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		l, err := launch()
		switch {
		case err != nil:
			return err
		case l.Latest || l.SessionID != "":
			return errors.New("the editor chooses the session; leave out --continue and --resume")
		case term.IsTerminal(int(os.Stdin.Fd())):
			return errors.New("acp is for an editor to start; in a terminal, use glassbox code")
		}
		return failed(cmd.Context(), serveEditor(cmd.Context(), l))
	}
	return cmd
}

func serveEditor(ctx context.Context, l coder.Launch) (err error) {
	// A closed pipe must be an error like any other, so that the step is saved and the sandbox closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// Whatever else is printed must stay out of the protocol.
	protocol := os.Stdout
	os.Stdout = os.Stderr
	a, err := openAgentApp(ctx, true)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ctx.Err(), a.Close()) }()
	return acp.Serve(ctx, os.Stdin, protocol, acp.Options{
		Coder: a.Coder, Launch: l, Version: version(), Models: a.Providers.Models, Log: a.Log,
		OpenInBrowser: func(ctx context.Context, id string) (string, error) { return openLab(ctx, a, id) },
	})
}
