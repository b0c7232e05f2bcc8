package sandbox

import (
	"encoding/binary"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in struct seccomp_data, of the low halves where a field has 64 bits.
const callNumber, callArchitecture, firstArgument, secondArgument, thirdArgument, fourthArgument = 0, 4, 16, 24, 32, 40

// applyFilter binds the calling thread and what it starts. With the flag for one, it returns a listener.
func applyFilter(filter []byte, flags uintptr) (uintptr, error) {
	program := unix.SockFprog{Len: uint16(len(filter) / unix.SizeofSockFilter), Filter: (*unix.SockFilter)(unsafe.Pointer(&filter[0]))}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, errno
	}
	return listener, nil
}

// systemCallFilter is a seccomp program that closes what neither mounts nor
// Landlock do: the kernel's keyrings, sockets that were not allowed, and
// io_uring, which opens sockets unseen. It is nil on an unknown processor.
func systemCallFilter(allowed calls) []byte {
	architecture, ok := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64, "riscv64": unix.AUDIT_ARCH_RISCV64}[runtime.GOARCH]
	if !ok {
		return nil
	}
	// x32Calls starts a second numbering of the same calls.
	const x32Calls = 0x40000000
	const allow, absent, denied = unix.SECCOMP_RET_ALLOW, unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS), unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)

	type code = []unix.SockFilter
	var program code
	emit := func(instructions ...unix.SockFilter) { program = append(program, instructions...) }
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	answer := func(verdict uint32) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: verdict} }
	when := func(value uint32, then ...unix.SockFilter) code {
		return append(code{{Code: unix.BPF_JMP | unix.BPF_JEQ, K: value, Jf: uint8(len(then))}}, then...)
	}

	emit(load(callArchitecture), unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: architecture, Jt: 1}, answer(absent))
	emit(load(callNumber), unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JGE, K: x32Calls, Jf: 1}, answer(absent))
	for _, call := range []uint32{unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_IO_URING_SETUP} {
		emit(when(call, answer(absent))...)
	}
	deny := func(call, argument, flag uint32) {
		emit(when(call, load(argument), unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JSET, K: flag, Jf: 1}, answer(denied), answer(allow))...)
	}
	if !allowed.attributes {
		for _, call := range attributeCalls() {
			emit(when(call, answer(denied))...)
		}
		const setExtendedFlags = 0x401c5820 // FS_IOC_FSSETXATTR
		emit(when(unix.SYS_IOCTL, slices.Concat(code{load(secondArgument)}, when(unix.FS_IOC_SETFLAGS, answer(denied)), when(setExtendedFlags, answer(denied)), code{answer(allow)})...)...)
	}
	const typeMask = 0xf
	loadType := code{load(secondArgument), {Code: unix.BPF_ALU | unix.BPF_AND, K: typeMask}}
	socket := code{load(firstArgument)}
	if allowed.routed {
		// These would make a connection without connect, or take over from the supervisor.
		emit(when(unix.SYS_LISTEN, answer(denied))...)
		deny(unix.SYS_SENDTO, fourthArgument, unix.MSG_FASTOPEN)
		deny(unix.SYS_SENDMSG, thirdArgument, unix.MSG_FASTOPEN)
		deny(unix.SYS_SENDMMSG, fourthArgument, unix.MSG_FASTOPEN)
		deny(unix.SYS_SECCOMP, secondArgument, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
		onlyTCP := slices.Concat(code{load(thirdArgument)}, when(0, answer(allow)), when(unix.IPPROTO_TCP, answer(allow)))
		onlyTCP = slices.Concat(loadType, when(unix.SOCK_STREAM, onlyTCP...), code{answer(denied)})
		socket = slices.Concat(socket, when(unix.AF_INET, onlyTCP...), when(unix.AF_INET6, onlyTCP...))
	}
	families := []uint32{unix.AF_NETLINK}
	if allowed.internet {
		families = append(families, unix.AF_INET, unix.AF_INET6)
	}
	if allowed.unix {
		families = append(families, unix.AF_UNIX)
	} else {
		// One of a pair of datagram sockets could still write to any address.
		pair := slices.Concat(loadType, when(unix.SOCK_STREAM, answer(allow)), when(unix.SOCK_SEQPACKET, answer(allow)))
		emit(when(unix.SYS_SOCKETPAIR, append(pair, answer(denied))...)...)
	}
	for _, family := range families {
		socket = append(socket, when(family, answer(allow))...)
	}
	emit(when(unix.SYS_SOCKET, append(socket, answer(denied))...)...)
	emit(answer(allow))
	data, _ := binary.Append(nil, binary.NativeEndian, program)
	return data
}

// attributeCalls change a file's mode, owner, times or extended attributes.
func attributeCalls() []uint32 {
	const fileSetattr = 469
	numbers := []uint32{
		unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT, fileSetattr,
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT,
		unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT,
	}
	if runtime.GOARCH == "amd64" {
		const chmod, chown, lchown, utime, utimes, futimesat = 90, 92, 94, 132, 235, 261
		numbers = append(numbers, chmod, chown, lchown, utime, utimes, futimesat)
	}
	return numbers
}
