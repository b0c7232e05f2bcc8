package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync/atomic"
	"time"

	"glassbox/internal/agent/sandbox/e2b"
	"glassbox/internal/agent/sandbox/machine"
	"glassbox/internal/agent/sandbox/opensandbox"
	"glassbox/internal/base/fault"
)

// The scripts are constants, and whatever varies is an argument.
const (
	// prepareScript makes the workspace's copy and prints where it is.
	prepareScript = `type tar gzip xargs >/dev/null && mkdir -p "${HOME:-/tmp}/workspace" && cd "${HOME:-/tmp}/workspace" && pwd -P`
	// runScript runs a command in a process group of its own, which ends with the command or on SIGTERM.
	// The shell's own notices about that job are kept out of the command's output.
	runScript = `cd -- "$1" || exit 126
shift
trap 'kill -s KILL -- -$! 2>/dev/null; exit 143' TERM INT HUP
exec 3>&2 2>/dev/null
set -m
"$@" </dev/null 2>&3 3>&- &
set +m
wait $!
code=$?
kill -s KILL -- -$! 2>/dev/null
exit $code`
)

const (
	// callTime bounds a small request to the service.
	callTime = 10 * time.Second
	// createTime allows for a server pulling an image.
	createTime = 6 * time.Minute
)

var services = map[Kind]struct {
	name   string
	create func(context.Context, machine.Service, bool) (machine.Machine, error)
}{E2B: {"E2B", e2b.Create}, OpenSandbox: {"OpenSandbox", opensandbox.Create}}

// remote runs commands on a borrowed machine, in a copy of the workspace.
type remote struct {
	kind     Kind
	policy   Policy
	warnings []string
	// current is replaced, by the holder of turn, when the service has lost its machine.
	current atomic.Pointer[remoteMachine]
	// turn is a lock that a caller can give up waiting for. It guards the machine's sent and replaced.
	turn chan struct{}
}

// remoteMachine is one machine, with what has been sent to it.
type remoteMachine struct {
	machine.Machine
	dir  string
	sent map[string]stamp
	// replaced says that no command has been told yet that an earlier machine was lost.
	replaced bool
}

// openRemote keeps the machine alive until life ends.
func openRemote(life context.Context, kind Kind, policy Policy) (backend, error) {
	if policy.Files == nil {
		return nil, fault.New(fault.BadRequest, "A remote sandbox needs a workspace.")
	}
	r := &remote{kind: kind, policy: policy, turn: make(chan struct{}, 1)}
	err := r.borrow(life)
	if err != nil && kind == E2B && life.Err() == nil {
		r.kind, r.warnings = OpenSandbox, []string{fault.From(err).Message + " OpenSandbox is used in its place."}
		if second := r.borrow(life); second != nil {
			err = fault.New(Unavailable, "%s %s", fault.From(err).Message, fault.From(second).Message)
		} else {
			err = nil
		}
	}
	if err != nil {
		return nil, fault.New(Unavailable, "%s No command will run. See docs/engineer/sandbox.md, or choose another with --sandbox.", fault.From(err).Message)
	}
	go func() {
		ticker := time.NewTicker(machine.Lease / 5)
		defer ticker.Stop()
		for {
			select {
			case <-life.Done():
				return
			case <-ticker.C:
				_ = r.renew(life) // the next command finds out
			}
		}
	}()
	return r, nil
}

func (r *remote) service() machine.Service {
	vars := newHost(r.policy.Environ).vars
	if r.kind == E2B {
		return machine.Service{Domain: vars["E2B_DOMAIN"], URL: vars["E2B_API_URL"], SandboxURL: vars["E2B_SANDBOX_URL"], Image: vars["E2B_TEMPLATE"], Key: r.policy.E2BKey}
	}
	address := cmp.Or(vars["OPENSANDBOX_DOMAIN"], vars["OPEN_SANDBOX_DOMAIN"])
	if protocol := vars["OPEN_SANDBOX_PROTOCOL"]; protocol != "" && address != "" && !strings.Contains(address, "://") {
		address = protocol + "://" + address
	}
	return machine.Service{URL: address, Image: vars["OPENSANDBOX_IMAGE"], Key: r.policy.OpenSandboxKey}
}

// trouble names the service, and never its key.
func (r *remote) trouble(what string, err error) error {
	reason := strings.TrimSuffix(err.Error(), ".")
	if key := r.service().Key; key != "" {
		reason = strings.ReplaceAll(reason, key, "[key]")
	}
	return fault.New(Unavailable, "%s %s: %s.", services[r.kind].name, what, reason)
}

func (r *remote) borrow(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, createTime)
	defer cancel()
	m, err := services[r.kind].create(ctx, r.service(), r.policy.Network)
	if err != nil {
		return r.trouble("cannot be used", err)
	}
	l := &remoteMachine{Machine: m, sent: map[string]stamp{}, replaced: r.current.Load() != nil}
	said, err := l.script(ctx, prepareScript)
	// A login shell may print something first.
	if l.dir = said[strings.LastIndexByte(said, '\n')+1:]; err != nil || !strings.HasPrefix(l.dir, "/") {
		_ = l.destroy() // it lapses otherwise
		return r.trouble("cannot be used, as its image must have bash, tar, gzip and xargs", cmp.Or(err, errors.New("it named no folder")))
	}
	r.current.Store(l)
	return nil
}

func (r *remote) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	return r.current.Load().Renew(ctx)
}

func (r *remote) info() Info {
	return Info{Name: r.kind, Label: services[r.kind].name + " (remote)", Warnings: r.warnings, Dir: r.current.Load().dir}
}

func (r *remote) sync(ctx context.Context, all bool) error {
	_, err := r.update(ctx, all, nil)
	return err
}

// update gives a machine whose copy is up to date. If it is a new one, that is said once to news.
func (r *remote) update(ctx context.Context, all bool, news io.Writer) (*remoteMachine, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Any other failure leaves the lease as it was.
	if errors.Is(r.renew(ctx), machine.ErrGone) {
		if err := r.borrow(ctx); err != nil {
			return nil, err
		}
	}
	l := r.current.Load()
	if err := l.upload(ctx, r.policy.Files, all); err != nil {
		return nil, r.trouble("did not get the workspace's files", err)
	}
	if l.replaced && news != nil {
		l.replaced = false
		fmt.Fprintln(news, "glassbox: the remote sandbox had expired. This is a new one, without what earlier commands made.")
	}
	return l, nil
}

func (r *remote) run(ctx context.Context, c Command) (int, error) {
	switch {
	case c.Online && !r.policy.Network:
		return 0, fault.New(Unavailable, "Not run: a remote sandbox cannot turn the network on for one command. The person can start again with --allow-network.")
	case c.Stdin != nil:
		return 0, fault.New(fault.BadRequest, "A remote command takes no input.")
	}
	l, err := r.update(ctx, false, c.Stderr)
	if err != nil {
		return 0, err
	}
	env := maps.Clone(unattended)
	if !r.policy.Network {
		maps.Copy(env, offline)
	}
	maps.Copy(env, newHost(c.Env).vars)
	code, err := l.follow(ctx, machine.Process{Script: runScript, Args: append([]string{l.dir}, c.Argv...), Env: env, Stdout: c.Stdout, Stderr: c.Stderr}, c.Started)
	if err != nil {
		return 0, r.trouble("lost the command, which may have run", err)
	}
	return code, nil
}

// follow runs a process and ends it when ctx ends, or when the connection to it breaks.
// It listens on for a while, since only the service's answer says which process to end.
func (l *remoteMachine) follow(ctx context.Context, p machine.Process, started func()) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	listening, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(callTime, hangUp) })()
	end, forget := func() {}, func() bool { return false }
	p.Started = func(terminate func(context.Context) error) {
		end = func() {
			limited, cancel := context.WithTimeout(listening, callTime)
			defer cancel()
			_ = terminate(limited) // it may just have ended, and ends with the machine at the latest
		}
		forget = context.AfterFunc(ctx, end)
		started()
	}
	code, err := l.Run(listening, p)
	if forget() && err != nil {
		end()
	}
	return code, cmp.Or(ctx.Err(), err)
}

// script runs one of this package's scripts, and gives what it printed.
func (l *remoteMachine) script(ctx context.Context, script string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	code, err := l.follow(ctx, machine.Process{Script: script, Args: args, Stdout: &stdout, Stderr: &stderr}, func() {})
	if err == nil && code != 0 {
		err = fmt.Errorf("exit code %d: %.500s", code, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(stdout.String()), err
}

func (l *remoteMachine) destroy() error {
	ctx, cancel := context.WithTimeout(context.Background(), callTime)
	defer cancel()
	if err := l.Destroy(ctx); !errors.Is(err, machine.ErrGone) {
		return err
	}
	return nil
}

func (r *remote) close() error {
	if err := r.current.Load().destroy(); err != nil {
		return r.trouble("keeps the machine until it lapses", err)
	}
	return nil
}
