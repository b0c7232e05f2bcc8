package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
)

// StandIn is a folder that one command gets in place of the workspace, which it then cannot reach.
// Under bubblewrap it has the workspace's own path. A remote sandbox has none, and neither has the kind None.
type StandIn struct {
	Dir string
	// Shared are folders of the workspace, by relative path, that show in it as they are.
	Shared []string
}

var errNoStandIn = fault.New(Unavailable, "This sandbox cannot run a command on a copy of the workspace.")

// useStandIn changes a runSpec for the jails that cannot mount. Bubblewrap calls remount instead.
func (l *local) useStandIn(p *runSpec) error {
	in, kind := p.StandIn, l.jail.describe().Name
	if kind == None {
		return errNoStandIn
	}
	if l.owner != nil {
		_ = filepath.WalkDir(in.Dir, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, l.owner.UID, l.owner.GID) }) // the command says what it cannot write
	}
	if kind == Bubblewrap {
		return nil
	}
	p.dir = realPath(in.Dir)
	p.view[l.policy.Workspace], p.view[p.dir] = hidden, writable
	for _, rel := range in.Shared {
		shared := filepath.Join(l.policy.Workspace, rel)
		if realPath(shared) != shared || l.view.at(shared) != writable {
			continue
		}
		if err := os.Symlink(shared, filepath.Join(p.dir, rel)); err != nil {
			return notStarted(err)
		}
		p.view[shared] = writable
	}
	return nil
}

// remount turns bubblewrap's writable mounts of the workspace, which are by their place, into mounts of the stand-in.
func (in *StandIn) remount(at map[string][]string, workspace string) {
	var shared []string
	for _, rel := range in.Shared {
		if path := filepath.Join(workspace, rel); realPath(path) == path && isDir(path) {
			if shared = append(shared, path); at[path] == nil {
				at[path] = []string{"--bind", path, path}
			}
		}
	}
	for path, args := range at {
		if args[0] == "--bind" && within(path, workspace) && !slices.ContainsFunc(shared, func(dir string) bool { return within(path, dir) }) {
			if args[1] = filepath.Join(in.Dir, strings.TrimPrefix(path, workspace)); !isDir(args[1]) || realPath(args[1]) != args[1] {
				delete(at, path)
			}
		}
	}
}
