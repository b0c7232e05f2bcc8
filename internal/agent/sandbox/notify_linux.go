package sandbox

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// answerCalls has this process answer, in the kernel's place, two system calls of what this thread starts: the one
// for a terminal's other end and, for a command with routes, connect. If the kernel refuses, a command can go without the first.
func answerCalls(rules *ruleset) error {
	runtime.LockOSThread()
	program := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: callNumber}}
	if rules.Routes != nil {
		program = append(program, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.SYS_CONNECT, Jt: 3})
	}
	filter, _ := binary.Append(nil, binary.NativeEndian, append(program, []unix.SockFilter{
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.SYS_IOCTL, Jf: 3},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: secondArgument},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.TIOCGPTPEER, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}...))
	var listener uintptr
	err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if err == nil {
		// Once a call is being answered no signal restarts it, or one connect could make two connections.
		listener, err = applyFilter(filter, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	}
	if err == nil {
		go serveCalls(listener, rules)
	} else if rules.Routes != nil {
		return fmt.Errorf("this kernel cannot hold a command to the proxy: %w", err)
	}
	return nil
}

// These are the kernel's seccomp_notif, seccomp_notif_resp and seccomp_notif_addfd.
type (
	notification struct {
		id         uint64
		pid, flags uint32
		call       int32
		_          uint32
		_          uint64
		args       [6]uint64
	}
	response struct {
		id    uint64
		_     int64
		errno int32
		_     uint32
	}
	handover struct {
		id                         uint64
		flags, fd, newFD, newFlags uint32
	}
)

func serveCalls(listener uintptr, rules *ruleset) {
	control := func(request uintptr, data unsafe.Pointer) unix.Errno {
		for {
			if _, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, request, uintptr(data)); errno != unix.EINTR {
				return errno
			}
		}
	}
	give := func(gift handover) unix.Errno { return control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&gift)) }
	for {
		var asked notification
		errno := control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&asked))
		switch {
		case errno == unix.ENOENT:
			continue
		case errno != 0:
			return
		case asked.call == unix.SYS_CONNECT:
			errno = asked.connectFor(rules.Routes, give)
		default:
			if errno = asked.lendTerminal(give); errno == 0 {
				continue // the gift was the answer
			}
		}
		_ = control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response{id: asked.id, errno: -int32(errno)})) //nolint:gosec // it is small
	}
}
