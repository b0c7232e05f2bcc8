package sandbox

import (
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

// watchGit covers what no mount can: a .git that is missing or a link. The function it returns, called
// after the command, sets aside each new .git that could make git run a program, restores links, and says so.
func watchGit(workspace string, v view) func(report io.Writer) {
	var known []fs.FileInfo
	links := map[string]string{}
	found, searched := repositories(workspace, v)
	for _, dir := range found {
		path := filepath.Join(dir, ".git")
		if link, err := os.Readlink(path); err == nil {
			links[path] = link
		} else if info, err := os.Lstat(path); err == nil {
			known = append(known, info)
		}
	}
	return func(report io.Writer) {
		found, _ := repositories(workspace, v)
		for _, dir := range found {
			if !searched(dir) {
				continue // it may have been there all along
			}
			path := filepath.Join(dir, ".git")
			info, err := os.Lstat(path)
			link, _ := os.Readlink(path)
			switch {
			case err != nil, link != "" && link == links[path], slices.ContainsFunc(known, func(old fs.FileInfo) bool { return os.SameFile(old, info) }):
			case links[path] != "" || !PlainGit(path):
				fmt.Fprintf(report, "\nglassbox: %s\n", SetAsideGit(workspace, path))
			}
		}
		for path, link := range links {
			if os.Symlink(link, path) == nil {
				fmt.Fprintln(report, "\nglassbox: .git is read-only, so its link was put back")
			}
		}
	}
}

// untrusted follows the name of what has been set aside.
const untrusted = "-untrusted-"

// IsSetAsideGit knows the names that SetAsideGit gives.
func IsSetAsideGit(name string) bool { return strings.HasPrefix(name, ".git"+untrusted) }

// SetAsideGit makes a .git in the workspace no repository, and says what it did.
func SetAsideGit(workspace, path string) string {
	const danger = "a new .git could make git run programs outside the sandbox"
	rel, _ := filepath.Rel(workspace, path)
	aside := rel + untrusted + rand.Text()[:6]
	root, err := os.OpenRoot(workspace)
	if err == nil {
		defer root.Close()
		err = root.Rename(rel, aside)
	}
	if err != nil {
		return fmt.Sprintf("%s, and could not be set aside: %v", danger, err)
	}
	// Git would still obey the folder from within.
	if info, err := root.Lstat(aside); err == nil && info.IsDir() && root.Rename(filepath.Join(aside, "HEAD"), filepath.Join(aside, "HEAD-untrusted")) == nil {
		return fmt.Sprintf("%s, so it was renamed to %s, and its HEAD to HEAD-untrusted", danger, aside)
	}
	return fmt.Sprintf("%s, so it was renamed to %s", danger, aside)
}

// PlainGit reports whether a .git brings no hooks and only ordinary settings. So does a file
// that stands for a submodule or a worktree, whose settings lie in another .git that is judged itself.
func PlainGit(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir() && plainRepository(path)
	}
	folders := gitFolders(filepath.Dir(path))
	if folders == nil {
		return false
	}
	own, common := realPath(folders[0]), realPath(folders[1])
	if own == common {
		return strings.Contains(filepath.ToSlash(own), "/.git/modules/")
	}
	return filepath.Base(common) == ".git" && filepath.Dir(own) == filepath.Join(common, "worktrees") && !exists(filepath.Join(own, "config.worktree"))
}

// plainSetting matches the lines that git init, clone and a first commit need.
var plainSetting = lazy.Regexp(`(?i)^\s*(|\[(core|user|extensions|(remote|branch) "[\w./-]+")\]|` +
	`(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|objectformat|refstorage|` +
	`name|email|fetch|remote|merge)\s*=[^\\\r]*|url\s*=\s*((https://|git@)[\w./:@~-]+|/[\w./@~-]+))\s*$`)

// plainRepository reports whether a .git folder has no hooks and only ordinary settings.
func plainRepository(dir string) bool {
	entries, err := os.ReadDir(dir)
	if err != nil || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Type()&^fs.ModeDir != 0 || slices.Contains([]string{"commondir", "modules", "config.worktree"}, strings.ToLower(entry.Name()))
	}) {
		return false
	}
	hooks, err := os.ReadDir(filepath.Join(dir, "hooks"))
	if err != nil && !os.IsNotExist(err) || slices.ContainsFunc(hooks, func(hook fs.DirEntry) bool { return !strings.HasSuffix(hook.Name(), ".sample") }) {
		return false
	}
	config := readSmall(filepath.Join(dir, "config"))
	for line := range strings.Lines(config) {
		if !plainSetting().MatchString(line) {
			return false
		}
	}
	return config != "" || !exists(filepath.Join(dir, "config"))
}
