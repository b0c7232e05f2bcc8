//go:build linux || darwin

package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const nonBlocking = syscall.O_NONBLOCK

//nolint:unconvert // The fields' types differ between systems.
func identify(info fs.FileInfo) (id inode, links uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return inode{uint64(stat.Dev), stat.Ino}, uint64(stat.Nlink)
}

// ownersHome is the home folder of a file's owner, who under sudo is not the one that HOME names.
func ownersHome(info fs.FileInfo) string {
	if account, err := user.LookupId(fmt.Sprint(info.Sys().(*syscall.Stat_t).Uid)); err == nil {
		return account.HomeDir
	}
	return ""
}

// copyAttributes gives one file another's owner, group and extended
// attributes, among which Linux keeps access lists.
func copyAttributes(to, from *os.File, info fs.FileInfo) error {
	stat := info.Sys().(*syscall.Stat_t)
	if err := to.Chown(int(stat.Uid), int(stat.Gid)); err != nil {
		return err
	}
	want, err := extendedAttributes(from)
	if err != nil {
		return err
	}
	inherited, err := extendedAttributes(to)
	for name := range inherited {
		if _, ok := want[name]; !ok {
			err = errors.Join(err, unix.Fremovexattr(int(to.Fd()), name))
		}
	}
	for name, value := range want {
		if have, ok := inherited[name]; !ok || !bytes.Equal(have, value) {
			err = errors.Join(err, unix.Fsetxattr(int(to.Fd()), name, value, 0))
		}
	}
	return err
}

func extendedAttributes(file *os.File) (map[string][]byte, error) {
	fd := int(file.Fd())
	names, err := sized(func(b []byte) (int, error) { return unix.Flistxattr(fd, b) })
	if err != nil && !errors.Is(err, unix.ENOTSUP) {
		return nil, err
	}
	values := map[string][]byte{}
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		if values[name], err = sized(func(b []byte) (int, error) { return unix.Fgetxattr(fd, name, b) }); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// sized makes a call once to learn the size of its answer, and again to get it.
func sized(call func([]byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	if size, err = call(buffer); err != nil {
		return nil, err
	}
	return buffer[:size], nil
}
