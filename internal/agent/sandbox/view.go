package sandbox

import (
	"maps"
	"path/filepath"
	"slices"
)

type access int

const (
	hidden access = iota
	readable
	writable
)

// view is what a command can reach. Its keys are paths without links; the
// innermost that holds a file decides, and a file that none holds is hidden.
type view map[string]access

func (v view) at(path string) access {
	for {
		if a, ok := v[path]; ok {
			return a
		}
		parent := filepath.Dir(path)
		if parent == path {
			return hidden
		}
		path = parent
	}
}

// freeze leaves nothing writable but one path.
func (v view) freeze(except string) {
	for path, a := range v {
		if a == writable && path != except {
			v[path] = readable
		}
	}
}

// around is the access that path would have without a rule of its own.
func (v view) around(path string) access { return v.at(filepath.Dir(path)) }

// changes lists the existing paths whose access differs from that around them, outermost first.
func (v view) changes() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(path string) bool {
		return v[path] == v.around(path) || !exists(path)
	})
}

// anchors lists the writable folders above path. Renaming one would move path
// out from under its rule, in time for the next command.
func (v view) anchors(path string) (dirs []string) {
	for dir := filepath.Dir(path); v.at(dir) == writable && v.around(dir) == writable; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}
