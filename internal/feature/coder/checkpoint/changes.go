package checkpoint

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/workspace/ignore"
)

// Change is a file or link that differs, or a generated folder that stands for many.
type Change struct {
	Path string
	Kind ChangeKind
	// Files counts those that a folder stands for, and is otherwise 0.
	Files            int
	Ignored, Autorun bool
	// NewRepository marks a new .git that would make git run a program.
	NewRepository bool
	Doubt         Doubt
	// Stays says why undo cannot take the change back. It completes a sentence that starts with the path.
	Stays string

	delta delta
	// stranded are versions, perhaps the person's, that came and went within one step, so that no undo stops at them.
	stranded []entry
}

// ChangeKind says what happened to a path.
type ChangeKind string

// A change of mode alone is Modified too.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
)

// Doubt is how likely a change is to be the person's. Later ones are likelier.
type Doubt int

// The doubts.
const (
	// Certain changes are the agent's.
	Certain Doubt = iota
	// Meanwhile is a change during a command that does not name the file.
	Meanwhile
	// Unwatched is a change after the agent had stopped, while something of its own may still have run.
	Unwatched
	// Edited files hold or held a version that was made while nothing of the agent's ran.
	Edited
)

// Account is what some activities did.
type Account struct {
	// Changes have those that run by themselves first, and the ignored ones last.
	Changes []Change
	// Blind says that part of the workspace was not looked at, so more may have changed.
	Blind bool
	// Lost counts the activities whose checkpoints are gone.
	Lost int
}

// Changes gives the account of one span.
func (s *Store) Changes(span Span) (Account, error) {
	c, err := s.objects.compare(span, s.files.OuterRules())
	var changes []Change
	for _, d := range c.deltas {
		changes = append(changes, d.change())
	}
	return Account{Changes: summarize(changes), Blind: c.blind}, err
}

// delta is a path, of any kind, that two checkpoints both looked at and found different.
type delta struct {
	path     string
	from, to entry
	// group is the outermost ignored folder, dependency folder or set-aside .git that holds it.
	group string
}

func (d delta) change() Change {
	c := Change{Path: d.path, Kind: Modified, Ignored: d.from.ignored || d.to.ignored, Autorun: Autorun(d.path) || d.to.hash == armed, delta: d}
	if !d.from.isLeaf() {
		c.Kind, c.NewRepository = Added, d.to.hash == armed
	} else if !d.to.isLeaf() {
		c.Kind, c.Autorun = Deleted, false
	}
	return c
}

// mostInGroup is how many changes in a generated folder are listed one by one.
const mostInGroup = 10

// summarize leaves out folders and litter, and has a generated folder stand for its files when they are many.
func summarize(all []Change) (changes []Change) {
	all = slices.DeleteFunc(all, func(c Change) bool {
		return !c.delta.from.isLeaf() && !c.delta.to.isLeaf() && len(c.stranded) == 0 || isLitter(c.Path)
	})
	grouped := func(c Change) bool { return c.delta.group != "" && !c.Autorun && c.Doubt < Edited }
	sizes, places := map[string]int{}, map[string]int{}
	for _, c := range all {
		if grouped(c) {
			sizes[c.delta.group]++
		}
	}
	for _, c := range all {
		group := c.delta.group
		if !grouped(c) || sizes[group] <= mostInGroup && !sandbox.IsSetAsideGit(path.Base(group)) {
			changes = append(changes, c)
			continue
		}
		if _, ok := places[group]; !ok {
			places[group] = len(changes)
			changes = append(changes, Change{Path: group, Kind: c.Kind, Files: sizes[group], Ignored: c.Ignored})
		}
		g := &changes[places[group]]
		if g.Doubt = max(g.Doubt, c.Doubt); g.Kind != c.Kind {
			g.Kind = Modified
		}
		if c.Stays != "" {
			g.Stays = "holds files that are not recorded"
		}
	}
	rank := func(c Change) int {
		return slices.Index([]bool{c.Autorun, !c.Ignored, true}, true)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(rank(a), rank(b)) })
	return changes
}

type comparison struct {
	deltas []delta
	blind  bool
	// read are the objects that it needed.
	read []string
}

func (o objects) compare(span Span, outer ignore.Rules) (comparison, error) {
	a, errA := o.load(span.Before, outer)
	b, errB := o.load(span.After, outer)
	if err := cmp.Or(errA, errB); err != nil {
		return comparison{}, err
	}
	type suspect struct {
		isFolder bool
		group    string
	}
	suspects := map[string]suspect{}
	var descend func(dir, group string, x, y listing)
	descend = func(dir, group string, x, y listing) {
		for name := range union(x, y) {
			_, inX := x[name]
			if _, inY := y[name]; x[name] == y[name] && inX == inY {
				continue
			}
			rel, inner := path.Join(dir, name), group
			isFolder := x[name].kind == folder || y[name].kind == folder
			if group == "" && isFolder && (x[name].ignored || y[name].ignored || name == "node_modules" || name == ".venv") {
				inner = rel
			}
			suspects[rel] = suspect{suspects[rel].isFolder || isFolder, cmp.Or(inner, suspects[rel].group)}
			descend(rel, inner, a.content(x[name]), b.content(y[name]))
		}
	}
	descend(".", "", a.top, b.top)
	c := comparison{blind: a.isBlind() || b.isBlind()}
	for _, rel := range slices.SortedFunc(maps.Keys(suspects), walkOrder) {
		from, to := a.at(rel, suspects[rel].isFolder), b.at(rel, suspects[rel].isFolder)
		if from.kind != unknown && to.kind != unknown && !from.same(to) {
			c.deltas = append(c.deltas, delta{rel, from, to, cmp.Or(suspects[rel].group, setAsideGit(rel))})
		}
	}
	if err := cmp.Or(a.err, b.err); err != nil {
		return comparison{}, err
	}
	c.read = slices.Concat(a.read, b.read)
	return c, nil
}

// setAsideGit gives the set-aside .git that holds a path, or "".
func setAsideGit(rel string) string {
	for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
		if sandbox.IsSetAsideGit(path.Base(dir)) {
			return dir
		}
	}
	return ""
}

func union(x, y listing) listing {
	both := listing{}
	maps.Copy(both, x)
	maps.Copy(both, y)
	maps.DeleteFunc(both, func(_ string, e entry) bool { return e.kind == cut || e.kind == mark })
	return both
}
