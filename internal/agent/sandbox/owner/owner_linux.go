package owner

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// Of returns a folder's owner, if this is root and can act as them. In a folder
// of root's own, as a container's often is, it goes by what the folder holds.
func Of(dir string) *Owner {
	const needed = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_SETUID | 1<<unix.CAP_SETGID | 1<<unix.CAP_SETPCAP
	var held [2]unix.CapUserData
	if os.Geteuid() != 0 || unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &held[0]) != nil || held[0].Effective&needed != needed {
		return nil
	}
	found := other(os.Stat(dir))
	entries, _ := os.ReadDir(dir)
	for i := 0; found == nil && i < min(len(entries), 100); i++ {
		found = other(entries[i].Info())
	}
	return found
}

func other(info fs.FileInfo, err error) *Owner {
	if err != nil {
		return nil
	}
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != 0 {
		return &Owner{int(stat.Uid), int(stat.Gid)}
	}
	return nil
}

// Start starts cmd as the owner. Of root's powers it keeps only that of passing
// over a file's mode, since the toolchains may be in root's home and some of the files root's.
func (o *Owner) Start(cmd *exec.Cmd) error {
	if o == nil {
		return cmd.Start()
	}
	attr := attributes(cmd)
	attr.Credential, attr.AmbientCaps = &syscall.Credential{Uid: uint32(o.UID), Gid: uint32(o.GID)}, []uintptr{unix.CAP_DAC_OVERRIDE} //nolint:gosec // they came from a uint32
	started := make(chan error)
	go func() {
		// Without this bit, access(2) would answer as if the power were gone. The
		// child takes it from this thread, which stays locked and so ends with the goroutine.
		const noSetuidFixup = 1 << 2
		runtime.LockOSThread()
		if err := unix.Prctl(unix.PR_SET_SECUREBITS, noSetuidFixup, 0, 0, 0); err != nil {
			started <- fmt.Errorf("acting as user %d: %w", o.UID, err)
			return
		}
		started <- cmd.Start()
	}()
	return <-started
}

// Swap has cmd start in a user namespace where root and the owner have changed
// places: it is root there, with power over the files of both, and the owner outside.
func (o *Owner) Swap(cmd *exec.Cmd) {
	if o == nil {
		return
	}
	swapped := func(id int) []syscall.SysProcIDMap {
		if id == 0 {
			return []syscall.SysProcIDMap{{Size: 1}}
		}
		return []syscall.SysProcIDMap{{HostID: id, Size: 1}, {ContainerID: id, Size: 1}}
	}
	attr := attributes(cmd)
	attr.Cloneflags, attr.Credential = syscall.CLONE_NEWUSER, &syscall.Credential{}
	attr.UidMappings, attr.GidMappings, attr.GidMappingsEnableSetgroups = swapped(o.UID), swapped(o.GID), true
}

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}
