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

func (s *Session) crowdedLocked(p Plan) *Compaction {
	for _, hook := range s.kit.Hooks {
		if c := hook.Crowded(s.viewLocked(), p); c != nil {
			return c
		}
	}
	return nil
}

// summarize asks the model to summarise some cards. The summary starts
// offstage, so that the person can read it before it replaces anything.
func (s *Session) summarize(o *order) (decision, error) {
	if len(o.CardIDs) == 0 {
		return decision{}, missing("cardIds")
	}
	cards, err := s.pick(s.state.Active, o.CardIDs)
	if err != nil {
		return decision{}, err
	}
	return s.planCompaction(o, &Compaction{Cards: cards, Instructions: summarizeInstructions, Request: summarizeRequest})
}

func (s *Session) planCompaction(o *order, c *Compaction) (decision, error) {
	if c.Notice != nil {
		return planCut(c), nil
	}
	// The cards go as quoted text, so that the model reads them rather than carries them on.
	setup := s.state.Active.Setup
	setup.Instructions = strings.TrimSpace(c.Instructions)
	var quoted []*session.Card
	tokens := prompt.TextShape(setup.Instructions + c.Request).Tokens()
	for _, card := range c.Cards {
		if tokens += card.TokenEstimate; card.Metadata.Image == nil {
			card = &session.Card{ID: card.ID, Type: session.User, Content: prompt.Quote(card)}
		}
		quoted = append(quoted, card)
	}
	call, err := render(o, setup, nil, append(quoted, &session.Card{Type: session.User, Content: strings.TrimSpace(c.Request)}))
	if err != nil {
		return decision{}, err
	}
	call.cards = len(c.Cards)
	started, err := s.startCallLocked(session.CompactionStep, call, tokens)
	if err != nil {
		return decision{}, err
	}
	if started.Author = c.Author; c.Author == "" {
		started.Summarizes = idsOf(c.Cards)
	}
	return decision{events: []session.Body{started}, plan: call.plan(started.Kind, tokens), loops: c.Loops, work: func(ctx context.Context, r *run) result {
		res, reply := s.send(ctx, r, call)
		meta := r.origin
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
			res.Cards, res.Withdraws = []session.Card{newCard(session.Summary, finished, meta)}, meta.Summarizes
			return
		}
	}
	res.Offstage = []session.Card{newCard(session.Summary, text, meta)}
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

func planCut(c *Compaction) decision {
	started := &session.StepStarted{Kind: session.CompactionStep, Attempt: session.Attempt{Author: c.Author}}
	return decision{events: []session.Body{started}, plan: Plan{Kind: started.Kind}, loops: c.Loops, work: func(_ context.Context, r *run) (res result) {
		res.FinishReason, res.Withdraws = finishDone, idsOf(c.Cards)
		meta := r.origin
		meta.Summarizes = res.Withdraws
		res.Cards = []session.Card{c.Notice.card(meta)}
		return res
	}}
}
