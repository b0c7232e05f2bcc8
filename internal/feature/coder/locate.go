package coder

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"glassbox/internal/agent/tools/shell"
)

// mostNamed bounds the files that one wildcard stands for. It is more than a checkpoint stores by name.
const mostNamed = 5001

// locate gives the paths in the workspace that a command's words stand for.
func (ws *sharedWorkspace) locate(targets []shell.Target) (paths []string) {
	for _, t := range targets {
		names := []string{t.Path}
		if t.Pattern {
			pattern := t.Path
			if filepath.IsAbs(pattern) {
				pattern, _ = filepath.Rel(ws.dir(), pattern) // what lies outside matches nothing
			}
			matches, _ := doublestar.Glob(os.DirFS(ws.dir()), filepath.ToSlash(pattern), doublestar.WithNoFollow()) // nor does a bad pattern
			names = matches[:min(len(matches), mostNamed)]
		}
		for _, name := range names {
			last := ""
			if t.Itself {
				name, last = path.Dir(name), path.Base(name)
			}
			if rel, err := ws.files.Resolve(name); err == nil {
				if rel = path.Join(rel, last); rel != "." && (filepath.IsLocal(rel) || ws.files.Holds(filepath.Join(ws.dir(), rel))) {
					paths = append(paths, rel)
				}
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
