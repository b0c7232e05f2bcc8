package sandbox

import (
	"encoding/binary"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in struct seccomp_data, of the low halves where a field has 64 bits.
const callNumber, callArchitecture, firstArgument, secondArgument = 0, 4, 16, 24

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
func systemCallFilter(allowed sockets) []byte {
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
	families := []uint32{unix.AF_NETLINK}
	if allowed.internet {
		families = append(families, unix.AF_INET, unix.AF_INET6)
	}
	if allowed.unix {
		families = append(families, unix.AF_UNIX)
	} else {
		// One of a pair of datagram sockets could still write to any address.
		const typeMask = 0xf
		pair := code{load(secondArgument), {Code: unix.BPF_ALU | unix.BPF_AND, K: typeMask}}
		pair = append(pair, when(unix.SOCK_STREAM, answer(allow))...)
		pair = append(pair, when(unix.SOCK_SEQPACKET, answer(allow))...)
		emit(when(unix.SYS_SOCKETPAIR, append(pair, answer(denied))...)...)
	}
	socket := code{load(firstArgument)}
	for _, family := range families {
		socket = append(socket, when(family, answer(allow))...)
	}
	emit(when(unix.SYS_SOCKET, append(socket, answer(denied))...)...)
	emit(answer(allow))
	data, _ := binary.Append(nil, binary.NativeEndian, program)
	return data
}
