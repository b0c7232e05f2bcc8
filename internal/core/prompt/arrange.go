package prompt

import (
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// layout is the context cut into turns. A result that has a call is in no
// turn: it goes wherever its call goes.
type layout struct {
	cards []*session.Card
	// partners holds, for each of the cards, the place of its call or its result, or else unpaired.
	partners []int
	turns    []turn
	// calls holds every turn's, end to end.
	calls   []pairedCall
	repairs model.Repairs
}

const unpaired = -1

// turn is a run of one side's cards. The agent's calls come after its other cards.
type turn struct {
	agent bool
	cards []*session.Card
	calls []pairedCall
	// answered counts the calls up to the last whose result has been reached.
	answered int
}

// pairedCall is a tool call, with its result if the context has one.
type pairedCall struct {
	*session.Card
	result   *session.Card
	resultAt int
}

func arrange(cards []*session.Card) *layout {
	l := &layout{cards: cards, partners: pair(cards), turns: make([]turn, 0, len(cards)/2+1), calls: make([]pairedCall, 0, len(cards)/2)}
	for i, c := range cards {
		switch {
		case c.Type == session.ToolResult && l.partners[i] != unpaired:
			l.placeResult(c)
		case c.Type == session.ToolResult:
			l.repairs.Add("orphan_result", "A tool result has no call of its own in context, so it was sent as ordinary text with a label.", c.ID)
			l.addUser(c)
		case c.Type != session.ToolCall && Blank(c.Content) && (c.Type != session.Reasoning || c.Metadata.Seal == nil):
			l.repairs.Add("empty_card", "A card has no text, and empty text is refused, so it was left out.", c.ID)
		case byAgent(c):
			l.addAgent(i)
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

// pair gives the first version of each call its first result.
func pair(cards []*session.Card) (partners []int) {
	calls := make(map[string]int, len(cards)/2)
	for i, c := range slices.Backward(cards) {
		if c.Type == session.ToolCall {
			calls[c.Metadata.PairID] = i
		}
	}
	partners = slices.Repeat([]int{unpaired}, len(cards))
	for i, c := range cards {
		if c.Type != session.ToolResult {
			continue
		}
		if call, ok := calls[c.Metadata.PairID]; ok && partners[call] == unpaired {
			partners[call], partners[i] = i, call
		}
	}
	return partners
}

func (l *layout) last() *turn {
	if len(l.turns) == 0 {
		return nil
	}
	return &l.turns[len(l.turns)-1]
}

// placeResult lists a repair unless the result follows its call's turn, in the order of the calls.
func (l *layout) placeResult(result *session.Card) {
	if t := l.last(); t != nil {
		if i := slices.IndexFunc(t.calls, func(c pairedCall) bool { return c.result == result }); i >= t.answered {
			t.answered = i + 1
			return
		}
	}
	l.repairs.Add("moved_result", "Tool results must come straight after their calls and in the same order, so a result was sent there.", result.ID)
}

func (l *layout) addUser(c *session.Card) {
	l.dropLoneReasoning()
	if t := l.last(); t == nil || t.agent {
		l.turns = append(l.turns, turn{})
	}
	t := l.last()
	t.cards = append(t.cards, c)
}

func (l *layout) addAgent(at int) {
	c, t := l.cards[at], l.last()
	fresh := t == nil || !t.agent || t.answered > 0
	if !fresh && len(t.calls) > 0 && c.Type != session.ToolCall {
		// Calls end their message. If their results are still to come, these
		// words belong before the calls; if not, they begin the next message.
		if slices.ContainsFunc(t.calls, func(c pairedCall) bool { return c.resultAt > at }) {
			l.repairs.Add("moved_text", "Nothing may come between a tool call and its result, so the agent's words were sent before the call.", c.ID)
		} else {
			fresh = true
		}
	}
	if fresh {
		l.turns = append(l.turns, turn{agent: true})
		t = l.last()
	}
	if c.Type != session.ToolCall {
		t.cards = append(t.cards, c)
		return
	}
	next := pairedCall{Card: c, resultAt: l.partners[at]}
	if next.resultAt != unpaired {
		next.result = l.cards[next.resultAt]
	}
	l.calls = append(l.calls, next)
	t.calls = l.calls[len(l.calls)-len(t.calls)-1:]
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

// card gives the turn's cards in the order that they are sent.
func (t *turn) card(i int) *session.Card {
	if i < len(t.cards) {
		return t.cards[i]
	}
	return t.calls[i-len(t.cards)].Card
}

// altered reports whether the turn is anything but one whole reply, unedited and in order.
func (t *turn) altered() bool {
	first, size := &t.card(0).Metadata, len(t.cards)+len(t.calls)
	for i := range size {
		m := &t.card(i).Metadata
		if m.EditOf != "" || m.Partial || m.StepNumber != first.StepNumber || m.Take != first.Take || m.Position != i+1 || m.Siblings != size {
			return true
		}
	}
	return false
}
