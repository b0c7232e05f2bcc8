package engine

import (
	"context"
	"errors"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

func (s *Session) modelStep(o *decision, cards []*session.Card, retry bool) (Effect, error) {
	b := s.state.Active
	call, err := s.renderNext(o, b, cards)
	if err != nil {
		return Effect{}, err
	}
	size, err := s.estimateLocked(b, call)
	if err != nil {
		return Effect{}, err
	}
	next := call.describe(session.ModelStep, size.Tokens)
	next.OwnTokens = size.own
	if c := s.compactionLocked(next); c != nil && !retry {
		return s.compactionStep(o, c)
	}
	if err := s.cueLocked(call, cards); err != nil {
		return Effect{}, err
	}
	started, err := s.startCallLocked(session.ModelStep, call, size.Tokens)
	if err != nil {
		return Effect{}, err
	}
	var readers []func([]session.Card)
	for _, x := range s.engine.extensions {
		if x.ReadReply != nil {
			readers = append(readers, x.ReadReply(s.state, cards))
		}
	}
	started.Retry, started.Forecast = retry, new(size.cache) // a copy, or the log would keep every estimate alive
	s.lastRequest.sample = size.Sample
	if o.standIn != "" && o.standIn != b.Setup.SelectedModel {
		started.FallbackFor = b.Setup.SelectedModel
	}
	return Effect{Events: []session.Body{started}, next: next, loops: true, work: func(ctx context.Context, r *run) result {
		res, reply := s.send(ctx, r, call)
		base := r.meta
		base.Author, base.Partial = call.modelName, res.err != nil
		cards := replyCards(base, reply)
		if call.forwarding != nil {
			foreign.Bind(cards, call.Rendered)
		}
		for _, read := range readers {
			read(cards)
		}
		if res.err == nil {
			res.Cards = cards
		} else {
			res.Offstage = cards
		}
		if fault.Is(res.err, fault.StreamBroken) && len(res.Offstage) > 0 {
			res.err = fault.New(fault.StreamBroken, "%s What arrived is kept, and no tool was run.", fault.From(res.err).Message).Because(res.err)
		}
		return res
	}}, nil
}

func (call *rendered) describe(kind session.StepKind, tokens int) NextStep {
	return NextStep{Kind: kind, Model: new(call.model.Info()), Tokens: tokens}
}

// standIn returns the model that takes a failed model step again unasked, if any.
// That is the same one, once in a run, when it has learned what to leave out.
func (e *Engine) standIn(r *run, take *session.Take, res result) string {
	switch {
	case errors.Is(res.err, model.ErrRenderAgain) && !r.renderedAgain:
		r.renderedAgain = true
		return take.Model
	case e.fallsBack(take, res):
		return e.Fallback
	}
	return ""
}

// fallsBack reports whether a model take failed for want of its provider, before
// any output, so that the fallback model may take the step again. A refused key
// or request is the person's to mend, and another model would only hide it.
func (e *Engine) fallsBack(take *session.Take, res result) bool {
	unavailable := []fault.Code{fault.ProviderUnreachable, fault.ProviderError, fault.RateLimited, fault.QuotaExhausted, fault.StreamBroken}
	return e.Fallback != "" && e.Fallback != take.Model && len(res.Offstage) == 0 && slices.Contains(unavailable, res.ErrorCode)
}

// send makes the call, passing its chunks straight to subscribers.
func (s *Session) send(ctx context.Context, r *run, call *rendered) (result, model.Reply) {
	var res result
	reply, err := model.Call(ctx, call.model, call.Rendered, s.show(r, &res))
	res.FinishReason, res.Truncated, res.Usage, res.waited, res.err = reply.FinishReason, reply.Truncated, reply.Usage, reply.Waited, err
	return res, reply.Reply
}

// show passes each delta to subscribers, and keeps the raw stream in res.
func (s *Session) show(r *run, res *result) func(model.Delta) {
	return func(d model.Delta) {
		s.mu.Lock()
		defer s.mu.Unlock()
		message := r.add(d)
		if chunk, ok := message.(wire.StepChunk); ok && d.Kind == model.DeltaRaw {
			res.raw = append(res.raw, chunk.Chunk.RawValue)
		}
		s.streamLocked(r, message)
	}
}

func replyCards(base session.Metadata, reply model.Reply) []session.Card {
	parts := slices.DeleteFunc(reply.Parts, func(p model.Part) bool {
		return p.Kind != model.PartCall && prompt.Blank(p.Text) && (p.Kind != model.PartReasoning || p.Seal == nil)
	})
	cards := make([]session.Card, len(parts))
	for i, p := range parts {
		meta := base
		meta.Position, meta.Siblings, meta.Seal = i+1, len(parts), p.Seal
		switch p.Kind {
		case model.PartReasoning:
			meta.Summarized = p.Summarized
			cards[i] = NewCard(session.Reasoning, p.Text, meta)
		case model.PartCall:
			meta.ToolName, meta.CallID = p.ToolName, p.CallID
			// A call that the output limit cut short must never run.
			meta.Partial = meta.Partial || reply.Truncated && i == len(parts)-1 && !prompt.IsObject(p.Text)
			cards[i] = NewCard(session.ToolCall, p.Text, meta)
		default:
			cards[i] = NewCard(session.Assistant, p.Text, meta)
		}
	}
	return cards
}
