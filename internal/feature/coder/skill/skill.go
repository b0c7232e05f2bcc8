// Package skill finds Agent Skills: folders with a SKILL.md that tells an
// agent how to do one kind of task. The prompt lists them, and the agent loads
// the one that it needs.
package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fspath"
)

const (
	fileName = "SKILL.md"
	// Skills may be sorted into folders, to this depth and number.
	maxDepth, maxFolders = 3, 2000
)

// places are searched in this order, first in the project and then in the
// user's home. Of two skills with one name, the first found is used.
var places = []string{".glassbox/skills", ".agents/skills", ".claude/skills"}

// Skill is one that can be loaded.
type Skill struct {
	Name, Description string
	// Dir is its folder, absolute and free of links.
	Dir string
	// InProject is true if Dir is in the workspace.
	InProject bool
	// Manual skills are for the person to ask for by name, and the model can load only their other files.
	// Background ones are only for the model.
	Manual, Background bool
	// Takes hints at its arguments.
	Takes string
}

// Problem says why a file or folder gave no skill.
type Problem struct{ Path, Reason string }

func (p Problem) String() string {
	return fmt.Sprintf("The skill at %q was not loaded: %s.", p.Path, strings.TrimSuffix(p.Reason, "."))
}

// Set is the skills that were found. It does not change.
type Set struct {
	// Skills has the project's first.
	Skills   []Skill
	Problems []Problem
	// Shadowed are those whose name an earlier one has.
	Shadowed []Problem

	project *workspace.Workspace
	hidden  []string
}

// Find looks in a project and in the user's home, which may be empty. No
// skill can reach into the hidden folders, nor one of the project's out of it.
func Find(ctx context.Context, project *workspace.Workspace, home string, hidden ...string) *Set {
	f := finder{Set: &Set{project: project, hidden: hidden}, seen: map[string]bool{}}
	if home != "" {
		f.home, _ = filepath.EvalSymlinks(home)
	}
	for _, base := range []string{project.Dir(), f.home} {
		for _, place := range places {
			if base != "" {
				f.search(ctx, filepath.Join(base, place), maxDepth)
			}
		}
	}
	return f.Set
}

type finder struct {
	*Set
	home string
	// seen holds real paths, as one place is often a link to another.
	seen map[string]bool
}

func (f *finder) search(ctx context.Context, found string, depth int) {
	dir, err := f.follow(found)
	if f.seen[dir] || len(f.seen) >= maxFolders {
		return
	}
	var entries []fs.DirEntry
	if err == nil {
		f.seen[dir] = true
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return
		}
		entries, err = os.ReadDir(dir)
	}
	if err != nil {
		if missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR); !missing || depth < maxDepth {
			f.Problems = append(f.Problems, Problem{found, err.Error()})
		}
		return
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), fileName) }); i >= 0 {
		if err := f.add(ctx, dir, entries[i].Name(), depth); err != nil {
			f.Problems = append(f.Problems, Problem{filepath.Join(found, entries[i].Name()), err.Error()})
		}
		if depth < maxDepth {
			return
		}
	}
	for _, e := range entries {
		if depth > 0 && !e.Type().IsRegular() && !strings.HasPrefix(e.Name(), ".") && e.Name() != "node_modules" {
			f.search(ctx, filepath.Join(dir, e.Name()), depth-1)
		}
	}
}

// follow resolves links. Those in the workspace may be anyone's, so they must stay in it.
func (f *finder) follow(name string) (string, error) {
	if !fspath.Holds(f.project.Dir(), name) {
		return filepath.EvalSymlinks(name)
	}
	rel, err := f.project.Resolve(name)
	if err != nil {
		return "", errors.New("it leads out of the workspace, or round in a loop. Put the skill itself in the project, or in your home folder")
	}
	return filepath.Join(f.project.Dir(), rel), nil
}

func (f *finder) add(ctx context.Context, dir, name string, depth int) error {
	if depth == maxDepth {
		return errors.New("each skill needs a folder of its own")
	}
	if name != fileName {
		return errors.New("the file must be named " + fileName)
	}
	s := Skill{Dir: dir}
	// Managers of dotfiles link each file rather than its folder.
	if target, err := f.follow(filepath.Join(dir, name)); err == nil && filepath.Base(target) == fileName {
		s.Dir = filepath.Dir(target)
	}
	if s.InProject = fspath.Holds(f.project.Dir(), s.Dir); !s.InProject && fspath.Holds(s.Dir, f.home) {
		return errors.New("its folder would lay all of your home open")
	}
	text, err := f.read(ctx, s, fileName)
	if err != nil {
		return err
	}
	head, _, err := parse(text)
	if err != nil {
		return err
	}
	s.Name, s.Description, s.Manual = cmp.Or(head.Name, filepath.Base(dir)), head.Description, head.Manual
	if !validName().MatchString(s.Name) {
		return fmt.Errorf("its name, %.70q, must be at most 64 letters, digits and hyphens", s.Name)
	}
	prompt, _ := ParsePrompt(text) // parse has read the same
	s.Takes, s.Background = prompt.Takes, prompt.background
	if _, taken := f.find(s.Name); taken {
		f.Shadowed = append(f.Shadowed, Problem{s.Dir, "an earlier skill has the name " + s.Name})
	} else {
		f.Skills = append(f.Skills, s)
	}
	return nil
}

func (s *Set) find(name string) (Skill, bool) {
	i := slices.IndexFunc(s.Skills, func(skill Skill) bool { return strings.EqualFold(skill.Name, name) })
	if i < 0 {
		return Skill{}, false
	}
	return s.Skills[i], true
}

// Folders returns the skills' folders that lie outside the workspace. The
// sandbox must let them be read, so that their scripts can run.
func (s *Set) Folders() []string {
	var folders []string
	for _, skill := range s.Skills {
		if !skill.InProject {
			folders = append(folders, skill.Dir)
		}
	}
	return folders
}

// inside calls use with the files that a skill may reach, and its folder among them.
func (s *Set) inside(skill Skill, use func(files *workspace.Workspace, dir string) error) error {
	files := s.project
	if !skill.InProject {
		var err error
		if files, err = workspace.Open(skill.Dir, s.hidden...); err != nil {
			return errors.New("its folder cannot be opened, or is in Glassbox's own")
		}
		defer files.Close()
		files = files.With(func(name string, _ bool) error { return s.project.Denied(name) })
	}
	dir, err := files.Resolve(skill.Dir)
	if err != nil {
		return err
	}
	return use(files, dir)
}

func (s *Set) read(ctx context.Context, skill Skill, name string) (text string, err error) {
	err = s.inside(skill, func(files *workspace.Workspace, dir string) error {
		if !filepath.IsAbs(name) {
			name = dir + "/" + name
		}
		if text, err = files.ReadText(ctx, name); strings.ContainsRune(text, '\ufffd') {
			text += workspace.NotUTF8
		}
		return err
	})
	return text, err
}
