package workspace

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"glassbox/internal/base/fspath"
)

// Guard gives the reason why an absolute path may not be read or, with write, changed. It gives nil if it may.
type Guard func(name string, write bool) error

// With gives the same workspace with a guard, which may be nil, and with further folders that can be changed as it can.
// Their paths start with "..". None may lie in the workspace or in another. Only the originals are to be closed.
func (w *Workspace) With(guard Guard, further ...*Workspace) *Workspace {
	with := *w
	with.guard, with.further = guard, nil
	if w.repository != nil {
		with.repository = w.repository.With(guard)
	}
	for _, f := range further {
		f = f.With(guard)
		f.repository = nil
		with.further = append(with.further, f)
	}
	return &with
}

// Denied gives the guard's reason against reading a path, which may be absolute, or nil.
func (w *Workspace) Denied(rel string) error { return w.guarded(rel, false) }

func (w *Workspace) guarded(rel string, write bool) error {
	if w.guard == nil {
		return nil
	}
	if !filepath.IsAbs(rel) {
		rel = filepath.Join(w.dir, rel)
	}
	return w.guard(rel, write)
}

// refusal says why a path is out of all tools' reach, if it is.
func (w *Workspace) refusal(rel string) error {
	if w.isHidden(rel) {
		return errHidden
	}
	return w.Denied(rel)
}

// Leaves reports whether a clean path from the workspace leads out of it.
func Leaves(rel string) bool { return rel == ".." || strings.HasPrefix(rel, "../") }

// holderOf gives the further folder that a path leads into, and the path in that. It gives nil for any other path.
func (w *Workspace) holderOf(rel string) (*Workspace, string) {
	if Leaves(rel) {
		for _, f := range w.further {
			if inner, ok := fspath.Under(f.dir, filepath.Join(w.dir, rel)); ok {
				return f, inner
			}
		}
	}
	return nil, ""
}

// visitFurther is Visit for a path that leaves the workspace: one in a further folder, or a folder on the way to one.
func (w *Workspace) visitFurther(rel string, visit func(Entry) error) error {
	if f, inner := w.holderOf(rel); f != nil && inner != "." {
		return f.Visit(inner, func(e Entry) error {
			if e.Path = rel; path.Base(rel) == ".." {
				e.Info = renamed{e.Info, ".."}
			}
			return visit(e)
		})
	}
	for _, f := range w.further {
		if strings.HasPrefix(w.pathTo(f, ".")+"/", rel+"/") {
			info, err := os.Lstat(filepath.Join(w.dir, rel))
			if err != nil {
				return err
			}
			return visit(Entry{Path: rel, Info: renamed{info, path.Base(rel)}})
		}
	}
	return errOutside
}

// renamed lets a folder above the workspace be called "..".
type renamed struct {
	fs.FileInfo
	name string
}

func (r renamed) Name() string { return r.name }

// walkFurther goes on with WalkAll in the further folders, each after the folders on the way to it.
func (w *Workspace) walkFurther(ctx context.Context, visit func(Entry) error) error {
	visited := map[string]bool{}
	for _, f := range w.further {
		rel := "."
		for name := range strings.SplitSeq(w.pathTo(f, "."), "/") {
			if rel = path.Join(rel, name); !visited[rel] {
				if err := w.visitFurther(rel, visit); err != nil {
					return err
				}
				visited[rel] = true
			}
		}
		entries, err := f.listAll(f.root, ".", -1)
		if err == nil {
			err = f.walkAll(ctx, entries, f.outer, false, func(e Entry) error {
				if e.Path = w.pathTo(f, e.Path); e.Path == "." {
					return fs.SkipDir
				} else if visited[e.Path] {
					return nil
				}
				return visit(e)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
