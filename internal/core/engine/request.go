package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// rendered is a model call that is ready to show or to send.
type rendered struct {
	model.Rendered
	model     model.Model
	modelName string
	cards     int
	// forwarding is set if it was made from a Base, and endpoint if it does not go to the model's own.
	forwarding *model.Forwarding
	endpoint   *model.Endpoint
}

// renderNext is the one way from a branch to a request, for a preview and for the real thing.
func (s *Session) renderNext(o *decision, b *session.Branch, cards []*session.Card) (*rendered, error) {
	o.earlier = s.memo
	call, err := s.render(o, b.Setup, s.runtime.Enabled(b.Setup), cards)
	if err == nil {
		s.memo = call.Memo
	}
	return call, err
}

func (s *Session) render(o *decision, setup session.Setup, tools []session.ToolDef, cards []*session.Card) (*rendered, error) {
	if call, err := s.renderFromBase(o, setup, tools, cards); call != nil || err != nil {
		return call, err
	}
	if err := prompt.Answerable(cards); err != nil {
		return nil, err
	}
	m, err := o.modelFor(setup)
	if err != nil {
		return nil, err
	}
	request, repairs, err := prompt.Build(setup, tools, cards)
	if err != nil {
		return nil, err
	}
	if b, _ := s.viewLocked().Base(setup); b != nil { // renderFromBase has read it
		repairs = append(b.Repairs(), repairs...)
		repairs.Add("rebuilt", "This model cannot be sent the original request, so Glassbox wrote its own from the cards. The original's tool choice, output format, thinking and other settings are left out.")
	}
	request.Alternatives, request.Earlier = o.alternatives, o.earlier
	out, err := m.Render(request)
	if err != nil {
		return nil, fmt.Errorf("render for %s: %w", o.modelName, err)
	}
	out.Repairs = append(repairs, out.Repairs...)
	return &rendered{Rendered: out, model: m, modelName: o.modelName, cards: len(cards)}, nil
}

// notes is what is stored beside a request's body. Spans are relative, so that
// a change early in the body leaves the later ones as they were, and they cost
// nothing as a difference.
type notes struct {
	Endpoint model.Endpoint   `json:"endpoint"`
	Spans    []relativeSpan   `json:"spans"`
	Repairs  []session.Repair `json:"repairs"`
}

type relativeSpan struct {
	Source string `json:"s"`
	Gap    int    `json:"g"`
	Len    int    `json:"n"`
	Marker int    `json:"m,omitempty"`
}

func readNotes(encoded []byte) (n notes, err error) {
	if err := json.Unmarshal(encoded, &n); err != nil {
		return n, fmt.Errorf("read a request's notes: %w", err)
	}
	return n, nil
}

func (n notes) spans() []model.Span {
	spans, end := make([]model.Span, len(n.Spans)), 0
	for i, span := range n.Spans {
		start := end + span.Gap
		end = start + span.Len
		spans[i] = model.Span{Source: span.Source, Start: start, End: end, Marker: span.Marker}
	}
	return spans
}

// request is the call as it is stored.
func (call *rendered) request() (session.Request, error) {
	endpoint, err := json.Marshal(cmp.Or(call.endpoint, new(call.model.Endpoint())))
	if err != nil {
		return session.Request{}, err
	}
	repairs, err := json.Marshal(call.Repairs)
	// The spans are many, and reflection would take longer over them than rendering did.
	var n model.Body
	n.Grow(48 * len(call.Spans)).Raw(`{"endpoint":`).Raw(string(endpoint)).Raw(`,"spans":[`)
	writeSpans(&n, call.Spans, 0)
	return session.Request{Body: call.Body, Notes: n.Raw(`],"repairs":`).Raw(string(repairs)).Raw("}").Bytes()}, err
}

// writeSpans writes them as relativeSpan, after one that ended at end, and gives the last one's end.
func writeSpans(n *model.Body, spans []model.Span, end int) int {
	for _, span := range spans {
		n.Comma().Raw(`{"s":`).Quote(span.Source).Raw(`,"g":`).Int(span.Start - end).Raw(`,"n":`).Int(span.End - span.Start)
		if end = span.End; span.Marker > 0 {
			n.Raw(`,"m":`).Int(span.Marker)
		}
		n.Raw("}")
	}
	return end
}

// startCallLocked makes the event that starts a model call and holds its request.
func (s *Session) startCallLocked(kind session.StepKind, call *rendered, tokens int) (*session.StepStarted, error) {
	received := session.Received{Cards: call.cards, TokenEstimate: tokens}
	for _, span := range call.Spans {
		if strings.HasPrefix(span.Source, model.SourceTool) {
			received.Tools++
		}
	}
	request, err := call.request()
	if err != nil {
		return nil, err
	}
	var base session.Request
	var baseSeq int64
	if last := s.state.Active.LastCall(); last != nil {
		if base, err = s.requestLocked(last.Seq); err != nil {
			return nil, err
		}
		baseSeq = last.Seq
	}
	started := &session.StepStarted{Kind: kind, Request: session.StoreRequest(baseSeq, base, &request)}
	started.Model, started.Received = call.modelName, &received
	var pictures []*session.Card
	for _, span := range call.Spans {
		if span.End-span.Start > 512 && s.state.PictureOf(span.Source) != nil {
			pictures = append(pictures, s.state.Cards[span.Source])
		}
	}
	if pictures != nil {
		started.Request.ReferTo(pictures)
	}
	for _, r := range call.Repairs {
		started.Repairs = append(started.Repairs, session.Repair{Kind: r.Kind, Message: r.Message})
	}
	s.lastRequest = cachedRequest{stored: started.Request, Request: request}
	return started, nil
}

// cachedRequest saves rebuilding the base of the next request's difference.
type cachedRequest struct {
	session.Request
	stored *session.StoredRequest
	// sample is what it was estimated from, if it was.
	sample prompt.Sample
}

func (s *Session) isLastRequestLocked(seq int64) bool {
	started, ok := s.log[seq-1].Body.(*session.StepStarted)
	return ok && started.Request == s.lastRequest.stored
}

func (s *Session) requestLocked(seq int64) (session.Request, error) {
	if s.isLastRequestLocked(seq) {
		return s.lastRequest.Request, nil
	}
	return s.state.Request(seq)
}

// NextRequest returns what the next model call on a branch would send.
func (s *Session) NextRequest(ctx context.Context, branchID string) (wire.RequestDetails, error) {
	return s.preview(ctx, branchID, func(b *session.Branch) ([]*session.Card, error) { return s.state.Context(b), nil })
}

// RetryRequest returns what Retry on a branch would send.
func (s *Session) RetryRequest(ctx context.Context, branchID string) (wire.RequestDetails, error) {
	return s.preview(ctx, branchID, func(b *session.Branch) ([]*session.Card, error) {
		if last := b.LastStep(); last == nil || last.Kind != session.ModelStep {
			return nil, fault.New(fault.NothingToRetry, "Retry sends a request only when the last step called the model.")
		}
		return s.retryCardsLocked(b), nil
	})
}

func (s *Session) preview(ctx context.Context, branchID string, cardsOf func(*session.Branch) ([]*session.Card, error)) (details wire.RequestDetails, err error) {
	o := &decision{looks: true}
	err = s.attempt(ctx, o, func() error {
		b, err := s.viewLocked().Branch(branchID)
		if err != nil {
			return err
		}
		cards, err := cardsOf(b)
		if err != nil {
			return err
		}
		call, err := s.renderNext(o, b, cards)
		if err != nil {
			return err
		}
		details = wire.RequestDetails{
			Model: call.modelName, Body: string(call.Body), Spans: list(call.Spans),
			Repairs: list([]session.Repair(call.Repairs)), Endpoint: call.model.Endpoint(),
		}
		return nil
	})
	return details, err
}

// TakeRef names a take. An empty BranchID means the active branch, and Take 0 the selected take.
type TakeRef struct {
	BranchID string
	Step     int
	Take     int
}

// PastRequest returns what a take sent, from the log alone.
func (s *Session) PastRequest(ref TakeRef) (wire.RequestDetails, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	take, err := s.viewLocked().ModelTake(ref)
	if err != nil {
		return wire.RequestDetails{}, err
	}
	return s.viewLocked().Sent(take.Seq, take.Model)
}

// Sent gives the request that an event holds, which went to that model.
func (v View) Sent(seq int64, modelName string) (wire.RequestDetails, error) {
	request, err := v.Session.Request(seq)
	if err != nil {
		return wire.RequestDetails{}, err
	}
	n, err := readNotes(request.Notes)
	if seq <= v.Session.Imported {
		// The file chose the address, so a copied curl command must not send a real key there.
		for i, h := range n.Endpoint.Headers {
			if h.KeyVariable != "" {
				n.Endpoint.Headers[i].Value, n.Endpoint.Headers[i].KeyVariable = h.Value+"YOUR_KEY", ""
			}
		}
	}
	return wire.RequestDetails{Model: modelName, Body: string(request.Body), Spans: n.spans(), Repairs: list(n.Repairs), Endpoint: n.Endpoint}, err
}

// RawEvents returns a take's stream as the provider sent it. It is empty until the take has ended.
func (s *Session) RawEvents(ctx context.Context, ref TakeRef) (wire.RawEvents, error) {
	s.mu.Lock()
	take, err := s.viewLocked().ModelTake(ref)
	s.mu.Unlock()
	if err != nil {
		return wire.RawEvents{}, err
	}
	events, err := s.engine.Store.Raw(ctx, s.id, take.Seq)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return wire.RawEvents{Events: list(events)}, err
}

// ModelTake finds a take that sent a request.
func (v View) ModelTake(ref TakeRef) (*session.Take, error) {
	b, err := v.Branch(ref.BranchID)
	if err != nil {
		return nil, err
	}
	if ref.Step < 1 || ref.Step > len(b.Steps) {
		return nil, noSuchStep(ref.Step)
	}
	step := b.Steps[ref.Step-1]
	take := step.Take()
	if ref.Take < 0 || ref.Take > len(step.Takes) {
		return nil, noSuchTake(step, ref.Take)
	} else if ref.Take > 0 {
		take = step.Takes[ref.Take-1]
	}
	if take.Received == nil {
		return nil, fault.New(fault.NotFound, "Step %d is a %s step, so it sent no request.", ref.Step, step.Kind)
	}
	return take, nil
}

// Split has the server of a request's model write out its prompt, token by token.
func (s *Session) Split(ctx context.Context, request wire.RequestDetails) ([]model.Piece, error) {
	m, err := s.resolve(ctx, request.Model)
	if err != nil {
		return nil, err
	}
	return m.Split(ctx, model.Rendered{Body: []byte(request.Body)})
}
