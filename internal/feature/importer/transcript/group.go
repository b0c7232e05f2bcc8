package transcript

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// says identifies an item by its parts, whatever is done to its cache markers.
func (l *callLog) says(call *Call, item *Text) (key [16]byte) {
	h := sha256.New()
	if r, _, err := foreign.ReadItem(call.Format, call.Model, l.read(item)); err == nil {
		for _, part := range r.Parts {
			h.Write(part.Key[:])
		}
	}
	return [16]byte(h.Sum(nil))
}

// opening identifies a call's first item that holds no instructions.
func (l *callLog) opening(call *Call) (key [16]byte) {
	_, items := call.History.cut(0)
	for _, item := range items {
		if !foreign.MayLead(call.Format, l.read(item.Item)) {
			return l.says(call, item.Item)
		}
	}
	return key
}

// group makes a conversation of the calls that open alike. One that begins after another of the same
// instructions has ended goes on from that, as it does after a compaction. The longest comes first.
func (l *callLog) group() []*Conversation {
	type key struct {
		thread       string
		opening      [16]byte
		instructions *Text
	}
	keys, lastOf := make([]key, len(l.calls)), map[key]int{}
	for i, call := range l.calls {
		keys[i] = key{thread: call.thread, opening: l.opening(call.Call)}
		lastOf[keys[i]] = i
	}
	found, ends := map[key]*Conversation{}, map[*Conversation]int{}
	for i, call := range l.calls {
		agent := key{thread: call.thread, instructions: call.instructions}
		c := found[keys[i]]
		if earlier := found[agent]; c == nil && earlier != nil && ends[earlier] < i {
			c = earlier
		} else if c == nil {
			c = l.begin(call, keys[i].opening)
		}
		found[keys[i]], found[agent], ends[c], call.After = c, c, max(ends[c], lastOf[keys[i]]), c.last()
		if l.addCall(c, call.Call); l.err != nil {
			break
		}
	}
	slices.SortStableFunc(l.Conversations, func(a, b *Conversation) int { return len(b.Calls) - len(a.Calls) })
	return l.Conversations
}

func (l *callLog) begin(call *logged, opening [16]byte) *Conversation {
	c := l.addConversation(fmt.Sprintf("%s %d %x %x", call.thread, call.At, opening, sha256.Sum256(l.Bytes(call.instructions))))
	_, items := call.History.cut(0)
	for _, item := range items[:min(len(items), 20)] {
		if r, _, err := foreign.ReadItem(call.Format, call.Model, l.read(item.Item)); err == nil && len(r.Parts) > 0 {
			for _, part := range r.Parts[1:] {
				if part.Card.Type == session.User {
					c.typed(part.Card.Content)
				}
			}
		}
	}
	return c
}
