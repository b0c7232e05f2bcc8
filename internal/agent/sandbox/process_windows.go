package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func killGroup(leader *os.Process) error {
	taskkill := filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe")
	if exec.Command(taskkill, "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run() != nil {
		return leader.Kill()
	}
	return nil
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// supervised has no supervisor here, so a killed Glassbox leaves its commands running.
func supervised(ctx context.Context, o helperRequest, c Command) (int, error) {
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Env = o.Dir, o.Env
	return runProcess(ctx, cmd, nil, c)
}

func supervise() int { return failed(windows.ERROR_NOT_SUPPORTED) }
