// Package cli holds the commands, and wires together everything below them.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"glassbox/internal/tui/plain"

	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitLimited     = 3
	exitInterrupted = 130
)

// failure is an error from a command that was used rightly. Any other is wrong usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// failed marks a command's error as a failure, or as an interruption if a signal caused it.
func failed(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return errInterrupted
	}
	return failure{err}
}

// Main runs a command line and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)

	root := rootCommand()
	root.SetArgs(args)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, errLeft) {
		return exitInterrupted
	}
	if errors.Is(err, errInterrupted) {
		fmt.Fprintln(os.Stderr, "glassbox: stopped")
		return exitInterrupted
	}
	if _, stopped := errors.AsType[limited](err); stopped {
		fmt.Fprintln(os.Stderr, "glassbox:", plain.Visible(err.Error()))
		return exitLimited
	}
	if _, failed := errors.AsType[failure](err); failed {
		fmt.Fprintln(os.Stderr, "glassbox:", plain.Visible(err.Error()))
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "glassbox: %v\nRun %s --help for usage.\n", err, cmd.CommandPath())
	return exitUsage
}

func rootCommand() *cobra.Command {
	root := serveCommand("glassbox", "/", "An LLM agent with nothing hidden. With no command, it serves the lab.")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Args = nil // so that a mistyped command gets suggestions
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Learn and teach:", serveCommand("serve", "/", "Serve the lab and open it in a browser"),
		serveCommand("teach", "/classes", "Serve the lab and open your classes, to make one or let learners in"))
	group("Look inside an agent:", recordCommand(), replayCommand(), importCommand(), exportCommand(), sessionsCommand(), traceCommand(), whyCommand(), testCommand())
	group("Use the coding agent:", codeCommand(), runCommand(), acpCommand(), undoCommand(), redoCommand(), mcpCommand())
	group("Set up and maintain:", append(databaseCommands(), configCommand(), modelsCommand(), doctorCommand())...)
	root.AddCommand(versionCommand())
	root.Version = version()
	root.SetVersionTemplate("glassbox {{.Version}}\n")
	return root
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "glassbox", version()) },
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
