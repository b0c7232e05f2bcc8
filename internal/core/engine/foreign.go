package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// Base is someone else's request, from which a branch's requests are made.
type Base struct {
	*foreign.Request
	BaseNotes

	stored cachedRequest
}

// BaseNotes tie it to a session.
type BaseNotes struct {
	// WireFormat is the request's, and ModelName the provider/model that it was for.
	WireFormat foreign.Format `json:"format"`
	ModelName  string         `json:"model"`
	// Endpoint is where it went, with the headers that hold no credential.
	Endpoint model.Endpoint `json:"endpoint"`
	// Remote are the cards that it continues from, which the provider holds.
	Remote []string `json:"remote,omitempty"`
	// RemoteDiffers says that the provider holds another version of them, since an earlier request or reply was changed.
	RemoteDiffers bool `json:"remoteDiffers,omitempty"`
	// CardIDs has a card for each of its parts.
	CardIDs []string `json:"cards,omitempty"`
	// Rebuilt is set if it is not what the agent sent, and Missing is then as in session.Attempt.
	Rebuilt bool     `json:"rebuilt,omitempty"`
	Missing []string `json:"missing,omitempty"`
}

// Repairs say how it falls short of what the agent sent. So does every request that is made from it.
func (n BaseNotes) Repairs() (repairs model.Repairs) {
	const advice = "To see exactly what it sends, run it under glassbox record."
	if len(n.Missing) > 0 {
		lacks := strings.ReplaceAll(strings.Join(n.Missing, " or "), session.SomeTools, "own tools")
		repairs.Add("incomplete", "The transcript does not hold the agent's "+lacks+", so this request lacks them, and the model may answer otherwise. "+advice)
	} else if n.Rebuilt {
		repairs.Add("incomplete", "This request was rebuilt from a transcript, and may differ from what the agent sent. "+advice)
	}
	return repairs
}

// Receive gives the event that makes a request the active branch's base.
func (v View) Receive(r *foreign.Request, n BaseNotes) (session.Body, error) {
	earlier, err := v.Base(v.Session.Active.Setup)
	if err != nil {
		return nil, err
	}
	b := newBase(v.Session.Active.Setup.Base, earlier, r, n)
	v.live.base = b
	b.referToPictures(v.Session.Cards)
	return &session.RequestReceived{Request: b.stored.stored}, nil
}

// FirstBase is Receive for a session that is being made.
func FirstBase(r *foreign.Request, n BaseNotes) session.Body {
	b := newBase(0, nil, r, n)
	b.referToPictures(nil)
	return &session.RequestReceived{Request: b.stored.stored}
}

// referToPictures stores none a second time. A part's card is among those known, or is added just ahead of the request.
func (b *Base) referToPictures(known map[string]*session.Card) {
	var pictures []*session.Card
	for i := range b.Parts {
		if file := b.Parts[i].Card.Picture; file != nil {
			pictures = append(pictures, cmp.Or(known[b.CardIDs[i]], &session.Card{ID: b.CardIDs[i], Picture: file}))
		}
	}
	if pictures != nil {
		b.stored.stored.ReferTo(pictures)
	}
}

func newBase(earlierSeq int64, earlier *Base, r *foreign.Request, n BaseNotes) *Base {
	n.WireFormat, n.Endpoint.Headers = r.Format, list(n.Endpoint.Headers)
	b := &Base{Request: r, BaseNotes: n}
	b.stored.Body = r.Body
	b.stored.Notes, _ = json.Marshal(n) // strings always encode
	b.stored.stored = session.StoreRequest(earlierSeq, cmp.Or(earlier, &Base{}).stored.Request, &b.stored.Request)
	return b
}

// Base gives a setup's, or nil if its requests are Glassbox's own.
func (v View) Base(setup session.Setup) (*Base, error) {
	if setup.Base == 0 {
		return nil, nil
	}
	s, stored := v.live, session.RequestOf(v.Log[setup.Base-1].Body)
	if s.base != nil && s.base.stored.stored == stored {
		return s.base, nil
	}
	request, err := v.Session.Request(setup.Base)
	b := &Base{stored: cachedRequest{stored: stored, Request: request}}
	if err == nil {
		err = json.Unmarshal(request.Notes, &b.BaseNotes)
	}
	if err == nil {
		b.Request, err = foreign.Read(b.WireFormat, request.Body)
	}
	if err != nil || len(b.Parts) != len(b.CardIDs) || slices.Contains(v.Session.Lookup(slices.Concat(b.Remote, b.CardIDs)), nil) {
		return nil, fault.New(fault.UnreadableFile, "The request that this session was made from cannot be read. Import or record it again.").Because(err)
	}
	s.base = b
	return b, nil
}

// Change says how to make a request for those cards and tools. With Base's own it changes nothing.
func (b *Base) Change(s *session.Session, setup session.Setup, tools []session.ToolDef, cards []*session.Card) (c foreign.Change, repairs model.Repairs) {
	c, repairs = foreign.Change{Instructions: setup.Instructions, Tools: slices.Clone(tools), Tuning: setup.Tuning, Rebuilt: b.Rebuilt}, b.Repairs()
	for i, def := range tools {
		// The log and the lab both write a schema anew.
		if j := slices.IndexFunc(b.Tools, named(def.Name)); j >= 0 && SameTool(def, b.Tools[j]) {
			c.Tools[i] = b.Tools[j]
		}
	}
	if _, id, _ := strings.Cut(setup.SelectedModel, "/"); setup.SelectedModel != b.ModelName {
		c.Model = id
	}
	if n := len(b.Remote); !b.RemoteDiffers && n <= len(cards) && slices.Equal(idsOf(cards[:n]), b.Remote) {
		cards = cards[n:]
	} else {
		c.Detach = true
		repairs.Add("history_sent", "The provider held the earlier cards, and they were changed. So the whole history is sent, in place of its id.")
	}
	c.Items = Items(s, b.Parts, b.CardIDs, cards)
	return c, repairs
}

// withRemote gives each card that the provider holds an empty span, unless they are sent, since the model reads them all the same.
func (b *Base) withRemote(spans []model.Span) []model.Span {
	at := slices.IndexFunc(spans, func(s model.Span) bool { return len(b.CardIDs) > 0 && s.Source == b.CardIDs[0] })
	if len(b.Remote) == 0 || at < 0 || at > 0 && slices.Contains(b.Remote, spans[at-1].Source) {
		return spans
	}
	held := make([]model.Span, len(b.Remote))
	for i, id := range b.Remote {
		held[i] = model.Span{Source: id, Start: spans[at].Start, End: spans[at].Start}
	}
	return slices.Concat(spans[:at], held, spans[at:])
}

// Items finds, for each card, the part that it or an earlier version of it was read from.
func Items(s *session.Session, parts []foreign.Part, partIDs []string, cards []*session.Card) []foreign.Item {
	places := make(map[string]int, len(partIDs))
	for i, id := range partIDs {
		places[id] = i + 1
	}
	items := make([]foreign.Item, len(cards))
	for i, c := range cards {
		first := c
		for places[first.ID] == 0 && first.Metadata.EditOf != "" {
			first = s.Cards[first.Metadata.EditOf]
		}
		// An echo may be spaced otherwise than the card, which is no edit.
		if items[i] = (foreign.Item{Card: c, Part: places[first.ID] - 1}); first == c && c.Metadata.EditOf != c.ID && items[i].Part >= 0 && c.Content != parts[items[i].Part].Card.Content {
			items[i].Card = new(*c)
			items[i].Card.Content = parts[items[i].Part].Card.Content
		}
	}
	return items
}

// SameTool looks past how a schema is written.
func SameTool(a, b session.ToolDef) bool {
	return a.Name == b.Name && a.Description == b.Description &&
		(bytes.Equal(a.Schema, b.Schema) || plainjson.Canonical(string(a.Schema)) == plainjson.Canonical(string(b.Schema)))
}

func (b *Base) forwarding() model.Forwarding {
	f := model.Forwarding{Format: string(b.Format)}
	f.Provider, _, _ = strings.Cut(b.ModelName, "/")
	for _, h := range b.Endpoint.Headers {
		if h.Name == "anthropic-beta" || h.Name == "anthropic-version" { // they say what the body's fields mean
			// One flag says that the credential is a login's, and ours is a key.
			flags := slices.DeleteFunc(strings.Split(h.Value, ","), func(flag string) bool { return strings.HasPrefix(strings.TrimSpace(flag), "oauth") })
			if len(flags) > 0 {
				f.Headers = append(f.Headers, model.Header{Name: h.Name, Value: strings.Join(flags, ",")})
			}
		}
	}
	if !b.Stream && b.Format != foreign.Gemini {
		f.AsStream = func(answer []byte) ([]byte, error) {
			reply, err := foreign.ReadReply(b.Format, answer)
			if err != nil {
				return nil, err
			}
			return reply.Encode(true), nil
		}
	}
	return f
}

func forwarded(m model.Model, f model.Forwarding) model.Model {
	if forwarder, ok := m.(model.Forwarder); ok {
		return forwarder.Forwarding(f)
	}
	return nil
}

// Describe gives a model as it takes requests in a format, where it does. It can read and price a reply, but not be called.
func (e *Engine) Describe(name string, f foreign.Format) (m model.Model, takes bool) {
	provider, _, _ := strings.Cut(name, "/")
	m = e.Models.Describe(name)
	if inFormat := forwarded(m, model.Forwarding{Format: string(f), Provider: provider}); inFormat != nil {
		return inFormat, true
	}
	return m, false
}

// renderFromBase gives nil if there is no base, or the model cannot be sent it.
func (s *Session) renderFromBase(o *decision, setup session.Setup, tools []session.ToolDef, cards []*session.Card) (*rendered, error) {
	b, err := s.viewLocked().Base(setup)
	if b == nil {
		return nil, err
	}
	// The request may itself end with the start of the answer.
	if n := len(cards); n == 0 || len(b.CardIDs) == 0 || s.state.Cards[cards[n-1].ID] == nil || s.state.Original(cards[n-1].ID) != s.state.Original(b.CardIDs[len(b.CardIDs)-1]) {
		if err := prompt.Answerable(cards); err != nil {
			return nil, err
		}
	}
	o.describes = o.looks
	m, err := o.modelFor(setup)
	if err != nil {
		return nil, err
	}
	f := b.forwarding()
	if m = forwarded(m, f); m == nil {
		return nil, nil
	}
	setup.SelectedModel = o.modelName
	change, repairs := b.Change(s.state, setup, tools, cards)
	change.Alternatives = o.alternatives
	out, err := b.Rewrite(change)
	out.Repairs = append(repairs, out.Repairs...)
	if out.Spans = slices.DeleteFunc(out.Spans, func(span model.Span) bool { return span.Source == "" }); !change.Detach {
		out.Spans = b.withRemote(out.Spans)
	}
	return &rendered{Rendered: out, model: m, modelName: o.modelName, cards: len(cards), forwarding: &f}, err
}

// Relay is a model step whose call someone else makes, with their own credential.
type Relay struct {
	// Request is what goes upstream, made from the active branch's Base.
	Request model.Rendered
	// Model is the provider/model, if Request names another than the Base did.
	Model string
	// Retry and SameCall are as in session.StepStarted.
	Retry, SameCall bool
	// Known and Notes are as in session.Attempt.
	Known session.Known
	Notes []string
	// Run makes the call, without the lock. decode reads an event stream as the model's codec would, and shows it as it comes.
	Run func(ctx context.Context, meta session.Metadata, decode func(io.Reader) (model.Reply, error)) (Relayed, error)
}

// Relayed is how a Relay ended. Its Events share the commit of the step's end.
type Relayed struct {
	session.StepFinished
	Events []session.Body
}

// Relay takes such a step. No rule can refuse it, since the call is not Glassbox's.
func (v View) Relay(relay Relay) (Effect, error) {
	s, branch := v.live, v.Session.Active
	b, err := v.Base(branch.Setup)
	if err != nil {
		return Effect{}, err
	}
	name := cmp.Or(relay.Model, b.ModelName)
	f := b.forwarding()
	f.Headers = nil
	m := forwarded(s.engine.Models.Describe(name), f)
	if m == nil {
		return Effect{}, fmt.Errorf("%s does not take the format %s", name, b.Format)
	}
	call := &rendered{Rendered: relay.Request, model: m, modelName: name, cards: len(branch.Context), endpoint: &b.Endpoint}
	if n := len(b.Remote); n <= len(branch.Context) && slices.Equal(branch.Context[:n], b.Remote) {
		call.Spans = b.withRemote(call.Spans)
	}
	size, err := s.estimateLocked(branch, call)
	if err != nil {
		return Effect{}, err
	}
	started, err := s.startCallLocked(session.ModelStep, call, size.Tokens)
	if err != nil {
		return Effect{}, err
	}
	started.Retry, started.Forecast, started.Known, started.Notes = relay.Retry, new(size.cache), relay.Known, relay.Notes
	started.SameCall, s.lastRequest.sample = relay.SameCall, size.Sample
	return Effect{Events: []session.Body{started}, next: NextStep{Kind: relayedCall}, work: func(ctx context.Context, r *run) (res result) {
		var end Relayed
		base := r.meta
		base.Author = name
		end, res.err = relay.Run(ctx, base, func(stream io.Reader) (model.Reply, error) { return model.ReadStream(m, stream, s.show(r, &res)) })
		res.StepFinished, res.before = end.StepFinished, end.Events
		return res
	}}, nil
}

// relayedCall is the Kind of a Relay's NextStep.
const relayedCall session.StepKind = "relayed"
