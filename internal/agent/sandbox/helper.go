package sandbox

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"sync/atomic"
	"syscall"

	"glassbox/internal/agent/sandbox/gocache"
	"glassbox/internal/agent/sandbox/owner"
)

// The parts that this program plays when the sandbox starts it again. Each is its first argument.
const (
	superviseRole = "__sandbox-supervise"
	confineRole   = "__sandbox-confine"
	holdRole      = "__sandbox-hold"
	goCacheRole   = "__sandbox-gocache"
)

var initialised atomic.Bool

// Init must come first in main, and in the TestMain of tests that open a
// sandbox. In a process that the sandbox started as its helper, it does that
// work and exits. Without it, only the remote kinds open, and bubblewrap with no proxy or shared loopback.
func Init() {
	initialised.Store(true)
	// Unlike os.Exit, syscall.Exit does not idle for a second under the race detector.
	switch {
	case len(os.Args) == 2 && os.Args[1] == superviseRole:
		syscall.Exit(supervise())
	case len(os.Args) == 2 && os.Args[1] == confineRole:
		syscall.Exit(failed(confine()))
	case len(os.Args) == 2 && os.Args[1] == holdRole:
		syscall.Exit(holdNetwork())
	case len(os.Args) == 3 && os.Args[1] == goCacheRole:
		if err := gocache.Serve(os.Stdin, os.Stdout, gocache.OwnFolder(), os.Args[2]); err != nil {
			syscall.Exit(failed(err))
		}
		syscall.Exit(0)
	}
}

// failed reports a helper's own failure, with the status that shells give to what cannot be executed.
func failed(err error) int {
	fmt.Fprintln(os.Stderr, "glassbox sandbox:", err)
	return 126
}

// executable is this program, if starting it again is known to reach Init.
func executable() (string, error) {
	if !initialised.Load() {
		return "", errors.New("this program did not call sandbox.Init")
	}
	return os.Executable()
}

// helperRequest is what a helper is to run.
type helperRequest struct {
	Argv, Env []string
	Dir       string
	// Landlock, if set, is applied first.
	Landlock *ruleset
	// Owner is whom the helper was started as.
	Owner *owner.Owner
}

// ruleset is a view in Landlock's terms, which can only allow.
type ruleset struct {
	List, Read, Write []string
	// Unlisted are folders whose files can be made, and opened by name, but not listed.
	Unlisted []string
	Network  bool
	// Routes, for a command with a proxy, lead from each address that it may dial to a listener of Glassbox's.
	Routes map[netip.AddrPort]netip.AddrPort
	// ReadOnly also forbids what Landlock does not see: changes to a file's mode, owner, times and attributes.
	ReadOnly bool
	// ABI is the version of Landlock to use.
	ABI int
}

// calls says which system calls a command may make, of those that depend on the command.
type calls struct {
	// These are kinds of socket. A routed one is TCP, and connects only through the supervisor.
	internet, routed, unix bool
	// attributes are the calls that change what is known about a file.
	attributes bool
}

var usualCalls = calls{internet: true, unix: true, attributes: true}
