// Package machine is what the sandbox needs of a service that lends machines.
package machine

import (
	"context"
	"errors"
	"io"
	"time"
)

// Lease is how long a machine lives unless it is renewed, and so how long one can outlive a crash.
const Lease = 10 * time.Minute

// ErrGone means that the service no longer has the machine.
var ErrGone = errors.New("the service no longer has the machine")

// Service is a provider of remote sandboxes. Empty fields mean its defaults.
type Service struct {
	URL, Key string
	// SandboxURL is where E2B's running sandboxes answer. Domain gives it and URL their defaults.
	SandboxURL, Domain string
	// Image is E2B's template or OpenSandbox's container image.
	Image string
}

// Process is a bash script, and the arguments that it finds in "$@".
type Process struct {
	// Script is a constant. Whatever varies goes in Args.
	Script         string
	Args           []string
	Env            map[string]string
	Stdout, Stderr io.Writer
	// Started is called at most once, from the goroutine of Run, with a way to send the script SIGTERM.
	Started func(terminate func(context.Context) error)
}

// Machine is a running Linux machine. It is safe for concurrent use.
type Machine interface {
	Upload(ctx context.Context, path string, content io.Reader) error
	// Run follows a process to its end. When ctx ends it only stops listening.
	Run(ctx context.Context, p Process) (exitCode int, err error)
	// Renew starts a new Lease.
	Renew(ctx context.Context) error
	Destroy(ctx context.Context) error
}
