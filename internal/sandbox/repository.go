package sandbox

import (
	"path/filepath"
)

// above lists the repository's folders that hold the workspace, nearest first.
func (p Policy) above() (dirs []string) {
	for dir := p.Workspace; dir != p.Repository && within(dir, p.Repository); {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// useRepository provides for tools that write at the top of a repository, which is read-only.
func (c *caches) useRepository(p Policy, home string) {
	for _, dir := range p.above() {
		if exists(filepath.Join(dir, "Cargo.toml")) {
			c.env["CARGO_TARGET_DIR"] = filepath.Join(home, "cargo-target")
		}
		if modules := filepath.Join(dir, "node_modules"); isDir(modules) && realPath(modules) == modules {
			c.scratch = append(c.scratch, modules)
		}
	}
}
