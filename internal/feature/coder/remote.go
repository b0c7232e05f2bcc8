package coder

import (
	"context"
	"io/fs"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/core/session"
)

func isRemote(t session.Terms) bool { return sandbox.Kind(t.Sandbox).Remote() }

// walk gives a remote sandbox what a search would find, less secret files: not .git, ignored files or hidden ones.
func (ws *sharedWorkspace) walk(ctx context.Context, visit func(sandbox.File) error) error {
	return ws.files.Walk(ctx, ".", func(e workspace.Entry) (err error) {
		if e.Err != nil || isSecretFile(e) {
			return nil //nolint:nilerr // a folder that cannot be listed is empty there
		}
		f := sandbox.File{Path: e.Path, Info: e.Info, Open: e.Open}
		if e.Info.Mode()&fs.ModeSymlink != 0 {
			if f.Target, err = e.Target(); err != nil {
				return err
			}
		}
		return visit(f)
	})
}

// restoreCopy comes before a check. Otherwise a fix that a command made, and
// that exists only in the remote sandbox, would pass for a fix of the workspace.
func (a *agent) restoreCopy(ctx context.Context) error {
	box, err := a.sandbox(a.terms())
	if err != nil {
		return err
	}
	return box.Restore(ctx)
}
