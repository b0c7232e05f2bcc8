package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"glassbox/internal/coder"
	"glassbox/internal/engine"
	"glassbox/internal/fault"
	"glassbox/internal/textfile"
	"glassbox/internal/tui/plain"
	"glassbox/internal/wire"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// runEnd is the last line of glassbox run --json.
type runEnd struct {
	SessionID string     `json:"sessionId"`
	ExitCode  int        `json:"exitCode"`
	Answer    string     `json:"answer"`
	Code      fault.Code `json:"code,omitempty"`
	Error     string     `json:"error,omitempty"`
}

func (runEnd) MessageType() string { return "run:end" }

// limited is an error that stopped a run on purpose.
type limited struct{ error }

func runCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "run TASK", Short: "Have the coding agent do a task in this folder, and print its answer",
		Example: "  glassbox run \"Make the failing test pass\"\n  git diff | glassbox run - --plan\n  glassbox run --continue \"Now add a test\"",
	}
	launch := agentFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON event a line, in place of the answer")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		l, err := launch()
		if err != nil {
			return err
		}
		task, err := readTask(cmd.Context(), args, l.Latest || l.SessionID != "")
		if err != nil {
			return err
		}
		r := &runner{ctx: cmd.Context(), out: cmd.OutOrStdout(), log: cmd.ErrOrStderr(), json: asJSON}
		return r.report(r.run(l, task, canAsk() && !slices.Equal(args, []string{"-"})))
	}
	return cmd
}

func readTask(ctx context.Context, args []string, resuming bool) (task string, err error) {
	switch task = strings.Join(args, " "); {
	case len(args) == 0 && resuming:
		return "Go on with the task.", nil
	case task == "-":
		if task, err = readStdin(ctx); err != nil {
			return "", err
		}
	}
	switch {
	case strings.TrimSpace(task) == "":
		return "", errors.New(`give a task, as in: glassbox run "Make the failing test pass"`)
	case len(task) > engine.MaxText:
		return "", fmt.Errorf("a task may hold at most %d MiB; put the rest in a file and name it", engine.MaxText>>20)
	}
	return task, nil
}

func readStdin(ctx context.Context) (string, error) {
	var data []byte
	read := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(os.Stdin, 2*engine.MaxText+4)) // UTF-16 takes twice the room
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", errInterrupted
	case err := <-read:
		if err != nil {
			return "", failure{fmt.Errorf("read the task from standard input: %w", err)}
		}
	}
	if len(data) == 0 || len(data) > 2*engine.MaxText+2 {
		return string(data), nil
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("the task on standard input is not text: %w", err)
	}
	return text, nil
}

type runner struct {
	ctx      context.Context
	out, log io.Writer
	json     bool
	// unwritten is the first failure to write to out.
	unwritten error
}

func (r *runner) run(l coder.Launch, task string, attended bool) (end runEnd) {
	fail := func(err error) runEnd {
		if end.Code, end.Error = fault.From(err).Code, err.Error(); end.Code == fault.Busy {
			end.Error = "Another Glassbox is running a step of that session. Wait for it, stop it there, or start a new session."
		}
		return end
	}
	// A closed pipe must be an error like any other, so that the step is saved and the sandbox closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	a, err := openAgentApp(r.ctx, attended)
	if err != nil {
		return fail(err)
	}
	defer func() {
		if err := a.close(); err != nil && end.Code == "" {
			end = fail(err)
		}
	}()
	s, err := a.coder.Open(r.ctx, l)
	if err != nil {
		return fail(err)
	}
	defer s.Release()
	end.SessionID = s.ID()
	fmt.Fprintf(r.log, "Session %s, with %s. Sandbox: %s.\n", s.ID(), plain.Visible(s.Model.Name), s.Sandbox.Label)
	for _, warning := range s.Warnings {
		fmt.Fprintln(r.log, "Warning:", plain.Visible(warning))
	}

	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	progress := &plain.Progress{Out: r.log}
	var asker *plain.Asker
	if attended {
		asker = plain.NewAsker(os.Stdin, r.log, func(answer wire.Command) error { return s.Do(ctx, answer, func() {}) })
	}
	ending := coder.Drive(ctx, s.Session, task, func(m wire.Message) {
		if progress.See(m); attended {
			asker.See(m)
		}
		if chunk, _ := m.(wire.StepChunk); r.json && chunk.Chunk.Type != wire.ChunkRaw {
			if r.emit(m); r.unwritten != nil {
				stop()
			}
		}
	})
	fmt.Fprintln(r.log, "Spent:", progress.Spent())
	end.Answer, end.Code, end.Error = ending.Answer, ending.Code, ending.Message
	return end
}

func (r *runner) emit(m wire.Message) {
	line, err := wire.Encode(m)
	if err == nil {
		_, err = r.out.Write(append(line, '\n'))
	}
	r.unwritten = cmp.Or(r.unwritten, err)
}

// report prints the answer, and gives the error that makes the exit status.
func (r *runner) report(end runEnd) (err error) {
	message := end.Error
	if end.SessionID != "" {
		message += "\nTo go on: glassbox run --resume " + end.SessionID
		if end.Code == fault.OverBudget && strings.Contains(end.Error, "$") { // a budget of tokens has no flag
			message += " --budget USD"
		}
	}
	switch {
	case end.Code == "":
	case r.ctx.Err() != nil:
		end.ExitCode, err = exitInterrupted, errInterrupted
		fmt.Fprintln(r.log, plain.Visible(message))
	case slices.Contains([]fault.Code{fault.LimitReached, fault.OverBudget, fault.Looping, fault.Unverified}, end.Code):
		end.ExitCode, err = exitLimited, limited{errors.New(message)}
	default:
		end.ExitCode, err = exitFailed, failure{errors.New(message)}
	}

	if r.json {
		r.emit(end)
	} else if end.Answer != "" {
		if term.IsTerminal(int(os.Stdout.Fd())) {
			end.Answer = plain.Visible(end.Answer)
		}
		_, r.unwritten = fmt.Fprintln(r.out, end.Answer)
	}
	if r.unwritten != nil {
		return failure{fmt.Errorf("the output could not be written: %w", r.unwritten)}
	}
	return err
}
