package binary

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"glassbox/internal/testkit/rig"
)

// stalling is the real bubblewrap, held at the end of its setup for a command that says so. Its
// processes hold a named pipe, whose reader sees the end exactly when they are all gone.
const stalling = `#!/bin/sh
case "$*" in *stall-here*)
	exec 8<>%[1]s/gate 9>%[1]s/held
	set -- --block-fd 8 --info-fd 9 "$@" && exec 7>&9
esac
exec %[2]s "$@"
`

func TestAKillWhileTheSandboxIsSetUpLeavesNoProcess(t *testing.T) {
	h, dir := newHome(t).project(), t.TempDir()
	bwrap, err := exec.LookPath("bwrap")
	rig.Must(t, err)
	rig.Must(t, os.WriteFile(filepath.Join(dir, "bwrap"), fmt.Appendf(nil, stalling, dir, bwrap), 0o755))
	for _, name := range []string{"gate", "held"} {
		rig.Must(t, syscall.Mkfifo(filepath.Join(dir, name), 0o600))
	}
	h.double.Queue(bash("echo stall-here"))
	p := h.with("PATH="+dir+":"+os.Getenv("PATH")).start("run", "--sandbox", "bwrap", "Begin")

	held, err := os.Open(filepath.Join(dir, "held"))
	rig.Must(t, err)
	defer held.Close()
	var pid int
	_, err = fmt.Fscanf(held, "{\n \"child-pid\": %d", &pid)
	rig.Must(t, err)
	rig.Must(t, p.Process.Kill())
	rig.Must(t, held.SetReadDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(held); err != nil {
		t.Errorf("the sandbox's first process outlived Glassbox: %v", err)
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}
