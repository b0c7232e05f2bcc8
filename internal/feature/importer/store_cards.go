package importer

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/importer/transcript"
	"glassbox/internal/feature/recording"
)

// mostOpen bounds the calls that wait for a result.
const mostOpen = 256

// cardKey is equal for a card and its echo in a later request.
type cardKey [16]byte

func keyOf(c *session.Card) cardKey {
	text, m := strings.TrimSpace(c.Content), c.Metadata
	if c.Type == session.ToolCall {
		text, m.PairID = plainjson.Canonical(text), ""
	}
	h := sha256.New()
	fmt.Fprintf(h, "%s %q %q %s %d %s", c.Type, m.ToolName, m.CallID, m.PairID, len(text), text)
	h.Write(c.Picture)
	return cardKey(h.Sum(nil))
}

// placing keeps the context equal to the latest request's history.
type placing struct {
	keys  map[string]cardKey
	notes engine.GrowingNotes
	head  head
	// items are the history's. places has an entry for the head, and one for each item after those that lead.
	items  []*transcript.History
	places []place

	// The rest is the change under way. spare holds the cards past those kept, and next what follows those now.
	spare   map[cardKey][]string
	next    []string
	inPlace bool
	added   int
}

// head is a request without its cards: what stands around the history, and the items that lead it.
type head struct {
	open, close *transcript.Text
	format      foreign.Format
	leading     int
	// hasItem says that open ends with one.
	hasItem bool
	// setup is whole, and outline as the log's state has it.
	setup, outline session.Setup
	tokens         int
	// closing are the spans in close, from its start.
	closing []model.Span
}

// place is how things stand after an item.
type place struct {
	cards, tokens, end int
	notes              engine.NotesMark
	open               []*session.Card
	effort             string
}

func (p *placing) forgetPlaces() { p.items, p.places = nil, nil }

func (p *placing) here() *place { return &p.places[len(p.places)-1] }

func (p *placing) closingSpans() []model.Span { return shifted(p.head.closing, p.here().end) }

func shifted(spans []model.Span, by int) []model.Span {
	spans = slices.Clone(spans)
	for i := range spans {
		spans[i].Start, spans[i].End = spans[i].Start+by, spans[i].End+by
	}
	return spans
}

// place brings the setup and the context to a call's request, and says what the agent did to its history besides adding to it.
func (w *writer) place(call *transcript.Call) (note string) {
	shared, added := call.History.Since(w.items)
	restarts := len(w.places) == 0 || call.Open != w.head.open || call.Format != w.head.format || shared <= w.head.leading
	if restarts {
		shared, added = call.History.Since(nil)
		w.head.leading = 0
		for w.head.leading < len(added) && foreign.MayLead(call.Format, string(w.Bytes(added[w.head.leading].Item))) {
			w.head.leading++
		}
		w.places, w.notes.Mark = []place{{}}, engine.NotesMark{}
	} else {
		w.places = w.places[:shared-w.head.leading+1]
		w.notes.Mark = w.here().notes
	}
	w.items = append(w.items[:shared], added...)
	kept, context := w.here().cards, w.log.State.Active.Context
	old := slices.Clip(context[kept:])
	w.spare, w.next, w.inPlace, w.added = map[cardKey][]string{}, nil, true, 0
	for _, id := range old {
		w.spare[w.keys[id]] = append(w.spare[w.keys[id]], id)
	}
	if restarts || call.Close != w.head.close {
		w.readHead(call, restarts)
	}
	w.setUp(call, false) // the model comes first, since cards are sized for it
	for _, item := range w.items[max(shared, w.head.leading):] {
		if w.err != nil {
			return ""
		}
		r, at, err := foreign.ReadItem(call.Format, call.Model, string(w.Bytes(item.Item)))
		if w.err = err; err == nil {
			start := w.here().end + len(comma(w.head.hasItem, item))
			w.places = append(w.places, *w.here())
			w.here().end, w.here().effort = start+item.Item.Size, cmp.Or(r.Tuning.Effort, w.here().effort)
			w.placeParts(r.Parts, 1, shifted(w.spansOf(r), start-at), cmp.Or(item.At, w.at))
		}
	}
	if w.setUp(call, true); !slices.Equal(w.log.State.Active.Context[kept:], w.next) {
		// The cards that were added in place have joined old.
		moved := session.ChangeContext(w.log.State.Active.Context[kept:], w.next)
		for i := range moved.Runs {
			if moved.Runs[i].Len > 0 {
				moved.Runs[i].From += kept
			}
		}
		moved.Runs = slices.Insert(moved.Runs, 0, session.Run{Len: kept})
		w.add(moved)
	}
	last := context[max(kept-1, 0):kept]
	return recording.HistoryNote(slices.Concat(last, old), slices.Concat(last, w.next), w.added, call.Compacted)
}

// readHead reads the instructions, tools and settings. With restarts it places them too.
func (w *writer) readHead(call *transcript.Call, restarts bool) {
	text := w.Bytes(call.Open)
	h := head{open: call.Open, close: call.Close, format: call.Format, leading: w.head.leading, hasItem: endsWithItem(text)}
	for _, item := range w.items[:h.leading] {
		text = append(append(text, comma(h.hasItem, item)...), w.Bytes(item.Item)...)
	}
	end := len(text)
	r, err := foreign.Read(call.Format, append(text, w.Bytes(call.Close)...))
	if err != nil {
		w.err = cmp.Or(w.err, err)
		return
	}
	h.setup, h.tokens = kit.SetupOf(r, ""), prompt.TextShape(r.Instructions).Tokens()
	for _, def := range r.Tools {
		h.tokens += prompt.ToolShape(def).Tokens()
	}
	spans := w.spansOf(r)
	before := len(slices.DeleteFunc(slices.Clone(spans), func(s model.Span) bool { return s.Start >= end }))
	h.outline, h.closing = engine.Outline(h.setup), shifted(spans[before:], -end)
	if w.head = h; restarts {
		w.here().end = end
		w.placeParts(r.Parts, 0, spans[:before], w.at)
	}
}

// spansOf says where a request's parts lie, each by its number, and its instructions and tools.
func (w *writer) spansOf(r *foreign.Request) []model.Span {
	change := foreign.Change{Instructions: r.Instructions, Tools: r.Tools, Tuning: r.Tuning}
	for i, part := range r.Parts {
		part.Card.ID = strconv.Itoa(i)
		change.Items = append(change.Items, foreign.Item{Card: &part.Card, Part: i})
	}
	out, err := r.Rewrite(change)
	if err != nil || !bytes.Equal(out.Body, r.Body) {
		return nil
	}
	return slices.DeleteFunc(out.Spans, func(span model.Span) bool { return span.Source == "" })
}

// placeParts finds or makes a card for each of the parts from first on.
func (w *writer) placeParts(parts []foreign.Part, first int, spans []model.Span, at int64) {
	here, ids := w.here(), make([]string, len(parts))
	for i := first; i < len(parts) && w.err == nil; i++ {
		card := kit.Cards(parts[i:i+1], session.Metadata{}, here.open)[0]
		if id := w.takeSpare(card); id != "" {
			card.ID, card.Metadata.PairID = id, w.log.State.Cards[id].Metadata.PairID
			context := w.log.State.Active.Context
			w.inPlace = w.inPlace && here.cards < len(context) && context[here.cards] == id
		} else {
			w.noteFacts(&card, here.open)
			w.inPlace, w.added = w.inPlace && here.cards == len(w.log.State.Active.Context), w.added+1
			w.addCard(card, at, !w.inPlace)
		}
		ids[i], w.next, here.cards, here.tokens = card.ID, append(w.next, card.ID), here.cards+1, here.tokens+card.TokenEstimate
		here.open = openAfter(here.open, card)
	}
	var placed []model.Span
	for _, span := range spans {
		if i, err := strconv.Atoi(span.Source); err == nil {
			span.Source = ids[i]
		}
		if span.Source != "" {
			placed = append(placed, span)
		}
	}
	w.notes.Add(ids[first:], placed)
	here.notes = w.notes.Mark
}

// openAfter gives the calls that have no result. Of long arguments it keeps only the start, which names the file of an edit.
func openAfter(open []*session.Card, c session.Card) []*session.Card {
	switch c.Type {
	case session.ToolCall:
		c.Content, c.Metadata.Seal = strings.Clone(c.Content[:min(len(c.Content), 512)]), nil
		return append(slices.Clip(open[max(len(open)-mostOpen, 0):]), &c)
	case session.ToolResult:
		return slices.DeleteFunc(slices.Clone(open), func(call *session.Card) bool { return call.Metadata.PairID == c.Metadata.PairID })
	}
	return open
}

func (w *writer) takeSpare(card session.Card) (id string) {
	if len(w.spare) == 0 {
		return ""
	}
	key := keyOf(&card)
	if w.spare[key] == nil && card.Type == session.ToolCall { // Gemini's clients give a call its id
		card.Metadata.CallID = ""
		key = keyOf(&card)
	}
	if ids := w.spare[key]; len(ids) > 0 {
		if id, w.spare[key] = ids[0], ids[1:]; len(ids) == 1 {
			delete(w.spare, key)
		}
	}
	return id
}

func (w *writer) noteFacts(result *session.Card, open []*session.Card) {
	if meta := &result.Metadata; result.Type == session.ToolResult {
		meta.IsError = meta.IsError || w.Failed[meta.CallID]
		if recording.NoteEdit(result, open); w.sessions[meta.CallID] != "" {
			meta.Facts = &session.Facts{SessionID: w.sessions[meta.CallID]}
		}
	}
}

func (w *writer) addCard(c session.Card, at int64, offstage bool) {
	c.Timestamp, w.keys[c.ID] = at, keyOf(&c)
	if w.add(kit.Added(c, offstage)); c.Picture != nil {
		w.pictures = append(w.pictures, &c)
	}
}

// setUp gives the branch the head's instructions, tools and settings. Its items may have set another effort, once they are placed.
func (w *writer) setUp(call *transcript.Call, placed bool) {
	now, next := w.log.State.Active.Setup, w.head.setup.Settings
	next.SelectedModel, next.Tuning.Effort = w.describe(call).name, cmp.Or(w.here().effort, next.Tuning.Effort)
	if w.head.outline.Instructions != now.Instructions {
		w.add(&session.InstructionsChanged{Instructions: w.head.setup.Instructions})
	}
	if next.SelectedModel != now.SelectedModel || placed && (!reflect.DeepEqual(next.Tuning, now.Tuning) ||
		!reflect.DeepEqual(w.head.outline.CustomTools, now.CustomTools) || !slices.Equal(next.EnabledTools, now.EnabledTools)) {
		w.add(&session.SettingsChanged{Settings: next})
	}
}
