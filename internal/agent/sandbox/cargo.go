package sandbox

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"glassbox/internal/base/lazy"
)

var lockedCrate = lazy.Regexp(`(?m)^name = "([\w-]+)"\r?\nversion = "([\w.+-]+)"`)

// copyCrates stands in for an overlay: it copies what the project's lock file names from the
// person's registry to the commands' own. What cannot be copied is left for Cargo to miss.
func (l *local) copyCrates() {
	const registry = ".cargo/registry"
	theirs, lock := l.caches.layers[filepath.Join(l.home, registry)], ""
	for _, dir := range append([]string{l.policy.Workspace}, l.policy.above()...) {
		if lock == "" {
			lock = readSmall(filepath.Join(dir, "Cargo.lock"))
		}
	}
	if theirs == "" || lock == "" {
		return
	}
	home, err := os.OpenRoot(l.home)
	if err != nil {
		return
	}
	defer home.Close()
	copyFile := func(name string) {
		own := path.Join(registry, name)
		if data, err := fs.ReadFile(os.DirFS(theirs), name); err == nil && home.MkdirAll(path.Dir(own), 0o700) == nil && home.RemoveAll(own) == nil {
			_ = home.WriteFile(own, data, 0o600)
		}
	}
	sources, _ := os.ReadDir(filepath.Join(theirs, "index"))
	for _, source := range sources {
		index := path.Join("index", source.Name())
		copyFile(path.Join(index, "config.json"))
		for _, crate := range lockedCrate().FindAllStringSubmatch(lock, -1) {
			archive, entry := path.Join("cache", source.Name(), crate[1]+"-"+crate[2]+".crate"), path.Join(index, ".cache", indexPath(strings.ToLower(crate[1])))
			has := func(name string) bool { return exists(filepath.Join(l.home, registry, name)) }
			// A crate for another platform has an entry and no archive.
			if !has(entry) || !has(archive) && exists(filepath.Join(theirs, archive)) {
				copyFile(entry)
				copyFile(archive)
			}
		}
	}
}

// indexPath is where a registry's index lists a crate.
func indexPath(name string) string {
	switch len(name) {
	case 1:
		return "1/" + name
	case 2:
		return "2/" + name
	case 3:
		return path.Join("3", name[:1], name)
	}
	return path.Join(name[:2], name[2:4], name)
}
