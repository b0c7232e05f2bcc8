package workspace

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// ModeBits are the parts of a file's mode that chmod sets.
const ModeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// errNoTwin means that no new file could be made to stand in for the old one.
var errNoTwin = errors.New("the file cannot be replaced")

func temporaryName() string { return ".glassbox-" + rand.Text()[:12] + ".tmp" }

// swap writes a new file beside name and renames it over, so that no reader
// and no crash finds half of one. finish is the last chance to change or refuse it.
func swap(dir *os.Root, name string, data []byte, perm fs.FileMode, finish func(*os.File) error) error {
	temporary := temporaryName()
	file, err := dir.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if err == nil {
		err = finish(file)
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = dir.Rename(temporary, name)
	}
	if err != nil {
		_ = dir.Remove(temporary)
	}
	return err
}

// create writes a file that did not exist, and the folders above it.
func (w *Workspace) create(rel string, data []byte) error {
	dir, err := w.enter(path.Dir(rel), true)
	if err != nil {
		return err
	}
	defer dir.Close()
	return swap(dir, path.Base(rel), data, 0o666, func(file *os.File) error {
		w.handOverFile(file)
		if _, err := dir.Lstat(path.Base(rel)); err == nil {
			return errMoved
		}
		return nil
	})
}

// replace gives a regular file new content and keeps its other attributes.
func (e Entry) replace(data []byte, mode fs.FileMode) error {
	name := path.Base(e.Path)
	err := swap(e.dir, name, data, 0o600, func(twin *os.File) error {
		old, err := e.Open()
		if err != nil {
			return err
		}
		defer old.Close()
		if now, err := old.Stat(); err != nil || !unchanged(e.Info, now) {
			return errMoved
		}
		// The mode comes last, as a change of owner clears some of its bits.
		if copyAttributes(twin, old, e.Info) != nil || twin.Chmod(mode&ModeBits) != nil {
			return errNoTwin
		}
		return nil
	})
	// The file is another user's, is in a read-only folder, or is a mount point.
	if errors.Is(err, errNoTwin) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EBUSY) {
		return e.overwrite(data, mode)
	}
	return err
}

// overwrite is for a file that would lose something by being replaced. If the
// write fails, it puts the old content back.
func (e Entry) overwrite(data []byte, mode fs.FileMode) error {
	file, err := e.open(os.O_RDWR)
	if err != nil {
		return err
	}
	defer file.Close()
	old, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	put := func(data []byte) error {
		if _, err := file.WriteAt(data, 0); err != nil {
			return err
		}
		return errors.Join(file.Truncate(int64(len(data))), file.Sync())
	}
	if err := put(data); err != nil {
		return errors.Join(err, put(old))
	}
	if now, err := file.Stat(); err != nil || now.Mode()&ModeBits == mode&ModeBits {
		return err
	}
	return file.Chmod(mode & ModeBits)
}

func unchanged(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
