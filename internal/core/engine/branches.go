package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// SessionRename sets the session's title.
type SessionRename struct {
	Name string `json:"name,omitempty" jsonschema:"required"`
}

func (SessionRename) CommandType() string { return "session:rename" }
func (SessionRename) DuringStep() bool    { return true }

func (c *SessionRename) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "name", Text: &c.Name}}
}

func rename(_ context.Context, _ View, c SessionRename) (Effect, error) {
	title, err := CleanName("session", c.Name)
	if err != nil {
		return Effect{}, err
	}
	return Events(&session.Renamed{Title: title})
}

// BranchCreate forks the active branch and switches to the fork. A name that a branch has already, in any case, gives conflict.
type BranchCreate struct {
	Name string `json:"name,omitempty" jsonschema:"required"`
	// FromStep is the last step to keep, with the context and settings that followed it, and 0 keeps none.
	// Without it, everything is kept as it is now.
	FromStep *int `json:"fromStep,omitempty"`
}

func (BranchCreate) CommandType() string { return "branch:create" }

func (c *BranchCreate) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "name", Text: &c.Name}}
}

func createBranch(_ context.Context, v View, c BranchCreate) (Effect, error) {
	name, err := CleanName("branch", c.Name)
	if err != nil {
		return Effect{}, err
	}
	if n := c.FromStep; n != nil && (*n < 0 || *n > len(v.Session.Active.Steps)) {
		return Effect{}, noSuchStep(*n)
	}
	if hasBranchNamed(v.Session, name) {
		return Effect{}, fault.New(fault.Conflict, "This session already has a branch named %s. Give the new one another name.", fault.Quote(name))
	}
	return Events(Fork(v.Session, name, c.FromStep))
}

// Fork gives the event that makes a branch and switches to it. A name that is taken gets a number.
func Fork(s *session.Session, name string, fromStep *int) session.Body {
	unused := name
	for n := 2; hasBranchNamed(s, unused); n++ {
		unused = fmt.Sprintf("%s (%d)", name, n)
	}
	return &session.BranchCreated{ID: NewID("b", 10), Name: unused, FromStep: fromStep}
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

// BranchSwitch makes another branch the active one.
type BranchSwitch struct {
	BranchID string `json:"branchId,omitempty" jsonschema:"required"`
}

func (BranchSwitch) CommandType() string { return "branch:switch" }
func (BranchSwitch) switchesBranch()     {}

func switchBranch(_ context.Context, v View, c BranchSwitch) (Effect, error) {
	if c.BranchID == "" {
		return Effect{}, fault.Missing("branchId")
	}
	if _, err := v.Branch(c.BranchID); err != nil {
		return Effect{}, err
	}
	return Events(&session.BranchSwitched{ID: c.BranchID})
}

// SnapshotCreate names the active branch's present point. A name that a snapshot has already, in any case, gives conflict.
type SnapshotCreate struct {
	Name string `json:"name,omitempty" jsonschema:"required"`
}

func (SnapshotCreate) CommandType() string { return "snapshot:create" }

func (c *SnapshotCreate) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "name", Text: &c.Name}}
}

func createSnapshot(_ context.Context, v View, c SnapshotCreate) (Effect, error) {
	name, err := CleanName("snapshot", c.Name)
	if err != nil {
		return Effect{}, err
	}
	if slices.ContainsFunc(v.Session.Snapshots, func(n session.Snapshot) bool { return sameName(n.Name, name) }) {
		return Effect{}, fault.New(fault.Conflict, "This session already has a snapshot named %s. Give the new one another name.", fault.Quote(name))
	}
	return Events(&session.SnapshotCreated{ID: NewID("n", 10), Name: name})
}

// SnapshotRestore goes back to a snapshot or a restore point: to its branch, context, instructions and settings. Later steps
// stay, undone, with their cards offstage. What it replaces becomes a restore point, so restoring the last of those undoes it.
type SnapshotRestore struct {
	SnapshotID string `json:"snapshotId,omitempty" jsonschema:"required"`
}

func (SnapshotRestore) CommandType() string { return "snapshot:restore" }

func restoreSnapshot(_ context.Context, v View, c SnapshotRestore) (Effect, error) {
	if c.SnapshotID == "" {
		return Effect{}, fault.Missing("snapshotId")
	}
	if v.Session.Snapshot(c.SnapshotID) == nil {
		return Effect{}, fault.New(fault.NotFound, "This session has no snapshot %s.", fault.Quote(c.SnapshotID))
	}
	return Events(&session.SnapshotRestored{ID: c.SnapshotID})
}
