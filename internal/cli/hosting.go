package cli

import (
	"os"
	"runtime/debug"
)

// spareMemory collects garbage sooner than Go would. A busy server, which keeps running replies for whoever
// joins late, and a recorder, which reads a whole history at each call, have more processor to spare than memory.
func spareMemory(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// spareTime puts off collecting garbage until done is called, since a start makes little and is waited for.
func spareTime() (done func()) {
	const percent = 400
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}
