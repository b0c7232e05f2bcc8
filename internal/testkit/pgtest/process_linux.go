package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// prepare ties the program to this process, and hands it and its folder to
// nobody if this is root, as whom PostgreSQL refuses to run.
func prepare(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(cmd.Dir, nobody, nobody)
}
