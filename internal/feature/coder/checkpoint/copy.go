package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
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

// Copy writes the files as they were before some activities, given oldest first, into an empty folder. It lists the
// folders of installed dependencies, which it leaves out. So it does caches, and all that was not recorded.
func (s *Store) Copy(ctx context.Context, activities []Activity, dir string) (dependencies []string, err error) {
	release, err := s.hold()
	if err != nil {
		return nil, err
	}
	defer release()
	// An edit records only its own file. So the first whole checkpoint is written, and the edits before it are taken back.
	var snap *snapshot
	var edits []*snapshot
	for _, a := range activities {
		if snap, err = s.objects.load(a.Before, nil); err != nil {
			return nil, err
		} else if !snap.isPartial() || a.Cause != Edit {
			break
		}
		edits = append(edits, snap)
	}
	if snap == nil || snap.isPartial() || snap.isBlind() {
		return nil, errors.New("no checkpoint holds the whole workspace")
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
	for _, edit := range slices.Backward(edits) {
		for rel, e := range edit.top {
			if e.leftOut() {
				return nil, errors.New(rel + " " + reasons[e.kind])
			} else if err == nil && e.kind != folder && fs.ValidPath(rel) {
				if err = root.RemoveAll(rel); err == nil && e.kind != absent {
					err = cmp.Or(root.MkdirAll(path.Dir(rel), 0o700), write(rel, e))
				}
			}
		}
	}
	return dependencies, cmp.Or(err, snap.err)
}
