package prompt

import (
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// layout is the context cut into turns. A result that has a call is in no
// turn: it goes wherever its call goes.
type layout struct {
	turns []*turn
	// results maps a call to its result.
	results map[*session.Card]*session.Card
	repairs model.Repairs
}

// turn is a run of one side's cards. The agent's calls come after its other cards.
type turn struct {
	agent bool
	cards []*session.Card
	calls []*session.Card
	// answered counts the calls up to the last whose result has been reached.
	answered int
}

func arrange(cards []*session.Card) *layout {
	l := &layout{}
	callOf := l.pair(cards)
	for _, c := range cards {
		switch call := callOf[c]; {
		case call != nil:
			delete(callOf, c) // so that it holds the results which are still ahead
			l.placeResult(c, call)
		case c.Type == session.ToolResult:
			l.repairs.Add("orphan_result", "A tool result has no call of its own in context, so it was sent as ordinary text with a label.", c.ID)
			l.addUser(c)
		case c.Type != session.ToolCall && Blank(c.Content) && (c.Type != session.Reasoning || c.Metadata.Seal == nil):
			l.repairs.Add("empty_card", "A card has no text, and empty text is refused, so it was left out.", c.ID)
		case byAgent(c):
			l.addAgent(c, callOf)
		default:
			l.addUser(c)
		}
	}
	l.dropLoneReasoning()
	return l
}

func byAgent(c *session.Card) bool {
	return c.Type == session.Assistant || c.Type == session.Reasoning || c.Type == session.ToolCall
}

// pair gives the first version of each call its first result, and returns the reverse map.
func (l *layout) pair(cards []*session.Card) map[*session.Card]*session.Card {
	calls := make(map[string]*session.Card, len(cards)/2)
	for _, c := range cards {
		if c.Type == session.ToolCall && calls[c.Metadata.PairID] == nil {
			calls[c.Metadata.PairID] = c
		}
	}
	l.results = make(map[*session.Card]*session.Card, len(calls))
	callOf := make(map[*session.Card]*session.Card, len(calls))
	for _, c := range cards {
		if c.Type != session.ToolResult {
			continue
		}
		if call := calls[c.Metadata.PairID]; call != nil && l.results[call] == nil {
			l.results[call], callOf[c] = c, call
		}
	}
	return callOf
}

func (l *layout) last() *turn {
	if len(l.turns) == 0 {
		return nil
	}
	return l.turns[len(l.turns)-1]
}

// placeResult lists a repair unless the result follows its call's turn, in the order of the calls.
func (l *layout) placeResult(result, call *session.Card) {
	if t := l.last(); t != nil {
		if i := slices.Index(t.calls, call); i >= t.answered {
			t.answered = i + 1
			return
		}
	}
	l.repairs.Add("moved_result", "Tool results must come straight after their calls and in the same order, so a result was sent there.", result.ID)
}

func (l *layout) addUser(c *session.Card) {
	l.dropLoneReasoning()
	if t := l.last(); t == nil || t.agent {
		l.turns = append(l.turns, &turn{})
	}
	t := l.last()
	t.cards = append(t.cards, c)
}

func (l *layout) addAgent(c *session.Card, ahead map[*session.Card]*session.Card) {
	t := l.last()
	fresh := t == nil || !t.agent || t.answered > 0
	if !fresh && len(t.calls) > 0 && c.Type != session.ToolCall {
		// Calls end their message. If their results are still to come, these
		// words belong before the calls; if not, they begin the next message.
		if slices.ContainsFunc(t.calls, func(call *session.Card) bool { return ahead[l.results[call]] != nil }) {
			l.repairs.Add("moved_text", "Nothing may come between a tool call and its result, so the agent's words were sent before the call.", c.ID)
		} else {
			fresh = true
		}
	}
	if fresh {
		t = &turn{agent: true}
		l.turns = append(l.turns, t)
	}
	if c.Type == session.ToolCall {
		t.calls = append(t.calls, c)
	} else {
		t.cards = append(t.cards, c)
	}
}

// dropLoneReasoning removes the last turn if the agent neither spoke nor acted in it.
func (l *layout) dropLoneReasoning() {
	t := l.last()
	if t == nil || !t.agent || len(t.calls) > 0 || slices.ContainsFunc(t.cards, func(c *session.Card) bool { return c.Type != session.Reasoning }) {
		return
	}
	for _, c := range t.cards {
		l.repairs.Add("lone_reasoning", "Reasoning cannot be sent without the answer or tool call that it led to, so it was left out.", c.ID)
	}
	l.turns = l.turns[:len(l.turns)-1]
}

// altered reports whether the turn is anything but one whole reply, unedited and in order.
func (t *turn) altered() bool {
	all := t.calls
	if len(t.cards) > 0 {
		all = slices.Concat(t.cards, t.calls)
	}
	first := &all[0].Metadata
	for i, c := range all {
		m := &c.Metadata
		if m.EditOf != "" || m.Partial || m.StepNumber != first.StepNumber || m.Take != first.Take || m.Position != i+1 || m.Siblings != len(all) {
			return true
		}
	}
	return false
}
