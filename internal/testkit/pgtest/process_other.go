//go:build !linux

package pgtest

import "os/exec"

func prepare(*exec.Cmd) error { return nil }
