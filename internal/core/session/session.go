// Package session holds cards, steps and branches, the events that change
// them, and the fold from a log of events to a state. It does no I/O.
//
// Slices of card ids are shared between branches, steps and snapshots, which
// keeps memory linear. A branch may append to its own slice in place; every
// other holder keeps a clipped one, and no element is ever overwritten.
// Steps are shared too, so a branch replaces one that it changes.
package session

import (
	"fmt"
	"slices"
)

// Session is the fold of a log. Only Apply changes it.
type Session struct {
	ID   string
	Kind Kind
	// ParentID is set for a sub-agent's session, and for a recording's linked ones.
	ParentID  string
	Owner     string
	Title     string
	CreatedAt int64
	Seq       int64

	Cards     map[string]*Card
	Branches  []*Branch
	Active    *Branch
	Snapshots []Snapshot
	// RestorePoints are what each restore replaced, oldest first. Restoring one undoes that restore.
	RestorePoints []Snapshot
	// Running is the step in flight. It is the last step of the active branch.
	Running *Running
	// Halted is why the last run could not go on. It stands until something else is done.
	Halted Halted
	Totals Totals
	Budget Budget
	// Calls are the takes of model steps on every branch, oldest first.
	Calls []*Take
	// Runs are the cell runs of every branch, by their first card.
	Runs map[string]*CellFinished
	// Workspace is nil for all but coding sessions. It is replaced, never changed.
	Workspace *Workspace
	// Grants are the permissions that were given for the rest of the session.
	Grants []string
	// Parts are the features' own shares of the state, by name.
	Parts  map[string]Part
	Origin *Origin
	// Imported counts the first events, which came from a file and so prove nothing.
	Imported int64
	// Weight is what the fold has cost, in units of about 16 bytes that it kept or wrote.
	// It can grow far faster than the log: a short one can describe a million branches of a million cards.
	Weight int
	// Searched counts the entries of the features' lists, which any event may look through.
	Searched int

	// initial is where a fork that keeps no step begins.
	initial  Point
	requests requests
}

// EventWeight is the least that an event adds to a session's Weight. A card adds as much.
const EventWeight = 32

// Part is state that a feature's events build.
type Part interface {
	// TakeEnded is called as the last thing that StepFinished does.
	TakeEnded(*Session, *Take)
}

// Totals add up every take on every branch, and every experiment.
type Totals struct {
	ModelCalls    int
	ToolCalls     int
	UnpricedCalls int
	// UnreportedTokens estimates the calls that answered but gave no usage.
	UnreportedTokens int
	Usage            Usage
	DurationMs       int64
}

// Change says what events touched, so that only that is sent to clients.
type Change struct {
	// Everything is set when another branch, or another time, is now showing.
	Everything bool
	Context    bool
	Setup      bool
	Snapshots  bool
	LastStep   bool
	// Moved is set when the workspace is in another folder.
	Moved bool
	// Tools is set when the session has been given tools.
	Tools   bool
	CardIDs []string
}

// Fold replays a whole log.
func Fold(id string, events []Event) (*Session, error) {
	s := &Session{ID: id, Cards: map[string]*Card{}, Runs: map[string]*CellFinished{}, Parts: map[string]Part{}, requests: requests{}}
	_, err := s.Apply(events...)
	return s, err
}

// Apply folds events into s. After an error s is unusable: fold the log again.
func (s *Session) Apply(events ...Event) (Change, error) {
	var change Change
	for _, e := range events {
		if e.Seq != s.Seq+1 {
			return change, fmt.Errorf("event %d follows event %d", e.Seq, s.Seq)
		}
		if _, first := e.Body.(*Created); first != (e.Seq == 1) {
			return change, fmt.Errorf("event %d is %s, but a log starts with its only creation", e.Seq, e.Body.EventType())
		}
		if _, keeps := e.Body.(HaltKeeper); !keeps {
			s.Halted = Halted{}
		}
		if s.Seq = e.Seq; RequestOf(e.Body) != nil {
			s.requests[s.Seq] = RequestOf(e.Body)
		}
		if s.Weight += EventWeight + s.Searched/16; s.Running != nil {
			s.Weight += (len(s.Running.Take.CallIDs) + len(s.Running.Questions)) / 8
		}
		if err := e.Body.Apply(s, e.At, &change); err != nil {
			return change, fmt.Errorf("event %d (%s): %w", e.Seq, e.Body.EventType(), err)
		}
	}
	return change, nil
}

// Branch returns the branch with that id, or nil.
func (s *Session) Branch(id string) *Branch {
	if i := slices.IndexFunc(s.Branches, func(b *Branch) bool { return b.ID == id }); i >= 0 {
		return s.Branches[i]
	}
	return nil
}

// Snapshot returns the snapshot or restore point with that id, or nil.
func (s *Session) Snapshot(id string) *Snapshot {
	for _, points := range [][]Snapshot{s.Snapshots, s.RestorePoints} {
		if i := slices.IndexFunc(points, func(n Snapshot) bool { return n.ID == id }); i >= 0 {
			return &points[i]
		}
	}
	return nil
}

// Lookup returns the cards with those ids, in that order. They must not be changed.
func (s *Session) Lookup(ids []string) []*Card {
	cards := make([]*Card, len(ids))
	for i, id := range ids {
		cards[i] = s.Cards[id]
	}
	return cards
}

// Context is Lookup(b.Context). It keeps its answer, so even readers of s must take turns.
func (s *Session) Context(b *Branch) []*Card {
	if b.lookedAt != b.arrangedAt {
		b.looked, b.lookedAt = nil, b.arrangedAt
	}
	b.looked = append(b.looked, s.Lookup(b.Context[len(b.looked):])...)
	return slices.Clip(b.looked)
}

// Waiting returns the tool calls that are in b's context and have never
// started on it. Of two versions of one call, the first counts.
func (s *Session) Waiting(b *Branch) []*Card {
	if len(b.unstarted) == 0 {
		return nil
	}
	return firstVersions(s.Context(b), b.mayStart)
}

// Rerun returns the calls in b's context that its last step ran, as they now read.
func (s *Session) Rerun(b *Branch) []*Card {
	ran := map[string]bool{}
	for _, c := range s.Lookup(b.LastStep().Takes[0].CallIDs) {
		ran[c.Metadata.PairID] = true
	}
	return firstVersions(s.Context(b), func(c *Card) bool { return ran[c.Metadata.PairID] })
}

func firstVersions(cards []*Card, want func(*Card) bool) []*Card {
	var calls []*Card
	seen := map[string]bool{}
	for _, c := range cards {
		if c.Type == ToolCall && want(c) && !seen[c.Metadata.PairID] {
			seen[c.Metadata.PairID] = true
			calls = append(calls, c)
		}
	}
	return calls
}

// WithoutOutput returns b's context less what its last step produced, in any
// take and however edited since.
func (s *Session) WithoutOutput(b *Branch) []string {
	return slices.DeleteFunc(slices.Clone(b.Context), func(id string) bool {
		return s.Cards[id].Metadata.StepNumber == len(b.Steps)
	})
}

// Documents returns b's text documents, less old versions that are offstage.
func (s *Session) Documents(b *Branch) []Card {
	cards := s.Lookup(b.CardIDs)
	replaced := map[string]bool{}
	for _, c := range cards {
		if c.Type == Document {
			replaced[c.Metadata.EditOf] = true
		}
	}
	var docs []Card
	for _, c := range cards {
		if c.Type == Document && c.Metadata.Image == nil && (!replaced[c.ID] || slices.Contains(b.Context, c.ID)) {
			docs = append(docs, *c)
		}
	}
	return docs
}

// Summary is as much of s as its row in the list of sessions needs.
func (s *Session) Summary() *Session {
	shown := &Branch{Setup: Setup{Settings: Settings{SelectedModel: s.Active.Setup.SelectedModel}}, Steps: make([]*Step, len(s.Active.Steps))}
	return &Session{ID: s.ID, Kind: s.Kind, ParentID: s.ParentID, Owner: s.Owner, Title: s.Title, CreatedAt: s.CreatedAt, Seq: s.Seq, Workspace: s.Workspace, Active: shown}
}
