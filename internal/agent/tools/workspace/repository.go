package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"glassbox/internal/agent/tools/workspace/ignore"
	"glassbox/internal/base/fspath"
)

var errReadOnly = errors.New("it is outside the workspace, in a part of the repository that can only be read. Tell the person what must change there")

// findRepository returns the top of the larger repository that dir is part of, or "". A submodule is part of its superproject.
func findRepository(dir string) (top string) {
	inner := ""
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, ".git")); err != nil {
			continue
		}
		if at != dir && (isPersonal(at) || inner == "" && !ignore.Tracks(at, dir) || inner != "" && !hasSubmodule(at, inner)) {
			break
		}
		if inner = at; at != dir {
			top = at
		}
	}
	return top
}

// isPersonal reports a folder that holds far more than a project even if git
// keeps it, as with dotfiles: a home folder, its settings, /etc, or one that all users share.
func isPersonal(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil || info.Mode()&fs.ModeSticky != 0 {
		return true
	}
	home, _ := os.UserHomeDir()
	places := []string{"/etc", os.Getenv("XDG_CONFIG_HOME"), os.Getenv("XDG_DATA_HOME")}
	for _, home := range []string{home, ownersHome(info)} {
		if home != "" {
			places = append(places, home, filepath.Join(home, ".config"), filepath.Join(home, ".local", "share"))
		}
	}
	return slices.ContainsFunc(places, func(place string) bool {
		_, holds := fspath.Under(dir, fspath.Real(place))
		return filepath.IsAbs(place) && holds
	})
}

func hasSubmodule(top, dir string) bool {
	rel, _ := fspath.Under(top, dir)
	entry, err := regexp.Compile(`(?m)^\s*path\s*=\s*"?` + regexp.QuoteMeta(rel) + `/?"?\s*$`)
	return err == nil && entry.Match(ignore.ReadRegular(filepath.Join(top, ".gitmodules")))
}

// Repository returns the top of the larger repository that the workspace is part of, or "". All of it can be read.
func (w *Workspace) Repository() string {
	if w.repository == nil {
		return ""
	}
	return w.repository.dir
}

// locate resolves a name that is only to be read, and so may lead into the rest of the repository too. rel is a path in holder.
func (w *Workspace) locate(name string) (holder *Workspace, rel string, err error) {
	if rel, err = w.resolveInside(name); !errors.Is(err, errOutside) || strings.HasPrefix(name, "~/") {
		return w, rel, err
	}
	if name = filepath.ToSlash(name); !filepath.IsAbs(name) && !path.IsAbs(name) {
		name = filepath.ToSlash(w.dir) + "/" + name
	}
	for _, holder := range append(slices.Clip(w.further), w.repository) {
		if holder == nil {
			continue
		}
		if rel, err = holder.resolveInside(name); errors.Is(err, errOutside) {
			continue
		} else if err != nil {
			break
		}
		if rel := w.pathTo(holder, rel); !Leaves(rel) {
			return w, rel, nil
		} else if f, inner := w.holderOf(rel); f != nil {
			return f, inner, nil
		}
		return holder, rel, nil
	}
	return w, "", err
}

// pathTo turns a path in holder into one from the workspace.
func (w *Workspace) pathTo(holder *Workspace, rel string) string {
	if holder != w {
		rel, _ = fspath.Under(w.dir, filepath.Join(holder.dir, rel))
	}
	return rel
}

// Locate is Resolve for a name that is only to be read. The path starts with ".." if it is elsewhere in the repository.
func (w *Workspace) Locate(name string) (string, error) {
	holder, rel, err := w.locate(name)
	return w.pathTo(holder, rel), failure("use", name, err)
}

// Follow is Visit for what a name leads to, anywhere in the repository.
func (w *Workspace) Follow(name string, visit func(Entry) error) error {
	holder, rel, err := w.locate(name)
	if err != nil {
		return err
	}
	return holder.Visit(rel, visit)
}

// Ignores reports whether git would leave out a folder, or one that holds it.
func (w *Workspace) Ignores(folder string) bool {
	holder, rel, err := w.locate(folder)
	for ; err == nil && rel != "."; rel = path.Dir(rel) {
		if holder.rulesIn(path.Dir(rel)).Match(rel, true) {
			return true
		}
	}
	return err != nil
}
