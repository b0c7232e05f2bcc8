//go:build unix

package sandbox

import (
	"cmp"
	"os"
	"os/exec"
	"syscall"
)

// detach gives cmd a session of its own, which has no terminal.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Setsid = true
}

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

func exitCode(state *os.ProcessState) int { return statusCode(state.Sys().(syscall.WaitStatus)) }

func statusCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
