package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gitFolders lists where the repository at dir keeps its data: .git or what it
// links to, and for a worktree or a submodule the folders that it names.
// Anyone may have written those names, so each must look like git's own.
func gitFolders(dir string) (folders []string) {
	if dir == "" {
		return nil
	}
	data := filepath.Join(dir, ".git")
	if named, ok := strings.CutPrefix(readSmall(data), "gitdir:"); ok {
		data = from(dir, strings.TrimSpace(named))
	}
	common := from(realPath(data), strings.TrimSpace(readSmall(filepath.Join(data, "commondir"))))
	if exists(filepath.Join(data, "HEAD")) && exists(filepath.Join(common, "HEAD")) && isDir(filepath.Join(common, "objects")) {
		return []string{data, common}
	}
	return nil
}

// protectGit makes the workspace's repositories read-only, because git on the
// host runs what their hooks and settings say.
func protectGit(p *runSpec, workspace string) {
	found, _ := repositories(workspace, p.view)
	for _, dir := range found {
		paths := []string{filepath.Join(dir, ".git")}
		for _, data := range gitFolders(dir) {
			hooks := filepath.Join(data, "hooks")
			paths = append(paths, data, hooks, filepath.Join(data, "config"))
			entries, _ := os.ReadDir(hooks)
			for _, entry := range entries {
				if entry.Type()&fs.ModeSymlink != 0 {
					paths = append(paths, filepath.Join(hooks, entry.Name()))
				}
			}
		}
		for _, path := range eachPath(paths, realPath) {
			if path != workspace && within(path, workspace) && p.view.at(path) == writable && exists(path) {
				p.view[path] = readable
				p.fixed = append(p.fixed, path)
			}
		}
	}
}

// The search for nested repositories runs before each command, so it is bounded.
const maxFolders, maxRepositories = 2000, 100

var dependencies = []string{"node_modules", ".venv", "venv", "__pycache__", "target", ".cache"}

// repositories lists the folders that have a .git, nearest first. searched reports
// whether it would have found one in a folder, or gave up before it came there.
func repositories(workspace string, v view) (found []string, searched func(dir string) bool) {
	queue, i := []string{workspace}, 0
	for ; i < min(len(queue), maxFolders) && len(found) < maxRepositories; i++ {
		entries, _ := os.ReadDir(queue[i])
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name == ".git":
				found = append(found, queue[i])
			case entry.IsDir() && !slices.Contains(dependencies, name):
				if path := filepath.Join(queue[i], name); v.at(path) == writable {
					queue = append(queue, path)
				}
			}
		}
	}
	return found, func(dir string) bool { return !withinAny(dir, queue[i:]) }
}

// Head gives the commit that is checked out in the repository that holds dir, or "" if there is none.
func Head(dir string) string {
	folders := gitFolders(dir)
	for ; folders == nil && dir != filepath.Dir(dir); folders = gitFolders(dir) {
		dir = filepath.Dir(dir)
	}
	if folders == nil {
		return ""
	}
	commit := strings.TrimSpace(readSmall(filepath.Join(folders[0], "HEAD")))
	if ref, ok := strings.CutPrefix(commit, "ref: "); ok {
		if commit = strings.TrimSpace(readSmall(filepath.Join(folders[1], ref))); commit == "" {
			before, _, found := strings.Cut(readSmall(filepath.Join(folders[1], "packed-refs")), " "+ref+"\n")
			if found {
				commit = before[strings.LastIndexByte(before, '\n')+1:]
			}
		}
	}
	if len(commit) < 40 || strings.Trim(commit, "0123456789abcdef") != "" {
		return ""
	}
	return commit
}
