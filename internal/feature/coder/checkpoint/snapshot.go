package checkpoint

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/agent/tools/workspace/ignore"
)

// cutPrefix keeps the mark of a cut apart from an entry for the same path.
const cutPrefix = "/"

// The marks of a checkpoint. Only one that is marked withIgnored holds what is ignored, and one that is marked blind left folders out.
const withIgnored, blind = "//ignored", "//blind"

// snapshot reads a checkpoint, and loads only the folders that it is asked about.
type snapshot struct {
	objects objects
	top     listing
	// cutAt is the first path that the walk did not reach, if any.
	cutAt    string
	listings map[string]listing
	// rules are by folder, and those for ".." come from outside.
	rules map[string]ignore.Rules
	// read are the objects that it has needed.
	read []string
	// err is the first failure to load an object. After one, no answer can be trusted.
	err error
}

// load takes the rules from outside the workspace.
func (o objects) load(id ID, outer ignore.Rules) (*snapshot, error) {
	top, err := o.listing(string(id))
	if err == nil && top["."].kind != folder {
		err = o.damaged(string(id), errors.New("not a checkpoint"))
	}
	snap := o.snapshotOf(top, outer)
	snap.read = []string{string(id)}
	return snap, err
}

func (o objects) snapshotOf(top listing, outer ignore.Rules) *snapshot {
	snap := &snapshot{objects: o, top: top, listings: map[string]listing{}, rules: map[string]ignore.Rules{"..": outer}}
	for name, e := range top {
		if e.kind == cut {
			snap.cutAt = strings.TrimPrefix(name, cutPrefix)
		}
	}
	return snap
}

// content is empty for anything but a folder that was walked.
func (s *snapshot) content(e entry) listing {
	if e.kind != folder || e.hash == "" {
		return nil
	}
	l, ok := s.listings[e.hash]
	if !ok {
		var err error
		l, err = s.objects.listing(e.hash)
		s.listings[e.hash], s.err = l, cmp.Or(s.err, err)
		s.read = append(s.read, e.hash)
	}
	return l
}

// isPartial reports a checkpoint of some paths alone.
func (s *snapshot) isPartial() bool { return s.top["."].hash == "" }

func (s *snapshot) isBlind() bool { return s.cutAt != "" || s.top[blind].kind == mark }

// at says what was at a path. In a checkpoint without what is ignored, it tells absent from unknown by the rules
// that the checkpoint itself holds. Otherwise a file that merely ceased to be ignored would look new, and an undo would delete it.
func (s *snapshot) at(rel string, isFolder bool) entry {
	if e, ok := s.top[rel]; ok {
		return e
	} else if s.isPartial() {
		return entry{kind: unknown}
	}
	e, here, above := s.top["."], ".", ".."
	for name := range strings.SplitSeq(rel, "/") {
		siblings := s.content(e)
		rules := s.rulesIn(here, above, siblings)
		here, above = path.Join(here, name), here
		e = siblings[name]
		switch {
		case s.top[here].kind == unreadable, e.kind == unseen, e.kind == unreadable && here != rel:
			return entry{kind: unknown}
		case e.kind == absent && s.cutAt != "" && (workspace.Leaves(here) || walkOrder(here, s.cutAt) >= 0): // further folders are walked last
			return entry{kind: unknown}
		// A file of rules is kept even when it is ignored, but only for its rules.
		case e.kind == absent && rules.Match(here, isFolder || here != rel), name == ignore.File && rules.Match(here, false):
			return entry{kind: unknown}
		case e.kind != folder && here != rel:
			return entry{}
		}
	}
	return e
}

func (s *snapshot) rulesIn(folder, above string, entries listing) ignore.Rules {
	rules, ok := s.rules[folder]
	if ok || s.top[withIgnored].kind == mark {
		return rules
	}
	rules = s.rules[above]
	if e := entries[ignore.File]; e.kind == file {
		data, err := s.objects.get(e.hash)
		rules, s.err = rules.With(folder, data), cmp.Or(s.err, err)
		s.read = append(s.read, e.hash)
	}
	s.rules[folder] = rules
	return rules
}

// walkOrder puts each folder just before its content.
func walkOrder(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}
