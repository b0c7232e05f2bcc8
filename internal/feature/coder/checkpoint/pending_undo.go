package checkpoint

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
)

// pendingUndo is how to take activities back. Each change's delta leads from then to now, each folder before its content.
type pendingUndo struct {
	all []Change
	// blind and lost are as in Account, and lostBecause is the first loss.
	blind       bool
	lost        int
	lostBecause error
}

func (p pendingUndo) account() Account {
	return Account{Changes: summarize(slices.Clone(p.all)), Blind: p.blind, Lost: p.lost}
}

// rewind is a path on its way through the activities.
type rewind struct {
	then, now entry
	// found are the versions that later activities began with, and made those that any ended with.
	found, made []entry
	// stranded is as in Change. step is that of the last activity to change the path, and byJob says that it was a gap.
	stranded []entry
	step     int
	byJob    bool
	group    string
	doubt    Doubt
}

// Preview gives the account of activities, oldest first, as the files stand now: what Undo would take back.
func (s *Store) Preview(ctx context.Context, activities []Activity) (Account, error) {
	release, err := s.hold()
	if err != nil {
		return Account{}, err
	}
	defer release()
	p, err := s.prepareUndoLocked(ctx, activities)
	return p.account(), err
}

func (s *Store) prepareUndoLocked(ctx context.Context, activities []Activity) (p pendingUndo, err error) {
	paths := map[string]*rewind{}
	for _, a := range activities {
		if a.After == "" {
			if a, err = s.endLocked(ctx, a); err != nil {
				return p, err
			}
			a.Cause = Interrupted
		}
		c, err := s.objects.compare(a.Span, s.files.OuterRules())
		if err != nil && a.Before != a.After {
			p.lost, p.lostBecause = p.lost+1, cmp.Or(p.lostBecause, err)
		}
		p.blind = p.blind || c.blind
		for _, d := range c.deltas {
			r := paths[d.path]
			if r == nil {
				r = &rewind{then: d.from}
				paths[d.path] = r
			} else if r.step == a.Step && d.from.kind == file && !d.from.same(r.then) {
				// A job's log and build output are no work of the person's.
				if r.byJob && d.group == "" && path.Ext(d.path) != ".log" || !slices.ContainsFunc(r.made, d.from.same) {
					r.stranded = append(r.stranded, d.from)
				}
			}
			r.step, r.byJob = a.Step, a.Cause == Job
			r.now, r.found, r.made = d.to, append(r.found, d.from), append(r.made, d.to)
			r.group, r.doubt = cmp.Or(d.group, r.group), max(r.doubt, a.doubtAbout(d.path))
		}
	}
	disk := s.beginLocked()
	for rel, r := range paths {
		if err := r.settle(disk, rel); err != nil {
			return p, err
		}
	}
	if err := clearWay(disk, paths); err != nil {
		return p, err
	}
	for _, rel := range slices.SortedFunc(maps.Keys(paths), walkOrder) {
		if r := paths[rel]; !r.now.same(r.then) || len(r.stranded) > 0 {
			c := delta{rel, r.then, r.now, r.group}.change()
			c.Doubt, c.Stays = r.doubt, reasons[r.then.kind]
			c.stranded = r.stranded
			// What redo could not bring back is never overwritten.
			if c.Stays == "" && r.now.kind != special {
				c.Stays = reasons[r.now.kind]
			}
			p.all = append(p.all, c)
		}
	}
	return p, nil
}

func (a Activity) doubtAbout(rel string) Doubt {
	switch {
	case a.Cause == Idle || a.Cause == Interrupted:
		return Unwatched
	case a.Cause == Edit || slices.Contains(a.Named, rel):
		return Certain
	}
	return Meanwhile
}

// settle reads what is there now. A version that no activity made is the person's. Order is
// not asked for, since a sub-agent's activities overlap its parent's.
func (r *rewind) settle(disk *recording, rel string) error {
	if r.then.fingerprinted() || r.now.fingerprinted() && r.then.kind == absent {
		return nil
	}
	now, err := disk.look(rel)
	now.ignored = r.now.ignored
	r.now = now
	for _, version := range append(r.found, now) {
		if !version.leftOut() && !version.same(r.then) && !slices.ContainsFunc(r.made, version.same) {
			r.doubt = Edited
		}
	}
	return err
}

// clearWay adds each file or link that the person has put where a folder is needed.
func clearWay(disk *recording, paths map[string]*rewind) error {
	checked := map[string]bool{".": true}
	for _, rel := range slices.Collect(maps.Keys(paths)) {
		for dir := path.Dir(rel); paths[rel].then.kind != absent && !paths[rel].then.leftOut() && !checked[dir]; dir = path.Dir(dir) {
			if checked[dir] = true; paths[dir] != nil {
				continue
			}
			now, err := disk.look(dir)
			if err != nil {
				return err
			}
			if now.isLeaf() && now.kind != unreadable {
				paths[dir] = &rewind{now: now, then: entry{kind: folder, mode: 0o755}, doubt: Edited}
			}
		}
	}
	return nil
}
