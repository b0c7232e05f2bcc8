package sandbox

import (
	"encoding/binary"
	"runtime"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// lendTerminals lets what this thread starts use openpty. A Landlock rule for /dev/pts
// would open the person's terminals too, so there is none: when a command asks the kernel
// for the other end of a terminal that it made, this process opens that one and hands it over.
// If the kernel refuses, commands go without.
func lendTerminals() {
	runtime.LockOSThread()
	if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != nil {
		return
	}
	filter, _ := binary.Append(nil, binary.NativeEndian, []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: callNumber},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.SYS_IOCTL, Jf: 3},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: secondArgument},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.TIOCGPTPEER, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	})
	if listener, err := applyFilter(filter, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER); err == nil {
		go serveTerminals(listener)
	}
}

// These are the kernel's seccomp_notif, seccomp_notif_resp and seccomp_notif_addfd.
type (
	notification struct {
		id         uint64
		pid, flags uint32
		_          [2]uint64
		args       [6]uint64
	}
	response struct {
		id    uint64
		_     int64
		errno int32
		_     uint32
	}
	handover struct {
		id                     uint64
		flags, fd, _, newFlags uint32
	}
)

func serveTerminals(listener uintptr) {
	control := func(request uintptr, data unsafe.Pointer) unix.Errno {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, request, uintptr(data))
		return errno
	}
	for {
		var asked notification
		if errno := control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&asked)); errno == unix.EINTR || errno == unix.ENOENT {
			continue
		} else if errno != 0 {
			return
		}
		errno := unix.EACCES
		if peer, ok := asked.openPeer(); ok {
			gift := handover{id: asked.id, flags: unix.SECCOMP_ADDFD_FLAG_SEND, fd: uint32(peer), newFlags: uint32(asked.args[2] & unix.O_CLOEXEC)} //nolint:gosec // both are small
			errno = control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&gift))
			_ = unix.Close(peer)
		}
		if errno != 0 {
			_ = control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response{id: asked.id, errno: -int32(errno)})) //nolint:gosec // it is small
		}
	}
}

// openPeer opens the terminal whose master the caller named.
func (n notification) openPeer() (fd int, ok bool) {
	index := func() string {
		return procField(procFile(strconv.Itoa(int(n.pid)), "fdinfo/"+strconv.FormatUint(n.args[0], 10)), "tty-index")
	}
	name := index()
	fd, err := unix.Open("/dev/pts/"+name, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|int(n.args[2]&unix.O_NONBLOCK), 0)
	if err != nil {
		return 0, false
	}
	// Had the caller closed its master meanwhile, the number could have gone to a terminal of the person's.
	if index() != name {
		_ = unix.Close(fd)
		return 0, false
	}
	return fd, true
}
