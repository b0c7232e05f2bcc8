package cli

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// agentSignals are those that must not end this process while an agent runs.
func agentSignals(bool) []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// passOn has nothing to do, since a console's events reach every process that is attached to it.
func passOn(*os.Process, os.Signal, bool) {}

func askToEnd(agent *os.Process) { _ = agent.Kill() }

func waitForAgent(cmd *exec.Cmd, _ bool) (int, error) {
	err := cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}
