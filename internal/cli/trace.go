package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"glassbox/internal/app"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/coder"
	"glassbox/internal/feature/trace"
	"glassbox/internal/feature/trace/otlp"
	"glassbox/internal/tui/plain"

	"github.com/spf13/cobra"
)

type traceFlags struct {
	json, analyse, otlp bool
	branch              string
}

func traceCommand() *cobra.Command {
	var f traceFlags
	cmd := &cobra.Command{
		Use: "trace ID...", Short: "Show a session's timeline, its cost, and what went wrong in it",
		Args: func(_ *cobra.Command, ids []string) error {
			switch {
			case len(ids) == 0:
				return errors.New("name a session; glassbox sessions lists their ids")
			case f.branch != "" && len(ids) > 1:
				return errors.New("--branch goes with one session")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON, one line for each session")
	cmd.Flags().BoolVar(&f.analyse, "analyse", false, "have a model read the findings and propose changes")
	cmd.Flags().BoolVar(&f.otlp, "otlp", false, "send the steps to the collector; needs trace.export")
	cmd.Flags().StringVar(&f.branch, "branch", "", "trace the branch with this `ID`, not the active one")
	cmd.MarkFlagsMutuallyExclusive("json", "analyse", "otlp")
	cmd.MarkFlagsMutuallyExclusive("branch", "analyse", "otlp")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		return failed(cmd.Context(), f.run(cmd.Context(), ids, cmd.OutOrStdout(), cmd.ErrOrStderr()))
	}
	return cmd
}

func (f traceFlags) run(ctx context.Context, ids []string, out, notes io.Writer) (err error) {
	var a *app.App
	if f.analyse {
		a, err = openAgentApp(ctx, false)
	} else {
		a, err = openRecords(ctx)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	// They are released by closing the app.
	sessions := make([]*engine.Session, len(ids))
	for i, id := range ids {
		if sessions[i], err = openSession(ctx, a, id); err != nil {
			return err
		}
	}
	if f.analyse {
		return analyse(ctx, a.Engine, sessions, out, notes)
	}
	for _, s := range sessions {
		if f.otlp {
			err = exportTrace(ctx, a.Config.Trace, s, notes)
		} else {
			err = f.show(s, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f traceFlags) show(s *engine.Session, out io.Writer) error {
	t, err := trace.Of(s, f.branch)
	if err != nil {
		return err
	}
	if f.json {
		return json.NewEncoder(out).Encode(t)
	}
	return plain.Trace(out, t)
}

func exportTrace(ctx context.Context, settings config.Trace, s *engine.Session, notes io.Writer) error {
	if !settings.Export {
		return errors.New("trace.export is off, so nothing was sent; turn it on in config.toml, or set GLASSBOX_TRACE_EXPORT=true")
	}
	spans, err := otlp.Send(ctx, settings, s)
	if err == nil {
		fmt.Fprintf(notes, "Sent %d spans of %s.\n", spans, s.ID())
	}
	return err
}

func analyse(ctx context.Context, e *engine.Engine, sessions []*engine.Session, out, notes io.Writer) error {
	analyser, err := trace.Brief(ctx, e, sessions)
	if err != nil {
		return err
	}
	fmt.Fprintf(notes, "The analyser's own session is %s. What follows is a model's opinion.\n", analyser.ID())
	end := coder.Continue(ctx, analyser)
	if end.Answer != "" {
		fmt.Fprintln(out, plain.Visible(end.Answer))
	}
	if end.Code != "" {
		return fault.New(end.Code, "%s", end.Message)
	}
	return nil
}
