package lesson

import (
	"context"
	"slices"

	"glassbox/internal/core/engine"
)

// Words gives all that a session's lesson says to a learner or to the model, or nothing if it plays none.
func (c *Course) Words(ctx context.Context, s *engine.Session) ([]string, error) {
	var id string
	s.Read(func(v engine.View) { id = lessonOf(v.Session) })
	if id == "" {
		return nil, nil
	}
	all, err := c.all(ctx)
	at := place(all, id)
	if at < 0 {
		return nil, err
	}
	f := all[at]
	words := []string{f.Title, f.Summary, f.Story, f.Earned, f.Instructions}
	for _, card := range f.Cards {
		words = append(words, card.Name, card.Content)
	}
	for _, tool := range f.CustomTools {
		words = append(words, tool.Description, tool.Schema)
	}
	for _, tool := range f.PretendTools {
		words = append(words, tool.Description, tool.Asks)
		for _, result := range tool.Results {
			words = append(words, result.Text)
		}
	}
	for _, t := range f.Tasks {
		words = append(words, slices.Concat([]string{t.Text, t.Learned}, t.Hints, t.Messages, t.Cell.words(), t.Choices, t.Check.Sees, t.Check.SeesResult, t.Check.Says, t.Check.ArgsSay)...)
	}
	return words, nil
}
