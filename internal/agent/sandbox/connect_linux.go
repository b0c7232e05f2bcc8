package sandbox

import (
	"encoding/binary"
	"net/netip"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Landlock can limit connections by port, but not by address. So no connect(2) of a command with
// a proxy is ever carried out. If it names one of the routes, the supervisor connects a socket of its own
// and puts that in the caller's place. What the caller changes meanwhile can lead nowhere else.

// connectFor gives the error that the caller gets.
func (n notification) connectFor(routes map[netip.AddrPort]netip.AddrPort, give func(handover) unix.Errno) unix.Errno {
	asked, ok := n.readAddress()
	to, routed := routes[netip.AddrPortFrom(asked.Addr().Unmap(), asked.Port())]
	if !ok || !routed {
		return unix.ENETUNREACH
	}
	const octal = 8
	flags, err := strconv.ParseUint(procField(procFile(strconv.Itoa(int(n.pid)), "fdinfo/"+strconv.FormatUint(n.args[0], 10)), "flags"), octal, 32)
	if err != nil {
		return unix.EBADF
	}
	if asked.Addr().Is6() {
		to = netip.AddrPortFrom(netip.AddrFrom16(to.Addr().As16()), to.Port())
	}
	family, address := socketAddress(to)
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return unix.ENOBUFS
	}
	defer unix.Close(fd)
	if connect(fd, address) != nil || unix.SetNonblock(fd, flags&unix.O_NONBLOCK != 0) != nil {
		return unix.ECONNREFUSED
	}
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1)
	return give(handover{id: n.id, flags: unix.SECCOMP_ADDFD_FLAG_SETFD, fd: uint32(fd), newFD: uint32(n.args[0]), newFlags: uint32(flags & unix.O_CLOEXEC)}) //nolint:gosec // all are small
}

// readAddress reads the caller's sockaddr_in or sockaddr_in6.
func (n notification) readAddress() (netip.AddrPort, bool) {
	memory, err := os.Open("/proc/" + strconv.Itoa(int(n.pid)) + "/mem")
	if err != nil {
		return netip.AddrPort{}, false
	}
	defer memory.Close()
	raw := make([]byte, unix.SizeofSockaddrInet6)
	size, _ := memory.ReadAt(raw[:min(uint32(n.args[2]), unix.SizeofSockaddrInet6)], int64(n.args[1])) //nolint:gosec // a wrong place reads nothing
	switch family, port := binary.NativeEndian.Uint16(raw), binary.BigEndian.Uint16(raw[2:]); {
	case family == unix.AF_INET && size >= 8:
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), port), true
	case family == unix.AF_INET6 && size >= 24:
		return netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])), port), true
	}
	return netip.AddrPort{}, false
}
