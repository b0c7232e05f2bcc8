package recording

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/session"
)

// change is a StandingChange, and the events that withdraw it.
type change struct {
	StandingChange
	withdraw func() []session.Body
}

// changesOf lists how the active branch differs from what the agent holds.
func changesOf(v engine.View) ([]change, error) {
	now := v.Session.Active.Setup
	b, err := v.Base(now)
	if b == nil {
		return nil, err
	}
	return append(setupChanges(now, kit.SetupOf(b.Request, b.ModelName)), cardChanges(v.Session, agentHistory(v.Session, now, b))...), nil
}

func setupChanges(now, theirs session.Setup) (all []change) {
	note := func(id, kind, text string, restore func(*session.Setup)) {
		all = append(all, change{StandingChange{ID: id, Kind: kind, Text: text}, func() []session.Body {
			restored := now
			restore(&restored)
			return setupEvents(now, restored)
		}})
	}
	if now.Instructions != theirs.Instructions {
		note("instructions", "instructions", "The instructions are edited.", func(s *session.Setup) { s.Instructions = theirs.Instructions })
	}
	if now.SelectedModel != theirs.SelectedModel {
		note("model", "settings", "The model is "+now.SelectedModel+".", func(s *session.Setup) { s.SelectedModel = theirs.SelectedModel })
	}
	if !reflect.DeepEqual(now.Tuning, theirs.Tuning) {
		note("tuning", "settings", "The model's settings are changed.", func(s *session.Setup) { s.Tuning = theirs.Tuning })
	}
	mine, own := toolsOf(now), toolsOf(theirs)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(now.EnabledTools, theirs.EnabledTools)))) {
		def, isTheirs := own[name]
		how := "edited"
		switch {
		case !isTheirs:
			how = "added"
		case !slices.Contains(now.EnabledTools, name):
			how = "switched off"
		case engine.SameTool(mine[name], def):
			continue
		}
		note("tool:"+name, "tool", fmt.Sprintf("The tool %s is %s.", name, how), func(s *session.Setup) {
			s.CustomTools = slices.DeleteFunc(slices.Clone(s.CustomTools), func(t session.ToolDef) bool { return t.Name == name })
			s.EnabledTools = slices.DeleteFunc(slices.Clone(s.EnabledTools), func(other string) bool { return other == name })
			if isTheirs {
				s.CustomTools, s.EnabledTools = append(s.CustomTools, def), slices.Sorted(slices.Values(append(s.EnabledTools, name)))
			}
		})
	}
	return all
}

func cardChanges(s *session.Session, history []string) (all []change) {
	context := s.Active.Context
	if slices.Equal(context, history) {
		return nil
	}
	theirs, places := setOf(history), make(map[string]int, len(history))
	for i, id := range history {
		places[id] = i
	}
	note := func(kind, cardID, text string, restored func([]string) []string) {
		c := StandingChange{ID: kind + ":" + cardID, Kind: kind, Text: text, CardID: cardID}
		if cardID != "" {
			c.Text += ": " + clip.Line(s.Cards[cardID].Content, 80)
		}
		all = append(all, change{c, func() []session.Body {
			return []session.Body{session.ChangeContext(context, restored(slices.Clone(context)))}
		}})
	}
	// order gives the agent's place of each card in context that is its own, and slots their places in the context.
	var order, slots []int
	present := idSet{}
	for i, id := range context {
		source := theirs.source(s, id)
		without := func(ids []string) []string { return slices.Delete(ids, i, i+1) }
		switch {
		case theirs.isTrial(s, id):
			continue
		case !theirs[source] || present[source]:
			note("added", id, "Added", without)
			continue
		case source != id && !slices.Contains(context, source):
			note("edited", id, "Edited", func(ids []string) []string { return slices.Replace(ids, i, i+1, source) })
		case source != id:
			note("added", id, "Added", without)
			continue
		}
		present[source], order, slots = true, append(order, places[source]), append(slots, i)
	}
	last := s.Active.LastStep()
	for place, id := range history {
		// Another take of the last step is only being looked at.
		if meta := s.Cards[id].Metadata; present[id] || last != nil && meta.StepNumber == last.Number && meta.Take != last.Selected {
			continue
		}
		note("removed", id, "Left out", func(ids []string) []string {
			if next := slices.IndexFunc(order, func(other int) bool { return other > place }); next >= 0 {
				return slices.Insert(ids, slots[next], id)
			}
			return append(ids, id)
		})
	}
	if !slices.IsSorted(order) {
		note("reordered", "", "The cards are in another order.", func(ids []string) []string {
			sorted := slices.SortedFunc(slices.Values(slots), func(a, b int) int { return places[theirs.source(s, context[a])] - places[theirs.source(s, context[b])] })
			for i, slot := range slots {
				ids[slot] = context[sorted[i]]
			}
			return ids
		})
	}
	return all
}

func withdraw(_ context.Context, v engine.View, c Withdraw) (engine.Effect, error) {
	if c.ChangeID == "" {
		return engine.Effect{}, fault.Missing("changeId")
	}
	changes, err := changesOf(v)
	for _, standing := range changes {
		if standing.ID == c.ChangeID {
			return engine.Events(standing.withdraw()...)
		}
	}
	return engine.Effect{}, cmp.Or(err, error(fault.New(fault.NotFound, "No change %s stands. It may have been withdrawn already.", fault.Quote(c.ChangeID))))
}
