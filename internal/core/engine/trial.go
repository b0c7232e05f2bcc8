package engine

import (
	"context"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// TrialCall is the Kind of a NextStep for a model call that belongs to an experiment, and to no step.
const TrialCall session.StepKind = "trial"

// Variant is a past model call's input, perhaps with parts left out.
type Variant struct {
	session.Subject
	// Without holds card ids, and model.SourceInstructions.
	Without map[string]bool
	// Alternatives is as in model.Request.
	Alternatives int
}

// Trial is a variant's request, rendered once and ready to be sent any number of times.
type Trial struct {
	Info  model.Info
	Spans []model.Span
	// Tokens estimates its size.
	Tokens int
	// Weighs is set when it asks for the probabilities of tokens.
	Weighs bool
	// Request is how it is stored: as its difference from the request of the take that it varies.
	Request *session.StoredRequest

	call *rendered
}

// Subject finds a model take that an experiment can send again.
func (s *Session) Subject(ref TakeRef) (session.Subject, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	take, err := s.modelTakeLocked(ref)
	switch {
	case err != nil:
		return session.Subject{}, err
	case s.state.Call(take.Seq) == nil:
		return session.Subject{}, fault.New(fault.BadRequest, "Step %d wrote a summary. Experiments work on steps in which the model answered.", ref.Step)
	case take.Status == session.InFlight:
		return session.Subject{}, fault.New(fault.Busy, "Step %d is still running. Wait for it to end.", ref.Step)
	}
	b, _ := s.viewLocked().Branch(ref.BranchID) // the take was found on it
	return session.Subject{BranchID: b.ID, Step: ref.Step, Take: take.Number, StartSeq: take.Seq, Model: take.Model}, nil
}

// Prepare renders a variant as a step would, and changes nothing.
func (s *Session) Prepare(ctx context.Context, v Variant) (trial *Trial, err error) {
	o := &decision{standIn: v.Model}
	err = s.attempt(ctx, o, func() error {
		take := s.state.Call(v.StartSeq)
		setup := take.Input.Setup
		if v.Without[model.SourceInstructions] {
			setup.Instructions = ""
		}
		var cards []*session.Card
		for _, id := range take.Input.Context {
			if !v.Without[id] {
				cards = append(cards, s.state.Cards[id])
			}
		}
		o.alternatives = v.Alternatives
		call, err := render(o, setup, s.enabled(setup), cards)
		if err != nil {
			return err
		}
		base, err := s.requestLocked(take.Seq)
		if err != nil {
			return err
		}
		request, err := call.request()
		trial = &Trial{
			Info: call.model.Info(), Spans: call.Spans, Weighs: call.Weighs, call: call,
			Tokens: take.Received.TokenEstimate, Request: session.StoreRequest(take.Seq, base, &request),
		}
		if take.Usage != nil && take.Usage.Prompt() > 0 {
			trial.Tokens = take.Usage.Prompt()
		}
		return err
	})
	return trial, err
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
// must record the result, also after an error. It is nil if nothing was sent.
// queued is given each model.DeltaQueued.
func (s *Session) Try(ctx context.Context, t *Trial, queued func(model.Delta)) (*session.Trial, error) {
	if err := s.Allows(t); err != nil {
		return nil, err
	}
	m, err := s.resolve(ctx, t.call.modelName)
	if err != nil {
		return nil, err
	}
	watch := startStopwatch()
	reply, err := m.Stream(s.owned(ctx), t.call.Rendered, func(d model.Delta) {
		if watch.see(d); d.Kind == model.DeltaQueued {
			queued(d)
		}
	})
	if err != nil && (watch.queued || fault.Is(err, fault.OverCap)) {
		return nil, err
	}
	result := &session.Trial{
		Tokens: reply.Tokens, Truncated: reply.Truncated, Unfinished: err != nil,
		DurationMs: watch.milliseconds(), Usage: reply.Usage,
	}
	written := 0
	for _, p := range reply.Parts {
		written += prompt.TextShape(p.Text).Tokens()
		switch {
		case p.Kind == model.PartCall:
			result.Calls = append(result.Calls, check.Call{ToolName: p.ToolName, Args: p.Text})
		case p.Kind == model.PartText && result.Text != "":
			result.Text += "\n" + p.Text
		case p.Kind == model.PartText:
			result.Text = p.Text
		}
	}
	if reply.Usage == nil && (err == nil || written > 0) {
		result.UnreportedTokens = t.Tokens + written
	}
	return result, err
}

// TrialRequest returns what one arm of an experiment sent, from the log alone.
func (s *Session) TrialRequest(experimentID string, arm int) (wire.RequestDetails, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	x := s.state.Experiment(experimentID)
	if x == nil || arm < 0 || arm >= len(x.Arms) || x.Arms[arm].Request == nil {
		return wire.RequestDetails{}, fault.New(fault.NotFound, "That experiment sent no such request.")
	}
	return s.sentLocked(x.Arms[arm].Seq, x.Subjects[x.Arms[arm].Subject].Model)
}

// Split has the server of a request's model write out its prompt, token by token.
func (s *Session) Split(ctx context.Context, request wire.RequestDetails) ([]model.Piece, error) {
	m, err := s.resolve(ctx, request.Model)
	if err != nil {
		return nil, err
	}
	return m.Split(ctx, model.Rendered{Body: []byte(request.Body)})
}
