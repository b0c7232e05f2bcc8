package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A socket stays in the network where it was made. So the holder makes them and hands them
// over, and this process listens and dials inside the sandbox with no relay there.

func socketPair() (ours, theirs *os.File, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(pair[0]), "holder"), os.NewFile(uintptr(pair[1]), "holder"), nil //nolint:gosec // they are not negative
}

// holdNetwork answers each address family on its input with a socket, until the input ends.
func holdNetwork() int {
	for family := make([]byte, 1); ; {
		if _, err := os.Stdin.Read(family); err != nil {
			return 0
		}
		var rights []byte
		fd, err := unix.Socket(int(family[0]), unix.SOCK_STREAM, 0)
		if err == nil {
			rights = unix.UnixRights(fd)
		}
		if err := unix.Sendmsg(0, family, rights, nil, 0); err != nil {
			return failed(err)
		}
		_ = unix.Close(fd)
	}
}

func socketAddress(at netip.AddrPort) (family int, _ unix.Sockaddr) {
	if at.Addr().Is4() {
		return unix.AF_INET, &unix.SockaddrInet4{Addr: at.Addr().As4(), Port: int(at.Port())}
	}
	return unix.AF_INET6, &unix.SockaddrInet6{Addr: at.Addr().As16(), Port: int(at.Port())}
}

// socket gives a new socket of the shared network, once use has bound or connected it.
func (n *loopback) socket(at netip.AddrPort, use func(fd int, at unix.Sockaddr) error) (*os.File, error) {
	family, address := socketAddress(at)
	fd, err := n.borrow(family)
	if err != nil {
		return nil, fmt.Errorf("reaching the sandbox's network: %w", err)
	}
	if err := use(fd, address); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), at.String()), nil //nolint:gosec // it is not negative
}

func (n *loopback) borrow(family int) (int, error) {
	n.lending.Lock()
	defer n.lending.Unlock()
	if _, err := n.control.Write([]byte{byte(family)}); err != nil { //nolint:gosec // it is small
		return 0, err
	}
	rights := make([]byte, unix.CmsgSpace(4))
	_, size, _, _, err := n.control.ReadMsgUnix(make([]byte, 1), rights)
	if err != nil {
		return 0, err
	}
	if messages, _ := unix.ParseSocketControlMessage(rights[:size]); len(messages) == 1 {
		if fds, _ := unix.ParseUnixRights(&messages[0]); len(fds) == 1 {
			return fds[0], nil
		}
	}
	return 0, errors.New("it gave no socket")
}

func (n *loopback) listen(at netip.AddrPort) (net.Listener, error) {
	file, err := n.socket(at, func(fd int, address unix.Sockaddr) error {
		// Commands that run together each forward the same services.
		if at.Port() != 0 {
			_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1)
			_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
		}
		if err := unix.Bind(fd, address); err != nil {
			return err
		}
		return unix.Listen(fd, unix.SOMAXCONN)
	})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileListener(file)
}

func (n *loopback) dial(at netip.AddrPort) (net.Conn, error) {
	file, err := n.socket(at, connect)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileConn(file)
}

// connect is for loopback, where only a listener with a full queue keeps it waiting.
func connect(fd int, address unix.Sockaddr) (err error) {
	_ = unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &unix.Timeval{Sec: 10})
	for err = unix.EINTR; err == unix.EINTR; {
		err = unix.Connect(fd, address)
	}
	_ = unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &unix.Timeval{})
	return err
}

// watchPorts tells found of each port on which a process below root listens, until ctx ends.
// It looks twice first, since a test opens many for a moment.
func (n *loopback) watchPorts(ctx context.Context, root int, found func(port uint16)) {
	tree, looks := newProcessTree(root), map[string]int{}
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var held []string
		before := looks
		looks = map[string]int{}
		for line := range strings.Lines(procFile(n.pid, "net/tcp") + procFile(n.pid, "net/tcp6")) {
			const local, state, inode, listening = 1, 3, 9, "0A"
			fields := strings.Fields(line)
			if len(fields) <= inode || fields[state] != listening {
				continue
			}
			socket := "socket:[" + fields[inode] + "]"
			if looks[socket] = before[socket] + 1; looks[socket] != 2 {
				continue
			}
			if held == nil {
				held = tree.files()
			}
			_, hex, _ := strings.Cut(fields[local], ":")
			if port, err := strconv.ParseUint(hex, 16, 16); err == nil && slices.Contains(held, socket) {
				found(uint16(port))
			}
		}
	}
}

// files names all that the processes have open.
func (t *processTree) files() (names []string) {
	t.measure()
	for pid := range t.memory {
		entries, _ := os.ReadDir("/proc/" + pid + "/fd")
		for _, entry := range entries {
			name, _ := os.Readlink("/proc/" + pid + "/fd/" + entry.Name())
			names = append(names, name)
		}
	}
	return names
}
