// Package child runs programs that must not outlive this process, even when
// it is killed, and that must not see its secrets.
package child

import (
	"context"
	"os/exec"
	"time"
)

// Process is a started program. Whatever it starts in turn ends with it.
type Process struct {
	done   chan struct{}
	output tail
	err    error // set before done is closed
}

// Start runs the program with exactly env as its environment. It is killed when ctx ends.
func Start(ctx context.Context, env []string, program string, args ...string) (*Process, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append([]string{}, env...) // a nil Env would inherit everything
	return StartCommand(cmd)
}

// StartCommand is Start for a command made with a context. Its input, and its output if that is set, stay the caller's.
func StartCommand(cmd *exec.Cmd) (*Process, error) {
	p := &Process{done: make(chan struct{})}
	if cmd.Stderr = &p.output; cmd.Stdout == nil {
		cmd.Stdout = &p.output
	}
	// A grandchild can hold the output open after the program itself has ended.
	cmd.WaitDelay = time.Second
	endAll, err := startTethered(cmd)
	if err != nil {
		return nil, err
	}
	go func() {
		p.err = cmd.Wait()
		endAll()
		close(p.done)
	}()
	return p, nil
}

// Done is closed once the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait blocks until the program has ended, and returns nil if it succeeded.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// LastWords blocks until the program has ended, and says how it ended and what it last printed.
func (p *Process) LastWords() string {
	how := "exit status 0"
	if err := p.Wait(); err != nil {
		how = err.Error()
	}
	if lines := p.output.lastLines(); lines != "" {
		return lines + "\n(" + how + ")"
	}
	return "(" + how + ")"
}
