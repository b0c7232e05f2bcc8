//go:build !linux && !darwin

package workspace

import (
	"io/fs"
	"os"
)

const nonBlocking = 0

func identify(fs.FileInfo) (id inode, links uint64) { return inode{}, 1 }

func ownersHome(fs.FileInfo) string { return "" }

// copyAttributes leaves the new file with the access list that its folder gives it.
func copyAttributes(_, _ *os.File, _ fs.FileInfo) error { return nil }
