package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/agent/sandbox/gate"
	"glassbox/internal/agent/sandbox/owner"
	"glassbox/internal/base/fault"
)

// jail is a way to confine a process on this machine.
type jail interface {
	// describe gives the Name, Label and Warnings.
	describe() Info
	run(ctx context.Context, p runSpec) (int, error)
	close()
}

// runSpec is a command with all that a jail must know.
type runSpec struct {
	Command
	view view
	// fixed are the paths of view that must stay where they are.
	fixed []string
	dir   string
	// temp is the command's temporary folder, and without a workspace its only one.
	temp string
	env  map[string]string
	// owner is whom the command runs as.
	owner  *owner.Owner
	fileMB int
	// gate is the command's proxy, for the jail to open, or nil.
	gate *gate.Gate
	// blank, if set, is an empty file to stand for each hidden one.
	blank string
	// substitutes are the folders that a jail with mounts shows in place of hidden ones.
	substitutes map[string]string
	// frozen are the paths that a rule makes read-only.
	frozen []string
}

// local runs commands on this machine. Its fields, but for git and histories, do not change once it is open.
type local struct {
	policy Policy
	host   host
	jail   jail
	// own is removed by close. home is the commands' home folder, if there is a workspace.
	own, home string
	view      view
	// links are the symbolic links that lead to the paths of view.
	links  map[string]string
	env    map[string]string
	caches caches
	// mirrors reads the person's files when it is first called.
	mirrors  func() mirrors
	warnings []string
	// owner is the workspace's, when root works in another user's.
	owner *owner.Owner
	// prepare does what only a real command needs, once.
	prepare   func()
	git       gitGuard
	histories histories
}

// probeTimeout allows for a busy machine; a probe takes milliseconds.
const probeTimeout = 30 * time.Second

func openLocal(ctx context.Context, kind Kind, policy Policy) (backend, error) {
	l := &local{policy: policy, host: newHost(policy.Environ), view: view{}, links: map[string]string{}}
	if policy.Workspace != "" && kind != None {
		l.owner = owner.Of(policy.Workspace)
	}
	err := l.makeFolders()
	if err != nil {
		err = fault.New(Unavailable, "The sandbox's folders could not be made: %v.", err)
	} else {
		l.chooseView()
		err = l.choose(ctx, kind)
	}
	if err != nil {
		_ = removeAll(l.own)
		return nil, err
	}
	return l, nil
}

func (l *local) choose(ctx context.Context, kind Kind) error {
	kinds := []Kind{kind}
	if kind == Auto {
		kinds = map[string][]Kind{"linux": {Bubblewrap, Landlock}, "darwin": {Seatbelt}}[runtime.GOOS]
	}
	open := map[Kind]func(context.Context, *local) (jail, error){
		Bubblewrap: openBubblewrap, Landlock: openLandlock, Seatbelt: openSeatbelt, None: openUnconfined,
	}
	var reasons []string
	for _, kind := range kinds {
		jail, err := open[kind](ctx, l)
		if err == nil {
			l.jail, l.warnings = jail, append(reasons, l.warnings...)
			return nil
		}
		reasons = append(reasons, fmt.Sprintf("The %s sandbox cannot be used: %v.", kind, err))
	}
	if len(reasons) == 0 {
		reasons = []string{"This system has no sandbox; on Windows, run Glassbox in WSL 2."}
	}
	return fault.New(Unavailable, "%s No command will run. Choose another with --sandbox: e2b and opensandbox are remote, and none runs commands unconfined.", strings.Join(reasons, " "))
}

// probe runs a command that does nothing.
func (l *local) probe(ctx context.Context, j jail) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var output strings.Builder
	c := Command{Argv: []string{"/bin/sh", "-c", ":"}, Stdout: &output, Stderr: &output, Started: func() {}}
	p := l.runSpec(c, filepath.Join(l.own, "tmp"))
	code, err := j.run(ctx, p)
	if said := strings.TrimSpace(output.String()); said != "" && (err != nil || code != 0) {
		return errors.New(strings.TrimSuffix(said, "."))
	}
	if err == nil && code != 0 {
		return fmt.Errorf("a trial command exited with %d", code)
	}
	return err
}

func (l *local) makeFolders() error {
	own, err := os.MkdirTemp("", "glassbox-sandbox-")
	if err != nil {
		return err
	}
	l.own = realPath(own)
	workspace := l.policy.Workspace
	folders := []string{filepath.Join(l.own, "tmp")}
	if workspace != "" {
		l.home = filepath.Join(l.own, "home")
		if l.policy.Cache != "" {
			// One for each workspace, so that no project's commands can poison another's.
			l.home = filepath.Join(l.policy.Cache, fmt.Sprintf("%.8x", sha256.Sum256([]byte(workspace))))
		}
		folders = append(folders, l.home)
	}
	theirs := len(folders)
	for _, dir := range l.policy.Hidden {
		// What does not exist cannot be covered, and a command could make it.
		if within(dir, workspace) && !exists(dir) {
			folders = append(folders, dir)
		}
	}
	for i, dir := range folders {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		if i < theirs && l.owner != nil {
			_ = os.Lchown(dir, l.owner.UID, l.owner.GID) // they can write there anyway, but pip and git look at who owns it
		}
	}
	return nil
}

// chooseView decides what commands can reach. Of two rulings on one path, the later holds.
func (l *local) chooseView() {
	workspace := l.policy.Workspace
	credentials := make(chan []string, 1)
	go func() { credentials <- l.host.credentials() }() // for root, that walks all of /etc
	for _, dir := range systemFolders() {
		l.allow(dir)
	}
	if l.host.home != "" && l.host.home != "/" && !within(l.host.home, workspace) {
		l.view[l.host.home] = hidden
	}
	tools := findToolchains(l.host, workspace)
	l.env = tools.env
	if workspace != "" {
		l.caches = findCaches(l.host, l.policy, l.home)
		l.mirrors = sync.OnceValue(func() mirrors { return findMirrors(l.host) })
		l.prepare = sync.OnceFunc(func() {
			l.preparePython(tools.installs())
			l.mirrors().write(l.home)
			if b, ok := l.jail.(*bubblewrap); !ok || !b.overlays {
				l.copyCrates()
			}
		})
	}
	targets := map[string]string{}
	for _, path := range slices.Concat(tools.paths, l.caches.readable, l.policy.above(), gitFolders(workspace), gitFolders(l.policy.Repository)) {
		if targets[path] == "" && exists(path) {
			targets[path] = realPath(path)
		}
	}
	secrets := slices.Concat(l.policy.Hidden, tools.credentials(), <-credentials)
	for path, target := range targets {
		if !within(target, workspace) && !within(l.host.home, target) && target != "/" && !withinAny(target, secrets) {
			l.view[target] = readable
			linksOn(path, l.links)
		}
	}
	for _, dir := range l.policy.ReadOnly {
		if realPath(dir) != workspace {
			l.allow(dir)
		}
	}
	for _, dir := range l.policy.Further {
		maps.DeleteFunc(l.view, func(path string, a access) bool {
			return a == readable && within(path, dir) && !withinAny(path, l.policy.ReadOnly)
		})
		for _, path := range gitFolders(dir) {
			l.allow(path)
		}
		l.view[dir] = writable
	}
	for _, path := range append(secrets, l.own) {
		l.view[path] = hidden
	}
	if workspace != "" {
		if l.policy.Cache != "" {
			l.view[l.policy.Cache] = hidden
		}
		l.view[workspace], l.view[l.home] = writable, writable
		linksOn(filepath.Clean(l.host.vars["HOME"]), l.links)
	}
	if within(l.host.home, workspace) {
		l.warnings = append(l.warnings, "The workspace holds your home folder, so commands can read and change nearly all of it. Start in a project's folder instead.")
	}
}

func (l *local) allow(path string) {
	if exists(path) {
		l.view[realPath(path)] = readable
		linksOn(path, l.links)
	}
}

func (l *local) runSpec(c Command, temp string) runSpec {
	p := runSpec{Command: c, view: maps.Clone(l.view), dir: l.policy.Workspace, temp: temp, env: l.host.environment(c.Online, c.Network), owner: l.owner, fileMB: l.policy.Limits.FileMB}
	for path, access := range l.view {
		if access != writable && exists(path) {
			p.fixed = append(p.fixed, path)
		}
	}
	maps.Copy(p.env, l.env)
	p.env["HOME"], p.env["TMPDIR"] = l.home, temp
	if p.dir == "" {
		p.dir, p.env["HOME"] = temp, temp
	} else {
		l.caches.configure(p.env, c.Online)
		usePython(p.env, l.home)
		p.env["JAVA_TOOL_OPTIONS"] = l.caches.javaOptions(l.home, temp, c.Online)
	}
	if l.owner != nil {
		// Some of the repository may be root's. What git would be wary of runs confined.
		p.env["GIT_CONFIG_COUNT"], p.env["GIT_CONFIG_KEY_0"], p.env["GIT_CONFIG_VALUE_0"] = "1", "safe.directory", "*"
	}
	return p
}

func (l *local) run(ctx context.Context, c Command) (int, error) {
	workspace := l.policy.Workspace
	if workspace == "" {
		scratch, err := os.MkdirTemp(l.own, "scratch-")
		if err != nil {
			return 0, fault.New(Unavailable, "A scratch folder could not be made: %v.", err)
		}
		defer func() { _ = removeAll(scratch) }()
		return l.policy.Limits.watch(ctx, l.jail, l.runSpec(c, scratch))
	}
	p := l.runSpec(c, filepath.Join(l.own, "tmp"))
	if l.jail.describe().Name != None {
		l.prepare()
		l.prepareNetwork(&p)
		if c.ReadOnly {
			return l.runReadOnly(ctx, p)
		}
		l.prepareVite()
		protectGit(&p, workspace)
		for _, dir := range l.policy.Further {
			protectGit(&p, dir)
			p.fixed = append(p.fixed, filepath.Join(workspace, ".git")) // so that the workspace cannot be moved within one
			defer watchGit(dir, l.view)(c.Stderr)
		}
		if err := l.withhold(ctx, &p); err != nil {
			return 0, err
		}
		if l.jail.describe().Name == Landlock {
			defer l.git.begin(workspace, l.view, l.owner)(c.Stderr)
		}
		defer watchGit(workspace, l.view)(c.Stderr)
	}
	if c.StandIn != nil {
		if err := l.useStandIn(&p); err != nil {
			return 0, err
		}
	}
	return l.policy.Limits.watch(ctx, l.jail, p)
}

// runReadOnly needs no guard on git's files, which would only put back what the person changes meanwhile.
func (l *local) runReadOnly(ctx context.Context, p runSpec) (int, error) {
	p.view.freeze(l.home)
	if err := l.withhold(ctx, &p); err != nil {
		return 0, err
	}
	return l.policy.Limits.watch(ctx, l.jail, p)
}

func (l *local) info() Info {
	info := l.jail.describe()
	info.Dir, info.Warnings = l.policy.Workspace, slices.Concat(l.warnings, info.Warnings)
	return info
}

func (*local) sync(context.Context, bool) error { return nil }

func (l *local) close() error {
	l.jail.close()
	return removeAll(l.own)
}
