package model

import (
	"strings"

	"glassbox/internal/base/lazy"
)

var fenceLine = lazy.Regexp("^[ \t]*(```+|~~~+)([^`]*)$")

// codeFences follows Markdown's fenced code through a text that only grows, reading each line once.
type codeFences struct {
	read int
	// opener is the fence of the code that is open.
	opener string
}

// open reports whether the last line of text is inside fenced code.
func (f *codeFences) open(text string) bool {
	for line := range strings.Lines(text[f.read:]) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		f.read += len(line)
		switch found := fenceLine().FindStringSubmatch(line); {
		case found == nil:
		case f.opener == "":
			f.opener = found[1]
		case strings.HasPrefix(found[1], f.opener) && Blank(found[2]):
			f.opener = ""
		}
	}
	return f.opener != ""
}
