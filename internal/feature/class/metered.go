package class

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

const (
	// framingTokens covers what a provider adds to a request, such as its words about tools.
	framingTokens = 1000
	// pictureTokens covers the largest picture that a request can hold.
	pictureTokens = 5000
)

// metered is a model in one learner's hands.
type metered struct {
	model.Model
	gate         *Gate
	name, caller string
	replyTokens  int
	// instructions are the class's. A guest has none.
	instructions string
}

func (m *metered) Info() model.Info {
	info := m.Model.Info()
	info.OutputLimit = min(cmp.Or(info.OutputLimit, m.replyTokens), m.replyTokens)
	info.MaxOutput = min(cmp.Or(info.MaxOutput, m.replyTokens), info.OutputLimit)
	return info
}

// Render puts the class's instructions, and its limit on the reply, into the request, where the learner can see them.
func (m *metered) Render(r model.Request) (model.Rendered, error) {
	info, asked := m.Info(), r.Tuning.MaxOutput
	r.Tuning.MaxOutput = min(cmp.Or(asked, info.MaxOutput), info.OutputLimit)
	out, err := renderAfter(m.instructions, m.Model, r)
	if asked > info.OutputLimit {
		out.Repairs.Add(model.RepairTuning, fmt.Sprintf("A reply in your class has at most %d tokens, so that limit was sent in place of %d.", info.OutputLimit, asked))
	}
	// No token is shorter than a byte, so the text's size bounds its count whatever the tokenizer.
	input := len(out.Body) + framingTokens
	for _, message := range r.Messages {
		for _, part := range message.Parts {
			if size := base64.StdEncoding.EncodedLen(len(part.Data)); size > 0 && info.Images && size < input {
				input += pictureTokens - size
			}
		}
	}
	out.Most = session.Usage{InputTokens: min(input, cmp.Or(info.Window, input)), OutputTokens: r.Tuning.MaxOutput}
	return out, err
}

// estimate prices usage that nobody has counted, at the dearest rate that could apply.
func (m *metered) estimate(u session.Usage) wire.Spent {
	spent := wire.Spent{Tokens: u.Total(), Calls: 1, Estimated: true, Unpriced: true}
	if p := m.Model.Info().Price; p != nil {
		spent.USD, spent.Unpriced = (float64(u.Prompt())*max(p.Input, p.CacheWrite)+float64(u.OutputTokens)*p.Output)/1e6, false
	}
	return spent
}

func (m *metered) Stream(ctx context.Context, r model.Rendered, emit func(model.Delta)) (model.Reply, error) {
	most := r.Most
	if most.OutputTokens == 0 { // rendered by another model, so the class's limit is not in it
		info := m.Model.Info()
		most = session.Usage{InputTokens: len(r.Body) + framingTokens, OutputTokens: cmp.Or(info.OutputLimit, info.Window, m.replyTokens)}
	}
	call, err := m.admit(ctx, m.estimate(most), emit)
	if err != nil {
		return model.Reply{}, err
	}
	var reply model.Reply
	if call.learner.ClassID == "" {
		reply, err = call.stream(ctx, r, most, emit)
	} else {
		reply, err = m.gate.screenReply(ctx, call.learner, m.name, emit, func(emit func(model.Delta)) (model.Reply, error) {
			return call.stream(ctx, r, most, emit)
		})
	}
	return reply, forLearner(err)
}

// stream makes the call, which may use that much, and ends it.
func (c *call) stream(ctx context.Context, r model.Rendered, most session.Usage, emit func(model.Delta)) (model.Reply, error) {
	heard, written := false, 0
	reply, err := c.Model.Stream(ctx, r, func(d model.Delta) {
		switch d.Kind {
		case model.DeltaRetry:
			d.Err = forLearner(d.Err)
		case model.DeltaRaw:
			heard = true
		default:
			written += len(d.Text)
		}
		emit(d)
	})

	var used wire.Spent
	switch u := reply.Usage; {
	case (err == nil || fault.Is(err, fault.ReplyRefused)) && u != nil && u.Total() > 0:
		used = wire.Spent{Tokens: u.Total(), Calls: 1, Unpriced: u.CostUSD == nil}
		if u.CostUSD != nil {
			used.USD = *u.CostUSD
		}
	case heard || ctx.Err() != nil:
		// Stopping a call must not make it free. Reasoning and the start of a tool call
		// may not have been shown, so a call that showed nothing pays for a whole reply.
		if u != nil && u.Prompt() > 0 {
			most.InputTokens = u.Prompt()
		}
		if written > 0 {
			most.OutputTokens = min(most.OutputTokens, written)
		}
		used = c.estimate(most)
	}
	c.end(ctx, used)
	return reply, err
}

// Count is free, but a provider's counts against the owner's rate limit there, so it takes its turn like a call.
func (m *metered) Count(ctx context.Context, r model.Rendered) (int, error) {
	if m.Model.Info().Counting == model.CountRemote {
		call, err := m.admit(ctx, wire.Spent{}, func(model.Delta) {})
		if err != nil {
			return 0, err
		}
		defer call.end(ctx, wire.Spent{})
	}
	n, err := m.Model.Count(ctx, r)
	return n, forLearner(err)
}
