// Package sandbox runs commands that nobody has vouched for: on this machine
// under bubblewrap, Landlock or Seatbelt, or on a remote one.
//
// A command can write to the workspace, a temporary folder and a home folder of
// its own, and read its repository, the system and the toolchains on the PATH. It sees
// nothing else of the person's, has no terminal and no keys, and whatever it starts ends with it.
package sandbox

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/agent/sandbox/gate"
	"glassbox/internal/base/fault"
)

// Kind is a way to confine commands.
type Kind string

// Auto is the strongest kind that works on this machine. It is never None or remote.
const (
	Auto        Kind = "auto"
	Bubblewrap  Kind = "bwrap"
	Landlock    Kind = "landlock"
	Seatbelt    Kind = "seatbelt"
	E2B         Kind = "e2b"
	OpenSandbox Kind = "opensandbox"
	None        Kind = "none"
)

// Unavailable is the code of an error that means a command was not run, or not to its end.
const Unavailable fault.Code = "no_sandbox"

// ParseKind reads a kind's name. Empty means Auto.
func ParseKind(name string) (Kind, error) {
	if name == "" {
		return Auto, nil
	}
	if !slices.Contains([]Kind{Auto, Bubblewrap, Landlock, Seatbelt, E2B, OpenSandbox, None}, Kind(name)) {
		return "", fault.New(fault.BadRequest, "There is no sandbox %q. Choose auto, bwrap, landlock, seatbelt, e2b, opensandbox or none.", name)
	}
	return Kind(name), nil
}

// Remote reports whether commands run on another machine, where what they change stays.
func (k Kind) Remote() bool { return k == E2B || k == OpenSandbox }

// CanOnlyRead reports whether it can hold a command to Command.ReadOnly.
func (k Kind) CanOnlyRead() bool { return k != None && !k.Remote() }

// Policy says what commands may reach. Where its folders nest, the innermost decides.
type Policy struct {
	// Workspace is writable, and where commands start. Without one, each command
	// gets an empty scratch folder, sees no caches and shares nothing with the next.
	Workspace string
	// Repository, if set, is a readable folder that holds the workspace.
	Repository string
	// Further are folders beside the workspace that are as writable as it is, free of links. A remote sandbox has none.
	Further []string
	// Rules, if set, are asked before each command.
	Rules Rules
	// ReadOnly are further folders to read. Missing ones are skipped.
	ReadOnly []string
	// Hidden are out of reach, also inside the workspace or a toolchain.
	Hidden []string
	// Cache keeps each workspace's caches between runs. Without it they last until Close.
	Cache string
	// Environ is the host's environment, of which commands get a harmless part. Nil means this process's.
	Environ []string
	Limits  Limits

	// The rest is for the remote kinds, which take their addresses and images from Environ.
	E2BKey, OpenSandboxKey string
	Files                  Walk
	// Network is on or off for a remote machine as a whole.
	Network bool
}

// Info describes a sandbox that works.
type Info struct {
	// Name is the kind in use, never Auto.
	Name Kind
	// Label says how strong it is, in a few words for people.
	Label string
	// Warnings are sentences to show once.
	Warnings []string
	// Dir is the workspace as commands see it.
	Dir string
}

// Command is one program to run.
type Command struct {
	// Argv's first word is looked up on the sandbox's PATH. If it is not found, the exit code is 127.
	Argv []string
	// Env holds further NAME=value pairs.
	Env []string
	// Network gives all of it, with this computer's services. Without that, a Keeper
	// gives a local command a proxy, and decides which hosts it reaches through it.
	Network bool
	Keeper  gate.Keeper
	// Approved is what the Keeper approves at the start. Services of this computer's loopback among it are reached without the proxy too.
	Approved []string
	// Online says that the command is meant to use its proxy: package managers then leave their caches.
	Online bool
	// ReadOnly leaves it only its temporary and home folders to write to, and no network.
	ReadOnly bool
	// Background says that later commands may want to reach this one on loopback.
	Background bool
	// Serves, if set, is told of each port that a background command opens in a network of the sandbox's own.
	// The person's browser can reach it until Run returns.
	Serves func(Server)
	// Stdin is empty when nil. Stdout and Stderr get output as it comes, possibly
	// at the same time, and none after Run returns.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// StandIn, if set, takes the workspace's place.
	StandIn *StandIn
	// Started, if set, is called once the command is under way.
	Started func()
	// Limited, if set, is told before Run returns which limit ended the command. The exit code is then 137.
	Limited func(sentence string)

	// spawned is told which process all of the command descends from.
	spawned func(pid int)
}

// backend is one kind of sandbox, known to work.
type backend interface {
	info() Info
	run(ctx context.Context, c Command) (int, error)
	sync(ctx context.Context, all bool) error
	close() error
}

// Sandbox is safe for concurrent use.
type Sandbox struct {
	kind   Kind
	limits Limits
	life   context.Context
	end    context.CancelFunc

	// opened is closed once backend or err is set.
	opened  chan struct{}
	backend backend
	err     error

	// busy is read-locked by every call in progress, so that Close can wait for them.
	busy  sync.RWMutex
	close func() error
}

// Open checks its arguments and returns at once. Whether the sandbox works is
// found out in the background, by running a command; Ready, Run and Sync wait for that.
func Open(kind Kind, policy Policy) (*Sandbox, error) {
	kind, err := ParseKind(string(kind))
	if err != nil {
		return nil, err
	}
	if policy, err = policy.resolved(); err != nil {
		return nil, err
	}
	s := &Sandbox{kind: kind, limits: policy.Limits, opened: make(chan struct{})}
	s.life, s.end = context.WithCancel(context.Background())
	s.close = sync.OnceValue(func() error {
		s.end()
		<-s.opened
		s.busy.Lock()
		defer s.busy.Unlock()
		if s.err != nil {
			return nil // what never opened has nothing to close
		}
		return s.backend.close()
	})
	go func() {
		defer close(s.opened)
		if kind.Remote() {
			s.backend, s.err = openRemote(s.life, kind, policy)
		} else {
			s.backend, s.err = openLocal(s.life, kind, policy)
		}
	}()
	return s, nil
}

// Kind is the kind that was asked for. It does not wait.
func (s *Sandbox) Kind() Kind { return s.kind }

// Ready waits until the sandbox is known to work, or says why it does not.
func (s *Sandbox) Ready(ctx context.Context) (Info, error) {
	select {
	case <-ctx.Done():
		return Info{}, ctx.Err()
	case <-s.opened:
	}
	if s.err != nil {
		return Info{}, s.err
	}
	return s.backend.info(), nil
}

// Run returns the command's exit code, or 128 plus the signal that ended it.
// When ctx ends, so do the command and all that it started, and the error is ctx's.
func (s *Sandbox) Run(ctx context.Context, c Command) (code int, err error) {
	if len(c.Argv) == 0 || strings.ContainsRune(strings.Join(slices.Concat(c.Argv, c.Env), ""), 0) {
		return 0, fault.New(fault.BadRequest, "A command cannot be empty or contain a NUL character.")
	}
	if c.StandIn != nil && s.Kind().Remote() {
		return 0, errNoStandIn
	}
	if c.ReadOnly && !s.kind.CanOnlyRead() {
		return 0, fault.New(Unavailable, "This sandbox cannot keep a command from changing files.")
	}
	if c.ReadOnly {
		c.Network, c.Keeper = false, nil
	}
	c.Online = c.Network || c.Online && !c.ReadOnly
	if c.Stdout == nil {
		c.Stdout = io.Discard
	}
	if c.Stderr == nil {
		c.Stderr = io.Discard
	}
	if c.Started == nil {
		c.Started = func() {}
	}
	err = s.use(ctx, func(ctx context.Context) (err error) {
		code, err = s.backend.run(ctx, c)
		return err
	})
	return code, err
}

// Sync brings a remote sandbox up to date with the workspace, as Run does
// first. A local one sees the workspace itself.
func (s *Sandbox) Sync(ctx context.Context) error {
	return s.use(ctx, func(ctx context.Context) error { return s.backend.sync(ctx, false) })
}

// Restore is Sync for every file, so it also takes back what remote commands did to them.
func (s *Sandbox) Restore(ctx context.Context) error {
	return s.use(ctx, func(ctx context.Context) error { return s.backend.sync(ctx, true) })
}

// Close ends every command and removes what the sandbox made, except its caches.
func (s *Sandbox) Close() error { return s.close() }

// use calls f with a context that Close ends too.
func (s *Sandbox) use(ctx context.Context, f func(context.Context) error) error {
	s.busy.RLock()
	defer s.busy.RUnlock()
	_, err := s.Ready(ctx)
	if err == nil {
		err = s.life.Err()
	}
	if err == nil {
		both, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()
		err = f(both)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case s.life.Err() != nil:
		return fault.New(Unavailable, "The sandbox was closed.")
	}
	return err
}
