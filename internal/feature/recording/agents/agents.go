// Package agents points someone else's agent at the recorder. It reads the agent's settings to learn where its calls
// would have gone, changes none of them, and gives it no key.
package agents

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/feature/recording/proxy"
)

// Launch is a command, and where its calls go once they have been recorded.
type Launch struct {
	// Name is a known agent's, or else the start of the command.
	Name      string
	Upstreams []proxy.Upstream
	// Notes tell the person of a choice that they could not have foreseen.
	Notes []string

	// known has no name for a program that is only given the SDKs' variables.
	known   agent
	command []string
	// own indexes the agent's first argument, after whatever starts it, such as npx.
	own       int
	env       environment
	dir, home string
	// point finishes the command once the proxy has an address.
	point func(*pointed) error
	// bypass lists the settings that are known to take calls past the recorder.
	bypass []string
}

// ownSecret matches the variables that open Glassbox's own keys and sessions.
var ownSecret = lazy.Regexp(`^GLASSBOX_\w*(PASSPHRASE|TOKEN|KEY|SECRET|DATABASE_URL)\w*=`)

// Point plans how to run a command so that its model calls reach a proxy that has the Launch's Upstreams.
func Point(command, environ []string) (*Launch, error) {
	l, err := newLaunch(command, environ)
	if err != nil {
		return nil, err
	}
	if err := l.known.plan(l); err != nil {
		return nil, err
	}
	return l, nil
}

// AsItIs plans a command that the person has pointed at the proxy.
func AsItIs(command, environ []string) (*Launch, error) {
	return newLaunch(command, environ)
}

func newLaunch(command, environ []string) (*Launch, error) {
	if len(command) == 0 {
		return nil, errors.New("there is no command to run")
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("the current folder cannot be found: %w", err)
	}
	l := &Launch{command: command, env: slices.Clone(environ), dir: dir, point: func(*pointed) error { return nil }}
	l.env = slices.DeleteFunc(l.env, ownSecret().MatchString)
	l.takeAssignments()
	l.home = cmp.Or(l.env.get(homeVariable), l.env.get("HOME"))
	l.known, l.own = recognise(l.command)
	l.Name = cmp.Or(l.known.name, title(l.command))
	return l, nil
}

// Program is what Command starts.
func (l *Launch) Program() string { return l.command[0] }

// TakesScreen reports whether what was printed before the agent started will be hidden until it ends.
func (l *Launch) TakesScreen() bool {
	plain := strings.Fields(l.known.plain + " --help -h --version")
	return l.known.name != "" && !slices.ContainsFunc(l.args(), func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(plain, name)
	})
}

// AlwaysOffersTools reports whether a call of the agent's that has no tools must be a side call.
func (l *Launch) AlwaysOffersTools() bool {
	return l.known.name != "" && len(options(l.args(), "--tools")) == 0 && !slices.Contains(l.args(), "--no-tools") && !slices.Contains(l.args(), "-nt")
}

// args are the agent's own arguments, up to a "--".
func (l *Launch) args() []string {
	args := l.command[l.own:]
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// route makes the host of a base URL an upstream, and gives the path at the proxy that stands for that URL. The path
// keeps the host's name, from which agents guess a provider's dialect. source names the setting, for an error.
func (l *Launch) route(base, source string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(base))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", fmt.Errorf("%s is no address that starts with http:// or https://, so Glassbox cannot tell where the calls of %s go", source, l.Name)
	}
	prefix := "/" + strings.NewReplacer(":", "-", "[", "", "]", "", "%", "-").Replace(u.Host)
	if u.Scheme == "http" {
		prefix += "-http"
	} else if u.Host == anthropicHost {
		prefix = "/anthropic" // under its own name, pi would leave the history at the provider
	}
	if !slices.ContainsFunc(l.Upstreams, func(known proxy.Upstream) bool { return known.Prefix == prefix }) {
		l.Upstreams = append(l.Upstreams, proxy.Upstream{Prefix: prefix, URL: &url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host}})
	}
	rest := url.URL{Path: u.Path, RawPath: u.RawPath, RawQuery: u.RawQuery}
	return prefix + rest.String(), nil
}

// pointed is a command on its way to being run.
type pointed struct {
	proxyURL string
	command  []string
	env      environment
	// scratch is a private folder, made when it is first needed.
	scratch string
}

// write makes a file that lasts until the command has ended.
func (p *pointed) write(name string, data []byte) (path string, err error) {
	if p.scratch == "" {
		if p.scratch, err = os.MkdirTemp("", "glassbox-record-"); err != nil {
			return "", err
		}
	}
	path = filepath.Join(p.scratch, name)
	return path, os.WriteFile(path, data, 0o600)
}

// Command has no input or output yet. Call cleanup once it has ended.
func (l *Launch) Command(proxyURL string) (cmd *exec.Cmd, cleanup func(), err error) {
	p := &pointed{proxyURL: proxyURL, command: slices.Clone(l.command), env: slices.Clone(l.env)}
	cleanup = func() { _ = os.RemoveAll(p.scratch) }
	p.env.exemptLoopback()
	if err := l.point(p); err != nil {
		cleanup()
		return nil, nil, fmt.Errorf("point %s at the recorder: %w", l.Name, err)
	}
	cmd = exec.Command(p.command[0], p.command[1:]...)
	cmd.Env = append([]string{}, p.env...) // a nil Env would inherit everything
	return cmd, cleanup, nil
}

// WhyNoCalls explains a run in which no model call reached the proxy, given what else did.
func (l *Launch) WhyNoCalls(passed ...string) string {
	why := slices.Clone(l.bypass)
	if len(passed) > 0 {
		why = append(why, onlyCame(passed))
	}
	switch {
	case len(l.bypass) > 0:
	case l.known.name != "":
		why = append(why, "Either it was given no task, or it uses a provider that Glassbox could not find in its settings.")
	default:
		why = append(why, "Either it called no model, or it sets its own base URL in place of ANTHROPIC_BASE_URL, OPENAI_BASE_URL or GOOGLE_GEMINI_BASE_URL.")
	}
	if len(l.bypass) == 0 {
		why = append(why, "To point it by hand, use glassbox record --listen PORT --upstream URL.")
	}
	return "No model call came through from " + l.Name + ". " + strings.Join(why, " ")
}

// NothingCame is WhyNoCalls for a proxy that started no command.
func NothingCame(proxyURL string, passed ...string) string {
	if len(passed) > 0 {
		return "No model call came through. " + onlyCame(passed)
	}
	return "No model call came through, since nothing connected to " + proxyURL + "."
}

func onlyCame(passed []string) string {
	return "Only other requests came: " + strings.Join(passed[:min(len(passed), 5)], ", ") + "."
}
