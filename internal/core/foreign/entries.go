package foreign

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// entry is a card on its way into a request, or text that a repair supplied.
type entry struct {
	block
	// card is nil, and source empty, for what a repair supplied.
	card   *session.Card
	source string
	// part is -1 unless it is sent in the shape of a part.
	part int
	// text is its words, arguments or output. edited says that those are not its block's.
	text   string
	edited bool
	// mate is a call's result, or a result's call.
	mate *entry
	// files are those that stay inside a result.
	files []*entry
	// sealed says that its reply is whole, so that its ids and signatures go back. unsealed says that its block must lose them.
	sealed, unsealed bool
	// standIn asks for Gemini's placeholder of a signature.
	standIn bool
	// marker is a cache marker that it takes over.
	marker string
}

func supplied(side, text string) *entry {
	return &entry{block: block{side: side, message: -1, at: -1, turn: -1}, part: -1, text: text, edited: true}
}

// becomeText makes it plain words of no message.
func (e *entry) becomeText(side, text string) {
	card, source := e.card, e.source
	*e = *supplied(side, text)
	e.card, e.source = card, source
}

// follows reports whether the agent itself sent e straight after previous.
func (e *entry) follows(previous *entry) bool {
	return previous != nil && previous.part >= 0 && e.part == previous.next
}

func (w *rewriter) note(e *entry, kind, message string) {
	w.repairs.Note(model.Part{CardID: e.source}, kind, message)
}

// differs tells an edit from what a client does to a block when it echoes it, and from a file that was read for its card.
func differs(card, part *session.Card, kind blockKind) bool {
	switch {
	case card.Content == part.Content:
		return false
	case kind == callBlock:
		return !sameJSON(card.Content, part.Content)
	case card.Metadata.EditOf != "":
		return true
	case kind == fileBlock || kind == unknownBlock:
		return false
	}
	return strings.TrimSpace(card.Content) != strings.TrimSpace(part.Content)
}

// entries gives each item the shape of its part where it can keep that, and otherwise one of its own.
func (w *rewriter) entries() []*entry {
	all, sent := make([]*entry, 0, len(w.change.Items)), make([]*entry, len(w.Parts))
	w.asItCame = len(w.change.Items) == len(w.Parts) && !w.detaches() && !w.change.Rebuilt
	for i, item := range w.change.Items {
		e := &entry{card: item.Card, source: item.Card.ID, part: item.Part, text: item.Card.Content}
		if p := item.Part; p >= 0 && p < len(sent) && sent[p] == nil && w.Parts[p].Card.Type == e.card.Type {
			e.block, sent[p] = w.blocks[p], e
			e.edited = differs(e.card, &w.Parts[p].Card, e.kind)
		} else {
			w.shape(e)
		}
		w.asItCame = w.asItCame && e.part == i && !e.edited
		if e.edited && !w.fitEdit(e) {
			continue
		}
		if n := len(all); e.place == inResult && n > 0 && all[n-1].part == e.pair {
			all[n-1].files = append(all[n-1].files, e)
		} else if all = append(all, e); e.place == inResult {
			e.place, e.message, e.at = inContent, -1, -1
		}
	}
	return all
}

// shape makes an entry of a card that is no part of the request.
func (w *rewriter) shape(e *entry) {
	c := e.card
	e.becomeText(userSide, prompt.Text(c))
	switch c.Type {
	case session.Assistant:
		e.side = agentSide
	case session.Reasoning:
		e.kind, e.side = thoughtBlock, agentSide
	case session.ToolCall:
		e.kind, e.side, e.id, e.name = callBlock, agentSide, c.Metadata.CallID, c.Metadata.ToolName
		switch w.Format {
		case Responses:
			e.place = asMessage
		case Chat:
			e.place = inCalls
		}
	case session.ToolResult:
		e.kind, e.text = resultBlock, c.Content
	case session.Document:
		if c.Metadata.Image != nil && c.Picture != nil {
			e.kind, e.jsonObject, e.edited = fileBlock, objectOf(w.pictureBlock(c).text), false
		}
	}
}

// fitEdit reports whether anything is left to send of a card that is edited or new.
func (w *rewriter) fitEdit(e *entry) bool {
	switch sealed := e.kind == thoughtBlock && e.part < 0 && e.card.Metadata.Seal != nil; {
	case e.kind == callBlock, e.kind == resultBlock, sealed:
	case prompt.Blank(e.card.Content):
		w.note(e, "empty_card", "A card has no text, and empty text is refused, so it was left out.")
		return false
	case e.kind == thoughtBlock:
		w.note(e, model.RepairReasoningAsText, "This reasoning does not carry the model's seal (its signature), as happens when it is edited or cut short. It was sent as ordinary text, with a label.")
		e.becomeText(agentSide, "[Earlier reasoning]\n"+e.text)
	case e.kind == fileBlock:
		e.becomeText(userSide, prompt.Text(e.card))
	case e.kind != unknownBlock:
	case prompt.IsObject(e.text) && objectOf(strings.TrimSpace(e.text)).str("type") == e.str("type"):
		e.jsonObject = objectOf(objectOf(strings.TrimSpace(e.text)).with(setting{cacheControl, verbatim(e.get(cacheControl).Raw)}).text)
	default:
		w.unknownAsText(e)
	}
	return true
}

func (w *rewriter) unknownAsText(e *entry) {
	w.note(e, "unknown_part", "Glassbox does not understand this part, and it was changed or parted from what it belongs with, so it was sent as ordinary text.")
	side := e.side
	if side == systemSide {
		side = userSide
	}
	e.becomeText(side, e.text)
}

// untie sends as text the unknown blocks that share an id, such as a provider's own call and its result, unless all are there and in order.
func (w *rewriter) untie(all []*entry) {
	missing, broken, latest := map[string]int{}, map[string]bool{}, map[string]int{}
	for _, b := range w.blocks {
		if b.kind == unknownBlock && b.id != "" {
			missing[b.id]++
		}
	}
	turn := 0
	for i, e := range all {
		if e.side != agentSide {
			turn = i
		}
		if e.kind != unknownBlock || e.id == "" {
			continue
		}
		if at, seen := latest[e.id]; seen && (all[at].part > e.part || all[at].message == e.message && e.side == agentSide && at < turn) {
			broken[e.id] = true
		}
		latest[e.id] = i
		missing[e.id]--
	}
	for _, e := range all {
		if e.kind == unknownBlock && (missing[e.id] > 0 || broken[e.id]) {
			w.unknownAsText(e)
		}
	}
}

// pair gives each call its result: the one that it had in the request, or else the first that names it.
func (w *rewriter) pair(all []*entry) {
	parts, named := map[int]*entry{}, map[string]*entry{}
	for _, e := range all {
		if e.kind == callBlock && e.part >= 0 {
			parts[e.part] = e
		}
	}
	for _, e := range all {
		if call := parts[e.pair]; e.kind == resultBlock && e.part >= 0 && call != nil {
			e.mate, call.mate = call, e
		}
	}
	key := func(e *entry) string { return cmp.Or(e.card.Metadata.PairID, e.card.Metadata.CallID) }
	for _, e := range all {
		if e.kind == callBlock && e.mate == nil && key(e) != "" && named[key(e)] == nil {
			named[key(e)] = e
		}
	}
	for _, e := range all {
		if call := named[key(e)]; e.kind == resultBlock && e.mate == nil && call != nil && call.mate == nil {
			e.mate, call.mate = call, e
		}
	}
}

var plainName = lazy.Regexp(`^[a-zA-Z0-9_-]{1,64}$`)

// fitCalls makes text of calls where there are no tools and of results that have no call, and gives new calls ids and names that are taken.
func (w *rewriter) fitCalls(all []*entry) (fitted []*entry) {
	used, known := map[string]bool{}, map[string]bool{}
	for _, e := range all {
		if e.kind == callBlock && e.part >= 0 {
			used[e.id], known[e.name] = true, true
		}
	}
	toolless := func(call *entry) bool {
		return len(w.offered) == 0 && (w.Format == Messages || w.Format == Chat) && (len(w.Tools) > 0 || call.part < 0 || w.change.Rebuilt)
	}
	const noTools = "No tools are switched on, and providers may refuse tool calls without them. Earlier tool calls and results were sent as ordinary text, with a label."
	for _, e := range all {
		if e.kind != resultBlock {
			fitted = append(fitted, e)
			continue
		}
		files := e.files
		switch {
		case e.mate != nil && toolless(e.mate):
			w.note(e, model.RepairToolsAsText, noTools)
			e.becomeText(userSide, fmt.Sprintf("[The tool %s answered]\n%s", e.mate.name, e.text))
		case e.mate == nil && (e.part < 0 || e.pair >= 0 || w.detaches() || w.change.Rebuilt):
			w.note(e, "orphan_result", "A tool result has no call of its own in context, so it was sent as ordinary text with a label.")
			e.becomeText(userSide, prompt.Text(e.card))
		default:
			files = nil
		}
		for _, file := range files {
			file.place, file.message, file.at = inContent, -1, -1
		}
		fitted = append(append(fitted, e), files...)
	}
	for _, e := range fitted {
		switch _, offered := w.offered[e.name]; {
		case e.kind != callBlock:
		case toolless(e):
			w.note(e, model.RepairToolsAsText, noTools)
			e.becomeText(agentSide, fmt.Sprintf("[Called the tool %s with %s]", e.name, e.text))
		case e.part < 0:
			if !offered && !known[e.name] && !plainName().MatchString(e.name) {
				w.note(e, model.RepairToolName, "This call names its tool in a way that providers refuse, so it was sent under another name.")
				e.name = "unnamed"
			}
			for (e.id != "" || w.Format != Gemini) && (used[e.id] || len(e.id) > 40 || !plainName().MatchString(e.id)) {
				sum := sha256.Sum256([]byte(e.id + e.source))
				e.id = hex.EncodeToString(sum[:])[:9] // nine letters and digits suit every provider
			}
			if used[e.id] = true; e.id != e.card.Metadata.CallID {
				w.note(e, model.RepairCallID, "A tool call has no id, or one that this provider may refuse. It and its result were sent with a new id.")
			}
		}
	}
	return fitted
}
