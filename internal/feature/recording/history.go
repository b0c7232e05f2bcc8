package recording

import (
	"reflect"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// An agent resends its whole history with each call, and never learns of the person's changes. So a branch holds two
// things: the agent's history, which is its last request and the reply that it got, and the context, which is what goes
// upstream. A new request changes the context only by how it differs from that history. Whatever else differs stands.

// agentHistory gives the cards that the agent holds after a base's call.
func agentHistory(s *session.Session, setup session.Setup, b *engine.Base) []string {
	if b == nil {
		return nil
	}
	ids := slices.Concat(b.Remote, b.CardIDs)
	if replied := stateOf(s).replies[setup.Base]; replied != nil {
		for _, id := range replied.CardIDs {
			if s.Cards[id] != nil {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

type idSet map[string]bool

func setOf(ids []string) idSet {
	set := make(idSet, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// source follows a card's edits back to the version in the set, or else to its first.
func (set idSet) source(s *session.Session, id string) string {
	for !set[id] && s.Cards[id].Metadata.EditOf != "" {
		id = s.Cards[id].Metadata.EditOf
	}
	return id
}

// isTrial reports a card that a step of the person's own produced, beside the agent's. It is never sent for the agent.
func (set idSet) isTrial(s *session.Session, id string) bool {
	c := s.Cards[id]
	return c.Metadata.StepNumber > 0 && c.Type != session.User && c.Type != session.Summary && !set[set.source(s, id)]
}

// merge gives the context once the agent's history has gone from old to next.
func merge(s *session.Session, old, next []string) []string {
	context := s.Active.Context
	if slices.Equal(context, old) {
		return next
	}
	was, is, present := setOf(old), setOf(next), idSet{}
	context = slices.DeleteFunc(slices.Clone(context), func(id string) bool {
		source := was.source(s, id)
		leaves := !is[source] && (was[source] || was.isTrial(s, id))
		present[source] = !leaves
		return leaves
	})
	// A new card goes ahead of the next one that is still there.
	ahead, waiting := map[string][]string{}, []string(nil)
	for _, id := range next {
		if present[id] {
			ahead[id], waiting = waiting, nil
		} else if !was[id] {
			waiting = append(waiting, id)
		}
	}
	merged := make([]string, 0, len(next))
	for _, id := range context {
		source := was.source(s, id)
		merged, ahead[source] = append(append(merged, ahead[source]...), id), nil
	}
	return append(merged, waiting...)
}

// mergeSetup gives the setup once the agent's has gone from old to next.
func mergeSetup(now, old, next session.Setup) session.Setup {
	merged := next
	merged.Instructions, merged.ThroughTools = mergeText(now.Instructions, old.Instructions, next.Instructions), now.ThroughTools
	if !reflect.DeepEqual(now.Tuning, old.Tuning) {
		merged.Tuning = now.Tuning
	}
	if now.SelectedModel != old.SelectedModel {
		merged.SelectedModel = now.SelectedModel
	}
	merged.CustomTools, merged.EnabledTools = nil, nil
	mine, theirs := toolsOf(now), toolsOf(old)
	add := func(def session.ToolDef, on bool) {
		if merged.CustomTools = append(merged.CustomTools, def); on {
			merged.EnabledTools = append(merged.EnabledTools, def.Name)
		}
	}
	for _, def := range next.CustomTools {
		own, kept := mine[def.Name]
		before, known := theirs[def.Name]
		if kept && (!known || !engine.SameTool(own, before)) {
			def = own
		}
		add(def, !known && !kept || slices.Contains(now.EnabledTools, def.Name))
		delete(mine, def.Name)
	}
	for _, def := range now.CustomTools {
		if _, known := theirs[def.Name]; !known && mine[def.Name].Name != "" {
			add(def, slices.Contains(now.EnabledTools, def.Name))
		}
	}
	slices.Sort(merged.EnabledTools)
	return merged
}

func toolsOf(setup session.Setup) map[string]session.ToolDef {
	tools := make(map[string]session.ToolDef, len(setup.CustomTools))
	for _, def := range setup.CustomTools {
		tools[def.Name] = def
	}
	return tools
}

// mergeText carries the person's edit of old over to next, as when the agent's prompt holds the time. Where both changed a line, the person's text wins.
func mergeText(mine, old, next string) string {
	if mine == old {
		return next
	} else if next == old {
		return mine
	}
	edits := udiff.Lines(old, mine)
	for _, theirs := range udiff.Lines(old, next) {
		if !slices.ContainsFunc(edits, func(e udiff.Edit) bool { return e.Start < theirs.End && theirs.Start < e.End }) {
			edits = append(edits, theirs)
		}
	}
	merged, err := udiff.Apply(old, edits)
	if err != nil {
		return mine
	}
	return merged
}

func setupEvents(now, merged session.Setup) (events []session.Body) {
	if merged.Instructions != now.Instructions {
		events = append(events, &session.InstructionsChanged{Instructions: merged.Instructions})
	}
	if merged.SelectedModel != now.SelectedModel || !reflect.DeepEqual(merged.Tuning, now.Tuning) ||
		!slices.Equal(merged.EnabledTools, now.EnabledTools) || !slices.EqualFunc(merged.CustomTools, now.CustomTools, engine.SameTool) {
		events = append(events, &session.SettingsChanged{Settings: merged.Settings})
	}
	return events
}
