//go:build unix

package child

import (
	"fmt"
	"os/exec"
	"syscall"
)

// startTethered starts cmd in a process group led by a watchdog: a shell that
// reads a pipe and kills the group when the pipe closes, which the kernel does
// however this process ends. Linux's parent-death signal would miss
// grandchildren, and macOS has none. The watchdog starts first, so there is no
// moment without one, and it is reaped last, so the group's id is never reused.
func startTethered(cmd *exec.Cmd) (endAll func(), err error) {
	watchdog := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
	watchdog.Env = []string{}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil, fmt.Errorf("make the watchdog's pipe: %w", err)
	}
	if err := watchdog.Start(); err != nil {
		return nil, fmt.Errorf("start the watchdog: %w", err)
	}
	group := watchdog.Process.Pid
	kill := func() error { return syscall.Kill(-group, syscall.SIGKILL) }
	endAll = func() {
		_ = kill()
		_ = watchdog.Wait()
	}

	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Cancel = kill
	if err := cmd.Start(); err != nil {
		endAll()
		return nil, err
	}
	return endAll, nil
}
