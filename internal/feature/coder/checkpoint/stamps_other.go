//go:build !linux && !darwin

package checkpoint

import "io/fs"

func changeTime(fs.FileInfo) (nanoseconds int64, inode uint64) { return 0, 0 }
