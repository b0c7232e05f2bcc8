package experiment

import (
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// Compare sets two takes side by side, with exactly what differs in their inputs. It calls no model.
func Compare(s *engine.Session, names []TakeName) (c Comparison, err error) {
	subjects, err := findSubjects(s, names, 2)
	if err != nil {
		return c, err
	}
	s.Read(func(v engine.View) {
		var inputs []session.Point
		for _, subject := range subjects {
			take, side := v.Session.Call(subject.StartSeq), ComparedTake{Subject: subject}
			if subject.Model == take.Model {
				side.Reply, side.Usage, side.DurationMs = new(replyView(check.Check{}, AsTrial(v.Session, take))), take.Usage, take.DurationMs
			}
			input := take.Input
			input.Setup.SelectedModel = subject.Model
			c.Sides, inputs = append(c.Sides, side), append(inputs, input)
		}
		c.Differences = differences(v.Session, inputs[0], inputs[1])
	})
	return c, nil
}

// differences lists what must change to turn one input into the other.
func differences(s *session.Session, from, to session.Point) []Difference {
	all := cardDifferences(s, s.Lookup(from.Context), s.Lookup(to.Context))
	note := func(kind, before, after string) {
		if before != after {
			all = append(all, Difference{Kind: kind, Before: before, After: after})
		}
	}
	a, b := from.Setup, to.Setup
	note("instructions", a.Instructions, b.Instructions)
	note("tools", toolsOnlyIn(a, b), toolsOnlyIn(b, a))
	note("tuning", tuningText(a.Tuning), tuningText(b.Tuning))
	note("model", a.SelectedModel, b.SelectedModel)
	return all
}

// cardDifferences pairs cards that are one and the same, then those that read
// the same, as a message typed on two branches does, and then versions of one card.
func cardDifferences(s *session.Session, before, after []*session.Card) []Difference {
	type key struct{ kind, name, text string }
	partner, taken := map[*session.Card]int{}, map[int]bool{}
	reading := func(c *session.Card) key {
		return key{string(c.Type), c.Metadata.ToolName + c.Metadata.FileName, c.Content + string(c.Picture)}
	}
	for _, keyOf := range []func(*session.Card) key{
		func(c *session.Card) key { return key{name: c.ID} },
		reading,
		func(c *session.Card) key { return key{name: s.Original(c.ID)} },
	} {
		free := map[key][]int{}
		for i, c := range before {
			if !taken[i] {
				free[keyOf(c)] = append(free[keyOf(c)], i)
			}
		}
		for _, c := range after {
			if _, paired := partner[c]; !paired && len(free[keyOf(c)]) > 0 {
				k := keyOf(c)
				partner[c], taken[free[k][0]], free[k] = free[k][0], true, free[k][1:]
			}
		}
	}

	all := []Difference{}
	for i, c := range before {
		if !taken[i] {
			all = append(all, Difference{Kind: "removed", Card: label(c), Before: c.Content})
		}
	}
	var order []int
	for _, c := range after {
		i, paired := partner[c]
		if !paired {
			all = append(all, Difference{Kind: "added", Card: label(c), After: c.Content})
		} else if order = append(order, i); before[i].Content != c.Content {
			all = append(all, Difference{Kind: "edited", Card: label(c), Before: before[i].Content, After: c.Content})
		}
	}
	if !slices.IsSorted(order) {
		all = append(all, reordering(before, order))
	}
	return all
}

// reordering lists the cards from the first to the last that changed places, in both orders.
func reordering(cards []*session.Card, order []int) Difference {
	sorted := slices.Sorted(slices.Values(order))
	from, to := 0, len(order)
	for order[from] == sorted[from] {
		from++
	}
	for order[to-1] == sorted[to-1] {
		to--
	}
	list := func(places []int) string {
		var lines []string
		for _, i := range places[from:to] {
			lines = append(lines, preview(cards[i].Content))
		}
		return strings.Join(lines, "\n")
	}
	return Difference{Kind: "reordered", Before: list(sorted), After: list(order)}
}

func label(c *session.Card) *session.Card {
	return &session.Card{ID: c.ID, Type: c.Type, Timestamp: c.Timestamp, Metadata: session.Metadata{ToolName: c.Metadata.ToolName, FileName: c.Metadata.FileName}}
}

func preview(text string) string { return clip.Line(text, previewLength) }

// toolsOnlyIn names the tools of a that b lacks, and spells out one that b defines differently.
func toolsOnlyIn(a, b session.Setup) string {
	definition := func(setup session.Setup, name string) string {
		if i := slices.IndexFunc(setup.CustomTools, func(t session.ToolDef) bool { return t.Name == name }); i >= 0 {
			return fmt.Sprintf("%s (%s %s)", name, setup.CustomTools[i].Description, setup.CustomTools[i].Schema)
		}
		return name
	}
	var names []string
	for _, name := range a.EnabledTools {
		if !slices.Contains(b.EnabledTools, name) {
			names = append(names, name)
		} else if definition(a, name) != definition(b, name) {
			names = append(names, definition(a, name))
		}
	}
	return strings.Join(names, ", ")
}

func tuningText(t session.Tuning) string {
	var parts []string
	if t.Effort != "" {
		parts = append(parts, "effort "+t.Effort)
	}
	if t.Temperature != nil {
		parts = append(parts, fmt.Sprint("temperature ", *t.Temperature))
	}
	if t.MaxOutput > 0 {
		parts = append(parts, fmt.Sprint("output limit ", t.MaxOutput))
	}
	return strings.Join(parts, ", ")
}
