package engine

import (
	"cmp"
	"context"
	"encoding/json"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// TrialCall is the Kind of a NextStep for a model call that belongs to an experiment, and to no step.
const TrialCall session.StepKind = "trial"

// Variant is a past model call's input, perhaps with parts left out or changed.
type Variant struct {
	// StartSeq names the take, and Model is the one to send it to.
	StartSeq int64
	Model    string
	// Input, if set, stands in for the take's.
	Input *session.Point
	// Without holds the sources that are left out, named as in a model.Span.
	Without map[string]bool
	// Texts gives sources other words, which for a tool are its description. Schemas gives tools other schemas.
	Texts, Schemas map[string]string
	// Alternatives is as in model.Request.
	Alternatives int
}

// Trial is a variant's request, rendered once and ready to be sent any number of times.
type Trial struct {
	Info  model.Info
	Spans []model.Span
	// Tools are those that it offers, and Repairs what it was forced to change.
	Tools   []session.ToolDef
	Repairs []session.Repair
	// Tokens estimates its size.
	Tokens int
	// Weighs is set when it asks for the probabilities of tokens.
	Weighs bool
	// Request is how it is stored: as its difference from the request of the take that it varies.
	Request *session.StoredRequest

	call *rendered
}

// Prepare renders a variant as a step would, and changes nothing.
func (s *Session) Prepare(ctx context.Context, v Variant) (trial *Trial, err error) {
	// A few takes that come round again would pass for many fresh runs.
	if err := model.NeedsLive("An experiment", v.Model); err != nil {
		return nil, err
	}
	o := &decision{standIn: v.Model}
	err = s.attempt(ctx, o, func() error {
		take := s.state.Call(v.StartSeq)
		input := *cmp.Or(v.Input, &take.Input)
		setup, tools, cards := v.of(s.state, input, s.runtime.Enabled(input.Setup))
		o.alternatives = v.Alternatives
		call, err := s.render(o, setup, tools, cards)
		if err != nil {
			return err
		}
		base, err := s.requestLocked(take.Seq)
		if err != nil {
			return err
		}
		request, err := call.request()
		trial = &Trial{
			Info: call.model.Info(), Spans: call.Spans, Tools: tools, Repairs: call.Repairs, Weighs: call.Weighs, call: call,
			Tokens: take.Received.TokenEstimate, Request: session.StoreRequest(take.Seq, base, &request),
		}
		if take.Usage != nil && take.Usage.Prompt() > 0 {
			trial.Tokens = take.Usage.Prompt()
		}
		return err
	})
	return trial, err
}

// of applies the variant to an input and its tools.
func (v Variant) of(s *session.Session, input session.Point, offered []session.ToolDef) (setup session.Setup, tools []session.ToolDef, cards []*session.Card) {
	setup = input.Setup
	if text, changed := v.Texts[model.SourceInstructions]; changed || v.Without[model.SourceInstructions] {
		setup.Instructions = text
	}
	for _, def := range offered {
		source := model.SourceTool + def.Name
		if text, changed := v.Texts[source]; changed {
			def.Description = text
		}
		if schema, changed := v.Schemas[source]; changed {
			def.Schema = json.RawMessage(schema)
		}
		if !v.Without[source] {
			tools = append(tools, def)
		}
	}
	for _, c := range s.Lookup(input.Context) {
		if text, changed := v.Texts[c.ID]; changed {
			// It keeps its id, so that the request's spans lead back to the card.
			c = new(*c)
			c.Content, c.Metadata = text, EditOf(c)
		}
		if !v.Without[c.ID] {
			cards = append(cards, c)
		}
	}
	return setup, tools, cards
}

// Allows asks the session's rules, the budget among them, whether a trial may be sent now.
func (s *Session) Allows(t *Trial) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, hook := range s.runtime.Hooks {
		if err := hook.BeforeStep(View{Session: s.state}, t.call.describe(TrialCall, t.Tokens)); err != nil {
			return err
		}
	}
	return nil
}

// Try sends a trial once, if the rules allow it, and runs no tool. The caller
// must record what it cost, also after an error, unless it is Unsent.
func (s *Session) Try(ctx context.Context, t *Trial, see func(model.Delta)) (model.Outcome, error) {
	if err := s.Allows(t); err != nil {
		return model.Outcome{Unsent: true}, err
	}
	m, err := s.resolve(ctx, t.call.modelName)
	if err != nil {
		return model.Outcome{Unsent: true}, err
	}
	if f := t.call.forwarding; f != nil {
		if m = forwarded(m, *f); m == nil {
			return model.Outcome{Unsent: true}, fault.New(fault.Forbidden, "This model cannot be sent the original request.")
		}
	}
	return model.Call(s.owned(ctx), m, t.call.Rendered, see)
}
