//go:build unix

package cli

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// agentSignals are those that must not end or stop this process while an agent runs.
func agentSignals(onTerminal bool) []os.Signal {
	all := []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP}
	if onTerminal {
		all = append(all, syscall.SIGTSTP)
	}
	return all
}

// passOn leaves out what a terminal's keys send, which has reached the agent too. Many take a second Ctrl+C for "quit".
func passOn(agent *os.Process, s os.Signal, onTerminal bool) {
	if !onTerminal || s == syscall.SIGTERM || s == syscall.SIGHUP {
		_ = agent.Signal(s) // it may have just ended
	}
}

func askToEnd(agent *os.Process) { _ = agent.Signal(syscall.SIGTERM) }

// waitForAgent gives the status that a shell would. When the agent is suspended
// this process stops too, since the shell takes the terminal back only then.
func waitForAgent(cmd *exec.Cmd, onTerminal bool) (int, error) {
	for {
		var status syscall.WaitStatus
		switch _, err := syscall.Wait4(cmd.Process.Pid, &status, syscall.WUNTRACED, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return 0, err
		case status.Exited():
			return status.ExitStatus(), nil
		case status.Signaled():
			return 128 + int(status.Signal()), nil
		case onTerminal && status.StopSignal() != syscall.SIGTTIN && status.StopSignal() != syscall.SIGTTOU: // those two stop the whole job
			_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		}
	}
}
