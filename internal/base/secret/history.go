package secret

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxTraces is how many values a history keeps, the latest.
const maxTraces = 2_000

// history lets a later run recognise a value that has since left its file, as an old diff or a log shows it.
type history struct {
	path   string
	traces map[uint16][]trace
	used   [1 << 16]bool
}

// trace is enough to know a value again, and not enough to tell it.
type trace struct {
	start        uint16
	size         int
	digest, name string
}

func (h *history) load() {
	data, _ := os.ReadFile(h.path) // there is none before the first secret
	lines := slices.Collect(strings.Lines(string(data)))
	if len(lines) > 2*maxTraces {
		lines = lines[len(lines)-maxTraces:]
		_ = os.WriteFile(h.path, []byte(strings.Join(lines, "")), 0o600) // it is tried again at the next start
	}
	h.traces = map[uint16][]trace{}
	for _, line := range lines {
		var t trace
		if _, err := fmt.Sscan(line, &t.start, &t.size, &t.digest, &t.name); err == nil && t.size >= minValue {
			h.used[t.start], h.traces[t.start] = true, append(h.traces[t.start], t)
		}
	}
}

// nameOf gives the name that a value had, and stops looking for it, since the caller holds it.
func (h *history) nameOf(t trace) (name string, known bool) {
	all := h.traces[t.start]
	i := slices.IndexFunc(all, func(old trace) bool { return old.digest == t.digest })
	if i < 0 {
		return "", false
	}
	if h.traces[t.start] = slices.Concat(all[:i], all[i+1:]); len(all) == 1 {
		delete(h.traces, t.start)
	}
	return all[i].name, true
}

// add writes traces down. If that fails, masking goes on without them, which a full disk must not stop.
func (h *history) add(traces []trace) {
	if len(traces) == 0 || h.path == "" || os.MkdirAll(filepath.Dir(h.path), 0o700) != nil {
		return
	}
	var lines []byte
	for _, t := range traces {
		lines = fmt.Appendln(lines, t.start, t.size, t.digest, t.name)
	}
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.Write(lines)
		file.Close()
	}
}

// recognise gives learn each earlier value that a text holds whole.
func (h *history) recognise(text string, digest func(string) string, learn func(value)) {
	for i := 0; i+minValue <= len(text); i++ {
		start := hashAt(text, i)
		if !h.used[start] {
			continue
		}
		for _, t := range h.traces[start] {
			if i+t.size <= len(text) && digest(text[i:i+t.size]) == t.digest {
				h.nameOf(t)
				learn(value{text: strings.Clone(text[i : i+t.size]), name: t.name})
			}
		}
	}
}
