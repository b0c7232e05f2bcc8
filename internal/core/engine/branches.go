package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
)

func (s *Session) rename(o *order) (decision, error) {
	title, err := cleanName("session", o.Name)
	if err != nil {
		return decision{}, err
	}
	return record(&session.Renamed{Title: title})
}

func (s *Session) createBranch(o *order) (decision, error) {
	name, err := cleanName("branch", o.Name)
	if err != nil {
		return decision{}, err
	}
	if n := o.FromStep; n != nil && (*n < 0 || *n > len(s.state.Active.Steps)) {
		return decision{}, noSuchStep(*n)
	}
	if hasBranchNamed(s.state, name) {
		return decision{}, fault.New(fault.Conflict, "This session already has a branch named %s. Give the new one another name.", quote(name))
	}
	return record(Fork(s.state, name, o.FromStep))
}

// Fork gives the event that makes a branch and switches to it. A name that is taken gets a number.
func Fork(s *session.Session, name string, fromStep *int) session.Body {
	unused := name
	for n := 2; hasBranchNamed(s, unused); n++ {
		unused = fmt.Sprintf("%s (%d)", name, n)
	}
	return &session.BranchCreated{ID: newID("b", 10), Name: unused, FromStep: fromStep}
}

func hasBranchNamed(s *session.Session, name string) bool {
	return slices.ContainsFunc(s.Branches, func(b *session.Branch) bool { return sameName(b.Name, name) })
}

// sameName ignores what a reader does: case, spacing, invisible characters and how an accent is encoded.
func sameName(a, b string) bool {
	return slices.EqualFunc(visibleWords(a), visibleWords(b), strings.EqualFold)
}

func visibleWords(name string) []string {
	return strings.Fields(norm.NFD.String(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)))
}

func (s *Session) switchBranch(o *order) (decision, error) {
	if o.BranchID == "" {
		return decision{}, missing("branchId")
	}
	if _, err := s.branchLocked(o.BranchID); err != nil {
		return decision{}, err
	}
	return record(&session.BranchSwitched{ID: o.BranchID})
}

func (s *Session) createSnapshot(o *order) (decision, error) {
	name, err := cleanName("snapshot", o.Name)
	if err != nil {
		return decision{}, err
	}
	if slices.ContainsFunc(s.state.Snapshots, func(n session.Snapshot) bool { return sameName(n.Name, name) }) {
		return decision{}, fault.New(fault.Conflict, "This session already has a snapshot named %s. Give the new one another name.", quote(name))
	}
	return record(&session.SnapshotCreated{ID: newID("n", 10), Name: name})
}

func (s *Session) restoreSnapshot(o *order) (decision, error) {
	if o.SnapshotID == "" {
		return decision{}, missing("snapshotId")
	}
	if s.state.Snapshot(o.SnapshotID) == nil {
		return decision{}, fault.New(fault.NotFound, "This session has no snapshot %s.", quote(o.SnapshotID))
	}
	return record(&session.SnapshotRestored{ID: o.SnapshotID})
}
