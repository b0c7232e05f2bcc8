package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The versions of Landlock that first guard each thing. Before the first, a
// command could empty any of the person's files.
const abiTruncate, abiDevices, abiSignals, abiUnixSockets = 3, 5, 6, 9

// landlocked needs no privilege and no program, but has no mounts and no network of its own.
type landlocked struct {
	abi      int
	warnings []string
}

func openLandlock(ctx context.Context, l *local) (jail, error) {
	abi, err := ll.LandlockGetABIVersion()
	switch {
	case err != nil:
		return nil, errors.New("this kernel does not offer Landlock")
	case abi < abiTruncate:
		return nil, errors.New("it needs Linux 6.2 or later")
	case systemCallFilter(calls{}) == nil:
		return nil, fmt.Errorf("it cannot turn the network off on %s", runtime.GOARCH)
	}
	j := landlocked{abi: abi, warnings: []string{"Landlock is weaker than bubblewrap: commands can write to .git and change the permissions " +
		"of files outside the workspace, and they can run a server only with --allow-network."}}
	if abi < abiSignals {
		j.warnings = append(j.warnings, "On this kernel, commands can also signal your other processes.")
	}
	for _, path := range l.view.changes() {
		if l.view[path] == hidden && l.view.around(path) == writable {
			j.warnings = append(j.warnings, fmt.Sprintf("To keep %s hidden, Landlock cannot let commands make or remove files directly in the folders above it.", path))
			break
		}
	}
	return j, l.probe(ctx, j)
}

func (j landlocked) describe() Info {
	return Info{Name: Landlock, Label: "Landlock (weaker than bubblewrap)", Warnings: j.warnings}
}

func (landlocked) close() {}

func (j landlocked) run(ctx context.Context, p runSpec) (int, error) {
	rules := &ruleset{
		ABI: j.abi, Network: p.Network, ReadOnly: p.ReadOnly,
		Read:  []string{"/proc", "/dev/random", "/dev/urandom"},
		Write: []string{os.DevNull, "/dev/zero", "/dev/full", "/dev/ptmx"},
	}
	if p.gate != nil {
		rules.Routes = map[netip.AddrPort]netip.AddrPort{}
		proxy, err := p.openGate(ctx, listenOnHost)
		if err != nil {
			return 0, err
		}
		p.forwardServices(ctx, func(at netip.AddrPort) (net.Listener, error) {
			listener, err := listenOnHost(at)
			if err == nil {
				rules.Routes[at] = listener.Addr().(*net.TCPAddr).AddrPort()
			}
			return listener, err
		})
		rules.Routes[proxy] = proxy
	}
	p.view[p.temp] = writable
	changes := p.view.changes()
	secrets := slices.DeleteFunc(slices.Clone(changes), func(path string) bool { return p.view[path] != hidden })
	for _, path := range changes {
		switch p.view[path] {
		case writable:
			rules.allow(path, writable, slices.Concat(secrets, p.frozen))
		case readable:
			rules.allow(path, readable, secrets)
		case hidden:
		}
	}
	// Semaphores are files there, with names that cannot be known ahead.
	if shared := realPath("/dev/shm"); !slices.ContainsFunc(slices.Collect(maps.Keys(p.view)), func(path string) bool { return within(path, shared) && p.view[path] != writable }) {
		rules.Unlisted = []string{shared}
	}
	return supervised(ctx, helperRequest{Argv: p.shellArgv(), Env: pairs(p.env, p.Env), Dir: p.dir, Landlock: rules, Owner: p.owner}, p.Command)
}

// allow opens path, less the exceptions in it. A rule holds for all below it, so
// a folder with an exception can only be listed, and its other entries get their own.
func (r *ruleset) allow(path string, a access, exceptions []string) {
	switch {
	case slices.Contains(exceptions, path):
	case slices.ContainsFunc(exceptions, func(exception string) bool { return within(exception, path) }):
		r.List = append(r.List, path)
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink == 0 {
				r.allow(filepath.Join(path, entry.Name()), a, exceptions)
			}
		}
	case a == writable:
		r.Write = append(r.Write, path)
	default:
		r.Read = append(r.Read, path)
	}
}

// confine restricts this process and becomes the command. It returns only on failure.
func confine() error {
	o, _, err := readHelperRequest()
	if err != nil {
		return err
	}
	// Each restriction binds the calling thread, which is the one that survives exec.
	runtime.LockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up privileges: %w", err)
	}
	if err := o.Landlock.enforce(); err != nil {
		return fmt.Errorf("applying Landlock: %w", err)
	}
	var kept [2]unix.CapUserData
	if o.Owner != nil {
		const overrideModes = 1 << unix.CAP_DAC_OVERRIDE
		kept[0] = unix.CapUserData{Effective: overrideModes, Permitted: overrideModes, Inheritable: overrideModes}
	}
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &kept[0]); err != nil {
		return fmt.Errorf("giving up capabilities: %w", err)
	}
	routed := o.Landlock.Routes != nil
	filter := systemCallFilter(calls{internet: o.Landlock.Network, routed: routed, unix: o.Landlock.ABI >= abiUnixSockets && !routed, attributes: !o.Landlock.ReadOnly})
	if _, err := applyFilter(filter, 0); err != nil {
		return fmt.Errorf("filtering system calls: %w", err)
	}
	return syscall.Exec(o.Argv[0], o.Argv, o.Env)
}

func (r *ruleset) enforce() error {
	config := landlock.Config{HandledAccessFS: ll.AccessFSTruncate<<1 - 1}
	if r.ABI >= abiDevices {
		config.HandledAccessFS |= ll.AccessFSIoctlDev
	}
	if r.ABI >= abiSignals {
		config.Scoped = ll.ScopeSignal | ll.ScopeAbstractUnixSocket
	}
	if r.ABI >= abiUnixSockets {
		config.HandledAccessFS |= ll.AccessFSResolveUnix
	}
	const read, use = ll.AccessFSExecute | ll.AccessFSReadFile | ll.AccessFSReadDir, ll.AccessFSReadFile | ll.AccessFSWriteFile | ll.AccessFSTruncate
	const onFiles, unlisted = use | ll.AccessFSExecute | ll.AccessFSIoctlDev, use | ll.AccessFSMakeReg | ll.AccessFSRemoveFile
	var rules []landlock.Rule
	for rights, paths := range map[landlock.AccessFSSet][]string{ll.AccessFSReadDir: r.List, read: r.Read, unlisted: r.Unlisted, config.HandledAccessFS: r.Write} {
		for _, path := range paths {
			// A link here was put in a file's place by a command that is still running.
			switch info, err := os.Lstat(path); {
			case err != nil || info.Mode()&fs.ModeSymlink != 0:
			case info.IsDir():
				rules = append(rules, landlock.PathAccess(rights, path).IgnoreIfMissing())
			default:
				rules = append(rules, landlock.PathAccess(rights&onFiles, path).IgnoreIfMissing())
			}
		}
	}
	fd, _, err := config.NewRulesetFD(rules...)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return ll.LandlockRestrictSelf(fd, 0)
}
