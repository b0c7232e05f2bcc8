package instrument

import (
	"sort"
	"strings"
	"unicode/utf8"
)

func lineStarts(text string) []int {
	starts := []int{0}
	for i := range len(text) {
		if text[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// original maps an offset of Code to the source. It reports false for an inserted byte.
func (p *Program) original(offset int) (int, bool) {
	i := sort.Search(len(p.inserts), func(i int) bool { return p.inserts[i].start > offset }) - 1
	if i < 0 {
		return offset, true
	}
	in := p.inserts[i]
	return in.offset + max(offset-in.end, 0), offset >= in.end
}

// Position maps a line and column of Code, counted in characters from 1, to
// the source. It reports false for a position inside inserted text.
func (p *Program) Position(line, column int) (int, int, bool) {
	if line < 1 || line > len(p.lines) {
		return line, column, false
	}
	offset := p.lines[line-1] + column - 1
	if !p.ascii {
		for offset = p.lines[line-1]; column > 1; column-- {
			_, size := utf8.DecodeRuneInString(p.Code[offset:])
			offset += size
		}
	}
	offset, ok := p.original(offset)
	start := p.sourceLines[line-1]
	if p.ascii {
		return line, offset - start + 1, ok
	}
	return line, utf8.RuneCountInString(p.source[start:offset]) + 1, ok
}

// Text maps a function's text in Code to its text in the source.
func (p *Program) Text(text []byte) string {
	// A text that holds a probe stands only once, since probes are numbered.
	at := strings.Index(p.Code, string(text))
	if at < 0 {
		return string(text)
	}
	start, _ := p.original(at)
	end, _ := p.original(at + len(text))
	return p.source[start:end]
}
