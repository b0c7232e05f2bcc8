package cli

import (
	"os"
	"runtime/debug"
)

// spareMemory collects garbage sooner than Go would. Running replies are kept
// for whoever joins late, so a busy server has more processor to spare than memory.
func spareMemory() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}
