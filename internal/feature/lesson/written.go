package lesson

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/feature/experiment"
)

// Written gives what was put in a learner's own words in a session, oldest first: their messages, free guesses and written answers.
func (c *Course) Written(ctx context.Context, sessionID string) ([]string, error) {
	events, err := c.engine.Store.Read(ctx, c.engine.Events, sessionID, 0)
	if errors.Is(err, store.ErrNotFound) || err == nil && len(events) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s, err := session.Fold(sessionID, events)
	if err != nil {
		return nil, err
	}
	all, err := c.all(ctx)
	if err != nil {
		return nil, err
	}
	// A message that the lesson offers, to send with one press, is not in their words.
	var offered []string
	if i := place(all, lessonOf(s)); i >= 0 {
		for _, t := range all[i].Tasks {
			offered = append(offered, t.Messages...)
		}
	}
	bySeq := writtenAnswers(s)
	for _, b := range s.Branches {
		for _, step := range b.Steps {
			for _, take := range step.Takes {
				for _, card := range s.Lookup(take.CardIDs) {
					if step.Kind == session.MessageStep && card.Type == session.User && card.Metadata.Writer == "" && !slices.Contains(offered, card.Content) {
						bySeq[take.Seq] = cmp.Or(bySeq[take.Seq], card.Content)
					}
				}
			}
		}
	}
	for _, p := range experiment.StateOf(s).Predictions {
		if p.Kind == experiment.GuessFree {
			bySeq[p.Seq] = "Guess: " + p.Text
		}
	}
	var texts []string
	for _, seq := range slices.Sorted(maps.Keys(bySeq)) {
		texts = append(texts, bySeq[seq])
	}
	return texts, nil
}
