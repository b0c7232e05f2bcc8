package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Created is the first event of every log.
type Created struct {
	Owner    string `json:"owner"`
	BranchID string `json:"branchId"`
	Setup    Setup  `json:"setup"`
	Budget   Budget `json:"budget,omitzero"`
	// Kind is read through SessionKind. No later event can change it, or give a session a Workspace.
	Kind      Kind       `json:"kind,omitempty"`
	Workspace *Workspace `json:"workspace,omitempty"`
	Origin    *Origin    `json:"origin,omitempty"`
	// Parent links it to another session, with which it is listed and deleted.
	Parent string `json:"parent,omitempty"`
	// Imported counts the events that came from a file. Like Owner it is about this copy, so an export leaves it out.
	Imported int64 `json:"imported,omitempty"`
}

// Kind says what a session is for, and so which tools, rules and commands it has.
type Kind string

// The kinds whose names are stored.
const (
	Lab Kind = "lab"
	// Coding sessions have a Workspace.
	Coding Kind = "coding"
	// Recording sessions hold another agent's calls.
	Recording Kind = "recording"
)

// SessionKind reads a log that names no kind as the first release wrote it.
func (e *Created) SessionKind() Kind {
	if e.Kind == "" && e.Workspace != nil {
		return Coding
	}
	return cmp.Or(e.Kind, Lab)
}

func (*Created) EventType() string { return "session.created" }

func (e *Created) Apply(s *Session, at int64, change *Change) error {
	s.Owner, s.CreatedAt, s.initial, s.Budget = e.Owner, at, Point{Setup: e.Setup}, e.Budget
	s.Kind, s.Workspace, s.Origin, s.Imported = e.SessionKind(), e.Workspace, e.Origin, e.Imported
	if s.ParentID = e.Parent; e.Workspace != nil {
		s.ParentID = e.Workspace.ParentID
	}
	s.Branches = []*Branch{newBranch(e.BranchID, "main", Point{Setup: e.Setup}, nil, map[string]arrival{})}
	s.activate(s.Branches[0], change)
	return nil
}

// Renamed sets the session's title.
type Renamed struct {
	Title string `json:"title"`
}

func (*Renamed) EventType() string { return "session.renamed" }

func (e *Renamed) Apply(s *Session, _ int64, _ *Change) error {
	s.Title = e.Title
	return nil
}

// CardAdded puts a card that no step made at the end of the context.
type CardAdded struct {
	Card    Card   `json:"card"`
	Picture []byte `json:"picture,omitempty"`
	// Offstage puts it only on the branch.
	Offstage bool `json:"offstage,omitempty"`
}

func (*CardAdded) EventType() string { return "card.added" }

func (e *CardAdded) Apply(s *Session, _ int64, change *Change) error {
	card := e.Card
	card.Picture = e.Picture
	err := s.addCard(card, !e.Offstage, change)
	if s.Kind == Recording && card.Type == ToolResult { // its agent ran the tool
		s.Spend(s.Active, Totals{ToolCalls: 1})
	}
	if s.BeganCoding() && len(s.Branches) == 1 && len(s.Active.Steps) == 0 && card.Type == Reminder {
		s.initial = s.point() // what a coding session is given at its start belongs to every fork
	}
	return err
}

// CardEdited puts a new card in the place of the one named by its EditOf.
type CardEdited struct {
	Card Card `json:"card"`
}

func (*CardEdited) EventType() string { return "card.edited" }

func (e *CardEdited) Apply(s *Session, _ int64, change *Change) error {
	b, old := s.Active, e.Card.Metadata.EditOf
	if !b.Has(old) {
		return fmt.Errorf("no card %q on the branch", old)
	}
	if err := s.addCard(e.Card, false, change); err != nil {
		return err
	}
	b.noteEdit(&e.Card)
	if i := slices.Index(b.Context, old); i >= 0 {
		s.arrange(slices.Concat(b.Context[:i], []string{e.Card.ID}, b.Context[i+1:]), change)
	} else {
		s.Weight += len(b.Context) / 8
	}
	return nil
}

// ContextChanged gives the new context as runs of the old one and cards from
// offstage, so that its size follows the move and not the context.
type ContextChanged struct {
	Runs []Run `json:"runs"`
}

// Run is one CardID, or else Len cards of the old context starting at From.
type Run struct {
	CardID string `json:"cardId,omitempty"`
	From   int    `json:"from,omitempty"`
	Len    int    `json:"len,omitempty"`
}

// ChangeContext returns the event that turns one context into another.
func ChangeContext(from, to []string) *ContextChanged {
	places := make(map[string]int, len(from))
	for i, id := range from {
		places[id] = i
	}
	runs := []Run{}
	for _, id := range to {
		place, kept := places[id]
		switch last := len(runs) - 1; {
		case !kept:
			runs = append(runs, Run{CardID: id})
		case last >= 0 && runs[last].Len > 0 && runs[last].From+runs[last].Len == place:
			runs[last].Len++
		default:
			runs = append(runs, Run{From: place, Len: 1})
		}
	}
	return &ContextChanged{Runs: runs}
}

func (*ContextChanged) EventType() string { return "context.changed" }

func (e *ContextChanged) Apply(s *Session, _ int64, change *Change) error {
	b := s.Active
	var ids []string
	for _, run := range e.Runs {
		switch {
		case run.CardID != "":
			ids = append(ids, run.CardID)
		case run.From < 0 || run.Len < 0 || run.From > len(b.Context)-run.Len || len(ids) > len(b.CardIDs):
			return errors.New("it keeps more cards than the context has")
		default:
			ids = append(ids, b.Context[run.From:run.From+run.Len]...)
		}
	}
	seen := make(map[string]bool, len(ids))
	for _, id := range ids {
		if !b.Has(id) || seen[id] {
			return fmt.Errorf("card %q is repeated or not on the branch", id)
		}
		seen[id] = true
	}
	s.arrange(ids, change)
	return nil
}

// InstructionsChanged sets the active branch's instructions.
type InstructionsChanged struct {
	Instructions string `json:"instructions"`
}

func (*InstructionsChanged) EventType() string { return "instructions.changed" }

func (e *InstructionsChanged) Apply(s *Session, _ int64, change *Change) error {
	s.Active.Setup.Instructions, change.Setup = e.Instructions, true
	return nil
}

// SettingsChanged sets the active branch's settings.
type SettingsChanged struct {
	Settings Settings `json:"settings"`
}

func (*SettingsChanged) EventType() string { return "settings.changed" }

func (e *SettingsChanged) Apply(s *Session, _ int64, change *Change) error {
	s.Active.Setup.Settings, change.Setup = e.Settings, true
	return nil
}

// BudgetChanged sets the session's cap. It belongs to no branch, so that a fork or a restore cannot undo it.
type BudgetChanged struct {
	Budget Budget `json:"budget"`
}

func (*BudgetChanged) EventType() string { return "budget.changed" }

func (e *BudgetChanged) Apply(s *Session, _ int64, _ *Change) error {
	s.Budget = e.Budget
	return nil
}
