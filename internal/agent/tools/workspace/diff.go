package workspace

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// unified gives a diff of two texts with "\n" line ends. Only the lines around the change
// are compared, since comparing takes about 150 bytes of memory a line.
func unified(from, to, before, after string) string {
	const context = udiff.DefaultContextLines
	head, tail, shorter := 0, 0, min(len(before), len(after))
	for head < shorter && before[head] == after[head] {
		head++
	}
	head = strings.LastIndexByte(before[:head], '\n') + 1
	for tail < shorter-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for i := 0; i < context && head > 0; i++ {
		head = strings.LastIndexByte(before[:head-1], '\n') + 1
	}
	// The first of these finishes the line in which the change ends.
	for range context + 1 {
		_, rest, _ := strings.Cut(before[len(before)-tail:], "\n")
		tail = len(rest)
	}
	old, changed := before[head:len(before)-tail], after[head:len(after)-tail]
	diff, _ := udiff.ToUnifiedDiff(from, to, old, udiff.Lines(old, changed), context) // only edits of another text fail
	skipped := strings.Count(before[:head], "\n")
	for _, hunk := range diff.Hunks {
		hunk.FromLine += skipped
		hunk.ToLine += skipped
	}
	return diff.String()
}
