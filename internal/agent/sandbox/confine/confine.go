// Package confine lets a process give up, for good, all but computing and using
// its standard streams. How much can be given up depends on the system.
package confine

import "time"

// Self confines the calling process, which must need no further file, socket
// or child. cpu bounds its processor time, in case nothing is left to kill it.
// After an error the process must not go on to run anything untrusted.
//
// Call it on a locked thread, and keep the untrusted work there: on Linux,
// Landlock binds that thread and seccomp binds all.
func Self(cpu time.Duration) error { return self(cpu) }

// Command returns the command line with which to start a process that will call Self.
func Command(argv ...string) []string { return command(argv) }
