//go:build !linux

package owner

import "os/exec"

// Of is always nil outside Linux.
func Of(string) *Owner { return nil }

// Start starts cmd.
func (*Owner) Start(cmd *exec.Cmd) error { return cmd.Start() }

// Swap does nothing.
func (*Owner) Swap(*exec.Cmd) {}
