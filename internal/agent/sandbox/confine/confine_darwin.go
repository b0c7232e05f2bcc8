package confine

import "time"

// Reading is left to limit, since the program must first be loaded.
const profile = `(version 1)(allow default)(deny network*)(deny file-write*)(deny process-fork)(deny signal (target others))`

// A process can enter Seatbelt by itself only through C.
func command(argv []string) []string {
	return append([]string{"/usr/bin/sandbox-exec", "-p", profile}, argv...)
}

func self(cpu time.Duration) error { return limit(cpu) }
