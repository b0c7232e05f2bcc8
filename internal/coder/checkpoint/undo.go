package checkpoint

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// Outcome is what an undo did.
type Outcome struct {
	// Conflicts are the paths that have changed since the steps left them.
	// If there are any, nothing was written unless the undo was forced.
	Conflicts []string `json:"conflicts,omitempty"`
	// Restored are the files and links that were put back or removed.
	Restored []string `json:"restored,omitempty"`
	// Skipped are the changes that could not be taken back.
	Skipped []Skip `json:"skipped,omitempty"`
	// Span surrounds the undo, so undoing it brings back what was
	// overwritten. It is zero if nothing was written.
	Span Span `json:"span,omitzero"`
}

// UndoSteps takes back steps, given oldest first. What changed between
// them or after them is the person's work. It stays, and where it is in a file
// that the steps changed too, it is a conflict, which only force overwrites.
func (s *Store) UndoSteps(ctx context.Context, steps []Span, force bool) (Outcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, err := s.planLocked(steps)
	if err != nil {
		return Outcome{}, err
	}
	if len(p.Conflicts) > 0 && !force || len(p.moves) == 0 {
		return p.Outcome, nil
	}
	paths := make([]string, len(p.moves))
	for i, m := range p.moves {
		paths[i] = m.path
		if _, err := s.data(m.to); err != nil {
			return Outcome{}, err
		}
	}
	if p.Span.Before, err = s.recordLocked(ctx, paths); err != nil {
		return Outcome{}, err
	}
	// Half an undo is worse than a late one, so from here it cannot be cancelled.
	ctx = context.WithoutCancel(ctx)
	s.carryOut(ctx, &p)
	p.Span.After, err = s.recordLocked(ctx, paths)
	return p.Outcome, err
}

type plan struct {
	Outcome
	// moves lead from what is there now, each folder before its content.
	moves []delta
}

// rewind is a path on its way back through the steps.
type rewind struct {
	now, then entry
	conflict  bool
}

func (s *Store) planLocked(steps []Span) (plan, error) {
	disk, paths := s.beginLocked(), map[string]*rewind{}
	for _, step := range slices.Backward(steps) {
		deltas, err := s.compare(step.Before, step.After)
		if err != nil {
			return plan{}, err
		}
		for _, d := range deltas {
			r := paths[d.path]
			if r == nil {
				now, err := disk.look(d.path)
				if err != nil {
					return plan{}, err
				}
				r = &rewind{now: now, then: now}
				paths[d.path] = r
			}
			r.conflict = r.conflict || !r.then.same(d.to) && !r.then.same(d.from)
			r.then = d.from
		}
	}
	if err := clearWay(disk, paths); err != nil {
		return plan{}, err
	}
	var p plan
	for _, rel := range slices.SortedFunc(maps.Keys(paths), walkOrder) {
		switch r := paths[rel]; {
		case r.now.same(r.then):
		case r.then.leftOut():
			p.Skipped = append(p.Skipped, Skip{rel, reasons[r.then.kind]})
		default:
			p.moves = append(p.moves, delta{rel, r.now, r.then})
			if r.conflict {
				p.Conflicts = append(p.Conflicts, rel)
			}
		}
	}
	return p, nil
}

// clearWay adds a conflict for each file or link that the person has put where a folder is needed.
func clearWay(disk *recording, paths map[string]*rewind) error {
	checked := map[string]bool{".": true}
	for _, rel := range slices.Collect(maps.Keys(paths)) {
		for dir := path.Dir(rel); paths[rel].then.kind != absent && !checked[dir]; dir = path.Dir(dir) {
			if checked[dir] = true; paths[dir] != nil {
				continue
			}
			now, err := disk.look(dir)
			if err != nil {
				return err
			}
			if now.isLeaf() && now.kind != unreadable {
				paths[dir] = &rewind{now: now, then: entry{kind: folder, mode: 0o755}, conflict: true}
			}
		}
	}
	return nil
}

// carryOut goes on after a failure, and reports it in the outcome.
func (s *Store) carryOut(ctx context.Context, p *plan) {
	failures := map[string]error{}
	try := func(m delta, when bool, do func() error) {
		if when && failures[m.path] == nil {
			failures[m.path] = do()
		}
	}
	setFolder := func(rel string, mode fs.FileMode) func() error {
		return func() error { return s.files.Restore(ctx, rel, fs.ModeDir|mode, nil) }
	}
	// Folders are kept writable while their content changes, and get their own modes last.
	for _, m := range p.moves {
		try(m, m.from.kind == folder, setFolder(m.path, m.from.mode|0o700))
	}
	for _, m := range slices.Backward(p.moves) {
		replaceable := m.from.kind == absent || m.to.kind != absent && m.from.isLeaf() == m.to.isLeaf()
		try(m, !replaceable, func() error { return s.files.Remove(m.path) })
	}
	for _, m := range p.moves {
		try(m, m.to.kind == folder, setFolder(m.path, m.to.mode|0o700))
		try(m, m.to.isLeaf(), func() error { return s.restoreLeaf(ctx, m) })
	}
	for _, m := range slices.Backward(p.moves) {
		try(m, m.to.kind == folder, setFolder(m.path, m.to.mode))
	}
	for _, m := range p.moves {
		switch err := failures[m.path]; {
		case err != nil && m.from.kind == folder && m.to.kind == absent:
			// The folder stays for what the person has put in it, or what is ignored.
		case err != nil:
			p.Skipped = append(p.Skipped, Skip{m.path, "could not be restored: " + err.Error()})
		case m.from.isLeaf() || m.to.isLeaf():
			p.Restored = append(p.Restored, m.path)
		}
	}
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
