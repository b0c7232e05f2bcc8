package workspace

import (
	"context"
	"io/fs"
	"os"
	"path"

	"glassbox/internal/base/fault"
)

// Restore makes a path be exactly a file, a link to data, or a folder, as mode
// says. It follows no link, replaces a file or link that is there, read-only or
// not, and refuses the places that the tools refuse.
func (w *Workspace) Restore(ctx context.Context, rel string, mode fs.FileMode, data []byte) error {
	return w.alter(rel, true, func(dir *os.Root, name string) error {
		info, err := dir.Lstat(name)
		exists := err == nil
		switch {
		case mode.IsDir():
			if !exists || !info.IsDir() {
				if err := dir.Mkdir(name, 0o700); err != nil {
					return err
				}
				w.handOver(dir, name)
			}
			return dir.Chmod(name, mode&ModeBits)
		case mode&fs.ModeSymlink != 0:
			temporary := temporaryName()
			defer func() { _ = dir.Remove(temporary) }()
			if err := dir.Symlink(string(data), temporary); err != nil {
				return err
			}
			w.handOver(dir, temporary)
			return dir.Rename(temporary, name)
		case exists && info.Mode().IsRegular():
			e := Entry{Path: rel, Info: info, dir: dir}
			if names, _ := (&linkFinder{w: w}).namesOf(ctx, e); len(names) > 1 {
				return e.overwrite(data, mode)
			}
			// A file that has names outside is never written in place.
			if _, links := identify(info); links == 1 && e.replace(data, mode) == nil {
				return nil
			}
		}
		return swap(dir, name, data, 0o600, func(file *os.File) error {
			w.handOverFile(file)
			return file.Chmod(mode & ModeBits)
		})
	})
}

// Remove removes a file, a link or an empty folder, under the rules of Restore.
func (w *Workspace) Remove(rel string) error {
	return w.alter(rel, false, (*os.Root).Remove)
}

func (w *Workspace) alter(rel string, create bool, do func(dir *os.Root, name string) error) error {
	w.writing.Lock()
	defer w.writing.Unlock()
	if err := w.mayChange(rel); err != nil {
		return err
	}
	dir, err := w.enter(path.Dir(rel), create)
	if err != nil {
		return fault.Reason(err)
	}
	defer dir.Close()
	return fault.Reason(do(dir, path.Base(rel)))
}
