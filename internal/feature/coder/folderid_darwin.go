package coder

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func folderID(dir string) string {
	var stat unix.Stat_t
	if unix.Stat(dir, &stat) != nil {
		return ""
	}
	return fmt.Sprintf("%x-%x-%x", stat.Ino, stat.Btim.Sec, stat.Btim.Nsec)
}
