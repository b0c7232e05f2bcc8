package cli

import (
	"log/slog"
	"os"
	"strings"
	"sync/atomic"

	"glassbox/internal/base/config"
)

// logSink is standard error, except while the terminal interface has the screen.
type logSink struct{ lines atomic.Pointer[chan string] }

func (s *logSink) Write(line []byte) (int, error) {
	lines := s.lines.Load()
	if lines == nil {
		return os.Stderr.Write(line)
	}
	select {
	case *lines <- strings.TrimSpace(string(line)):
		return len(line), nil
	default: // a smudged screen is better than a lost warning or a stalled step
		return os.Stderr.Write(line)
	}
}

// divert sends lines to a channel until restore is called.
func (s *logSink) divert() (lines chan string, restore func()) {
	lines = make(chan string, 256)
	s.lines.Store(&lines)
	return lines, func() { s.lines.Store(nil) }
}

// logTo takes the whole process's log.
var logTo logSink

// newLogger writes key=value lines for a person at a terminal, and JSON for anything else.
func newLogger(level slog.Leveler) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if logsToTerminal() {
		return slog.New(slog.NewTextHandler(&logTo, options))
	}
	return slog.New(slog.NewJSONHandler(&logTo, options))
}

// quietLogger is for a command whose terminal is not a log. It writes only warnings, unless the person has chosen a level.
func quietLogger(cfg *config.Config) *slog.Logger {
	if cfg.Source("log_level") == "" {
		cfg.LogLevel = slog.LevelWarn
	}
	return newLogger(cfg.LogLevel)
}

func logsToTerminal() bool {
	info, err := os.Stderr.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
