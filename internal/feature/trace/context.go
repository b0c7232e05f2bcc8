package trace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"glassbox/internal/core/session"
)

// ranked is how many cards each of CardRanks' lists holds.
const ranked = 10

// followContext gives each model step its parts, and ranks the cards. It touches a card only when it joins or leaves.
func followContext(s *session.Session, b *session.Branch, calls []call, steps []TimelineStep) CardRanks {
	var context []string
	var all []*CardUse
	byType, uses, answered := map[session.CardType]int{}, map[string]*CardUse{}, 0
	// A card's Sent is the count of answered calls when it leaves, less the count when it joined.
	move := func(ids []string, sign, step int) {
		for _, c := range s.Lookup(ids) {
			if byType[c.Type] += sign * c.TokenEstimate; byType[c.Type] == 0 {
				delete(byType, c.Type)
			}
			if uses[c.ID] == nil {
				uses[c.ID] = &CardUse{CardID: c.ID, Type: c.Type, Tokens: c.TokenEstimate, Step: cmp.Or(c.Metadata.StepNumber, step)}
				all = append(all, uses[c.ID])
			}
			uses[c.ID].Sent -= sign * answered
		}
	}
	for _, c := range calls {
		was, is := tails(context, c.Input.Context)
		move(was, -1, c.step)
		move(is, 1, c.step)
		if context = c.Input.Context; c.Status == session.Done || c.Usage != nil {
			answered++
		}
		if row := &steps[c.step-1]; c.selected {
			parts := &ContextParts{Cards: maps.Clone(byType)}
			parts.Instructions, parts.Tools = c.headTokens()
			known := parts.Instructions + parts.Tools
			for _, tokens := range byType {
				known += tokens
			}
			row.ContextTokens = cmp.Or(row.ContextTokens, known)
			row.Context, parts.Rest = parts, row.ContextTokens-known
		}
	}
	move(context, -1, 0)

	all = slices.DeleteFunc(all, func(u *CardUse) bool { return u.Sent == 0 })
	top := func(leastSent int, measure func(*CardUse) int) []CardUse {
		list := []CardUse{}
		for _, u := range slices.SortedStableFunc(slices.Values(all), func(x, y *CardUse) int { return cmp.Or(measure(y)-measure(x), y.Tokens-x.Tokens) }) {
			if len(list) < ranked && u.Sent >= leastSent {
				u.What = nameCard(s, s.Cards[u.CardID])
				u.Step = min(u.Step, len(b.Steps))
				list = append(list, *u)
			}
		}
		return list
	}
	return CardRanks{
		Largest:    top(1, func(u *CardUse) int { return u.Tokens }),
		MostResent: top(2, func(u *CardUse) int { return u.Sent }),
		Heaviest:   top(1, func(u *CardUse) int { return u.Tokens * u.Sent }),
	}
}

// nameCard tells a card from the others of its type.
func nameCard(s *session.Session, c *session.Card) string {
	if c.Type != session.ToolCall && c.Type != session.ToolResult {
		return excerpt(cmp.Or(c.Metadata.FileName, c.Content))
	}
	about := ""
	if call := s.Cards[c.Metadata.PairID]; call != nil && call.Type == session.ToolCall {
		about = subject(call.Content)
	}
	return excerpt(c.Metadata.ToolName + " " + excerpt(cmp.Or(about, c.Content)))
}

// compactions finds Glassbox's own, those that another agent's calls are noted with, and a person's summary that took the place of cards.
func compactions(s *session.Session, b *session.Branch, calls []call) []Compaction {
	found := []Compaction{}
	var before call
	// own takes the compaction steps since the call before, and reports whether one changed the context.
	own := func(upTo, afterStep int) bool {
		n := len(found)
		for _, step := range b.Steps[min(before.step, upTo):upTo] {
			if step.Kind == session.CompactionStep && len(step.Take().Staged) > 0 {
				found = append(found, Compaction{step.Number, before.step, afterStep})
			}
		}
		return len(found) > n
	}
	for _, c := range calls {
		marked := len(found) > 0 && found[len(found)-1].AfterStep == c.step
		if !marked && !own(c.step, c.step) && compacted(s, before, c) {
			found = append(found, Compaction{c.step, before.step, c.step})
		}
		before = c
	}
	own(len(b.Steps), 0)
	return found
}

func compacted(s *session.Session, before, c call) bool {
	if slices.ContainsFunc(c.Notes, func(note string) bool { return strings.HasPrefix(note, session.CompactedNote) }) {
		return true
	} else if before.Take == nil {
		return false
	}
	left, joined := moved(s, before, c)
	return len(left) > 0 && slices.ContainsFunc(joined, func(c *session.Card) bool { return c.Type == session.Summary && c.Metadata.EditOf == "" })
}
