package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/recording/proxy"
)

// saveWait is how long a reply that may be held waits for the database, before it is let go.
const saveWait = 5 * time.Second

// step sends the call upstream, unless it has gone already, and records the answer.
func (x *exchange) step() error {
	c, hold := x.conversation, Hold{}
	if x.response == nil {
		hold = x.hold()
	}
	holdsReply := hold.On && hold.Before == beforeReply
	var reply *foreign.Reply
	var cards []session.Card
	var takeSeq int64
	ran := make(chan struct{})
	err := x.write(func(v engine.View) (engine.Effect, error) {
		relay, err := x.render(v)
		if err != nil {
			return engine.Effect{}, err
		}
		last := v.Session.Active.LastStep()
		relay.Retry = x.repeats && last != nil && last.Kind == session.ModelStep && last.Takes[0].Known != ""
		if x.recovered != 0 { // it repeats only itself
			began := last != nil && last.Kind == session.ModelStep && last.Take().Input.Setup.Base == x.recovered
			if relay.Retry, relay.SameCall = began, began && v.Session.LostReply(); began {
				relay.Notes = last.Take().Notes
			}
		}
		relay.Run = func(ctx context.Context, meta session.Metadata, decode func(io.Reader) (model.Reply, error)) (end engine.Relayed, err error) {
			defer close(ran)
			if x.response == nil {
				x.send(relay.Request.Body, !holdsReply)
			}
			defer context.AfterFunc(ctx, x.response.Stop)()
			if reply, err = x.read(&end.Outcome, decode); reply != nil {
				meta.Partial = err != nil
				cards = kit.Cards(reply.Parts, meta, nil)
				foreign.Bind(cards, relay.Request)
			}
			if end.Offstage = cards; err == nil {
				end.Cards, end.Offstage, end.Events = cards, nil, []session.Body{x.deliver(reply, idsOf(cards))}
			} else {
				reply = nil
			}
			c.written.Add(int64(len(end.Events) + 1))
			return end, err
		}
		takeSeq = v.Session.Seq + 1
		return v.Relay(relay)
	})
	if err != nil {
		return err
	}
	<-ran
	saving, stop := context.WithTimeout(x.ctx, saveWait)
	defer stop()
	if err := c.open.Await(saving, func(v engine.View) bool { return v.Session.Running == nil || v.Session.Running.Take.Seq != takeSeq }); err != nil {
		return fault.New(fault.NotSaved, "Its reply could not be saved yet.").Because(err)
	}
	if holdsReply && reply != nil {
		return x.holdReply(reply, cards)
	}
	x.release()
	return nil
}

func (x *exchange) release() {
	x.relayed.Store(x.response)
	x.Release()
}

func (x *exchange) send(body []byte, relay bool) {
	if !relay {
		x.Wait()
	}
	if bytes.Equal(body, x.Body) {
		body = nil
	} else {
		x.conversation.changed = true
	}
	x.forward(body, relay)
}

// render gives what goes upstream. That is the agent's own bytes, unless a change stands or its history was made under one.
func (x *exchange) render(v engine.View) (relay engine.Relay, err error) {
	s, setup := v.Session, v.Session.Active.Setup
	b, err := v.Base(setup)
	if err != nil {
		return relay, err
	} else if setup.Base != x.base {
		return relay, fault.New(fault.Conflict, "The session was moved to another branch just then.")
	}
	relay.Known, relay.Notes = session.Relayed, x.notes
	change := foreign.Change{Instructions: b.Instructions, Tools: b.Tools, Tuning: b.Tuning, Items: make([]foreign.Item, len(b.Parts))}
	for i, part := range b.Parts {
		part.Card.ID = b.CardIDs[i]
		part.Card.Metadata.PairID = s.Cards[part.Card.ID].Metadata.PairID
		change.Items[i] = foreign.Item{Card: &part.Card, Part: i}
	}
	var repairs model.Repairs
	if x.response == nil {
		if changes, err := changesOf(v); err != nil {
			return relay, err
		} else if len(changes) > 0 || x.conversation.changed {
			change, repairs = b.Change(s, setup, v.Runtime.Enabled(setup), s.Context(s.Active))
			if !slices.Equal(s.Active.Context, slices.Concat(b.Remote, b.CardIDs)) {
				x.conversation.diverged = true
			}
		}
	}
	if provider, _, _ := strings.Cut(b.ModelName, "/"); change.Model != "" && (b.Format == foreign.Gemini || !strings.HasPrefix(setup.SelectedModel, provider+"/")) {
		change.Model = ""
		repairs.Add("model_kept", "The agent's call can go only where the agent sent it, so it kept its own model. Retry uses the one that you chose.")
	} else if change.Model != "" {
		relay.Model = setup.SelectedModel
	}
	relay.Request, err = b.Rewrite(change)
	relay.Request.Repairs = append(repairs, relay.Request.Repairs...)
	if x.response != nil && !bytes.Equal(relay.Request.Body, x.Body) {
		relay.Request = model.Rendered{Body: x.Body} // the bytes shown are the bytes sent
	}
	return relay, err
}

// read gives as much of the reply as came, and notes how it ended.
func (x *exchange) read(o *session.Outcome, decode func(io.Reader) (model.Reply, error)) (*foreign.Reply, error) {
	status := x.response.Status()
	var body bytes.Buffer
	var decoded model.Reply
	stream := bufio.NewReader(io.TeeReader(x.response, &body))
	start, _ := stream.Peek(1)
	isEvents := status/100 == 2 && len(start) > 0 && start[0] != '{' && start[0] != '[' && x.request.Stream
	if isEvents {
		decoded, _ = decode(stream) // the reply is judged as the agent reads it, below
	}
	_, broke := io.Copy(io.Discard, stream)
	o.DurationMs = x.response.Took().Milliseconds()
	if status/100 != 2 {
		return nil, upstreamError(status, body.Bytes(), broke)
	}
	reply, err := foreign.ReadReply(x.Format, body.Bytes())
	if !bytes.Equal(x.Blank(reply.Body), reply.Body) {
		reply, _ = foreign.ReadReply(x.Format, x.Blank(reply.Body))
	}
	if err == nil && decoded.FinishReason == "" {
		decoded, _ = decode(bytes.NewReader(reply.Encode(true)))
	}
	o.FinishReason, o.Truncated, o.Usage = decoded.FinishReason, decoded.Truncated, decoded.Usage
	if o.Usage != nil && o.Usage.CostUSD != nil {
		x.mu.Lock()
		x.costUSD += *o.Usage.CostUSD
		x.mu.Unlock()
	}
	switch {
	case err == nil:
		return reply, nil
	case errors.Is(broke, proxy.ErrHungUp):
		return reply, context.Canceled
	}
	return reply, fault.New(fault.StreamBroken, "The reply could not be read to its end: %v. The agent got it as it came.", cmp.Or(broke, err))
}

func upstreamError(status int, body []byte, broke error) error {
	code := fault.ProviderRefused
	switch {
	case errors.Is(broke, proxy.ErrHungUp):
		return context.Canceled
	case status == 0:
		return fault.New(fault.ProviderUnreachable, "The agent's provider could not be reached: %v", broke)
	case status == http.StatusTooManyRequests:
		code = fault.RateLimited
	case status >= http.StatusInternalServerError:
		code = fault.ProviderError
	}
	return fault.New(code, "The agent's provider answered %d: %s", status, clip.Line(cmp.Or(model.ParseFailure(body).Message, string(body)), 500))
}

// deliver notes a reply as what the agent gets, with a card for each of its parts.
func (x *exchange) deliver(reply *foreign.Reply, cardIDs []string) session.Body {
	c, previous := x.conversation, ""
	c.open.Read(func(v engine.View) {
		if b, _ := v.Base(session.Setup{Base: x.base}); b != nil && len(b.CardIDs) > 0 { // without it, a history that comes back gets new cards
			previous = b.CardIDs[len(b.CardIDs)-1]
		}
	})
	c.learn(previous, cardIDs, reply.Parts)
	x.noteReply(c, x.base, reply)
	return &Replied{Reply: reply.Body, CardIDs: cardIDs}
}

func idsOf(cards []session.Card) []string {
	ids := make([]string, len(cards))
	for i, c := range cards {
		ids[i] = c.ID
	}
	return ids
}
