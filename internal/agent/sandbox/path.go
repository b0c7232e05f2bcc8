package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
)

// resolved makes every path absolute, and frees those that are not ReadOnly of links.
func (p Policy) resolved() (Policy, error) {
	if p.Environ == nil {
		p.Environ = os.Environ()
	}
	if p.Workspace != "" {
		p.Workspace = realPath(p.Workspace)
		if !isDir(p.Workspace) {
			return p, fault.New(fault.BadRequest, "The workspace %s is not a folder.", p.Workspace)
		}
		if filepath.Dir(p.Workspace) == p.Workspace {
			return p, fault.New(fault.BadRequest, "The whole disk cannot be a workspace. Change to a project's folder.")
		}
	}
	if p.Limits = p.Limits.orDefaults(); p.Repository != "" {
		p.Repository = realPath(p.Repository)
	}
	if p.Cache != "" {
		p.Cache = realPath(p.Cache)
	}
	p.ReadOnly, p.Hidden = eachPath(p.ReadOnly, absolute), eachPath(p.Hidden, realPath)
	if slices.Contains(p.Hidden, p.Workspace) {
		return p, fault.New(fault.BadRequest, "%s is Glassbox's own folder and cannot be a workspace. Change to a project's folder.", p.Workspace)
	}
	return p, nil
}

func eachPath(paths []string, f func(string) string) (out []string) {
	for _, path := range paths {
		if path != "" {
			out = append(out, f(path))
		}
	}
	return out
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func realPath(path string) string { return fspath.Real(absolute(path)) }

// linksOn adds to links each symbolic link on the way to path, with its target.
func linksOn(path string, links map[string]string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		target, err := os.Readlink(path)
		if err != nil {
			continue
		}
		dir := realPath(filepath.Dir(path))
		if at := filepath.Join(dir, filepath.Base(path)); links[at] == "" {
			links[at] = target
			linksOn(from(dir, target), links)
		}
	}
}

// from is path as seen from dir.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// within reports whether path is dir or lies in it. Nothing is within "".
func within(path, dir string) bool {
	const separator = string(filepath.Separator)
	return dir != "" && (path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator))
}

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readSmall is empty unless path is a small regular file: a command may have left a pipe there.
func readSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(data)
}

// removeAll also removes folders that were made read-only, as Go's module cache is.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
