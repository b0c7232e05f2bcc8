package engine

import (
	"context"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// How many past calls, and how many counts, correct an estimate.
const (
	recentCalls  = 10
	recentCounts = 4
)

// estimates remembers what estimates are made from. All of it but counts can be
// worked out again from the log.
type estimates struct {
	// cards holds the shapes that depend on a card alone, by its id, and shapes the others.
	cards  map[string]*prompt.Shape
	shapes map[shapeKey]*prompt.Shape
	// class is the class's instructions in the latest request that was sized.
	class string
	// sent holds recent takes' requests, by Seq.
	sent   map[int64]prompt.Sample
	counts []count
}

type shapeKey struct{ source, text, schema string }

// count is a request that a provider counted.
type count struct {
	model string
	prompt.Sample
}

// estimate is what can be said of a request before it is sent.
type estimate struct {
	prompt.Sample
	meter *prompt.Meter
	basis string
	cache session.CacheForecast
	// own is Tokens less a class's instructions.
	own int
}

// shapeLocked describes a span's source. It gives nil for one that is in no state.
func (s *Session) shapeLocked(source string, setup session.Setup, info model.Info) *prompt.Shape {
	if shape := s.estimates.cards[source]; shape != nil {
		return shape
	}
	key, describe := shapeKey{source: source}, func() *prompt.Shape { return prompt.CardShape(s.state.Cards[source]) }
	if name, isTool := strings.CutPrefix(source, model.SourceTool); isTool {
		def, ok := s.runtime.offers(setup, name)
		if !ok {
			return nil // a later release dropped it
		}
		key.text, key.schema = def.Description, string(def.Schema)
		describe = func() *prompt.Shape { return prompt.ToolShape(def) }
	} else if source == model.SourceInstructions {
		key.text, describe = setup.Instructions, func() *prompt.Shape { return prompt.TextShape(setup.Instructions) }
	} else if source == model.SourceClass {
		key.text, describe = s.estimates.class, func() *prompt.Shape { return prompt.TextShape(s.estimates.class) }
	} else if card := s.state.Cards[source]; card.Metadata.Image == nil {
		s.estimates.cards[source] = describe()
		return s.estimates.cards[source]
	} else if !info.Images {
		key.text, describe = "unseen", func() *prompt.Shape { return prompt.TextShape(prompt.Text(card)) }
	}
	if s.estimates.shapes[key] == nil {
		s.estimates.shapes[key] = describe()
	}
	return s.estimates.shapes[key]
}

// itemsLocked lists a request's tools, instructions and cards, in that order
// whatever the order of its JSON. A source with several spans is one item.
func (s *Session) itemsLocked(spans []model.Span, setup session.Setup, info model.Info) []prompt.Item {
	items := make([]prompt.Item, 0, len(spans))
	places := make(map[string]int, len(spans))
	for rank := range cardRank + 1 {
		for _, span := range spans {
			if rankOf(span.Source) != rank {
				continue
			}
			size := span.End - span.Start - span.Marker
			if i, seen := places[span.Source]; seen {
				items[i].Bytes += size
			} else if shape := s.shapeLocked(span.Source, setup, info); shape != nil {
				places[span.Source] = len(items)
				items = append(items, prompt.Item{Source: span.Source, Shape: shape, Bytes: size})
			}
		}
	}
	return items
}

const (
	toolRank = iota
	instructionsRank
	cardRank
)

func rankOf(source string) int {
	if strings.HasPrefix(source, model.SourceTool) {
		return toolRank
	} else if source == model.SourceInstructions || source == model.SourceClass {
		return instructionsRank
	}
	return cardRank
}

// historyLocked gathers the model's recent calls that reported their size.
func (s *Session) historyLocked(b *session.Branch, call *rendered) (prompt.History, error) {
	h := prompt.History{EditOf: func(id string) string { return s.state.Cards[id].Metadata.EditOf }}
	var takes []*session.Take
	for _, take := range slices.Backward(s.state.Calls) {
		if take.Model == call.modelName && take.Usage != nil && take.Usage.Prompt() > 0 {
			if takes = append(takes, take); len(takes) == recentCalls {
				break
			}
		}
	}
	last, sent := b.LastCall(), map[int64]prompt.Sample{}
	h.OtherModel, h.Previous = last != nil && last.Model != call.modelName, len(takes)-1
	for _, take := range slices.Backward(takes) {
		sample := s.estimates.sent[take.Seq]
		if sample.Items == nil && s.isLastRequestLocked(take.Seq) {
			sample = s.lastRequest.sample
		}
		if sample.Items == nil {
			n, err := s.notesLocked(take.Seq)
			if err != nil {
				return h, err
			}
			sample = prompt.Sample{Items: s.itemsLocked(n.spans(), take.Input.Setup, call.model.Info()), Supplied: prompt.Supplied(n.Repairs)}
		}
		sample.Tokens = take.Usage.Prompt()
		if sent[take.Seq] = sample; take == last {
			h.Previous = len(h.Calls)
		}
		h.Calls = append(h.Calls, prompt.Call{
			Sample: sample, Effort: take.Input.Setup.Tuning.Effort, Age: (now() - take.Timestamp) / 1000,
		})
	}
	s.estimates.sent = sent
	return h, nil
}

func (s *Session) notesLocked(seq int64) (n notes, err error) {
	encoded := s.lastRequest.Notes
	if !s.isLastRequestLocked(seq) {
		if encoded, err = s.state.Notes(seq); err != nil {
			return n, err
		}
	}
	return readNotes(encoded)
}

func (s *Session) estimateLocked(b *session.Branch, call *rendered) (estimate, error) {
	s.estimates.class = call.ClassInstructions
	h, err := s.historyLocked(b, call)
	if err != nil {
		return estimate{}, err
	}
	o := estimate{basis: "guess"}
	o.Items, o.Supplied = s.itemsLocked(call.Spans, b.Setup, call.model.Info()), prompt.Supplied(call.Repairs)
	var samples []prompt.Sample
	for _, c := range h.Calls {
		samples, o.basis = append(samples, c.Sample), "corrected"
	}
	for _, c := range s.estimates.counts {
		if c.model != call.modelName {
			continue
		}
		if samples = append(samples, c.Sample); slices.Equal(c.Items, o.Items) {
			o.basis, o.Tokens = "counted", c.Tokens
		} else if o.basis == "guess" {
			o.basis = "corrected"
		}
	}
	if o.meter = prompt.NewMeter(prompt.TokenizerOf(call.modelName), samples); o.basis != "counted" {
		o.Tokens = o.meter.Tokens(o.Items, o.Supplied)
	}
	if o.own = o.Tokens; call.ClassInstructions != "" {
		// A provider's counts hold those instructions, so the rest is sized without their help.
		rest := slices.DeleteFunc(slices.Clone(o.Items), func(item prompt.Item) bool { return item.Source == model.SourceClass })
		o.own = prompt.NewMeter(prompt.TokenizerOf(call.modelName), nil).Tokens(rest, o.Supplied)
	}
	next := prompt.Call{Sample: o.Sample, Effort: b.Setup.Tuning.Effort}
	o.cache = prompt.Forecast(call.model.Info().Cache, o.meter, next, h)
	return o, nil
}

// Forecast sizes a branch's next request and says how much of it should be
// cached. With exactly, or a tokenizer of the person's own, it is counted first.
func (s *Session) Forecast(ctx context.Context, branchID string, exactly bool) (wire.Forecast, error) {
	o := &decision{looks: !exactly}
	f, call, sample, err := s.forecast(ctx, o, branchID)
	if err != nil || f.Basis == "counted" || !exactly && call.model.Info().Counting != model.CountLocal {
		return f, err
	}
	sample.Tokens, err = call.model.Count(ctx, call.Rendered)
	if err != nil && exactly {
		return f, err
	} else if err == nil {
		s.mu.Lock()
		s.estimates.counts = s.estimates.counts[max(0, len(s.estimates.counts)-recentCounts+1):]
		s.estimates.counts = append(s.estimates.counts, count{model: call.modelName, Sample: sample})
		s.mu.Unlock()
	}
	f, _, _, err = s.forecast(ctx, o, branchID)
	return f, err
}

func (s *Session) forecast(ctx context.Context, o *decision, branchID string) (f wire.Forecast, call *rendered, sample prompt.Sample, err error) {
	err = s.attempt(ctx, o, func() error {
		b, err := s.viewLocked().Branch(branchID)
		if err != nil {
			return err
		}
		cards := s.state.Context(b)
		unanswerable := fault.Is(prompt.Answerable(cards), fault.NothingToAnswer)
		if unanswerable {
			cards = append(cards, &session.Card{Type: session.User, Content: "?"}) // stands for the message to come
		}
		if call, err = s.renderNext(o, b, cards); err != nil {
			return err
		}
		out, err := s.estimateLocked(b, call)
		if err != nil {
			return err
		}
		sample, f = out.Sample, wire.Forecast{
			Seq: s.state.Seq, Model: call.modelName, Tokens: out.Tokens,
			Basis: out.basis, Cache: out.cache, Repairs: list([]session.Repair(call.Repairs)),
		}
		s.itemiseLocked(&f, b, out, call.model.Info())
		return nil
	})
	return f, call, sample, err
}
