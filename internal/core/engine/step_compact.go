package engine

import (
	"context"
	_ "embed"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

var (
	//go:embed text/summarize-instructions.txt
	summarizeInstructions string
	//go:embed text/summarize-request.txt
	summarizeRequest string
)

// Compaction puts one card in the place of several.
type Compaction struct {
	Author string
	Cards  []*session.Card
	// Instructions and Request ask the model for a summary of the cards, and
	// Finish turns its words into the summary or refuses them.
	Instructions, Request string
	Finish                func(summary string) (string, error)
	// Notice, if set, replaces the cards with no call to a model.
	Notice *Reminder
	// Loops lets the run go on afterwards.
	Loops bool
}

func (s *Session) compactionLocked(p NextStep) *Compaction {
	for _, hook := range s.runtime.Hooks {
		if c := hook.ShouldCompact(s.viewLocked(), p); c != nil {
			return c
		}
	}
	return nil
}

// CardSummarize has the model summarise some cards, as a compaction step.
// The summary starts offstage, so that the person can read it; context:update puts it in their place.
type CardSummarize struct {
	CardIDs []string `json:"cardIds,omitempty" jsonschema:"required"`
}

func (CardSummarize) CommandType() string { return "card:summarize" }

func summarize(_ context.Context, v View, c CardSummarize) (Effect, error) {
	if len(c.CardIDs) == 0 {
		return Effect{}, fault.Missing("cardIds")
	}
	cards, err := pick(v.Session, c.CardIDs)
	if err != nil {
		return Effect{}, err
	}
	return Effect{Compaction: &Compaction{Cards: cards, Instructions: summarizeInstructions, Request: summarizeRequest}}, nil
}

func (s *Session) compactionStep(o *decision, c *Compaction) (Effect, error) {
	if c.Notice != nil {
		return cutStep(c), nil
	}
	if err := model.NeedsLive("A summary", s.state.Active.Setup.SelectedModel); err != nil {
		return Effect{}, err
	}
	// The cards go as quoted text, so that the model reads them rather than carries them on.
	setup := s.state.Active.Setup
	setup.Instructions, setup.Base = strings.TrimSpace(c.Instructions), 0
	var quoted []*session.Card
	tokens := prompt.TextShape(setup.Instructions + c.Request).Tokens()
	for _, card := range c.Cards {
		if tokens += card.TokenEstimate; card.Metadata.Image == nil {
			card = &session.Card{ID: card.ID, Type: session.User, Content: prompt.Quote(card)}
		}
		quoted = append(quoted, card)
	}
	call, err := s.render(o, setup, nil, append(quoted, &session.Card{Type: session.User, Content: strings.TrimSpace(c.Request)}))
	if err != nil {
		return Effect{}, err
	}
	call.cards = len(c.Cards)
	started, err := s.startCallLocked(session.CompactionStep, call, tokens)
	if err != nil {
		return Effect{}, err
	}
	if started.Author = c.Author; c.Author == "" {
		started.Summarizes = idsOf(c.Cards)
	}
	return Effect{Events: []session.Body{started}, next: call.describe(started.Kind, tokens), loops: c.Loops, work: func(ctx context.Context, r *run) result {
		res, reply := s.send(ctx, r, call)
		meta := r.meta
		meta.Author, meta.Summarizes, meta.Partial = call.modelName, idsOf(c.Cards), res.err != nil || reply.Truncated
		c.place(&res, spoken(reply), meta)
		return res
	}}, nil
}

// place makes a card of the model's words. It replaces the cards only when Finish accepts it.
func (c *Compaction) place(res *result, text string, meta session.Metadata) {
	if prompt.Blank(text) {
		if res.err == nil {
			res.err = fault.New(fault.ProviderError, "The model wrote no summary. The cards are as they were; try again, or choose another model.")
		}
		return
	}
	if c.Finish != nil && res.err == nil {
		var finished string
		if finished, res.err = c.Finish(text); res.err == nil {
			res.Cards, res.Withdraws = []session.Card{NewCard(session.Summary, finished, meta)}, meta.Summarizes
			return
		}
	}
	res.Offstage = []session.Card{NewCard(session.Summary, text, meta)}
}

func spoken(reply model.Reply) string {
	var text strings.Builder
	for _, p := range reply.Parts {
		if p.Kind == model.PartText {
			text.WriteString(p.Text)
		}
	}
	return strings.TrimSpace(text.String())
}

func cutStep(c *Compaction) Effect {
	started := &session.StepStarted{Kind: session.CompactionStep, Attempt: session.Attempt{Author: c.Author}}
	return step(started, c.Loops, func(_ context.Context, meta session.Metadata) (session.StepFinished, error) {
		meta.Summarizes = idsOf(c.Cards)
		return session.StepFinished{Withdraws: meta.Summarizes, Cards: []session.Card{c.Notice.card(meta)}}, nil
	})
}
