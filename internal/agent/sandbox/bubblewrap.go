package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
)

// scratchBytes bounds each of the in-memory folders of a command without a workspace.
const scratchBytes = "67108864"

// watched starts bwrap beside a shell that kills their whole group once its fourth file ends,
// which it does however this process dies. --die-with-parent takes hold only after bwrap's setup.
const watched = `{ read -r line; kill -s KILL 0; } <&4 >/dev/null 2>&1 3>&- & exec "$@" 4<&-`

// bubblewrap gives each command its own mounts, processes and network.
type bubblewrap struct {
	*local
	program string
	// sizes and overlays say what this version and this kernel can do.
	sizes, overlays bool
	loopback        loopback
}

func openBubblewrap(ctx context.Context, l *local) (jail, error) {
	b := &bubblewrap{local: l, program: l.host.program("bwrap", l.policy.Workspace)}
	if b.program == "" {
		return nil, errors.New("bwrap is not on the PATH; install the bubblewrap package")
	}
	help, _ := exec.CommandContext(ctx, b.program, "--help").Output()
	b.sizes = strings.Contains(string(help), "--size")
	b.overlays = strings.Contains(string(help), "--tmp-overlay") && len(l.caches.layers) > 0
	err := l.probe(ctx, b)
	if err != nil && b.overlays {
		b.overlays = false
		err = l.probe(ctx, b)
	}
	if err != nil && strings.TrimSpace(readSmall("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")) == "1" {
		err = fmt.Errorf("%w; AppArmor restricts user namespaces here, so give bwrap its profile: sudo apt install apparmor-profiles && "+
			"sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict", err)
	}
	return b, err
}

func (*bubblewrap) describe() Info {
	return Info{Name: Bubblewrap, Label: "bubblewrap (full confinement)"}
}

func (b *bubblewrap) close() { b.loopback.close() }

// unprivileged starts a call of bwrap. With an owner it must run in the user namespace that Swap makes.
func (b *bubblewrap) unprivileged() []string {
	if b.owner != nil {
		return []string{b.program, "--cap-drop", "ALL", "--cap-add", "CAP_DAC_OVERRIDE"}
	}
	return []string{b.program, "--unshare-user", "--cap-drop", "ALL"}
}

func (b *bubblewrap) run(ctx context.Context, p runSpec) (int, error) {
	// There is no --new-session: bwrap itself starts in one, so that its whole
	// group can be killed at any moment of its setting up.
	argv := append(b.unprivileged(), "--unshare-ipc", "--unshare-pid", "--unshare-uts", "--unshare-cgroup-try", "--die-with-parent", "--json-status-fd", "3")
	var enter []string
	// A command that may only read must not get a job's server to write for it.
	if !p.Network && !p.ReadOnly {
		enter = b.loopback.enter(ctx, b, p.Background || p.gate != nil)
	}
	if !p.Network && enter == nil {
		argv = append(argv, "--unshare-net")
	}
	status, statusEnd, err := os.Pipe()
	if err != nil {
		return 0, notStarted(err)
	}
	defer status.Close()
	defer statusEnd.Close()
	theirs, lifeline, err := os.Pipe()
	if err != nil {
		return 0, notStarted(err)
	}
	defer theirs.Close()
	defer lifeline.Close()
	files := []*os.File{statusEnd, theirs}
	if filter := systemCallFilter(usualCalls); filter != nil {
		file, err := pipeOf(filter)
		if err != nil {
			return 0, notStarted(err)
		}
		defer file.Close()
		files, argv = append(files, file), append(argv, "--seccomp", "5")
	}
	if p.env["TMPDIR"] = "/tmp"; b.policy.Workspace == "" {
		p.dir, p.env["HOME"] = "/tmp", "/tmp"
	} else {
		p.env["JAVA_TOOL_OPTIONS"] = b.caches.javaOptions(b.home, "", p.Online)
	}
	if enter == nil && p.gate != nil && p.Online {
		fmt.Fprintln(p.Stderr, "glassbox: the command has no network, because the sandbox's proxy needs a working nsenter, from util-linux.")
	} else if enter != nil && p.gate != nil {
		if err := b.loopback.openGate(ctx, &p); err != nil {
			return 0, err
		}
	}
	if enter != nil && p.Serves != nil {
		defer b.loopback.showServers(ctx, &p)()
	}
	argv = append(argv, b.mounts(p)...)
	for _, pair := range pairs(p.env, p.Env) {
		name, value, _ := strings.Cut(pair, "=")
		argv = append(argv, "--setenv", name, value)
	}
	argv = slices.Concat([]string{"/bin/sh", "-c", watched, "sh"}, enter, argv, []string{"--chdir", p.dir, "--"}, p.shellArgv())

	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.Dir, cmd.ExtraFiles = []string{}, "/", files
	if enter == nil {
		b.owner.Swap(cmd)
	}
	code, err := runProcess(ctx, cmd, nil, p.Command)
	if err != nil {
		return 0, err
	}
	// bwrap exits with 1 when it fails itself, and then reports no exit code.
	_ = statusEnd.Close()
	if report, _ := io.ReadAll(status); code == 1 && !strings.Contains(string(report), `"exit-code"`) {
		return 0, fault.New(Unavailable, "The sandbox could not be set up, so the command did not run.")
	}
	return code, nil
}

// mounts builds the view from an empty root, outer folders first.
func (b *bubblewrap) mounts(p runSpec) []string {
	// Root needs no capability to write the kernel's settings.
	args := []string{"--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys", "--ro-bind-try", "/proc/sysrq-trigger", "/proc/sysrq-trigger", "--dev", "/dev"}
	readOnlyLast := []string{"/dev", "/"}
	at := map[string][]string{}
	size := scratchBytes
	if b.policy.Workspace != "" {
		size = fmt.Sprint(int64(b.policy.Limits.MemoryMB) << 20)
	}
	for _, dir := range []string{"/dev/shm", "/tmp"} {
		if at[dir] = []string{"--tmpfs", dir}; b.sizes {
			at[dir] = []string{"--size", size, "--tmpfs", dir}
		}
	}
	// A mount point cannot be renamed or replaced.
	anchor := func(path string) {
		for _, dir := range p.view.anchors(path) {
			at[dir] = []string{"--bind", dir, dir}
		}
	}
	for _, path := range p.fixed {
		anchor(path)
	}
	for own, theirs := range b.caches.layers {
		if !b.overlays || !isDir(own) || realPath(own) != own || !isDir(theirs) {
			continue
		}
		anchor(own)
		if at[own] = []string{"--bind", own, own}; !p.Online {
			at[own] = []string{"--overlay-src", theirs, "--overlay-src", own, "--tmp-overlay", own}
		}
	}
	for _, path := range p.view.changes() {
		switch {
		case p.view[path] == writable:
			at[path] = []string{"--bind", path, path}
		case p.view[path] == readable:
			at[path] = []string{"--ro-bind", path, path}
		case p.substitutes[path] != "":
			at[path] = []string{"--ro-bind", p.substitutes[path], path}
		case isDir(path):
			at[path], readOnlyLast = []string{"--tmpfs", path}, append(readOnlyLast, path)
		default:
			at[path] = []string{"--ro-bind", cmp.Or(p.blank, os.DevNull), path}
		}
	}
	if p.StandIn != nil {
		p.StandIn.remount(at, b.policy.Workspace)
	}
	for path, target := range b.links {
		if p.view.at(path) == hidden {
			at[path] = []string{"--symlink", target, path}
		}
	}
	if b.policy.Workspace != "" && p.view.at("/tmp") == hidden {
		// /tmp lasts from one command to the next. The way to a mount inside it
		// does not, so that no command can leave a link there for bwrap to follow.
		for _, path := range slices.Collect(maps.Keys(at)) {
			if rest, ok := strings.CutPrefix(path, "/tmp/"); ok {
				top, _, _ := strings.Cut(rest, "/")
				if top = filepath.Join("/tmp", top); at[top] == nil {
					at[top], readOnlyLast = []string{"--tmpfs", top}, append(readOnlyLast, top)
				}
			}
		}
		at["/tmp"] = []string{"--bind", p.temp, "/tmp"}
	}
	for _, path := range slices.Sorted(maps.Keys(at)) {
		args = append(args, at[path]...)
	}
	for _, path := range readOnlyLast {
		args = append(args, "--remount-ro", path)
	}
	return args
}
