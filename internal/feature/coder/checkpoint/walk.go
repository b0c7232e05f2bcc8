package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/agent/tools/workspace/ignore"
)

// allowance is how much more content may be stored.
type allowance struct {
	files, bytes int64
	// outer is drawn on as well.
	outer *allowance
}

func (a *allowance) take(size int64) bool {
	if a.files < 1 || a.bytes < size || a.outer != nil && !a.outer.take(size) {
		return false
	}
	a.files, a.bytes = a.files-1, a.bytes-size
	return true
}

// tree is a folder as a walk found it.
type tree struct {
	entries listing
	folders map[string]*tree
	stamp   stamp
	// These are set once all below it is known: its listing's name, the count of entries,
	// whether a folder was left out, and a file outside the dependencies that cannot be restored, with the reason.
	hash   string
	size   int
	blind  bool
	unkept string

	// These serve the walk. old is the same folder in the last one.
	old                 *tree
	room                *allowance
	ignored, dependency bool
}

// walk is one pass over the whole workspace.
type walk struct {
	*recording
	reuse bool
	left  limits
	// trees are by path with a slash at the end, and the workspace's by "".
	trees map[string]*tree
	top   listing
	// sources and others count the entries that are not ignored, and those that are.
	sources, others int
}

func (r *recording) walk(ctx context.Context, reuse bool) (*tree, listing, error) {
	w := &walk{recording: r, reuse: reuse, left: r.limits, top: listing{withIgnored: {kind: mark}}}
	root := newTree(r.walked)
	root.room, w.trees = &w.left.source, map[string]*tree{"": root}
	err := r.files.WalkAll(ctx, w.visit)
	if err == nil {
		err = w.keep(root)
	}
	if w.top["."] = (entry{kind: folder, hash: root.hash}); root.blind {
		w.top[blind] = entry{kind: mark}
	}
	return root, w.top, err
}

func newTree(old *tree) *tree {
	old = cmp.Or(old, &tree{})
	return &tree{entries: make(listing, len(old.entries)), folders: map[string]*tree{}, old: old}
}

func (w *walk) visit(found workspace.Entry) (err error) {
	slash := strings.LastIndexByte(found.Path, '/') + 1
	parent, name := w.trees[found.Path[:slash]], found.Info.Name()
	if found.Err != nil {
		delete(parent.folders, name)
		if parent.entries[name] = (entry{kind: unreadable}); errors.Is(found.Err, workspace.ErrTooManyEntries) {
			parent.entries[name], parent.blind = entry{kind: unseen}, true
		}
		return nil
	}
	if found.Ignored {
		w.others++
	} else if w.sources++; w.sources > w.limits.entries {
		w.top[cutPrefix+found.Path] = entry{kind: cut}
		return fs.SkipAll
	}
	var e entry
	switch {
	case found.IsGit():
		e, err = w.read(found)
	case found.Info.IsDir():
		e, err = w.enter(parent, found)
	default:
		if e = w.withoutContent(parent, found); e.kind == absent {
			e, err = w.read(found)
		}
	}
	if e.ignored = found.Ignored; e.kind != absent {
		parent.entries[name] = e
	}
	if parent.unkept == "" && (e.kind == tooLarge || e.kind == surplus) {
		parent.unkept = found.Path + " " + reasons[e.kind]
	}
	return err
}

// enter gives fs.SkipDir for a folder that need not or cannot be walked.
func (w *walk) enter(parent *tree, found workspace.Entry) (entry, error) {
	name, e := found.Info.Name(), entry{kind: folder, mode: found.Info.Mode() & workspace.ModeBits}
	old, now := parent.old.folders[name], stampOf(found.Info)
	switch {
	case isCache(name) && (found.Ignored || name != pythonCache), parent.dependency && found.Ignored && (name == ".cache" || strings.HasPrefix(name, ".vite")):
		return entry{kind: unseen}, fs.SkipDir
	case found.Ignored && w.others > w.limits.entries:
		parent.blind = true
		return entry{kind: unseen}, fs.SkipDir
	case w.reuse && old != nil && old.dependency && old.ignored && found.Ignored && old.stamp == now:
		parent.folders[name] = old
		w.others += old.size
		return e, fs.SkipDir
	}
	t := newTree(old)
	t.stamp, t.room, t.ignored, t.dependency = now, parent.room, found.Ignored, parent.dependency || isDependencies(name)
	if t.ignored && !parent.ignored || name == "node_modules" && !parent.dependency {
		t.room = new(w.limits.folder)
		t.room.outer = &w.left.folders
	}
	parent.folders[name], w.trees[found.Path+"/"] = t, t
	return e, nil
}

// withoutContent gives the entry of a file whose content is not to be stored, and else the zero entry. A file is
// treated as it was by the last walk, or it would seem to change when others come and go, or when the rules do.
func (w *walk) withoutContent(parent *tree, found workspace.Entry) entry {
	old, size, room := parent.old.entries[found.Info.Name()], found.Info.Size(), parent.room
	if old.fingerprinted() && old.hash == stampOf(found.Info).fingerprint() {
		return old
	}
	if found.Ignored && !parent.ignored {
		room = &w.left.loose
	}
	e, stored := entry{kind: surplus}, old.kind == file || old.kind == link
	switch {
	case parent.dependency && found.Ignored && !stored && (parent.ignored || found.Info.Name() != ignore.File):
		e.kind = dependency
	case size > w.limits.fileBytes, room.take(size), stored, w.walked != nil && !found.Ignored && w.left.fresh.take(size):
		return entry{}
	}
	if Autorun(found.Path) {
		return entry{}
	}
	e.hash = stampOf(found.Info).fingerprint()
	return e
}

// keep stores the listings of a tree.
func (w *walk) keep(t *tree) (err error) {
	if t.hash != "" {
		return nil
	}
	t.size = len(t.entries)
	for name, below := range t.folders {
		if err := w.keep(below); err != nil {
			return err
		}
		e := t.entries[name]
		e.hash = below.hash
		t.entries[name], t.size, t.blind, t.unkept = e, t.size+below.size, t.blind || below.blind, cmp.Or(t.unkept, below.unkept)
	}
	if t.hash = t.old.hash; t.hash == "" || !maps.Equal(t.entries, t.old.entries) {
		t.hash, err = w.keepLocked(t.entries.encode())
	}
	t.old, t.room = nil, nil
	return err
}
