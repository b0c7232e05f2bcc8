//go:build !linux

package sandbox

import (
	"context"
	"errors"
)

var errNeedsLinux = errors.New("it needs Linux")

func openLandlock(context.Context, *local) (jail, error) { return nil, errNeedsLinux }

func confine() error { return errNeedsLinux }

func systemCallFilter(sockets) []byte { return nil }

func lendTerminals() {}

// Only on Linux are a command's memory and processes measured.
type processTree struct{}

func machineMemory() int64 { return 0 }

func newProcessTree(int) *processTree { return nil }

func (*processTree) measure() usage { return usage{} }

func (*processTree) exactMemory() int64 { return 0 }

func runningImage(path string) string { return path }

// Only Linux can adopt orphans. Elsewhere a process that leaves its group outlives the command.
func adoptOrphans() error { return nil }

func killOrphans() {}
