package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"glassbox/internal/agent/sandbox/owner"
	"glassbox/internal/base/fault"
)

// lingering is how long output is still read after a command has ended. It
// matters only where a process can outlive the command and keep the pipe open.
const lingering = 3 * time.Second

// runProcess runs cmd, which was made with ctx, away from any terminal and with c's input and output.
func runProcess(ctx context.Context, cmd *exec.Cmd, as *owner.Owner, c Command) (int, error) {
	detach(cmd)
	if cmd.Cancel = func() error { return killGroup(cmd.Process) }; slices.Equal(cmd.Args[1:], []string{superviseRole}) {
		// A supervisor must live to end the others. Its caller tells it to.
		cmd.Cancel = func() error { return nil }
	}
	// exec would hand over a file itself, and that may be a terminal.
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = writer{c.Stdout}, writer{c.Stderr}, lingering
	var input io.WriteCloser
	if c.Stdin != nil {
		var err error
		if input, err = cmd.StdinPipe(); err != nil {
			return 0, notStarted(err)
		}
	}
	// Linux takes the end of the thread that started a process for its parent's death.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := as.Start(cmd); err != nil {
		return 0, notStarted(err)
	}
	if c.Started(); c.spawned != nil {
		c.spawned(cmd.Process.Pid)
	}
	if input != nil {
		// Wait does not wait for this, since the reader may block for ever.
		go func() {
			_, _ = io.Copy(input, c.Stdin)
			_ = input.Close()
		}()
	}
	err := cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case cmd.ProcessState == nil:
		return 0, fault.New(Unavailable, "The command was lost: %v.", err)
	}
	return exitCode(cmd.ProcessState), nil
}

// writer hides what kind of writer it holds. Two that hold the same are equal, and share a pipe.
type writer struct{ io.Writer }

func notStarted(err error) error {
	return fault.New(Unavailable, "The command could not be started: %v.", err)
}

// shellArgv has a shell set the limit on file size, in blocks of 512 bytes, and look the program up, so that
// a missing one gives 127 in every kind of sandbox. If the person's own limit is lower, it stays.
func (p runSpec) shellArgv() []string {
	return append([]string{"/bin/sh", "-c", fmt.Sprintf(`ulimit -f %d 2>/dev/null; exec "$@"`, int64(p.fileMB)<<11), "sh"}, p.Argv...)
}

// pipeOf returns a pipe that yields data, which must fit in its buffer.
func pipeOf(data []byte) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if _, err := w.Write(data); err != nil {
		_ = r.Close()
		return nil, err
	}
	return r, nil
}
