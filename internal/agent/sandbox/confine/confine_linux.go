package confine

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func command(argv []string) []string { return argv }

func self(cpu time.Duration) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("give up new privileges: %w", err)
	}
	if err := denyFiles(); err != nil {
		return fmt.Errorf("enter Landlock: %w", err)
	}
	if err := limit(cpu); err != nil {
		return err
	}
	if err := filterCalls(); err != nil {
		return fmt.Errorf("install the seccomp filter: %w", err)
	}
	return nil
}

// denyFiles enters a Landlock domain with no rules. It is a second wall behind
// the filter, so a kernel without Landlock is no error.
func denyFiles() error {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return nil
	}
	// Each version of Landlock refuses the rights of later ones.
	attr := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER - 1}
	if abi >= 3 {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if abi >= 4 {
		attr.Handled_access_net = unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// needed are the calls of the Go runtime, and of the C library's threads under the race detector.
var needed = []uint32{
	unix.SYS_READ, unix.SYS_WRITE, unix.SYS_CLOSE, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
	unix.SYS_MUNMAP, unix.SYS_MADVISE, unix.SYS_BRK,
	unix.SYS_FUTEX, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY,
	unix.SYS_EPOLL_PWAIT, unix.SYS_RESTART_SYSCALL, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ,
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK,
	unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_GETRANDOM, unix.SYS_CLOCK_GETTIME, unix.SYS_GETTIMEOFDAY,
}

// filterCalls refuses every system call that is not needed, on all threads.
func filterCalls() error {
	architecture, ok := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64, "riscv64": unix.AUDIT_ARCH_RISCV64}[runtime.GOARCH]
	if !ok {
		return errors.ErrUnsupported
	}
	// Offsets in struct seccomp_data, of the low halves of its arguments.
	const number, arch, firstArgument, thirdArgument = 0, 4, 16, 32
	const equals, hasBits = unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JSET
	type code = []unix.SockFilter
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	allow := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}
	// "No such call" makes libraries fall back to an older one, as from clone3 to clone.
	refuse := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}

	program := code{load(arch), {Code: equals, K: architecture, Jt: 1}, refuse, load(number)}
	when := func(call uint32, then ...unix.SockFilter) {
		program = append(append(program, unix.SockFilter{Code: equals, K: call, Jf: uint8(len(then))}), then...)
	}
	for _, call := range needed {
		when(call, allow)
	}
	when(unix.SYS_CLONE, load(firstArgument), unix.SockFilter{Code: hasBits, K: unix.CLONE_THREAD, Jf: 1}, allow, refuse)
	when(unix.SYS_TGKILL, load(firstArgument), unix.SockFilter{Code: equals, K: uint32(os.Getpid()), Jf: 1}, allow, refuse)
	for _, call := range []uint32{unix.SYS_MMAP, unix.SYS_MPROTECT} {
		when(call, load(thirdArgument), unix.SockFilter{Code: hasBits, K: unix.PROT_EXEC, Jf: 1}, refuse, allow)
	}
	program = append(program, refuse)

	filter := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&filter)))
	if errno != 0 {
		return errno
	}
	if thread != 0 {
		return fmt.Errorf("thread %d could not take it", thread)
	}
	return nil
}
