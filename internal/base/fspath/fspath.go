// Package fspath answers the questions about a path that path/filepath leaves out.
package fspath

import (
	"os"
	"path/filepath"
)

// Real follows the links in as much of a path as exists.
func Real(name string) string {
	if Exists(name) { // one call, where EvalSymlinks makes one for each name before it fails
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			return resolved
		}
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(Real(parent), filepath.Base(name))
	}
	return name
}

// Under gives a path relative to a folder, with forward slashes, and whether it is that folder or lies in it.
// It follows no link.
func Under(folder, name string) (rel string, inside bool) {
	rel, err := filepath.Rel(folder, name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Holds is Under's second result.
func Holds(folder, name string) bool {
	_, inside := Under(folder, name)
	return inside
}

// Exists is true of a link too, wherever it leads.
func Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
