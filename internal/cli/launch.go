package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"sync"

	"glassbox/internal/feature/recording/agents"
	"glassbox/internal/tui/plain"

	"golang.org/x/term"
)

// A shell's own statuses for a command that it cannot run, or cannot find.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

// exitStatus ends the program with another program's status, in silence.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// asExit gives no error for success.
func asExit(status int) error {
	if status == exitDone {
		return nil
	}
	return exitStatus(status)
}

// tell writes a line to standard error, since standard output is the agent's.
func tell(format string, args ...any) {
	fmt.Fprintln(&logTo, "glassbox:", plain.Visible(fmt.Sprintf(format, args...)))
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// checkRunnable fails as a shell would, before anything has been recorded.
func checkRunnable(launch *agents.Launch) error {
	_, err := exec.LookPath(launch.Program())
	if err == nil {
		return nil
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		tell("the program %q was not found. After --, write the command that you start your agent with, and not a shell's alias for it", launch.Program())
		return exitStatus(exitNotFound)
	}
	tell("%v", err)
	return exitStatus(exitCannotRun)
}

// runAgent runs someone else's agent on this terminal, pointed at a proxy, and gives its exit status. Signals are the
// agent's until it ends, so the app and the proxy must not be tied to the command's context. Closing stop asks it to end.
func runAgent(launch *agents.Launch, proxyURL string, stop <-chan struct{}) (status int, err error) {
	cmd, cleanup, err := launch.Command(proxyURL)
	if err != nil {
		return 0, err
	}
	defer cleanup()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if isTerminal(os.Stderr) {
		defer postponeLog()()
	}
	onTerminal := isTerminal(os.Stdin) || isTerminal(os.Stdout) || isTerminal(os.Stderr)
	signals, ended := make(chan os.Signal, 8), make(chan struct{})
	signal.Notify(signals, agentSignals(onTerminal)...)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer close(ended)
	go func() {
		for {
			select {
			case s := <-signals:
				passOn(cmd.Process, s, onTerminal)
			case <-stop:
				stop = nil
				askToEnd(cmd.Process)
			case <-ended:
				return
			}
		}
	}()
	return waitForAgent(cmd, onTerminal)
}

// postponeLog keeps the log and tell off the screen until show is called.
func postponeLog() (show func()) {
	const most = 200
	lines, restore := logTo.divert()
	var kept []string
	var reading sync.WaitGroup
	done := make(chan struct{})
	reading.Go(func() {
		for {
			select {
			case line := <-lines:
				kept = append(kept[max(0, len(kept)-most+1):], line)
			case <-done:
				return
			}
		}
	})
	return func() {
		restore()
		close(done)
		reading.Wait()
		for len(lines) > 0 {
			kept = append(kept, <-lines)
		}
		for _, line := range kept {
			fmt.Fprintln(os.Stderr, line)
		}
	}
}
