package secret

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"sync"
)

// Set is all the secrets of one workspace that have been met. It forgets none, and is safe for concurrent use.
type Set struct {
	// key keeps a placeholder's tag from being a way to test guesses.
	key []byte
	own func() map[string]string

	mu      sync.Mutex
	index   index
	tree    tree
	earlier history
}

// Options say where a Set finds its secrets.
type Options struct {
	// Folders are searched for secret files, the first one first. Hidden are paths in them that are not.
	Folders, Hidden []string
	// Key is random, and the same from one run to the next.
	Key []byte
	// History is a file that lets later runs know the values of this one. It holds none of them.
	History string
	// Own gives further secrets by their names.
	Own func() map[string]string
}

// NewSet reads nothing until the Set is first used.
func NewSet(o Options) *Set {
	return &Set{key: o.Key, own: o.Own, tree: tree{roots: o.Folders, hidden: o.Hidden}, earlier: history{path: o.History}}
}

func (s *Set) digest(text string) string {
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// refreshLocked reads the secret files that have changed. With everywhere, it also looks for new ones.
func (s *Set) refreshLocked(everywhere bool) {
	first := s.tree.folders == nil
	if first {
		s.earlier.load()
	}
	if first || everywhere {
		s.tree.search()
	}
	s.tree.readChanged(func(name string, data []byte) { s.learnLocked(valuesOfFile(name, data)) })
	if s.own != nil && (first || everywhere) {
		for name, text := range s.own() {
			if len(text) >= 8 && !isCommon(text) {
				s.index.add(value{text: text, name: label(name)})
			}
		}
	}
}

func (s *Set) learnLocked(values []value) {
	var fresh []trace
	for _, v := range values {
		if v.lead == "" && s.index.names[v.text] == nil && len(v.text) >= minValue {
			t := trace{hashAt(v.text, 0), len(v.text), s.digest(v.text), v.name}
			if name, known := s.earlier.nameOf(t); known {
				s.index.add(value{text: v.text, name: name})
			} else {
				fresh = append(fresh, t)
			}
		}
		s.index.add(v)
	}
	s.earlier.add(fresh)
}

// learnDiffsLocked reads the lines of secret files in a diff, which may be of versions that were never seen.
func (s *Set) learnDiffsLocked(text string) {
	if !strings.Contains(text, "\n+++ ") {
		return
	}
	var name string
	var lines strings.Builder
	finish := func() {
		s.learnLocked(valuesOf(name, lines.String()))
		lines.Reset()
	}
	for line := range strings.Lines(text) {
		switch header := strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ "); {
		case header && !strings.HasPrefix(line[4:], "/dev/null"):
			finish()
			name, _, _ = strings.Cut(line[4:], "\t")
			if name = strings.Trim(name, "\"\r\n"); kindOf(name) == ordinaryFile {
				name = ""
			}
		case header || name == "" || line[0] == '@' || line[0] == '\\':
		case strings.ContainsRune(" +-", rune(line[0])):
			lines.WriteString(line[1:])
		default:
			finish()
			name = ""
		}
	}
	finish()
}

// find gives the secrets in a text, in order.
func (s *Set) find(text string) []Span {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tree.folders == nil {
		s.refreshLocked(true)
	}
	s.learnDiffsLocked(text)
	if len(s.earlier.traces) > 0 {
		for _, form := range slices.Compact([]string{text, unescape(text).text}) {
			s.earlier.recognise(form, s.digest, func(v value) { s.index.add(v) })
		}
	}
	return s.index.search(text, true)
}

// mention follows the secret files that a text names, which a search may have passed over.
func (s *Set) mention(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;|&<>()=,\\", r) }) {
		if len(word) < 300 && kindOf(word) != ordinaryFile {
			s.tree.follow(path.Clean(word))
		}
	}
	s.refreshLocked(false)
}

// Names lists the names of the secrets that have been met, sorted.
func (s *Set) Names() (all []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refreshLocked(true)
	for _, names := range s.index.names {
		all = append(all, names...)
	}
	for _, v := range s.index.led {
		all = append(all, v.name)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
