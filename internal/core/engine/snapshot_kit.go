package engine

import (
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// SnapshotAsKit gives a snapshot's instructions and tools, its context, and then the cards that were offstage.
func (s *Session) SnapshotAsKit(id string) (wire.KitContent, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.state.Snapshot(id)
	if n == nil {
		return wire.KitContent{}, fault.New(fault.NotFound, "This session has no such snapshot. Save one first.")
	}
	k := wire.KitContent{Instructions: n.Setup.Instructions, Cards: kitCards(s.state.Lookup(n.Context))}
	cards := s.state.Lookup(s.state.Branch(n.BranchID).CardIDs[:n.Cards])
	for _, c := range kitCards(slices.DeleteFunc(cards, func(c *session.Card) bool { return slices.Contains(n.Context, c.ID) })) {
		c.Offstage = true
		k.Cards = append(k.Cards, c)
	}
	for _, def := range s.enabled(n.Setup) {
		if byHand(n.Setup, def.Name) {
			k.CustomTools = append(k.CustomTools, def)
		} else if s.engine.Tools.Find(def.Name) != nil {
			k.Tools = append(k.Tools, def.Name)
		}
	}
	return k, nil
}
