package coder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/base/secret"
	"glassbox/internal/base/textfile"
)

// setup reads the files with which a project and a person have set up their agents.
type setup struct {
	config *config.Config
	// project reaches the workspace and its repository, and nothing else. writable are all the folders that the agent can change.
	project, writable *workspace.Workspace
	// unseen are Glassbox's own folders and the person's credentials.
	unseen []string
}

// place names such a file: a project's by its path from the workspace, and one of the person's own in full or from "~/".
type place struct {
	name string
	own  bool
}

const maxOwnFile = 1 << 20

var errSecret = errors.New("it leads to a hidden file, which may hold secrets")

// folders are the workspace, and those above it up to the top of its repository.
func (s setup) folders() []string {
	folders := []string{"."}
	for dir, top := s.project.Dir(), s.project.Repository(); top != "" && dir != top; dir = filepath.Dir(dir) {
		folders = append(folders, path.Join(folders[len(folders)-1], ".."))
	}
	return folders
}

func (s setup) absolute(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(s.config.Home, rest)
	} else if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.project.Dir(), name)
}

func (s setup) shortName(file string) string {
	if rel, inside := fspath.Under(s.config.Home, file); inside {
		return "~/" + rel
	}
	return filepath.ToSlash(file)
}

// placeOf takes a file that the person's own set-up names. One that a project or the agent could have written gets no more trust than theirs.
func (s setup) placeOf(file string) place {
	real, top := fspath.Real(file), s.project.Repository()
	if fspath.Holds(fspath.Real(s.config.ConfigDir), real) && fspath.Holds(s.config.ConfigDir, file) || !s.writable.Holds(file) && (top == "" || !fspath.Holds(top, real) && !fspath.Holds(top, file)) {
		return place{s.shortName(file), true}
	}
	if !fspath.Holds(s.project.Dir(), file) && (top == "" || !fspath.Holds(top, file)) {
		file = real
	}
	rel, _ := filepath.Rel(s.project.Dir(), file) // both are absolute
	return place{name: filepath.ToSlash(rel)}
}

// read gives a file's text under the rules of read_file, or for one of the person's own under as many of them as apply.
func (s setup) read(ctx context.Context, p place) (string, error) {
	if !p.own {
		text, err := s.project.ReadText(ctx, p.name)
		if errors.Is(err, workspace.ErrNotFolder) {
			err = fs.ErrNotExist
		}
		return text, err
	}
	file := s.absolute(p.name)
	real := fspath.Real(file)
	info, err := os.Stat(real)
	switch {
	case err != nil && !errors.Is(err, fs.ErrPermission):
		return "", fs.ErrNotExist
	case err != nil:
		return "", fault.Reason(err)
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxOwnFile:
		return "", errors.New("it is larger than 1 MB")
	case filepath.Ext(real) != ".md" && slices.ContainsFunc(s.unseen, func(dir string) bool { return fspath.Holds(fspath.Real(dir), real) }):
		return "", errSecret
	}
	for _, name := range []string{file, real} {
		if err := s.project.Denied(name); err != nil {
			return "", err
		}
	}
	data, err := os.ReadFile(real)
	if err != nil {
		return "", fault.Reason(err)
	}
	text, err := textfile.Decode(data)
	if err != nil && !errors.Is(err, textfile.ErrEncoding) {
		return "", errors.New("it is not text")
	}
	return secret.From(ctx).File(real, text), nil
}

// markdownIn lists the Markdown files in a folder and those below it, by their paths in it. Only the person's own links to folders are followed.
func (s setup) markdownIn(folder place) (names []string, _ error) {
	const mostDepth, mostEntries = 4, 2000
	dir := s.absolute(folder.name)
	if _, err := os.Lstat(dir); err != nil {
		return nil, nil //nolint:nilerr // most have no such folder
	} else if _, err := s.project.Locate(folder.name); err != nil && !folder.own {
		return nil, err
	}
	queue, seen := []string{"."}, 0
	for ; len(queue) > 0 && seen < mostEntries; queue = queue[1:] {
		entries, _ := os.ReadDir(filepath.Join(dir, queue[0])) // what cannot be listed holds none
		for _, e := range entries {
			switch name := path.Join(queue[0], e.Name()); {
			case strings.HasPrefix(e.Name(), "."):
			case !e.IsDir() && strings.EqualFold(path.Ext(name), ".md"):
				names = append(names, name)
			case (e.IsDir() || folder.own && e.Type()&fs.ModeSymlink != 0) && strings.Count(name, "/") < mostDepth:
				queue = append(queue, name)
			}
		}
		seen += len(entries)
	}
	return names, nil
}

// reason is why a file could not be read, without the advice that is meant for a model.
func reason(err error) string {
	text := err.Error()
	if cause := errors.Unwrap(err); cause != nil {
		text = cause.Error()
	}
	text, _, _ = strings.Cut(text, ". ")
	return text
}
