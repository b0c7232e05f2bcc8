package checkpoint

import (
	"io/fs"
	"syscall"
)

func changeTime(info fs.FileInfo) (nanoseconds int64, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctimespec.Nano(), stat.Ino
}
