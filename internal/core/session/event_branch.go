package session

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// ErrRunning refuses an event that cannot come during a step.
var ErrRunning = errors.New("a step is running")

// BranchCreated forks the active branch and switches to the fork.
type BranchCreated struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// FromStep is the last step kept, with the context and setup that followed
	// it. Without it everything is kept as it is now.
	FromStep *int `json:"fromStep,omitempty"`
}

func (*BranchCreated) EventType() string { return "branch.created" }

func (e *BranchCreated) Apply(s *Session, _ int64, change *Change) error {
	parent := s.Active
	from, kept := s.point(), len(parent.Steps)
	switch {
	case s.Running != nil:
		return ErrRunning
	case s.Branch(e.ID) != nil:
		return fmt.Errorf("branch id %q is taken", e.ID)
	case e.FromStep == nil:
	case *e.FromStep == 0:
		from, kept = s.initial, 0
	case *e.FromStep > 0 && *e.FromStep <= kept:
		from, kept = parent.Steps[*e.FromStep-1].After, *e.FromStep
	default:
		return fmt.Errorf("no step %d", *e.FromStep)
	}

	b := newBranch(e.ID, e.Name, from, parent.CardIDs, parent.arrivals)
	b.ParentID, b.ForkStep, b.Steps = parent.ID, kept, slices.Clone(parent.Steps[:kept])
	b.ForkPoint, b.left = from, maps.Clone(parent.left)
	b.ForkPoint.Seq = s.Seq
	for i, step := range b.Steps {
		if step.UndoneAt > from.Seq {
			s.ownStep(b, i).UndoneAt = 0
		}
		for _, take := range step.Takes {
			s.Weight += 1 + len(take.CallIDs)
			s.markStarted(b, take.CallIDs)
		}
	}
	for _, id := range b.CardIDs {
		b.noteCall(s.Cards[id])
	}
	// Its first card will copy both of its lists of ids.
	s.Weight += len(b.CardIDs) + len(b.Context) + 3*(len(b.started)+len(b.unstarted)+len(b.left))
	s.Branches = append(s.Branches, b)
	s.activate(b, change)
	return nil
}

// BranchSwitched makes another branch the active one.
type BranchSwitched struct {
	ID string `json:"id"`
}

func (*BranchSwitched) EventType() string { return "branch.switched" }

func (e *BranchSwitched) Apply(s *Session, _ int64, change *Change) error {
	b := s.Branch(e.ID)
	switch {
	case s.Running != nil:
		return ErrRunning
	case b == nil:
		return fmt.Errorf("no branch %q", e.ID)
	}
	s.activate(b, change)
	return nil
}

// SnapshotCreated names the active branch's present point.
type SnapshotCreated struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (*SnapshotCreated) EventType() string { return "snapshot.created" }

func (e *SnapshotCreated) Apply(s *Session, at int64, change *Change) error {
	if s.Running != nil {
		return ErrRunning
	}
	s.weighSnapshot(s.Active)
	s.Snapshots = append(s.Snapshots, Snapshot{
		ID: e.ID, Name: e.Name, BranchID: s.Active.ID, Timestamp: at,
		Point: s.point(), Steps: slices.Clone(s.Active.Steps),
	})
	change.Snapshots = true
	return nil
}

// weighSnapshot counts a search of the snapshots, and one more of b.
func (s *Session) weighSnapshot(b *Branch) {
	s.Weight += (len(s.Snapshots)+len(s.RestorePoints))/4 + len(b.Steps)
}

// SnapshotRestored goes back to a snapshot. Later steps, takes and cards stay
// on the branch, undone and offstage. What it replaces becomes a restore point, which ID may also name.
type SnapshotRestored struct {
	ID string `json:"id"`
}

func (*SnapshotRestored) EventType() string { return "snapshot.restored" }

func (e *SnapshotRestored) Apply(s *Session, at int64, change *Change) error {
	snapshot := s.Snapshot(e.ID)
	switch {
	case s.Running != nil:
		return ErrRunning
	case snapshot == nil:
		return fmt.Errorf("no snapshot %q", e.ID)
	}
	b := s.Branch(snapshot.BranchID)
	s.noteOutput(b)
	s.weighSnapshot(b)
	s.Weight += len(snapshot.Context)
	before := Snapshot{
		ID: fmt.Sprint("r_", s.Seq), BranchID: b.ID, Timestamp: at,
		Point: b.point(s.Seq), Steps: slices.Clone(b.Steps),
	}
	b.Context, b.Setup = snapshot.Context, snapshot.Setup
	for i, step := range b.Steps {
		switch later := i >= len(snapshot.Steps); {
		case later && step.UndoneAt == 0:
			s.ownStep(b, i).UndoneAt = s.Seq
		case !later && step != snapshot.Steps[i]:
			b.Steps[i] = snapshot.Steps[i]
			// A fork from here still needs the cards of takes made since.
			then := s.ownStep(b, i)
			then.Takes, then.After.Cards = step.Takes, step.After.Cards
		}
	}
	if !b.standsAt(before) {
		before.Name = "Before restoring “" + snapshot.Name + "”"
		if slices.ContainsFunc(s.RestorePoints, func(n Snapshot) bool { return n.ID == e.ID }) {
			before.Name = "Before undoing a restore"
		}
		s.RestorePoints = append(s.RestorePoints, before)
	}
	s.activate(b, change)
	return nil
}

func (b *Branch) standsAt(n Snapshot) bool {
	return slices.Equal(b.Context, n.Context) && reflect.DeepEqual(b.Setup, n.Setup) &&
		slices.EqualFunc(b.Steps, n.Steps, func(x, y *Step) bool { return x.Selected == y.Selected && x.UndoneAt == y.UndoneAt })
}
