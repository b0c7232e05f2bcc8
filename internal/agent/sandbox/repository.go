package sandbox

import (
	"os"
	"path/filepath"
	"slices"
)

// above lists the repository's folders that hold the workspace, nearest first.
func (p Policy) above() (dirs []string) {
	for dir := p.Workspace; dir != p.Repository && within(dir, p.Repository); {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func (p Policy) hasAbove(name string) bool {
	return slices.ContainsFunc(p.above(), func(dir string) bool { return exists(filepath.Join(dir, name)) })
}

// prepareVite gives a package a node_modules of its own, as Vite's first run would. Vite
// compiles its settings into the nearest one, and gives up if that is read-only.
func (l *local) prepareVite() {
	modules := filepath.Join(l.policy.Workspace, "node_modules")
	if l.policy.hasAbove("node_modules/vite") && exists(filepath.Join(l.policy.Workspace, "package.json")) && os.Mkdir(modules, 0o777) == nil && l.owner != nil { //nolint:gosec // the umask applies
		_ = os.Lchown(modules, l.owner.UID, l.owner.GID)
	}
}
