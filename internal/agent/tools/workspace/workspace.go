// Package workspace holds the coding agent's file tools. They act on the host,
// and never write outside the workspace or into a repository's own folder, read
// outside the repository that holds it, or touch what is hidden. They show a
// file through the secret.Masker of their context.
//
// Paths are relative to the workspace and have forward slashes. Errors are
// written for the model, except those of Open.
package workspace

import (
	"embed"
	"os"
	"path/filepath"
	"sync"

	"glassbox/internal/agent/sandbox/owner"
	"glassbox/internal/agent/tools/workspace/ignore"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

//go:embed describe/*.json
var descriptions embed.FS

func describe(name string) session.ToolDef {
	data, _ := descriptions.ReadFile("describe/" + name + ".json")
	return tool.Describe(name, data)
}

// Workspace is the folder that an agent works in. It is safe for concurrent use.
type Workspace struct {
	root *os.Root
	// dir has no symbolic links. alias is the same folder as the caller named it.
	dir, alias string
	// hidden are the forbidden paths that lie inside, and foldedHidden the same as isHidden compares them.
	hidden, foldedHidden []string
	outer                ignore.Rules
	// repository is the larger one that the workspace is part of, or nil. It is only read.
	repository *Workspace
	// owner is set when root works in another user's folder.
	owner *owner.Owner
	// writing is held from reading a file to replacing it.
	writing *sync.Mutex
	// These are set by With.
	guard   Guard
	further []*Workspace
}

// Open opens a workspace. The hidden folders and files, which need not exist yet, stay
// out of reach even if they lie inside it.
func Open(dir string, hidden ...string) (*Workspace, error) {
	w, err := openFolder(dir, hidden)
	if err != nil {
		return nil, err
	}
	if top := findRepository(w.dir); top != "" {
		w.repository, _ = openFolder(top, hidden) // one that cannot be opened stays out of reach
	}
	w.owner = owner.Of(w.dir)
	return w, nil
}

func openFolder(dir string, hidden []string) (*Workspace, error) {
	alias, err := filepath.Abs(dir)
	w := &Workspace{alias: alias, dir: fspath.Real(alias), writing: new(sync.Mutex)}
	if err == nil {
		w.root, err = os.OpenRoot(w.dir)
	}
	if err != nil {
		return nil, fault.New(fault.NotFound, "The workspace %s cannot be opened: %v.", dir, fault.Reason(err)).Because(err)
	}
	for _, folder := range hidden {
		if folder == "" {
			continue
		}
		folder, _ = filepath.Abs(folder)
		folder = fspath.Real(folder)
		if _, inside := fspath.Under(folder, w.dir); inside {
			w.root.Close()
			return nil, fault.New(fault.Forbidden, "%s is in Glassbox's own folder, %s, so it cannot be a workspace. Start in your project's folder.", alias, folder)
		}
		if rel, inside := fspath.Under(w.dir, folder); inside {
			w.hidden, w.foldedHidden = append(w.hidden, rel), append(w.foldedHidden, folded(rel)+"/")
		}
	}
	w.outer = ignore.Outer(w.dir)
	return w, nil
}

// Close releases the folder.
func (w *Workspace) Close() error {
	if w.repository != nil {
		_ = w.repository.Close() // it was only read
	}
	return w.root.Close()
}

// Owner is whom root acts as in another user's folder, or nil.
func (w *Workspace) Owner() *owner.Owner { return w.owner }

// handOver gives what root has just made to the workspace's owner. A disk that has no owners refuses, and no harm is done.
func (w *Workspace) handOver(dir *os.Root, name string) {
	if w.owner != nil {
		_ = dir.Lchown(name, w.owner.UID, w.owner.GID)
	}
}

func (w *Workspace) handOverFile(file *os.File) {
	if w.owner != nil {
		_ = file.Chown(w.owner.UID, w.owner.GID)
	}
}

// Dir returns the workspace's absolute path, free of symbolic links.
func (w *Workspace) Dir() string { return w.dir }

// Tools returns read_file, write_file, edit_file, list_dir and grep_search.
// Writes never overlap, but it is for the caller to start them in order.
func (w *Workspace) Tools() []tool.Tool {
	return []tool.Tool{
		pathTool{tool.TypedCall(describe("read_file"), w.readFile), w},
		tool.Typed(describe("write_file"), w.writeFile),
		pathTool{tool.Typed(describe("edit_file"), w.editFile), w},
		pathTool{tool.Typed(describe("list_dir"), w.listDir), w},
		pathTool{tool.Typed(describe("grep_search"), w.grep), w},
	}
}

// Outline returns the deferred tool that lists a file's definitions.
func (w *Workspace) Outline() tool.Tool {
	return pathTool{tool.Typed(describe("outline"), w.outline), w}
}
