package sandbox

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// runningImage is this very program, even if a command or an upgrade has replaced its file.
func runningImage(string) string { return "/proc/self/exe" }

// adoptOrphans makes this process the parent of any descendant that loses its own.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// killOrphans kills children until there are none. Each death hands it the next generation.
func killOrphans() {
	self := strconv.Itoa(os.Getpid())
	for options := unix.WNOHANG; ; options = 0 {
		if _, err := unix.Wait4(-1, nil, options, nil); err == unix.ECHILD {
			return
		}
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			// The name in brackets may hold anything. The state and the parent follow it.
			stat := readSmall("/proc/" + entry.Name() + "/stat")
			if fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && fields[1] == self {
				_ = unix.Kill(pid, unix.SIGKILL)
			}
		}
	}
}
