package coder

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// folderID is empty on a disk that keeps no time of birth, since an inode's number is used again.
func folderID(dir string) string {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return ""
	}
	return fmt.Sprintf("%x-%x-%x", stat.Ino, stat.Btime.Sec, stat.Btime.Nsec)
}
