package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
)

const (
	maxPath  = 4096
	maxLinks = 40
)

var (
	errOutside = errors.New("it is outside the workspace. Use a path inside it, such as src/main.py")
	errHidden  = errors.New("it is hidden from all tools, as Glassbox's own folders and the person's credentials are")
	errGit     = errors.New("it is in git's own folder, which file tools never change. Look for the git tool with search_tools")
	errMoved   = errors.New("it changed while it was in use. Try again")
)

// Resolve returns the path that a name leads to, with every link followed. It
// need not exist. A name that leads out of reach is refused.
func (w *Workspace) Resolve(name string) (string, error) {
	rel, err := w.resolve(name)
	return rel, failure("use", name, err)
}

// resolve is for a name that must lead into the workspace itself, or a further folder.
func (w *Workspace) resolve(name string) (string, error) {
	holder, rel, err := w.locate(name)
	if holder == w.repository {
		return "", errReadOnly
	}
	return w.pathTo(holder, rel), err
}

// resolveInside follows links itself, as os.Root neither says where they led nor
// takes an absolute one that points inside.
func (w *Workspace) resolveInside(name string) (string, error) {
	if len(name) > maxPath || strings.ContainsRune(name, 0) {
		return "", errors.New("it is not a valid path")
	}
	if strings.HasPrefix(name, "~/") {
		return "", errOutside
	}
	rest, _, err := w.parts(name)
	rel := "."
	for links := 0; err == nil && len(rest) > 0; {
		next := path.Join(rel, rest[0])
		rest = rest[1:]
		if !filepath.IsLocal(next) {
			return "", errOutside
		}
		if err := w.refusal(next); err != nil {
			return "", err
		}
		target, notLink := w.root.Readlink(next)
		if notLink != nil {
			rel = next
			continue
		}
		if links++; links > maxLinks {
			return "", errors.New("its symbolic links go round in a loop")
		}
		var parts []string
		var absolute bool
		if parts, absolute, err = w.parts(target); absolute {
			rel = "."
		}
		rest = append(parts, rest...)
	}
	return rel, err
}

// parts splits a path, and takes the workspace off an absolute one.
func (w *Workspace) parts(name string) (parts []string, absolute bool, err error) {
	name = filepath.ToSlash(name)
	if absolute = filepath.IsAbs(name) || path.IsAbs(name); absolute {
		rel, inside := fspath.Under(w.dir, name)
		if !inside {
			rel, inside = fspath.Under(w.alias, name)
		}
		if !inside {
			return nil, true, errOutside
		}
		name = rel
	}
	return strings.Split(name, "/"), absolute, nil
}

// folded is a path as the most forgiving disk sees it. Disks may ignore case,
// composition, invisible characters, a stream's name and trailing dots.
func folded(rel string) string {
	parts := strings.Split(rel, "/")
	for i, part := range parts {
		part, _, _ = strings.Cut(part, ":")
		parts[i] = strings.TrimRight(strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Cf, r) {
				return -1
			}
			return unicode.ToLower(unicode.ToUpper(r))
		}, norm.NFC.String(part)), ". ")
	}
	return strings.Join(parts, "/")
}

func (w *Workspace) isHidden(rel string) bool {
	if len(w.hidden) == 0 {
		return false
	}
	rel = folded(rel) + "/"
	return slices.ContainsFunc(w.foldedHidden, func(hidden string) bool { return strings.HasPrefix(rel, hidden) })
}

func isGitName(name string) bool {
	name = folded(name)
	return name == ".git" || name == "git~1"
}

// isGitFolder knows a repository's own folder under any name, as when .git is
// a link or a file that points to it.
func (w *Workspace) isGitFolder(rel string) bool {
	has := func(name string) bool {
		_, err := w.root.Lstat(path.Join(rel, name))
		return err == nil
	}
	return has("HEAD") && (has("objects") && has("refs") || has("commondir"))
}

// mayChange judges a path that has no links.
func (w *Workspace) mayChange(rel string) error {
	if f, inner := w.holderOf(rel); f != nil {
		return f.mayChange(inner)
	}
	if !filepath.IsLocal(rel) {
		return errOutside
	}
	if w.isHidden(rel) {
		return errHidden
	}
	if err := w.guarded(rel, true); err != nil {
		return err
	}
	for rel != "." {
		if isGitName(path.Base(rel)) || w.isGitFolder(path.Dir(rel)) {
			return errGit
		}
		rel = path.Dir(rel)
	}
	return nil
}

// enter opens a folder one name at a time and follows no link, so that a
// command running meanwhile cannot swap one in after a path was judged.
func (w *Workspace) enter(rel string, create bool) (*os.Root, error) {
	if f, inner := w.holderOf(rel); f != nil {
		return f.enter(inner, create)
	}
	dir, err := w.root.OpenRoot(".")
	if rel == "." || err != nil {
		return dir, err
	}
	for name := range strings.SplitSeq(rel, "/") {
		if create {
			if err := dir.Mkdir(name, 0o777); err == nil {
				w.handOver(dir, name)
			} else if !errors.Is(err, fs.ErrExist) {
				dir.Close()
				return nil, err
			}
		}
		parent := dir
		dir, err = descend(parent, name)
		parent.Close()
		if err != nil {
			return nil, err
		}
	}
	return dir, nil
}

// ErrNotFolder means that a path goes through a file or a link.
var ErrNotFolder = errors.New("it is not a folder")

func descend(parent *os.Root, name string) (*os.Root, error) {
	info, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is in the way: %w", shown(name), ErrNotFolder)
	}
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := dir.Stat("."); err != nil || !os.SameFile(info, opened) {
		dir.Close()
		return nil, errMoved
	}
	return dir, nil
}

func failure(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot %s %.300q: %w. Look for it with list_dir or grep_search", verb, name, fs.ErrNotExist)
	}
	return fmt.Errorf("cannot %s %.300q: %w", verb, name, fault.Reason(err))
}

// shown quotes a name that could pass for something else in a listing.
func shown(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsPrint(r) || r == unicode.ReplacementChar || r == '"' || r == '<'
	}) {
		return fmt.Sprintf("%q", name)
	}
	return name
}
