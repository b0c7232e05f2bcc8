package llamacpp

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// unpackLimit is many times any official build's size.
const unpackLimit = 1 << 30

// unpacker writes only through root, so no name or link can lead outside it.
type unpacker struct {
	root *os.Root
	room int64
}

// unpack extracts a .zip or .tar.gz archive. It accepts folders, files and
// symbolic links, which is how the archives name their libraries' versions.
func unpack(archive, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	u := &unpacker{root: root, room: unpackLimit}
	if strings.HasSuffix(archive, ".zip") {
		return u.zip(archive)
	}
	return u.tar(archive)
}

func (u *unpacker) tar(archive string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(plain); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch entry.Typeflag {
		case tar.TypeDir, tar.TypeXGlobalHeader:
		case tar.TypeReg:
			err = u.file(entry.Name, entry.FileInfo(), entries)
		case tar.TypeSymlink:
			err = u.link(entry.Name, entry.Linkname)
		default:
			err = fmt.Errorf("%q is not a file, folder or symbolic link", entry.Name)
		}
		if err != nil {
			return err
		}
	}
}

func (u *unpacker) zip(archive string) error {
	entries, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer entries.Close()
	for _, entry := range entries.File {
		if entry.Mode().IsDir() {
			continue
		}
		if !entry.Mode().IsRegular() {
			return fmt.Errorf("%q is not a file or folder", entry.Name)
		}
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(u.file(entry.Name, entry.FileInfo(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

// file relies on both archive readers to stop at the size that info states.
func (u *unpacker) file(name string, info fs.FileInfo, content io.Reader) error {
	if info.Size() < 0 || info.Size() > u.room {
		return errors.New("it holds more than 1 GiB")
	}
	u.room -= info.Size()
	if err := u.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	out, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600|info.Mode()&0o100)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}

// link allows only targets that lead down. Through other links, a ".." could
// leave the folder even where the path's text seems to stay inside it.
func (u *unpacker) link(name, target string) error {
	if !filepath.IsLocal(target) || slices.Contains(strings.Split(filepath.ToSlash(target), "/"), "..") {
		return fmt.Errorf("the link %q points outside its folder", name)
	}
	if err := u.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return u.root.Symlink(target, name)
}
