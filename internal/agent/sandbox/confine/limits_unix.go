//go:build linux || darwin

package confine

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// limit forbids new descriptors, and so opening any file or socket.
func limit(cpu time.Duration) error {
	// Go opens its poller's descriptors when it first needs them, and dies if it cannot.
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	r.Close()
	w.Close()
	for resource, most := range map[int]uint64{unix.RLIMIT_NOFILE: 0, unix.RLIMIT_CORE: 0, unix.RLIMIT_CPU: uint64(cpu.Seconds())} {
		var now unix.Rlimit
		if err = unix.Getrlimit(resource, &now); err == nil {
			most = min(most, now.Max)
			err = unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most})
		}
		if err != nil {
			return fmt.Errorf("set resource limit %d: %w", resource, err)
		}
	}
	return nil
}
