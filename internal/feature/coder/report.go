package coder

import (
	"cmp"
	"slices"

	"glassbox/internal/core/session"
)

// Report is what an agent did in some steps, for whoever was not watching.
type Report struct {
	Denials      []Denial `json:"denials"`
	ChangedFiles []string `json:"changedFiles"`
	// CheckWaived says that some of those changes were let through with no check passing.
	CheckWaived bool `json:"checkWaived,omitempty"`
	ModelCalls  int  `json:"modelCalls"`
	// CostUSD leaves out the UnpricedCalls, and is absent when no call had a price.
	CostUSD       *float64 `json:"costUsd,omitempty"`
	UnpricedCalls int      `json:"unpricedCalls,omitempty"`
}

// Denial is a call that was not given permission.
type Denial struct {
	ToolName string `json:"toolName"`
	Args     string `json:"args"`
	session.Denial
}

// Mark is a moment of a session, from which a Report can be made.
type Mark struct {
	cards  int
	totals session.Totals
}

// MarkOf is the present moment.
func MarkOf(s *session.Session) Mark { return Mark{len(s.Active.CardIDs), s.Totals} }

// Report sums up what has happened since the mark.
func (m Mark) Report(s *session.Session) Report {
	r := Report{
		Denials: []Denial{}, ChangedFiles: []string{},
		ModelCalls: s.Totals.ModelCalls - m.totals.ModelCalls, UnpricedCalls: s.Totals.UnpricedCalls - m.totals.UnpricedCalls,
	}
	if r.UnpricedCalls == 0 || r.UnpricedCalls < r.ModelCalls {
		r.CostUSD = cmp.Or(s.Totals.Usage.Minus(m.totals.Usage).CostUSD, new(0.0))
	}
	ids := s.Active.CardIDs
	for _, c := range s.Lookup(ids[min(m.cards, len(ids)):]) {
		r.ChangedFiles = append(r.ChangedFiles, c.Did().Changed...)
		r.CheckWaived = r.CheckWaived || c.Did().Waived
		for _, d := range c.Did().Denials {
			r.Denials = append(r.Denials, Denial{c.Metadata.ToolName, cmp.Or(s.Cards[c.Metadata.PairID], &session.Card{}).Content, d})
		}
	}
	slices.Sort(r.ChangedFiles)
	r.ChangedFiles = slices.Compact(r.ChangedFiles)
	return r
}

// unanswered finds a call since the person last spoke that was denied for want of an answer, with no check passing after it.
func unanswered(s *session.Session) *session.Card {
	for _, id := range slices.Backward(s.Active.CardIDs) {
		c := s.Cards[id]
		switch f := c.Did(); {
		case c.Type == session.User, f.Check && f.ExitCode != nil && *f.ExitCode == 0:
			return nil
		case slices.ContainsFunc(f.Denials, func(d session.Denial) bool { return d.Unanswered }):
			return c
		}
	}
	return nil
}
