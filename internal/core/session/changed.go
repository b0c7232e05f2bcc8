package session

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
)

// Changed says in plain words how one take's input differs from another's.
func (s *Session) Changed(from, to Point) []string {
	var changes []string
	count := func(n int, what string) {
		if n == 1 {
			changes = append(changes, "one card "+what)
		} else if n > 1 {
			changes = append(changes, fmt.Sprintf("%d cards %s", n, what))
		}
	}
	note := func(differs bool, what string) {
		if differs {
			changes = append(changes, what)
		}
	}

	if slices.Equal(from.Context, to.Context) {
		from.Context, to.Context = nil, nil
	}
	before, after := s.byOriginal(from.Context), s.byOriginal(to.Context)
	var keptBefore, keptAfter []string
	edited, had := 0, make(map[string]bool, len(from.Context))
	for _, id := range from.Context {
		had[id] = true
		if original := s.Original(id); after[original] != "" {
			keptBefore = append(keptBefore, original)
		}
	}
	for _, id := range to.Context {
		if original := s.Original(id); before[original] != "" {
			keptAfter = append(keptAfter, original)
			if !had[id] {
				edited++
			}
		}
	}
	count(len(from.Context)-len(keptBefore), "moved offstage")
	count(len(to.Context)-len(keptAfter), "added to the context")
	count(edited, "edited")
	note(!slices.Equal(keptBefore, keptAfter), "cards reordered")

	a, b := from.Setup, to.Setup
	note(a.Instructions != b.Instructions, "instructions changed")
	note(!slices.Equal(a.EnabledTools, b.EnabledTools) || !slices.EqualFunc(a.CustomTools, b.CustomTools, sameTool), "tools changed")
	note(!reflect.DeepEqual(a.Tuning, b.Tuning), "model settings changed")
	note(a.SelectedModel != b.SelectedModel, "model changed to "+b.SelectedModel)
	return changes
}

// Original follows edits back to a card's first version.
func (s *Session) Original(id string) string {
	for s.Cards[id].Metadata.EditOf != "" {
		id = s.Cards[id].Metadata.EditOf
	}
	return id
}

func (s *Session) byOriginal(ids []string) map[string]string {
	versions := make(map[string]string, len(ids))
	for _, id := range ids {
		versions[s.Original(id)] = id
	}
	return versions
}

func sameTool(a, b ToolDef) bool {
	return a.Name == b.Name && a.Description == b.Description && bytes.Equal(a.Schema, b.Schema)
}
