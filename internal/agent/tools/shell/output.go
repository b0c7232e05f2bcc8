package shell

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"sync"

	"glassbox/internal/base/secret"
)

// These add up, with the notes between them, to less than the engine's 30,000 bytes.
const (
	maxOutput = 28_000
	maxStatus = 600
	maxNotes  = 800
	// minStdout is all that stdout can keep from stderr, which says what went wrong.
	minStdout = 2000
	maxBinary = 400
)

// keep is how much of a stream's start, and at least how much of its end, stays in memory.
const keep = 1 << 20

// stream is a command's stdout or stderr.
type stream struct {
	mu         sync.Mutex
	head, tail []byte
	size       int64
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.size += int64(len(p))
	n := min(len(p), keep-len(s.head))
	s.head, s.tail = append(s.head, p[:n]...), append(s.tail, p[n:]...)
	if len(s.tail) > 2*keep {
		s.tail = s.tail[:copy(s.tail, s.tail[len(s.tail)-keep:])]
	}
	return len(p), nil
}

// readLocked copies up to n bytes from offset, or from the next byte that was kept, and says where they start.
func (s *stream) readLocked(offset int64, n int) (data []byte, start int64) {
	tailStart := s.size - int64(len(s.tail))
	if offset < int64(len(s.head)) {
		data = append(data, s.head[offset:min(int(offset)+n, len(s.head))]...)
		if tailStart == int64(len(s.head)) {
			data = append(data, s.tail[:min(n-len(data), len(s.tail))]...)
		}
		return data, offset
	}
	start = max(offset, tailStart)
	rest := s.tail[start-tailStart:]
	return append(data, rest[:min(n, len(rest))]...), start
}

// render shows the bytes from one offset to another, which were kept, without their secrets.
// It masks before it cuts, so that no offset lands in the middle of one.
func (s *stream) render(m *secret.Masker, from, to int64) string {
	s.mu.Lock()
	lost, found := int64(len(s.head)), s.size-int64(len(s.tail))
	start := max(0, from-secret.Reach)
	if lost < found && from >= found {
		start = max(start, found)
	}
	data, _ := s.readLocked(start, int(to-start)+secret.Reach)
	s.mu.Unlock()
	// A word that touches what was not kept may be part of a secret, and there is no telling.
	if m != nil && lost < found && start == found {
		word := data[:min(len(data), wholeLine)]
		if end := bytes.IndexAny(word, " \n"); end >= 0 {
			word = word[:end]
		}
		blank(word)
	} else if m != nil && lost < found && start+int64(len(data)) == lost {
		blank(data[max(len(data)-wholeLine, bytes.LastIndexAny(data, " \n")+1):])
	}
	end := min(int(to-start), len(data))
	masked := m.Part(string(data), min(int(from-start), end), end)
	text, _ := fromStart([]byte(masked), 4*len(masked))
	return text
}

func blank(data []byte) { copy(data, bytes.Repeat([]byte("*"), len(data))) }

// span is a stretch of a stream, with as much of each end as could be shown.
type span struct {
	render            func(from, to int64) string
	name              string
	first, last       []byte
	start, firstStart int64
	end               int64
}

// endLocked is the stream's size, less what a program that still runs has written of a secret so far.
func (s *stream) endLocked(m *secret.Masker, running bool) int64 {
	if !running {
		return s.size
	}
	last, _ := s.readLocked(max(0, s.size-secret.Reach), secret.Reach)
	return s.size - int64(m.Unfinished(string(last)))
}

func (s *stream) since(m *secret.Masker, name string, offset int64, running bool) span {
	s.mu.Lock()
	defer s.mu.Unlock()
	sp := span{name: name, start: offset, end: max(offset, s.endLocked(m, running))}
	sp.render = func(from, to int64) string { return s.render(m, from, to) }
	n := min(sp.end-offset, 2*maxOutput)
	sp.first, sp.firstStart = s.readLocked(offset, int(n))
	sp.last, _ = s.readLocked(sp.end-n, int(n))
	return sp
}

// show fits the span in room bytes, cutting the middle and saying how to read it.
func (sp span) show(room int, id func() string) string {
	return secret.Fit(room, func(room int) string { return sp.cut(room, id) })
}

func (sp span) cut(room int, id func() string) string {
	what := ""
	if isBinary(sp.first) {
		room, what = min(room, maxBinary), " of binary data"
	}
	if _, n := fromStart(sp.first, room); sp.start+int64(n) == sp.end {
		return sp.render(sp.start, sp.end)
	}
	var head string
	var n int
	if sp.firstStart == sp.start {
		head, n = fromStart(sp.first, room/3)
	}
	offset := sp.start + int64(n)
	_, m := fromEnd(sp.last[max(0, int64(len(sp.last))-(sp.end-offset)):], room-len(head))
	return fmt.Sprintf("%s\n[%d bytes%s cut. To read them, use call_tool to run read_output with {\"id\": %q, \"stream\": %q, \"offset\": %d}]\n%s",
		strings.TrimSuffix(sp.render(sp.start, offset), "\n"), sp.end-offset-int64(m), what, id(), sp.name, offset, sp.render(sp.end-int64(m), sp.end))
}

// news is the output that has not been reported yet, starting with a line
// break. If any is cut, name is called once for the id under which it can be read.
func (p *process) news(m *secret.Masker, name func() string) string {
	p.reading.Lock()
	defer p.reading.Unlock()
	running := !p.ended()
	m.Refresh()
	stdout, stderr := p.stdout.since(m, "stdout", p.shown[0], running), p.stderr.since(m, "stderr", p.shown[1], running)
	p.shown = [2]int64{stdout.end, stderr.end}
	id := sync.OnceValue(name)
	reserved, _ := fromStart(stdout.first, minStdout)
	complaints := stderr.show(maxOutput-len(reserved), id)
	output := stdout.show(max(maxOutput-len(complaints), minStdout), id)
	var text string
	if output != "" {
		text += "\n" + strings.TrimSuffix(output, "\n")
	}
	if complaints != "" {
		text += "\n[stderr]\n" + strings.TrimSuffix(complaints, "\n")
	}
	return cmp.Or(text, "\n[no output]")
}

// part is as much as fits in a result, from offset on.
func (s *stream) part(m *secret.Masker, offset int64, running bool) (string, error) {
	m.Refresh()
	s.mu.Lock()
	size := s.endLocked(m, running)
	data, start := s.readLocked(min(max(offset, 0), size), 2*maxOutput)
	s.mu.Unlock()
	if offset < 0 || offset > size {
		return "", fmt.Errorf(`"offset" must be from 0 to %d`, size)
	}
	var next int64
	text := secret.Fit(maxOutput, func(room int) string {
		_, n := fromStart(data[:min(int64(len(data)), size-start)], room)
		next = start + int64(n)
		return s.render(m, start, next)
	})
	if start > offset {
		text = fmt.Sprintf("[Bytes %d to %d were not kept. To keep everything, send a command's output to a file.]\n%s", offset, start, text)
	}
	if next < size {
		return fmt.Sprintf("%s\n[Go on with \"offset\": %d, of %d.]", text, next, size), nil
	}
	return text + "\n[end]", nil
}
