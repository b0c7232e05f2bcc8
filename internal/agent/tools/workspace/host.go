package workspace

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/fspath"
)

// Holds reports whether an absolute path is in the workspace or a further folder, as written or with its links followed.
func (w *Workspace) Holds(name string) bool {
	_, written := fspath.Under(w.alias, name)
	_, plain := fspath.Under(w.dir, name)
	_, followed := fspath.Under(w.dir, fspath.Real(name))
	return written || plain || followed || slices.ContainsFunc(w.further, func(f *Workspace) bool { return f.Holds(name) })
}

// Hidden returns those of the hidden folders that lie inside.
func (w *Workspace) Hidden() []string { return slices.Clone(w.hidden) }

// HostCommand prepares a program that will run unconfined. The agent can write
// to the workspace, and so to a .venv/bin or node_modules/.bin on the PATH.
// Such folders are neither searched nor passed on.
func (w *Workspace) HostCommand(ctx context.Context, env []string, program string, args ...string) (*exec.Cmd, error) {
	env = slices.Clone(env)
	var folders []string
	for i, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
			folders = slices.DeleteFunc(filepath.SplitList(value), func(dir string) bool { return !filepath.IsAbs(dir) || w.Holds(dir) })
			env[i] = name + "=" + strings.Join(folders, string(filepath.ListSeparator))
		}
	}
	for _, dir := range folders {
		if filepath.IsAbs(program) {
			break
		}
		if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil && !w.Holds(found) {
			program = found
		}
	}
	if !filepath.IsAbs(program) {
		return nil, fmt.Errorf("%s is not on the PATH, outside the workspace", program)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = env
	return cmd, nil
}
