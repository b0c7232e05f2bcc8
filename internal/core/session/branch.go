package session

import (
	"fmt"
	"slices"
)

// Branch is a line of steps with its own setup and context.
type Branch struct {
	ID       string
	Name     string
	ParentID string
	// ForkStep is how many steps it shares with its parent.
	ForkStep int
	// ForkPoint is the point that it began at, with the Seq of the fork.
	ForkPoint Point

	Setup Setup
	// CardIDs are all its cards, oldest first. Those not in Context are offstage.
	CardIDs []string
	Context []string
	Steps   []*Step
	// Totals count the takes and experiments that were made on it, and none that it inherited.
	Totals Totals
	// Answers are results given by hand to calls that have not finished, by PairID.
	Answers map[string]string

	// arrangedAt is the last event that did more to the context than add to its end.
	arrangedAt int64
	// looked holds the first cards of Context as it was after the event lookedAt.
	looked   []*Card
	lookedAt int64
	// arrivals has every card of the session, and is shared by its branches.
	arrivals map[string]arrival
	// started holds the PairID of every call that has started here.
	started map[string]bool
	// unstarted holds the PairID of the other calls that could. It is nearly always empty, which spares a search.
	unstarted map[string]bool
	// left holds each take's output as it last stood in the context, edits and all, by the take's Seq.
	left map[int64][]string
}

// arrival is the event that added a card, and its place in CardIDs, which is the same on every branch that has it.
type arrival struct {
	seq   int64
	place int
}

// Point is a branch's context and setup at one moment.
type Point struct {
	Seq     int64
	Context []string
	Setup   Setup
	// Cards is how many cards the branch had.
	Cards int
}

// Snapshot is a named point to which a branch can be restored.
type Snapshot struct {
	ID        string
	Name      string
	BranchID  string
	Timestamp int64
	Point
	Steps []*Step
}

func newBranch(id, name string, from Point, cardIDs []string, arrivals map[string]arrival) *Branch {
	return &Branch{
		ID: id, Name: name, Setup: from.Setup, Context: from.Context,
		CardIDs: slices.Clip(cardIDs[:from.Cards]),
		Answers: map[string]string{}, arrivals: arrivals, started: map[string]bool{}, unstarted: map[string]bool{},
		left: map[int64][]string{},
	}
}

func (b *Branch) noteCall(c *Card) {
	if b.mayStart(c) {
		b.unstarted[c.Metadata.PairID] = true
	} else if c.Type == ToolResult && b.unstarted[c.Metadata.PairID] { // someone else ran it
		b.started[c.Metadata.PairID] = true
		delete(b.unstarted, c.Metadata.PairID)
	}
}

func (b *Branch) mayStart(c *Card) bool {
	return c.Type == ToolCall && !c.Metadata.Partial && !c.Metadata.Past && !b.started[c.Metadata.PairID]
}

// Has reports whether the card is on this branch.
func (b *Branch) Has(cardID string) bool {
	place := b.arrivals[cardID].place
	return place < len(b.CardIDs) && b.CardIDs[place] == cardID
}

// LastStep returns the last step, or nil.
func (b *Branch) LastStep() *Step {
	if len(b.Steps) == 0 {
		return nil
	}
	return b.Steps[len(b.Steps)-1]
}

// ownStep gives b a copy of its step at that index, to change.
func (s *Session) ownStep(b *Branch, i int) *Step {
	const stepWeight = 20
	s.Weight += stepWeight
	b.Steps[i] = new(*b.Steps[i])
	return b.Steps[i]
}

// Rebase takes a context that a client made from the state at baseSeq and puts
// last the cards that have joined since. It fails if anything else has changed.
func (b *Branch) Rebase(ids []string, baseSeq int64) (rebased []string, ok bool) {
	if b.arrangedAt > baseSeq {
		return nil, false
	}
	rebased = slices.Clone(ids)
	for _, id := range b.Context {
		if b.arrivals[id].seq > baseSeq && !slices.Contains(ids, id) {
			rebased = append(rebased, id)
		}
	}
	return rebased, true
}

func (s *Session) point() Point { return s.Active.point(s.Seq) }

func (b *Branch) point(seq int64) Point {
	return Point{Seq: seq, Context: slices.Clip(b.Context), Setup: b.Setup, Cards: len(b.CardIDs)}
}

// addCard puts a new card on the active branch: at the end of the context, or offstage.
func (s *Session) addCard(c Card, inContext bool, change *Change) error {
	if c.ID == "" || s.Cards[c.ID] != nil {
		return fmt.Errorf("card id %q is empty or taken", c.ID)
	}
	b := s.Active
	s.Cards[c.ID] = &c
	s.Weight += EventWeight
	b.arrivals[c.ID] = arrival{s.Seq, len(b.CardIDs)}
	b.CardIDs = append(b.CardIDs, c.ID)
	b.noteCall(&c)
	change.CardIDs = append(change.CardIDs, c.ID)
	if inContext {
		b.Context = append(b.Context, c.ID)
		change.Context = true
	}
	if s.Title == "" && c.Type == User {
		s.Title = TitleFrom(c.Content)
	}
	return nil
}

// arrange replaces the active context with ids, which it keeps.
func (s *Session) arrange(ids []string, change *Change) {
	s.Weight += max(len(ids), len(s.Active.Context))
	if b := s.Active; !slices.Equal(ids, b.Context) {
		b.Context, b.arrangedAt = ids, s.Seq
		change.Context = true
	}
}

// activate shows b afresh. What a client saw before no longer counts as a base.
func (s *Session) activate(b *Branch, change *Change) {
	s.Weight += len(s.Branches) / 8 // it was looked for
	s.Active, b.arrangedAt = b, s.Seq
	change.Everything = true
}
