package child

import (
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"
)

const (
	tailBytes = 8 << 10
	tailLines = 8
	lineRunes = 240
)

var colourCode = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]`)

// tail keeps the end of a program's output. It has no lock: os/exec writes
// from one goroutine, and it is read only after the program has ended.
type tail struct{ kept []byte }

func (t *tail) Write(b []byte) (int, error) {
	t.kept = append(t.kept, b...)
	t.kept = t.kept[max(0, len(t.kept)-tailBytes):]
	return len(b), nil
}

// lastLines gives plain text that is safe on a page and in a terminal.
func (t *tail) lastLines() string {
	var lines []string
	for line := range strings.Lines(colourCode().ReplaceAllString(string(t.kept), "")) {
		if line = clip.Line(line, lineRunes); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
