package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"glassbox/internal/agent/tools/workspace/ignore"
	"glassbox/internal/base/fault"
)

// Entry is a file, folder or link. It can be used only during the call that is given it.
type Entry struct {
	Path string
	// Info is of a link itself, not of its target.
	Info fs.FileInfo
	// Err says why a folder could not be listed.
	Err error
	// Ignored is set only by WalkAll.
	Ignored bool
	dir     *os.Root
}

var (
	errFolder  = errors.New("it is a folder. Use list_dir")
	errSpecial = errors.New("it is a pipe, socket or device, not a regular file")
)

// Open opens a regular file for reading. It never blocks and follows no link.
func (e Entry) Open() (*os.File, error) { return e.open(os.O_RDONLY) }

func (e Entry) open(flag int) (*os.File, error) {
	if e.Info.IsDir() {
		return nil, errFolder
	}
	if !e.Info.Mode().IsRegular() {
		return nil, errSpecial
	}
	file, err := e.dir.OpenFile(path.Base(e.Path), flag|nonBlocking, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(e.Info, opened) || !opened.Mode().IsRegular() {
		file.Close()
		return nil, errMoved
	}
	return file, nil
}

// Target returns what a link points to.
func (e Entry) Target() (string, error) { return e.dir.Readlink(path.Base(e.Path)) }

// Visit calls visit with the entry at a path, ignored or not. It follows no link.
func (w *Workspace) Visit(rel string, visit func(Entry) error) error {
	if Leaves(rel) {
		return w.visitFurther(rel, visit)
	}
	if err := w.refusal(rel); err != nil {
		return err
	}
	dir := w.root
	if parent := path.Dir(rel); parent != "." {
		var err error
		if dir, err = w.enter(parent, false); err != nil {
			return err
		}
		defer dir.Close()
	}
	info, err := dir.Lstat(path.Base(rel))
	if err != nil {
		return err
	}
	return visit(Entry{Path: rel, Info: info, dir: dir})
}

// Walk visits what is below a folder, in order of name and each folder before
// its content. It follows no link, and leaves out .git, what is hidden and
// what is ignored, though never a file of rules that it obeyed. A folder that
// cannot be listed is visited once more, with Err set. visit may return
// fs.SkipDir for a folder, or fs.SkipAll.
func (w *Workspace) Walk(ctx context.Context, folder string, visit func(Entry) error) error {
	return walker{w, true, visit}.start(ctx, folder)
}

// WalkAll is Walk of the whole workspace and its further folders, with what is ignored too. It also visits each .git, but not what is in it.
func (w *Workspace) WalkAll(ctx context.Context, visit func(Entry) error) error {
	entries, err := w.listAll(w.root, ".", -1)
	if err == nil {
		err = w.walkAll(ctx, entries, w.outer, false, visit)
	}
	if err == nil {
		err = w.walkFurther(ctx, visit)
	}
	if errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}

func (w *Workspace) walkAll(ctx context.Context, entries []Entry, rules ignore.Rules, ignored bool, visit func(Entry) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if i := slices.IndexFunc(entries, Entry.holdsRules); i >= 0 && !ignored {
		rules = withRulesOf(entries[i], rules)
	}
	for _, entry := range entries {
		entry.Ignored = ignored || rules.Match(entry.Path, entry.Info.IsDir())
		err := visit(entry)
		if err == nil && entry.Info.IsDir() && !entry.IsGit() {
			err = entry.inside(w.listAll, visit, func(below []Entry) error { return w.walkAll(ctx, below, rules, entry.Ignored, visit) })
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

// IsGit reports whether the entry is named .git.
func (e Entry) IsGit() bool { return strings.EqualFold(e.Info.Name(), ".git") }

func (e Entry) holdsRules() bool { return e.Info.Name() == ignore.File && e.Info.Mode().IsRegular() }

// OuterRules returns the ignore rules that come from outside the workspace's
// own files, as they were when it was opened.
func (w *Workspace) OuterRules() ignore.Rules { return w.outer }

type walker struct {
	*Workspace
	obey  bool
	visit func(Entry) error
}

func (w walker) start(ctx context.Context, folder string) error {
	dir, err := w.enter(folder, false)
	if err != nil {
		return err
	}
	defer dir.Close()
	entries, err := w.list(dir, folder, -1)
	if err == nil {
		err = w.walk(ctx, entries, w.rulesAbove(folder))
	}
	if errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}

func (w walker) walk(ctx context.Context, entries []Entry, rules ignore.Rules) error {
	if w.obey {
		entries, rules = unignored(entries, rules)
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := w.visit(entry)
		if err == nil && entry.Info.IsDir() {
			err = entry.inside(w.list, w.visit, func(below []Entry) error { return w.walk(ctx, below, rules) })
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

// inside gives a folder's entries to use, or else the folder, with Err set, to failed.
func (e Entry) inside(list func(*os.Root, string, int) ([]Entry, error), failed func(Entry) error, use func([]Entry) error) error {
	dir, err := descend(e.dir, path.Base(e.Path))
	if err == nil {
		defer dir.Close()
		var entries []Entry
		if entries, err = list(dir, e.Path, maxFolder); err == nil {
			return use(entries)
		}
	}
	e.Err = fault.Reason(err)
	return failed(e)
}

// maxFolder is the most entries that a walk takes from a folder that it comes across.
const maxFolder = 100_000

// ErrTooManyEntries means that a folder was too large to list.
var ErrTooManyEntries = errors.New("it has too many entries")

// list returns a folder's entries by name, without .git and what is hidden.
// It gives ErrTooManyEntries if there are more than limit, unless that is negative.
func (w *Workspace) list(dir *os.Root, folder string, limit int) ([]Entry, error) {
	entries, err := w.listAll(dir, folder, limit)
	return slices.DeleteFunc(entries, Entry.IsGit), err
}

func (w *Workspace) listAll(dir *os.Root, folder string, limit int) ([]Entry, error) {
	file, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	infos, err := file.Readdir(limit + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if limit >= 0 && len(infos) > limit {
		return nil, ErrTooManyEntries
	}
	entries := make([]Entry, 0, len(infos))
	prefix := strings.TrimPrefix(folder+"/", "./")
	for _, info := range infos {
		rel := prefix + info.Name()
		if w.refusal(rel) == nil {
			entries = append(entries, Entry{Path: rel, Info: info, dir: dir})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, nil
}

// unignored filters the entries of one folder, and adds its rules to those from above.
func unignored(entries []Entry, rules ignore.Rules) ([]Entry, ignore.Rules) {
	if i := slices.IndexFunc(entries, Entry.holdsRules); i >= 0 {
		rules = withRulesOf(entries[i], rules)
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return !e.holdsRules() && rules.Match(e.Path, e.Info.IsDir()) }), rules
}

func withRulesOf(e Entry, rules ignore.Rules) ignore.Rules {
	file, err := e.Open()
	if err != nil {
		return rules
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxWhole))
	return rules.With(path.Dir(e.Path), data)
}

// rulesAbove gathers the rules that reach a folder from above. Who names an
// ignored folder wants what is in it, so the rules that ignore it are dropped.
func (w *Workspace) rulesAbove(folder string) ignore.Rules {
	if folder == "." {
		return w.outer
	}
	rules := w.rulesIn(path.Dir(folder))
	if rules.Match(folder, true) {
		return nil
	}
	return rules
}

// rulesIn adds a folder's own rules to those from above.
func (w *Workspace) rulesIn(folder string) ignore.Rules {
	rules := w.rulesAbove(folder)
	_ = w.Visit(path.Join(folder, ignore.File), func(e Entry) error {
		rules = withRulesOf(e, rules)
		return nil
	})
	return rules
}
