package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"glassbox/internal/app"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tape"
	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/recording"
	"glassbox/internal/feature/recording/agents"
	"glassbox/internal/feature/recording/proxy"
	"glassbox/internal/server"
)

// leaveGrace is how long an agent that has left the recording may take to end by itself.
const leaveGrace = 3 * time.Second

type replayOptions struct {
	agentOptions
	// source is a session's id, unless file holds an export or a transcript.
	source   string
	file     importer.File
	liveFrom int
}

func replayCommand() *cobra.Command {
	var o replayOptions
	cmd := &cobra.Command{
		Use: "replay ID|FILE [flags] -- COMMAND...", Short: "Answer an agent from a recording, with no provider and no cost",
		Long: "Runs a command, answers its model calls from a recording or from its export, and exits with the command's status. Dates, times, ids, " +
			"durations, ports and temporary paths may differ. At any other difference it shows the first and exits with 3, as it does if the agent ends early.",
		Example: "  glassbox replay run.json -- python my_agent.py\n  glassbox replay ID --live-from 4 -- claude -p \"Fix the test\"\n  glassbox replay ID --listen 8800",
	}
	f := cmd.Flags()
	f.IntVar(&o.liveFrom, "live-from", 0, "replay the steps before this `step`, then call the provider and record a new branch")
	f.StringVar(&o.listen, "listen", "", "the `port`, or loopback address, at which to take calls (default: any free port)")
	f.StringVar(&o.upstream, "upstream", "", "the `URL` that --live-from passes calls on to; a command is then run as it is")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		dash := cmd.ArgsLenAtDash()
		switch {
		case dash != 1 && (dash >= 0 || len(args) != 1), len(args) == 1 && o.listen == "":
			return errors.New("write it as glassbox replay ID|FILE -- COMMAND, or as glassbox replay ID|FILE --listen PORT")
		case f.Changed("live-from") && o.liveFrom < 1:
			return errors.New("--live-from takes a step's number, from 1")
		case o.liveFrom > 0 && len(args) == 1 && o.upstream == "":
			return errors.New("--live-from with --listen needs --upstream, the address to pass calls on to")
		}
		if err := o.plan(args[1:]); err != nil {
			return err
		}
		o.source = args[0]
		if _, missing := os.Stat(o.source); missing == nil {
			var done func()
			if o.file, done, err = openImport(cmd, o.source); err != nil {
				return failure{err}
			}
			defer done()
			o.source = ""
		}
		status, err := replay(cmd.Context(), o)
		if err != nil {
			return failed(cmd.Context(), err)
		}
		return asExit(status)
	}
	return cmd
}

func replay(interrupted context.Context, o replayOptions) (status int, err error) {
	ctx := context.WithoutCancel(interrupted)
	cfg, err := loadConfig()
	if err != nil {
		return 0, err
	}
	if o.liveFrom == 0 {
		logs, err := o.readLogs(interrupted, cfg)
		if err != nil {
			return 0, err
		}
		r, err := recording.NewReplay(logs, nil)
		if err != nil {
			return 0, err
		}
		return play(interrupted, o, r, proxy.Options{Offline: true})
	}

	a, err := app.OpenIdle(ctx, cfg, quietLogger(cfg))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	id, logs, err := o.open(interrupted, a)
	if err != nil {
		return 0, err
	}
	var recorder *recording.Recorder
	r, err := recording.NewReplay(logs, &recording.Live{From: o.liveFrom, Start: func() (*recording.Recorder, error) {
		options := o.recorderOptions()
		options.Resume, options.From = id, o.liveFrom
		started, err := recording.Start(ctx, a.Engine, options)
		if err != nil {
			return nil, err
		}
		recorder = started
		tell("Live from step %d.", o.liveFrom)
		return recorder, nil
	}})
	if err != nil {
		return 0, err
	}
	status, err = play(interrupted, o, r, proxy.Options{Upstreams: o.upstreams, Spool: recording.SpoolOf(cfg.DataDir, id)})
	if recorder != nil {
		recorder.Close()
		tell("Recorded %s as a new branch of %s. Run glassbox to see it.", english.Plural(recorder.Calls(), "live call", ""), id)
	}
	return status, err
}

// readLogs leaves the database as it was. A file is checked by importing it into one that is thrown away.
func (o replayOptions) readLogs(ctx context.Context, cfg *config.Config) (logs [][]session.Event, err error) {
	if o.source == "" {
		if cfg.DataDir, err = os.MkdirTemp("", "glassbox-replay-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(cfg.DataDir)
		cfg.DatabaseURL = ""
	}
	a, err := app.OpenIdle(ctx, cfg, quietLogger(cfg))
	if err != nil {
		return nil, err
	}
	_, logs, err = o.open(ctx, a)
	return logs, errors.Join(err, a.Close())
}

// open gives a recording's logs, from any of its sessions. A file becomes a recording first.
func (o replayOptions) open(ctx context.Context, a *app.App) (id string, logs [][]session.Event, err error) {
	if id = o.source; id == "" {
		imported, err := importer.Import(ctx, a.Engine, server.Owner, o.file, nil)
		if id = imported.SessionID; err != nil {
			return "", nil, err
		}
	}
	recording.Recover(ctx, a.Engine, a.Config.DataDir, server.Owner)
	s, err := a.Engine.Open(ctx, server.Owner, id)
	if fault.Is(err, fault.NotFound) {
		return "", nil, fmt.Errorf("there is no file or session %q; glassbox sessions lists the sessions", id)
	} else if err != nil {
		return "", nil, err
	}
	defer s.Release()
	s.Read(func(v engine.View) { o.source = v.Session.ParentID })
	if o.source != "" {
		return o.open(ctx, a)
	}
	export, err := s.LinkedExport(ctx)
	return id, export.Logs(), err
}

// play runs the agent, or with none waits for a signal or a difference, and says how the replay went.
func play(ctx context.Context, o replayOptions, r *recording.Replay, options proxy.Options) (status int, err error) {
	options.Handle, options.Warn = r.Handle, func(text string) { tell("%s", text) }
	p, err := proxy.Listen(o.listen, options)
	if err != nil {
		return 0, err
	}
	if r.Branch != "" {
		tell("Replaying the branch %q. To replay another, switch to it in the lab.", r.Branch)
	}
	switch {
	case ctx.Err() != nil:
		err = errInterrupted
	case o.launch == nil:
		tell("Replaying. Set the agent's base URL to %s, in place of its provider's. Press Ctrl+C to stop.", p.URL())
		select {
		case <-ctx.Done():
		case <-r.Ended.Done():
		}
	default:
		stop := make(chan struct{})
		defer context.AfterFunc(r.Ended, func() { time.AfterFunc(leaveGrace, func() { close(stop) }) })()
		status, err = runAgent(o.launch, p.URL(), stop)
	}
	if p.Close(); err != nil {
		return 0, err
	}
	played, err := r.Result()
	switch _, left := errors.AsType[*tape.Difference](err); {
	case left:
		tell("%v", err)
	case errors.Is(err, recording.ErrNoCalls) && o.launch != nil:
		tell("%s", o.launch.WhyNoCalls(p.Passed()...))
	case errors.Is(err, recording.ErrNoCalls):
		tell("%s", agents.NothingCame(p.URL(), p.Passed()...))
	case err != nil:
		return 0, err
	default:
		tell("Replayed %s.", english.Plural(played, "call", ""))
		return status, nil
	}
	return exitLimited, nil
}
