package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/agent/sandbox/owner"
)

// gitGuard stands in for a read-only mount, which Landlock lacks: it keeps the files by which git runs programs, and
// puts them back after each command. Commands that overlap share one copy, so that none takes another's change for the person's.
type gitGuard struct {
	mu      sync.Mutex
	running int
	folders []guardedFolder
}

// guardedFolder is held open, so that it is followed if it moves, and no link leads out of it.
type guardedFolder struct {
	root *os.Root
	info fs.FileInfo
	// shown is its path from the workspace.
	shown string
	names []string
	kept  map[string]gitFile
}

// gitFile is a file, link or folder. Its zero value is none.
type gitFile struct {
	exists bool
	mode   fs.FileMode
	// content is a link's target too. unread says that it is not known.
	content string
	unread  bool
}

// gitControls are what tells git which programs to run, each folder before its content. All in hooks counts.
var gitControls = []string{"config", "config.worktree", "commondir", "hooks", "info", "info/attributes"}

const maxGitFile = 64 << 20

const gitChanged = " changed while a command ran. It can make git run programs outside the sandbox, and "

// GitPutBack finds the lines of a command's result that tell of a repository's files being put back.
func GitPutBack(result string) (notes []string) {
	for line := range strings.Lines(result) {
		if note, ok := strings.CutPrefix(line, "glassbox: "); ok && strings.Contains(note, gitChanged) {
			notes = append(notes, strings.TrimSpace(note))
		}
	}
	return notes
}

// begin is called before a command, and the function that it returns after it.
func (g *gitGuard) begin(workspace string, v view, o *owner.Owner) func(report io.Writer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.running++
	found, _ := repositories(workspace, v)
	for _, dir := range found {
		dotGit := filepath.Join(dir, ".git")
		if info, err := os.Lstat(dotGit); err == nil && info.Mode().IsRegular() {
			g.keep(workspace, dir, []string{".git"})
		}
		folders := append(gitFolders(dir), dotGit)
		for _, inner := range []string{"worktrees", "modules"} {
			entries, _ := os.ReadDir(filepath.Join(dotGit, inner))
			for _, entry := range entries {
				folders = append(folders, filepath.Join(dotGit, inner, entry.Name()))
			}
		}
		for _, data := range eachPath(folders, realPath) {
			g.keep(workspace, data, gitControls)
		}
	}
	return func(report io.Writer) {
		g.mu.Lock()
		defer g.mu.Unlock()
		for _, f := range g.folders {
			f.putBack(report, o)
		}
		if g.running--; g.running == 0 {
			for _, f := range g.folders {
				_ = f.root.Close()
			}
			g.folders = nil
		}
	}
}

// keep passes over what is no folder of the workspace, which a command cannot write.
func (g *gitGuard) keep(workspace, dir string, names []string) {
	top, err := os.OpenRoot(workspace)
	if err != nil {
		return
	}
	defer top.Close()
	f := guardedFolder{names: names}
	f.shown, _ = filepath.Rel(workspace, dir)
	f.info, err = top.Stat(f.shown)
	if err != nil || !f.info.IsDir() || slices.ContainsFunc(g.folders, func(old guardedFolder) bool { return os.SameFile(old.info, f.info) }) {
		return
	}
	if f.root, err = top.OpenRoot(f.shown); err == nil {
		f.kept = f.readAll()
		g.folders = append(g.folders, f)
	}
}

func (f guardedFolder) readAll() map[string]gitFile {
	files := map[string]gitFile{}
	for queue := slices.Clone(f.names); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if files[name] = f.read(name); files[name].mode.IsDir() && strings.HasPrefix(name, "hooks") {
			entries, err := fs.ReadDir(f.root.FS(), name)
			if err != nil {
				files[name] = gitFile{exists: true, unread: true}
			}
			for _, entry := range entries {
				if !strings.HasSuffix(entry.Name(), ".sample") {
					queue = append(queue, path.Join(name, entry.Name()))
				}
			}
		}
	}
	return files
}

func (f guardedFolder) read(name string) gitFile {
	info, err := f.root.Lstat(name)
	if err != nil {
		return gitFile{}
	}
	file := gitFile{exists: true, mode: info.Mode()}
	switch {
	case info.IsDir():
	case file.mode&fs.ModeSymlink != 0:
		file.content, err = f.root.Readlink(name)
	case file.mode.IsRegular() && info.Size() <= maxGitFile:
		var data []byte
		data, err = f.root.ReadFile(name)
		file.content = string(data)
	default:
		file.unread = true
	}
	file.unread = file.unread || err != nil
	return file
}

// putBack keeps each changed version beside the others, where git does not look: it could be the person's.
func (f guardedFolder) putBack(report io.Writer, o *owner.Owner) {
	if info, err := f.root.Stat("."); err == nil && info.Mode() != f.info.Mode() {
		_ = f.root.Chmod(".", f.info.Mode()) // if it fails, so does what follows
	}
	if entries, _ := fs.ReadDir(f.root.FS(), "."); len(entries) == 0 {
		return // it was deleted
	}
	all := f.readAll()
	maps.Copy(all, f.kept)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		was, now := f.kept[name], f.read(name)
		if was == now || !was.exists && now.mode.IsDir() && !now.unread && (!all[name].unread || name == "info") ||
			name == "config" && was.mode == now.mode && !now.unread && unusualSettings(was.content) == unusualSettings(now.content) {
			continue
		}
		var err error
		said := "that was taken back"
		if now.exists && (!was.mode.IsDir() || !now.mode.IsDir()) {
			aside := strings.ReplaceAll(name, "/", "-") + untrusted + rand.Text()[:6]
			_ = f.root.Chmod(path.Dir(name), f.read(path.Dir(name)).mode|0o700) // if it fails, so does the renaming
			err, said = f.root.Rename(name, aside), said+". The changed version is "+filepath.Join(f.shown, aside)
		}
		if err == nil && was.exists {
			err = f.write(name, was, o)
		}
		if err != nil {
			said = fmt.Sprintf("that could NOT be taken back: %v", err)
		}
		fmt.Fprintf(report, "\nglassbox: %s%s%s\n", filepath.Join(f.shown, name), gitChanged, said)
	}
}

func (f guardedFolder) write(name string, file gitFile, o *owner.Owner) (err error) {
	switch {
	case file.unread:
		return errors.New("its earlier version could not be read")
	case file.mode&fs.ModeSymlink != 0:
		err = f.root.Symlink(file.content, name)
	case file.mode.IsDir():
		err = errors.Join(f.root.MkdirAll(name, 0o700), f.root.Chmod(name, file.mode))
	default:
		err = errors.Join(f.root.WriteFile(name, []byte(file.content), 0o600), f.root.Chmod(name, file.mode))
	}
	if err == nil && o != nil {
		err = f.root.Lchown(name, o.UID, o.GID)
	}
	return err
}

// unusualSettings is a git config less its plain settings, such as a branch's remote, which may change freely.
func unusualSettings(config string) string {
	if strings.Contains(config, "\\\n") || strings.Contains(config, "\\\r") {
		return config // a continued line can pass for any other
	}
	var unusual strings.Builder
	section := ""
	for line := range strings.Lines(config) {
		if strings.HasPrefix(strings.TrimSpace(line), "[") {
			section = line
		}
		if !plainSetting().MatchString(section) || !plainSetting().MatchString(line) {
			unusual.WriteString(section + line)
		}
	}
	return unusual.String()
}
