package engine

import (
	"context"
	"errors"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

func (s *Session) planModel(o *order, cards []*session.Card, retry bool) (decision, error) {
	b := s.state.Active
	call, err := s.renderNext(o, b, cards)
	if err != nil {
		return decision{}, err
	}
	outlook, err := s.outlookLocked(b, call)
	if err != nil {
		return decision{}, err
	}
	plan := call.plan(session.ModelStep, outlook.Tokens)
	plan.OwnTokens = outlook.own
	if c := s.crowdedLocked(plan); c != nil && !retry {
		return s.planCompaction(o, c)
	}
	started, err := s.startCallLocked(session.ModelStep, call, outlook.Tokens)
	if err != nil {
		return decision{}, err
	}
	reader := s.cellReaderLocked(cards)
	started.Retry, started.Forecast = retry, new(outlook.cache) // a copy, or the log would keep every outlook alive
	s.lastRequest.sample = outlook.Sample
	if o.standIn != "" && o.standIn != b.Setup.SelectedModel {
		started.FallbackFor = b.Setup.SelectedModel
	}
	return decision{events: []session.Body{started}, plan: plan, loops: true, work: func(ctx context.Context, r *run) result {
		res, reply := s.send(ctx, r, call)
		origin := r.origin
		origin.Author, origin.Partial = call.modelName, res.err != nil
		if cards := reader.read(replyCards(origin, reply)); res.err == nil {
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

func (call *rendered) plan(kind session.StepKind, tokens int) Plan {
	return Plan{Kind: kind, Model: new(call.model.Info()), Tokens: tokens}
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
	reply, err := call.model.Stream(ctx, call.Rendered, func(d model.Delta) {
		s.mu.Lock()
		defer s.mu.Unlock()
		r.watch.see(d)
		message := r.add(d)
		if chunk, ok := message.(wire.StepChunk); ok && d.Kind == model.DeltaRaw {
			res.raw = append(res.raw, chunk.Chunk.RawValue)
		}
		s.streamLocked(r, message)
	})
	res.FinishReason, res.Truncated, res.Usage, res.err = reply.FinishReason, reply.Truncated, reply.Usage, err
	return res, reply
}

func replyCards(origin session.Metadata, reply model.Reply) []session.Card {
	parts := slices.DeleteFunc(reply.Parts, func(p model.Part) bool {
		return p.Kind != model.PartCall && prompt.Blank(p.Text) && (p.Kind != model.PartReasoning || p.Seal == nil)
	})
	cards := make([]session.Card, len(parts))
	for i, p := range parts {
		meta := origin
		meta.Position, meta.Siblings, meta.Seal = i+1, len(parts), p.Seal
		switch p.Kind {
		case model.PartReasoning:
			meta.Summarized = p.Summarized
			cards[i] = newCard(session.Reasoning, p.Text, meta)
		case model.PartCall:
			meta.ToolName, meta.CallID = p.ToolName, p.CallID
			// A call that the output limit cut short must never run.
			meta.Partial = meta.Partial || reply.Truncated && i == len(parts)-1 && !prompt.IsObject(p.Text)
			cards[i] = newCard(session.ToolCall, p.Text, meta)
		default:
			cards[i] = newCard(session.Assistant, p.Text, meta)
		}
	}
	return cards
}
