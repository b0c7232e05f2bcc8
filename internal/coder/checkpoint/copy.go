package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// InDependencies reports a path in a folder that a package manager fills.
func InDependencies(rel string) bool {
	return slices.ContainsFunc(strings.Split(rel, "/"), isInstalled)
}

// isInstalled leaves out the dependency folders that hold what was built from the project's own files.
func isInstalled(name string) bool {
	return isDependencies(name) && !slices.Contains([]string{"target", ".gradle", ".tox", ".nox", ".dart_tool", ".stack-work"}, name)
}

// Copy writes the files of a checkpoint into an empty folder, and lists the folders of installed dependencies, which it leaves out.
// So it does caches, and all that was not recorded.
func (s *Store) Copy(ctx context.Context, id ID, dir string) (dependencies []string, err error) {
	release, err := s.hold()
	if err != nil {
		return nil, err
	}
	defer release()
	snap, err := s.objects.load(id, nil)
	if err != nil {
		return nil, err
	} else if snap.isPartial() || snap.isBlind() {
		return nil, errors.New("the checkpoint does not hold the whole workspace")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// No cache that goes by a file's time may take a copy for the present file.
	written := time.Now().Add(-24 * time.Hour)
	var write func(rel string, e entry) error
	write = func(rel string, e entry) error {
		switch name := path.Base(rel); {
		case isLitter(rel):
		case e.kind == folder && e.ignored && isDependencies(name):
			if isInstalled(name) {
				dependencies = append(dependencies, rel)
			}
		case e.kind == folder:
			err := cmp.Or(ctx.Err(), root.MkdirAll(rel, 0o700))
			for name, inner := range snap.content(e) {
				if err == nil {
					err = write(path.Join(rel, name), inner)
				}
			}
			return err
		case e.kind == file || e.kind == link:
			data, err := s.objects.get(e.hash)
			if err != nil {
				return err
			} else if e.kind == link {
				return root.Symlink(string(data), rel)
			}
			return cmp.Or(root.WriteFile(rel, data, e.mode.Perm()), root.Chtimes(rel, written, written))
		}
		return nil
	}
	err = write(".", snap.top["."])
	return dependencies, cmp.Or(err, snap.err)
}
