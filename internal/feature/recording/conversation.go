package recording

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"
	"github.com/tidwall/gjson"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/session"
)

// conversation is one line of the agent's calls, and the session that holds it.
type conversation struct {
	sessionID string
	// written is how long the log is when nobody but the recorder has added to it.
	written atomic.Int64

	// The recorder's lock guards these, by which a call is matched to it.
	thread string
	side   bool
	// history is what the agent holds, of which the last request was the first asked.
	history []foreign.Key
	asked   int
	// replied holds the parts of its replies, and bases the request that each answered, by the reply's id.
	replied      map[foreign.Key]bool
	bases        map[string]int64
	instructions [sha256.Size]byte
	hasTools     bool
	calls        int
	busy         *exchange

	// The rest belongs to the exchange that it is busy with.
	open     *engine.Session
	branchID string
	keys     map[string]foreign.Key
	// after finds the card that has followed another before, so that a history which comes back adds no cards.
	after map[link]string
	// changed is set once the upstream has been sent anything but the agent's own bytes.
	changed bool
	// diverged is set once the provider has seen or written other cards than the agent holds.
	diverged bool
}

type link struct {
	cardID string
	next   foreign.Key
}

func newConversation(sessionID string, seq int64) *conversation {
	c := &conversation{sessionID: sessionID, replied: map[foreign.Key]bool{}, bases: map[string]int64{}, keys: map[string]foreign.Key{}, after: map[link]string{}}
	c.written.Store(seq)
	return c
}

func (c *conversation) learn(previous string, ids []string, parts []foreign.Part) {
	for i, id := range ids {
		c.keys[id], c.after[link{previous, parts[i].Key}], previous = parts[i].Key, id, id
	}
}

// place gives a card for each part of a request: one that the agent held, in order, or one that it held earlier, or a new one.
func (c *conversation) place(s *session.Session, old, remote []string, parts []foreign.Part) (ids []string, added []session.Card) {
	ids = slices.Grow(slices.Clone(remote), len(parts))
	at := 0 // where in old the next may be found
	for len(remote) == 0 && at < min(len(old), len(parts)) && c.keys[old[at]] == parts[at].Key {
		ids, at = append(ids, old[at]), at+1
	}
	if len(remote) > 0 {
		old = nil
	}
	used, open := setOf(ids), openCalls(s.Lookup(ids))
	for _, part := range parts[at:] {
		previous := ""
		if len(ids) > 0 {
			previous = ids[len(ids)-1]
		}
		id := c.after[link{previous, part.Key}]
		if i := slices.IndexFunc(old[at:], func(id string) bool { return c.keys[id] == part.Key || c.isRewritten(s, id, part) }); i >= 0 {
			id, at = old[at+i], at+i+1
		}
		card := s.Cards[id]
		if card == nil || used[id] || !s.Active.Has(id) {
			card = &kit.Cards([]foreign.Part{part}, session.Metadata{}, open)[0]
			NoteEdit(card, open)
			added = append(added, *card)
		}
		c.learn(previous, []string{card.ID}, []foreign.Part{part})
		ids, used[card.ID], open = append(ids, card.ID), true, openCalls(append(open, card))
	}
	return ids[len(remote):], added
}

// isRewritten reports a result that the person has changed, and that the agent now sends in other words, as when it trims old ones.
func (c *conversation) isRewritten(s *session.Session, id string, part foreign.Part) bool {
	old, now := s.Cards[id], &part.Card
	return c.changed && now.Type == session.ToolResult && old.Type == now.Type && now.Metadata.CallID != "" && old.Metadata.CallID == now.Metadata.CallID &&
		!slices.Contains(s.Active.Context, id)
}

// openCalls gives the calls that have no result among the cards.
func openCalls(cards []*session.Card) (open []*session.Card) {
	for _, c := range cards {
		switch c.Type {
		case session.ToolCall:
			open = append(open, c)
		case session.ToolResult:
			open = slices.DeleteFunc(open, func(call *session.Card) bool { return call.Metadata.PairID == c.Metadata.PairID })
		}
	}
	return open
}

// editTools are those with which the known agents change a file.
var editTools = []string{"edit", "multiedit", "write", "notebookedit", "write_file", "edit_file", "replace", "apply_patch", "patch"}

// NoteEdit gives a result the fact that its call changed a file, so that the trace does not take a later repeat for a loop.
func NoteEdit(result *session.Card, open []*session.Card) {
	meta := &result.Metadata
	i := slices.IndexFunc(open, func(call *session.Card) bool { return call.Metadata.PairID == meta.PairID })
	if result.Type != session.ToolResult || i < 0 || meta.IsError || !slices.Contains(editTools, strings.ToLower(meta.ToolName)) {
		return
	}
	args := gjson.GetMany(open[i].Content, "file_path", "filePath", "path")
	if path := strings.Clone(cmp.Or(args[0].Str, args[1].Str, args[2].Str)); path != "" {
		meta.Facts = &session.Facts{Changed: []string{path}}
	} else {
		meta.Facts = &session.Facts{MayHaveChanged: true}
	}
}

// HistoryNote says what the agent did to its history, if it did more than add to it.
func HistoryNote(old, next []string, added int, summarised bool) string {
	same, is := 0, setOf(next)
	for same < min(len(old), len(next)) && old[same] == next[same] {
		same++
	}
	gone := len(slices.DeleteFunc(slices.Clone(old), func(id string) bool { return is[id] }))
	cards := english.Plural(gone, "card", "")
	switch {
	case same == len(old):
		return ""
	case gone == 0:
		return "The agent put new cards among its earlier ones."
	case summarised:
		return session.CompactedNote + " its history, with a summary in place of " + cards + "."
	case same > 0 && same+gone == len(old):
		return "The agent went back, and dropped its last " + cards + "."
	case added == 0:
		return "The agent dropped " + cards + " from its history."
	}
	return "The agent replaced " + cards + " of its history."
}
