//go:build !linux

package sandbox

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
)

var errNeedsLinux = errors.New("it needs Linux")

func openLandlock(context.Context, *local) (jail, error) { return nil, errNeedsLinux }

func confine() error { return errNeedsLinux }

func systemCallFilter(calls) []byte { return nil }

func answerCalls(*ruleset) error { return errNeedsLinux }

// Only Linux has networks of the sandbox's own.
func holdNetwork() int { return failed(errNeedsLinux) }

func socketPair() (_, _ *os.File, _ error) { return nil, nil, errNeedsLinux }

func (*loopback) listen(netip.AddrPort) (net.Listener, error) { return nil, errNeedsLinux }

func (*loopback) dial(netip.AddrPort) (net.Conn, error) { return nil, errNeedsLinux }

func (*loopback) watchPorts(context.Context, int, func(uint16)) {}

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
