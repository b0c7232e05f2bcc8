package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// watchSIGTERM tells a service manager's signal from Ctrl+C, after which nobody wants to wait.
// Asking ends the watch, so that a second signal ends the process at once.
func watchSIGTERM() (came func() bool) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	return func() bool {
		signal.Stop(signals)
		return len(signals) > 0
	}
}
