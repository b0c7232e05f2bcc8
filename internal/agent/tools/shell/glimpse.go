package shell

import (
	"strings"
	"sync"

	"glassbox/internal/base/secret"
)

// glimpsed is how much of each stream's end Printing shows.
const glimpsed = 2000

// glimpse is the end of a running command's output.
type glimpse struct {
	process *process
	masker  *secret.Masker

	// mu guards text, and size, which is how much had been written when it was made.
	mu   sync.Mutex
	text string
	size int64
}

// watch has Printing show p, until the function that it returns is called.
func (s *Shell) watch(p *process, m *secret.Masker) (stop func()) {
	g := &glimpse{process: p, masker: m}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = g
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.latest == g {
			s.latest = nil
		}
	}
}

// Printing gives the end of what the foreground command has printed so far, masked as its result will be. It is empty when none runs.
func (s *Shell) Printing() string {
	s.mu.Lock()
	g := s.latest
	s.mu.Unlock()
	if g == nil {
		return ""
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	stdout, stderr := &g.process.stdout, &g.process.stderr
	out, complaints := stdout.written(), stderr.written()
	if out+complaints == g.size {
		return g.text
	}
	g.masker.Refresh()
	g.size, g.text = out+complaints, stdout.ending(g.masker, out)
	if text := stderr.ending(g.masker, complaints); text != "" {
		g.text = strings.TrimPrefix(g.text+"\n[stderr]\n"+text, "\n")
	}
	return g.text
}

func (s *stream) written() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size
}

// ending shows the last whole lines before an offset. What was written later may be a secret that the masker has not read yet.
func (s *stream) ending(m *secret.Masker, before int64) string {
	s.mu.Lock()
	end := min(before, s.endLocked(m, true))
	from := max(0, end-glimpsed)
	_, start := s.readLocked(from, 0)
	s.mu.Unlock()
	if start > from { // a flood has pushed it out already
		return ""
	}
	text := strings.TrimSuffix(s.render(m, from, end), "\n")
	if _, rest, cut := strings.Cut(text, "\n"); cut && from > 0 {
		return rest
	}
	return text
}
