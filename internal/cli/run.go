package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/plain"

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
	// Output is the answer as JSON, in a run with a schema.
	Output json.RawMessage `json:"output,omitempty"`
	coder.Report
}

func newRunEnd() runEnd {
	return runEnd{Report: coder.Report{Denials: []coder.Denial{}, ChangedFiles: []string{}, CostUSD: new(0.0)}}
}

func (runEnd) MessageType() string { return "run:end" }

// limited is an error that stopped a run on purpose.
type limited struct{ error }

func runCommand() *cobra.Command {
	var asJSON bool
	var timeout, schema string
	cmd := &cobra.Command{
		Use: "run TASK", Short: "Have the coding agent do a task in this folder, and print its answer",
		Example: "  glassbox run \"Make the failing test pass\"\n  git diff | glassbox run --plan \"Review this\"\n  glassbox run --continue \"Now add a test\"",
	}
	launch := agentFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON event a line, in place of the answer")
	cmd.Flags().StringVar(&timeout, "timeout", "", "stop after this `TIME`, such as 90s or 30m")
	cmd.Flags().StringVar(&schema, "json-schema", "", "print only JSON that fits this `SCHEMA`, or the schema in this file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		l, err := launch()
		if err == nil && cmd.Flags().Changed("json-schema") {
			l.Schema, err = readSchema(schema)
		}
		if err != nil {
			return err
		}
		r := &runner{ctx: cmd.Context(), out: cmd.OutOrStdout(), log: cmd.ErrOrStderr(), json: asJSON}
		if cmd.Flags().Changed("timeout") {
			limit, err := parseTimeout(timeout)
			if err != nil {
				return err
			}
			ctx, stop := context.WithTimeoutCause(r.ctx, limit, fault.New(fault.LimitReached, "Stopped at the limit of --timeout %s, with the task unfinished.", timeout))
			defer stop()
			r.ctx = ctx
		}
		task, rest, err := readTask(r.ctx, args, l.Latest || l.SessionID != "", r.log)
		switch {
		case err != nil && r.ctx.Err() != nil:
			return r.report(r.failed(newRunEnd(), err))
		case err != nil:
			return err
		}
		r.rest, r.typed = rest, strings.Join(args, " ")
		return r.report(fitted(r.run(l, task, canAsk() && !slices.Contains(args, "-")), l.Schema))
	}
	return cmd
}

// fitted leaves a run that has a schema with an answer that fits it, or with none.
func fitted(end runEnd, schema json.RawMessage) runEnd {
	if schema == nil {
		return end
	}
	answer, err := harness.Fit(string(schema), end.Answer)
	if end.Answer = ""; end.Code == "" && err != nil {
		end.Code, end.Error = harness.Misfit, fmt.Sprintf("The answer does not fit the schema: %v.", err)
	} else if end.Code == "" {
		end.Answer, end.Output = answer, json.RawMessage(answer)
	}
	return end
}

// parseTimeout takes a bare number as seconds, as timeout(1) does.
func parseTimeout(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, errors.New("--timeout must be a time above 0, such as 90s, 30m or 1h30m")
	}
	return limit, nil
}

type runner struct {
	ctx      context.Context
	out, log io.Writer
	json     bool
	// rest is standard input, while more may come on it.
	rest *input
	// typed are the arguments, which unlike piped input are sent as they are.
	typed string
	// unwritten is the first failure to write to out.
	unwritten error
}

// failed gives a run the error for its ending, or the time limit if that is what caused it.
func (r *runner) failed(end runEnd, err error) runEnd {
	if r.timedOut() {
		err = context.Cause(r.ctx)
	}
	if end.Code, end.Error = fault.From(err).Code, err.Error(); end.Code == fault.Busy {
		end.Error = "Another Glassbox is running a step of that session. Wait for it, stop it there, or start a new session."
	}
	return end
}

func (r *runner) timedOut() bool { return fault.Is(context.Cause(r.ctx), fault.LimitReached) }

func (r *runner) run(l coder.Launch, task string, attended bool) (end runEnd) {
	end = newRunEnd()
	// A closed pipe must be an error like any other, so that the step is saved and the sandbox closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	started := spareTime()
	a, err := openAgentApp(r.ctx, attended)
	if err != nil {
		return r.failed(end, err)
	}
	defer func() {
		if err := a.Close(); err != nil && end.Code == "" {
			end = r.failed(end, err)
		}
	}()
	if attended {
		if err := askOffers(r.ctx, a.Coder, l.Dir, r.log); err != nil {
			return r.failed(end, err)
		}
	}
	s, err := a.Coder.Open(r.ctx, l)
	if started(); err != nil {
		return r.failed(end, err)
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
		asker = plain.NewAsker(os.Stdin, r.log, func(answer engine.ToolAnswer) error { return s.Do(ctx, answer, func() {}) })
	}
	see := func(m wire.Message) {
		if progress.See(m); attended {
			asker.See(m)
		}
		if chunk, _ := m.(wire.StepChunk); r.json && chunk.Chunk.Type != wire.ChunkRaw {
			if r.emit(m); r.unwritten != nil {
				stop()
			}
		}
	}
	var start coder.Mark
	s.Read(func(v engine.View) { start = coder.MarkOf(v.Session) })
	for task != "" && err == nil {
		ending := coder.Drive(ctx, s.Session, maskPiped(s.Masker(), task, r.typed), see)
		if end.Answer, end.Code, end.Error = ending.Answer, ending.Code, ending.Message; end.Code != "" {
			break
		}
		task, err = r.lateInput(ctx)
	}
	s.Read(func(v engine.View) { end.Report = start.Report(v.Session) })
	if files := end.ChangedFiles; len(files) > 0 {
		fmt.Fprintf(r.log, "Changed (%d): %s\n", len(files), plain.Line(strings.Join(files, ", "), 400))
	}
	fmt.Fprintln(r.log, "Spent:", progress.Spent())
	if err != nil {
		return r.failed(end, err)
	}
	return end
}

// lateInput makes a message of what a slow program has piped in since the task began, or gives "".
func (r *runner) lateInput(ctx context.Context) (string, error) {
	if r.rest == nil {
		return "", nil
	}
	text, err := r.rest.take(ctx, 10*time.Millisecond, false)
	if strings.TrimSpace(text) == "" {
		if !r.rest.ended {
			fmt.Fprintln(r.log, "Warning: standard input is still open, and nothing more from it will be sent. End the task with - to wait for a slow program.")
		}
		return "", err
	}
	fmt.Fprintln(r.log, "More came on standard input, so the agent goes on with it.")
	return "This belongs with the task, and has only now arrived. Take it into account, and answer again in full.\n\n" + quoteInput(text), nil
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
	case r.ctx.Err() != nil && !r.timedOut():
		end.ExitCode, err = exitInterrupted, errInterrupted
		fmt.Fprintln(r.log, plain.Visible(message))
	case slices.Contains([]fault.Code{fault.LimitReached, fault.OverBudget, fault.Looping, fault.Unverified, fault.Unanswered, harness.Misfit}, end.Code):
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
