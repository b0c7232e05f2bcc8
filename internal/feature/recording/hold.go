package recording

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// When a call is held.
const (
	beforeRequest = "request"
	beforeReply   = "reply"
)

func setHold(_ context.Context, v engine.View, c HoldCalls) (engine.Effect, error) {
	c.Tool, c.Words = strings.TrimSpace(c.Tool), strings.TrimSpace(c.Words)
	switch {
	case v.Session.Kind != session.Recording:
		return engine.Effect{}, fault.New(fault.BadRequest, "The command record:hold is only for recordings.")
	case c.Before != "" && c.Before != beforeRequest && c.Before != beforeReply:
		return engine.Effect{}, fault.New(fault.BadRequest, `A call is held "before" its "request" or its "reply".`)
	case c.CostUSD < 0 || c.CostUSD > 1e6:
		return engine.Effect{}, fault.New(fault.BadRequest, "A cost to hold at is a number of dollars above 0, such as 2.50.")
	case utf8.RuneCountInString(c.Tool+c.Words) > check.MaxLength:
		return engine.Effect{}, fault.New(fault.TooLarge, "What to hold for may have at most %d characters.", check.MaxLength)
	}
	return engine.Events(&HoldSet{c.Hold})
}

// reason says why a call with these new cards is held, or gives "".
func (h Hold) reason(cards []session.Card, costUSD float64) string {
	if h.Tool == "" && h.Words == "" && h.CostUSD == 0 {
		return "Every call is held."
	} else if h.CostUSD > 0 && costUSD > h.CostUSD {
		return fmt.Sprintf("The recording has cost $%.4f, which is over $%s.", costUSD, strconv.FormatFloat(h.CostUSD, 'f', -1, 64))
	}
	for _, c := range cards {
		if h.Tool != "" && strings.EqualFold(c.Metadata.ToolName, h.Tool) {
			return "The model asked for " + c.Metadata.ToolName + "."
		} else if h.Words != "" && check.NewText(c.Content).Says(h.Words) {
			return "A new card has the words “" + h.Words + "”."
		}
	}
	return ""
}

// hold gives the one that applies: the session's own, or else the recording's. A side call passes.
func (x *exchange) hold() (hold Hold) {
	// Opening it catches up with other processes.
	if main, err := x.engine.Open(x.ctx, x.options.Owner, x.SessionID()); err == nil {
		main.Release()
	}
	for _, s := range []*engine.Session{x.main, x.conversation.open} {
		s.Read(func(v engine.View) { hold = *cmp.Or(stateOf(v.Session).hold, &hold) })
	}
	hold.On = hold.On && !x.arrived.Side
	return hold
}

// holdIfAsked returns when the person lets the call go or turns holding off, or the agent gives up.
func (x *exchange) holdIfAsked(before string, cards []session.Card) (held bool, err error) {
	c, hold := x.conversation, x.hold()
	x.mu.Lock()
	cost := x.costUSD
	x.mu.Unlock()
	if !hold.On || cmp.Or(hold.Before, beforeRequest) != before {
		return false, nil
	}
	call := HeldCall{Before: before, Reason: hold.reason(cards, cost)}
	if call.Reason == "" {
		return false, nil
	}
	if until := x.Wait(); !until.IsZero() {
		call.Until = until.UnixMilli()
	}
	own := false
	if err := x.write(func(v engine.View) (engine.Effect, error) {
		if own = stateOf(v.Session).hold != nil; own && !stateOf(v.Session).hold.On {
			return engine.Events()
		}
		return engine.Events(&CallHeld{call})
	}); err != nil {
		return false, err
	}
	waiting, stop := context.WithCancel(x.Context)
	defer stop()
	if !own {
		go func() {
			defer stop()
			_ = x.main.Await(waiting, func(v engine.View) bool { return !stateOf(v.Session).hold.On })
		}()
	}
	if err := c.open.Await(waiting, func(v engine.View) bool { return stateOf(v.Session).held == nil }); err == nil || waiting.Err() == nil {
		return true, err
	}
	if x.Context.Err() != nil {
		x.Problem("The agent stopped waiting for a held call of " + x.Arrived.Format(time.TimeOnly) + ", and got no reply to it.")
	}
	return true, x.Recorder.write(c, c.open, engine.When{DuringStep: true}, func(engine.View) (engine.Effect, error) { return engine.Events(&CallReleased{}) })
}

// holdReply gives the agent the last step's output as the person leaves it.
func (x *exchange) holdReply(reply *foreign.Reply, cards []session.Card) error {
	held, err := x.holdIfAsked(beforeReply, cards)
	if !held || err != nil || x.Context.Err() != nil {
		x.release()
		return err
	}
	c, original := x.conversation, idsOf(cards)
	var items []foreign.Item
	var ids []string
	same := true
	c.open.Read(func(v engine.View) {
		s := v.Session
		if s.Active.Setup.Base != x.base || len(cards) == 0 {
			return
		}
		output := slices.DeleteFunc(slices.Clone(s.Context(s.Active)), func(c *session.Card) bool { return c.Metadata.StepNumber != cards[0].Metadata.StepNumber })
		for _, card := range output {
			ids = append(ids, card.ID)
		}
		c.branchID, items, same = s.Active.ID, engine.Items(s, reply.Parts, original, output), slices.Equal(ids, original)
	})
	if same {
		x.release()
		return nil
	}
	reply.Asked = x.request
	changed, err := reply.Rewrite(items)
	if err != nil {
		return fault.New(fault.BadRequest, "Its edited reply could not be written (%v), so the agent got the original.", err)
	}
	// A format may join or drop parts, so they find their cards by type.
	ids = make([]string, len(changed.Parts))
	for i, part := range changed.Parts {
		if at := slices.IndexFunc(items, func(item foreign.Item) bool { return item.Card.Type == part.Card.Type }); at >= 0 {
			ids[i], items = items[at].Card.ID, items[at+1:]
		}
	}
	delivered := x.deliver(changed, ids)
	c.changed, c.diverged = true, true
	err = x.write(func(engine.View) (engine.Effect, error) { return engine.Events(delivered) })
	x.relayed.Store(x.response)
	x.Answer(changed, x.request.Stream)
	return err
}
