package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"

	"glassbox/internal/app"
	"glassbox/internal/feature/recording"
	"glassbox/internal/feature/recording/agents"
	"glassbox/internal/feature/recording/proxy"
	"glassbox/internal/server"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

// agentOptions say whose calls to take, and where they go on to. With no launch, the proxy only listens.
type agentOptions struct {
	listen, upstream string
	launch           *agents.Launch
	upstreams        []proxy.Upstream
}

// plan must come before the settings are loaded, which takes the person's keys out of the environment.
func (o *agentOptions) plan(command []string) (err error) {
	if o.upstream != "" {
		to, err := url.Parse(o.upstream)
		if err != nil || to.Host == "" || to.Scheme != "http" && to.Scheme != "https" {
			return errors.New("--upstream must start with http:// or https://, as https://api.openai.com does")
		}
		o.upstreams = []proxy.Upstream{{URL: to}}
	}
	switch {
	case len(command) == 0:
		return nil
	case o.upstream != "" && o.listen == "":
		return errors.New("with --upstream the command is run as it is, so give --listen the port that it calls")
	case o.upstream != "":
		o.launch, err = agents.AsItIs(command, os.Environ())
	default:
		if o.launch, err = agents.Point(command, os.Environ()); err == nil {
			o.upstreams = o.launch.Upstreams
		}
	}
	if err != nil {
		return failure{err}
	}
	return checkRunnable(o.launch)
}

func (o agentOptions) recorderOptions() recording.Options {
	options := recording.Options{Owner: server.Owner, Warn: func(text string) { tell("%s", text) }}
	if o.launch != nil {
		options.Agent, options.AlwaysTools = o.launch.Name, o.launch.AlwaysOffersTools()
	}
	return options
}

type recordOptions struct {
	agentOptions
	hold, noOpen bool
}

func recordCommand() *cobra.Command {
	var o recordOptions
	cmd := &cobra.Command{
		Use: "record [flags] -- COMMAND...", Short: "Record another agent's model calls, and hold or change them in the lab",
		Long: "Runs a command with its model calls passing through Glassbox, and exits with the command's status. It knows Claude Code, Codex, pi, " +
			"opencode and Gemini CLI, and the variables that the official SDKs read. Point anything else at --listen yourself, and name its --upstream.",
		Example: "  glassbox record -- claude\n  glassbox record --hold -- python my_agent.py\n  glassbox record --listen 8800 --upstream https://api.openai.com",
	}
	f := cmd.Flags()
	f.SetInterspersed(false) // the flags after the command are its own
	f.BoolVar(&o.hold, "hold", false, "hold every call until it is let go in the lab")
	f.StringVar(&o.listen, "listen", "", "the `port`, or loopback address, at which to take calls (default: any free port)")
	f.StringVar(&o.upstream, "upstream", "", "the `URL` to pass calls on to; a command is then run as it is")
	f.BoolVar(&o.noOpen, "no-open", false, "do not open a browser")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && o.upstream == "" && o.listen != "" {
			return errors.New("--listen needs --upstream, the address to pass calls on to")
		} else if len(args) == 0 && o.upstream == "" {
			return errors.New("name the agent's command, as in glassbox record -- claude, or use --listen with --upstream")
		}
		if err := o.plan(args); err != nil {
			return err
		}
		status, err := record(cmd.Context(), o)
		if err != nil {
			return failed(cmd.Context(), err)
		}
		return asExit(status)
	}
	return cmd
}

func record(interrupted context.Context, o recordOptions) (status int, err error) {
	spareMemory(25)
	ctx := context.WithoutCancel(interrupted)
	a, err := openAgentApp(ctx, false)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	options := o.recorderOptions()
	options.Hold = o.hold
	r, err := recording.Start(ctx, a.Engine, options)
	if err != nil {
		return 0, err
	}
	spool := recording.SpoolOf(a.Config.DataDir, r.SessionID())
	p, err := proxy.Listen(o.listen, proxy.Options{Upstreams: o.upstreams, Spool: spool, Handle: r.Handle, Untouched: r.Untouched, Warn: r.Problem})
	if err == nil {
		status, err = attend(interrupted, a, o, r.SessionID(), p.URL())
		p.Close()
	}
	r.Close()
	if r.Calls() > 0 {
		tell("Recorded %s. To open the recording again, run glassbox and choose it on the home page. To replay it: glassbox replay %s%s",
			english.Plural(r.Calls(), "call", ""), r.SessionID(), map[bool]string{true: " -- COMMAND", false: " --listen PORT"}[o.launch != nil])
		return status, err
	}
	if empty, err := a.Engine.Open(ctx, server.Owner, r.SessionID()); err == nil {
		_ = empty.Delete(ctx) // one that stays does no harm
		empty.Release()
	}
	switch {
	case err != nil:
	case o.launch != nil:
		tell("%s", o.launch.WhyNoCalls(p.Passed()...))
	default:
		tell("%s", agents.NothingCame(p.URL(), p.Passed()...))
	}
	return status, err
}

// attend shows the way to the lab, then runs the agent, or with none waits for a signal.
func attend(ctx context.Context, a *app.App, o recordOptions, sessionID, proxyURL string) (status int, err error) {
	site, err := a.ServeLocally(context.WithoutCancel(ctx))
	if err != nil {
		return 0, err
	}
	// A log may be kept, so it gets a link that works once.
	page, watched := "/session/"+url.PathEscape(sessionID), isTerminal(os.Stderr)
	link := site.Link(page)
	if !watched {
		link = site.LinkOnce(page)
	}
	tell("Recording. Watch it at %s", link)
	opened := watched && !o.noOpen && hasDesktop() && openBrowser(site.LinkOnce(page)) == nil
	if o.hold {
		tell("Each call waits there until you let it go.")
	}
	if o.launch == nil {
		tell("Set the agent's base URL to %s, in place of %s. Press Ctrl+C to stop.", proxyURL, withoutSecrets(o.upstreams[0].URL))
		<-ctx.Done()
		return exitDone, nil
	}
	for _, note := range o.launch.Notes {
		tell("%s", note)
	}
	if o.launch.TakesScreen() && !opened && canAsk() {
		fmt.Fprintf(os.Stderr, "Open that link, then press Enter to start %s, which takes over the screen. ", o.launch.Name)
		entered := make(chan struct{})
		go func() {
			_, _ = bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is as good
			close(entered)
		}()
		select {
		case <-entered:
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		return 0, errInterrupted
	}
	return runAgent(o.launch, proxyURL, nil)
}

func withoutSecrets(u *url.URL) *url.URL {
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
}
