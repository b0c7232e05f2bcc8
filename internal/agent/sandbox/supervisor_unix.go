//go:build unix

package sandbox

import (
	"context"
	"encoding/gob"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// supervised runs o under a supervisor: this program again, which ends all
// that the command started once it exits or the pipe from this process closes.
// The kernel closes that pipe however this process dies.
func supervised(ctx context.Context, o helperRequest, c Command) (int, error) {
	self, err := executable()
	if err != nil {
		return 0, notStarted(err)
	}
	theirs, lifeline, err := os.Pipe()
	if err != nil {
		return 0, notStarted(err)
	}
	defer theirs.Close()
	defer lifeline.Close()
	defer context.AfterFunc(ctx, func() { _ = lifeline.Close() })()
	go func() { _ = gob.NewEncoder(lifeline).Encode(o) }()
	cmd := exec.CommandContext(ctx, runningImage(self), superviseRole)
	cmd.Env, cmd.Dir, cmd.ExtraFiles = []string{}, o.Dir, []*os.File{theirs}
	return runProcess(ctx, cmd, o.Owner, c)
}

// readHelperRequest reads a helper's request from its fourth file, which no command inherits.
func readHelperRequest() (helperRequest, io.Reader, error) {
	syscall.CloseOnExec(3)
	pipe := os.NewFile(3, "request")
	var o helperRequest
	err := gob.NewDecoder(pipe).Decode(&o)
	return o, pipe, err
}

func supervise() int {
	o, lifeline, err := readHelperRequest()
	if err == nil {
		err = adoptOrphans()
	}
	if err != nil {
		return failed(err)
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	child, err := start(o)
	if err != nil {
		return failed(err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		stop <- syscall.SIGHUP
	}()
	go func() {
		<-stop
		_ = syscall.Kill(-child, syscall.SIGKILL)
		_ = syscall.Kill(child, syscall.SIGKILL)
	}()
	var status syscall.WaitStatus
	for {
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if pid == child {
			break
		}
		if err != nil && err != syscall.EINTR {
			return failed(err)
		}
	}
	_ = syscall.Kill(-child, syscall.SIGKILL)
	killOrphans()
	return statusCode(status)
}

// start confines in a further process, so that the supervisor stays out of the command's reach.
func start(o helperRequest) (pid int, err error) {
	attr := &syscall.ProcAttr{Env: o.Env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true}}
	if o.Landlock == nil {
		return syscall.ForkExec(o.Argv[0], o.Argv, attr)
	}
	if err := answerCalls(o.Landlock); err != nil {
		return 0, err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	go func() { _ = gob.NewEncoder(w).Encode(o) }()
	attr.Env, attr.Files = nil, append(attr.Files, r.Fd())
	return syscall.ForkExec(runningImage(os.Args[0]), []string{"glassbox", confineRole}, attr)
}
