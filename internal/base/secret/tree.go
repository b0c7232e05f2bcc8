package secret

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"glassbox/internal/base/fspath"
)

const (
	// maxFolders bounds a search, which takes the nearest first, and maxFiles what it follows.
	maxFolders, maxFiles = 10_000, 2_300
	// Files of settings are many, so a search takes only small ones, and only while it follows few files.
	maxSettings, maxSettingsSize = 300, 64 << 10
	// freshFor covers the coarsest clock of a file system: what is younger could change again and keep its time.
	freshFor = 2 * time.Second
)

// installed are folders of other people's code and of build output, whose keys are test data.
var installed = strings.Fields(".git node_modules .venv venv site-packages __pycache__ .tox .cache .gradle .terraform Pods target vendor")

// tree follows the secret files below some folders, ignored by git or not.
type tree struct {
	roots, hidden []string
	folders       map[string]*folder
	files         map[string]stamp
}

type folder struct {
	stamp
	below []string
}

// stamp tells whether something has changed since it was read. The zero value always has.
type stamp struct{ size, time int64 }

func stampOf(info fs.FileInfo) stamp {
	if time.Since(info.ModTime()).Abs() < freshFor {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func (s stamp) holds(info fs.FileInfo) bool { return s != stamp{} && s == stampOf(info) }

// search lists only the folders that have changed since the last one.
func (t *tree) search() {
	seen := make(map[string]*folder, len(t.folders))
	for _, root := range t.roots {
		for queue := []string{root}; len(queue) > 0 && len(seen) < maxFolders; queue = queue[1:] {
			dir := queue[0]
			info, err := os.Lstat(dir)
			if err != nil || !info.IsDir() || seen[dir] != nil {
				continue
			}
			f := t.folders[dir]
			if f == nil || !f.holds(info) {
				f = &folder{stampOf(info), t.list(dir)}
			}
			seen[dir], queue = f, append(queue, f.below...)
		}
	}
	t.folders = seen
}

func (t *tree) list(dir string) (below []string) {
	entries, _ := os.ReadDir(dir) // what cannot be listed here cannot be by a command either
	for _, e := range entries {
		switch name := dir + string(filepath.Separator) + e.Name(); {
		case slices.Contains(t.hidden, name):
		case e.IsDir() && !slices.Contains(installed, e.Name()):
			below = append(below, name)
		case !e.IsDir() && t.wants(dir, e):
			t.follow(name)
		}
	}
	return below
}

func (t *tree) wants(dir string, e fs.DirEntry) bool {
	kind := kindOf(filepath.Base(dir) + "/" + e.Name())
	if kind != settingsFile || len(t.files) >= maxSettings {
		return kind > settingsFile
	}
	info, err := e.Info()
	return err == nil && info.Size() <= maxSettingsSize
}

// follow adds a file, if it is there and within reach. A relative name starts from the first root.
func (t *tree) follow(name string) {
	if len(t.roots) > 0 && !filepath.IsAbs(name) {
		name = filepath.Join(t.roots[0], name)
	}
	holds := func(dir string) bool { return fspath.Holds(dir, name) }
	if _, known := t.files[name]; known || len(t.files) >= maxFiles || !slices.ContainsFunc(t.roots, holds) || slices.ContainsFunc(t.hidden, holds) {
		return
	}
	if t.files == nil {
		t.files = map[string]stamp{}
	}
	t.files[name] = stamp{}
}

// readChanged follows links, since .env is often one.
func (t *tree) readChanged(use func(name string, data []byte)) {
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		info, err := os.Stat(name)
		if err != nil && len(t.files) > maxFiles/2 {
			delete(t.files, name)
		}
		if err != nil || !info.Mode().IsRegular() || t.files[name].holds(info) {
			continue
		}
		// A command could put a pipe in its place.
		file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			continue
		}
		if opened, err := file.Stat(); err == nil && opened.Mode().IsRegular() {
			data, _ := io.ReadAll(io.LimitReader(file, MaxFile)) // what was read counts
			t.files[name] = stampOf(info)
			use(filepath.ToSlash(name), data)
		}
		file.Close()
	}
}
