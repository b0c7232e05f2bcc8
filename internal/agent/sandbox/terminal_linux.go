package sandbox

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// lendTerminal lets a command use openpty. A Landlock rule for /dev/pts would open the person's terminals too,
// so there is none: when a command asks for the other end of a terminal that it made, this process opens that one.
func (n notification) lendTerminal(give func(handover) unix.Errno) unix.Errno {
	peer, ok := n.openPeer()
	if !ok {
		return unix.EACCES
	}
	defer unix.Close(peer)
	return give(handover{id: n.id, flags: unix.SECCOMP_ADDFD_FLAG_SEND, fd: uint32(peer), newFlags: uint32(n.args[2] & unix.O_CLOEXEC)}) //nolint:gosec // both are small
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
