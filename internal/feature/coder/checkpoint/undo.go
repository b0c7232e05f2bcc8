package checkpoint

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fault"
)

// Outcome is what an undo or a redo did.
type Outcome struct {
	// Conflicts are the paths that may hold the person's own edits. If there are any, nothing was written.
	Conflicts []string
	// Restored were put back or removed, Kept were left out, and Stayed could not be taken back.
	Restored, Kept, Stayed []Change
	// Copies are the files that hold a version for which there was no other place.
	Copies []string
	// Blind is as in Account.
	Blind bool
	// Span surrounds what was written, and is zero if nothing was.
	Span Span
}

// Choice is the person's say in an undo.
type Choice struct {
	// Keep are the files and folders to leave as they are.
	Keep []string
	// Force overwrites what may be the person's own edits.
	Force bool
	// Trial writes nothing, and gives only errors and conflicts.
	Trial bool
}

// Undo takes back activities, given oldest first. What changed between them or after them is the person's work. It stays, and
// where it is in a file that they changed too, it is a conflict. Nothing is overwritten that Redo could not bring back.
func (s *Store) Undo(ctx context.Context, session string, activities []Activity, choice Choice) (out Outcome, err error) {
	release, err := s.hold()
	if err != nil {
		return out, err
	}
	defer release()
	p, err := s.prepareUndoLocked(ctx, activities)
	if err != nil {
		return out, err
	} else if p.lost > 0 {
		return out, p.lostBecause
	}
	kept, unused := map[string]bool{}, map[string]bool{}
	for _, name := range choice.Keep {
		kept[asJSON(path.Clean(name))], unused[asJSON(path.Clean(name))] = true, true
	}
	var chosen, conflicts []Change
	out.Blind = p.blind
	for _, c := range p.all {
		keep := false
		for rel := asJSON(c.Path); rel != "."; rel = path.Dir(rel) {
			keep = keep || kept[rel]
			delete(unused, rel)
		}
		switch {
		case keep:
			out.Kept = append(out.Kept, c)
		case c.Stays != "":
			out.Stayed = append(out.Stayed, c)
		case c.Doubt >= Unwatched && !choice.Force:
			conflicts = append(conflicts, c)
			fallthrough
		default:
			chosen = append(chosen, c)
		}
	}
	for name := range unused {
		return Outcome{}, fault.New(fault.BadRequest, "Nothing was undone: %q is not among the files that undo would change, so it cannot be left out. Give its path from the top of the workspace.", name)
	}
	if conflicts = summarize(conflicts); len(conflicts) > 0 || choice.Trial {
		return Outcome{Conflicts: Paths(conflicts)}, nil
	}
	for _, c := range chosen {
		for _, version := range c.stranded {
			beside := s.freeName(c.Path+".yours", out.Copies)
			chosen, out.Copies = append(chosen, delta{path: beside, from: version}.change()), append(out.Copies, beside)
		}
	}
	return s.takeBackLocked(ctx, session, Activity{}, chosen, out)
}

// asJSON is a name as a client gives it back, with each byte that is not UTF-8 replaced.
func asJSON(name string) string { return string([]rune(name)) }

// Paths lists the paths of changes.
func Paths(changes []Change) (paths []string) {
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return paths
}

// Redo brings back what an undo overwrote or deleted, and enters that in the journal as the given activity.
// A file that has changed again since stays as it is, and the version from before the undo is put beside it.
func (s *Store) Redo(ctx context.Context, session string, undo Span, as Activity) (out Outcome, err error) {
	release, err := s.hold()
	if err != nil {
		return out, err
	}
	defer release()
	p, err := s.prepareUndoLocked(ctx, []Activity{{Span: undo, Cause: Edit}})
	if err != nil {
		return out, err
	} else if p.lost > 0 {
		return out, p.lostBecause
	}
	var chosen []Change
	// moved are the folders whose place is taken, with the names that they get instead.
	moved := map[string]string{}
	for _, c := range p.all {
		d, beside := c.delta, ""
		for dir := path.Dir(c.Path); dir != "." && beside == ""; dir = path.Dir(dir) {
			if moved[dir] != "" {
				beside = moved[dir] + strings.TrimPrefix(c.Path, dir)
			}
		}
		switch {
		case beside != "":
		case c.Doubt < Edited && c.Stays == "" && (d.to.kind != folder || !d.from.isLeaf() || s.emptiedBy(ctx, p, c.Path)):
			chosen = append(chosen, c)
			continue
		case d.from.kind == absent || d.from.leftOut() || d.from.kind == folder && d.to.kind == folder:
			out.Kept = append(out.Kept, c)
			continue
		default:
			beside = s.freeName(c.Path+".redo", out.Copies)
			moved[c.Path], out.Kept, out.Copies = beside, append(out.Kept, c), append(out.Copies, beside)
		}
		chosen = append(chosen, delta{path: beside, from: d.from}.change())
	}
	as.Cause = Redone
	return s.takeBackLocked(ctx, session, as, chosen, out)
}

// emptiedBy reports whether an undo removes all that is in a folder.
func (s *Store) emptiedBy(ctx context.Context, p pendingUndo, dir string) bool {
	removed := map[string]bool{}
	for _, c := range p.all {
		removed[c.Path] = c.Doubt < Edited && c.Stays == ""
	}
	return s.files.WalkAll(ctx, func(e workspace.Entry) error {
		switch inside := strings.HasPrefix(e.Path, dir+"/"); {
		case inside && !removed[e.Path]:
			return fs.ErrExist
		case !inside && !strings.HasPrefix(dir+"/", e.Path+"/"):
			return fs.SkipDir
		}
		return nil
	}) == nil
}

// freeName numbers a name until it is neither in use nor taken. Its suffix is last, so that the copy of a source file is not compiled too.
func (s *Store) freeName(rel string, taken []string) string {
	name := rel
	for n := 2; slices.Contains(taken, name) || s.files.Visit(name, func(workspace.Entry) error { return nil }) == nil; n++ {
		name = fmt.Sprint(rel, n)
	}
	return name
}

// takeBackLocked makes each chosen path what it was then, between two checkpoints that it enters in the journal.
func (s *Store) takeBackLocked(ctx context.Context, session string, as Activity, chosen []Change, out Outcome) (_ Outcome, err error) {
	// A dependency folder whose files cannot come back gets no empty folders either.
	unrecorded := map[string]bool{}
	for _, c := range out.Stayed {
		unrecorded[c.delta.group] = unrecorded[c.delta.group] || c.delta.from.kind == dependency
	}
	chosen = slices.DeleteFunc(chosen, func(c Change) bool {
		return c.delta.from.kind == folder && c.delta.group != "" && unrecorded[c.delta.group]
	})
	moves := make([]delta, len(chosen))
	for i, c := range chosen {
		moves[i] = delta{path: c.Path, from: c.delta.to, to: c.delta.from}
		if _, err := s.data(moves[i].to); err != nil {
			return Outcome{}, err
		}
	}
	var failures map[string]error
	if len(moves) > 0 {
		as = identified(as)
		as.Named, as.Partial = Paths(chosen), true
		if as.Before, err = s.recordOnlyLocked(as.Named); err != nil {
			return Outcome{}, err
		}
		// Half an undo is worse than a late one, so it cannot be cancelled.
		failures = s.carryOut(context.WithoutCancel(ctx), moves)
		if as.After, err = s.recordOnlyLocked(as.Named); err == nil {
			out.Span, as.Named = as.Span, nil
			err = s.objects.note(session, as)
		}
	}
	for _, c := range chosen {
		if failure := failures[c.Path]; failure == nil && !slices.Contains(out.Copies, c.Path) {
			out.Restored = append(out.Restored, c)
		} else if failure != nil {
			// Summarizing drops a folder that stays for what the person has put in it.
			c.Stays = "could not be restored: " + failure.Error()
			out.Stayed = append(out.Stayed, c)
		}
	}
	out.Restored, out.Kept, out.Stayed = summarize(out.Restored), summarize(out.Kept), summarize(out.Stayed)
	return out, err
}

// carryOut goes on after a failure.
func (s *Store) carryOut(ctx context.Context, moves []delta) (failures map[string]error) {
	failures = map[string]error{}
	try := func(m delta, when bool, do func() error) {
		if when && failures[m.path] == nil {
			failures[m.path] = do()
		}
	}
	setFolder := func(rel string, mode fs.FileMode) func() error {
		return func() error { return s.files.Restore(ctx, rel, fs.ModeDir|mode, nil) }
	}
	// Folders are kept writable while their content changes, and get their own modes last.
	for _, m := range moves {
		try(m, m.from.kind == folder, setFolder(m.path, m.from.mode|0o700))
	}
	for _, m := range slices.Backward(moves) {
		replaceable := m.from.kind == absent || m.to.kind != absent && m.from.isLeaf() == m.to.isLeaf()
		try(m, !replaceable, func() error { return s.files.Remove(m.path) })
	}
	for _, m := range moves {
		try(m, m.to.kind == folder, setFolder(m.path, m.to.mode|0o700))
		try(m, m.to.isLeaf(), func() error { return s.restoreLeaf(ctx, m) })
	}
	for _, m := range slices.Backward(moves) {
		try(m, m.to.kind == folder, setFolder(m.path, m.to.mode))
	}
	return failures
}

func (s *Store) restoreLeaf(ctx context.Context, m delta) error {
	data, err := s.data(m.to)
	if err != nil {
		return err
	}
	if m.to.kind == link {
		return s.files.Restore(ctx, m.path, fs.ModeSymlink, data)
	}
	return s.files.Restore(ctx, m.path, m.to.mode, data)
}
