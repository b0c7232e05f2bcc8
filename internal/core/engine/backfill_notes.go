package engine

import (
	"encoding/json"
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// GrowingNotes writes the notes of a series of bases, each at the cost of what it adds to the one before. They serve the base's own step too.
type GrowingNotes struct {
	// Mark is how far they have been written. Setting it to an earlier one takes back what has come since.
	Mark NotesMark

	// kept is what the latest stored notes share with these, and stored where their lists ended.
	kept, stored NotesMark
	// cards and spans are what has been added to kept.
	cards, spans []byte
	rest         string
	restAt       int
}

// NotesMark is a place in GrowingNotes.
type NotesMark struct{ cards, spans, spanEnd int }

const (
	cardsStart = `{"cards":[`
	spansStart = `],"spans":[`
)

func (g *GrowingNotes) settle() {
	g.kept.cards, g.kept.spans = min(g.kept.cards, g.Mark.cards), min(g.kept.spans, g.Mark.spans)
	g.cards, g.spans = g.cards[:g.Mark.cards-g.kept.cards], g.spans[:g.Mark.spans-g.kept.spans]
}

// Add notes the next cards of the request, and where in it they lie.
func (g *GrowingNotes) Add(cardIDs []string, spans []model.Span) {
	g.settle()
	var cards model.Body
	for _, id := range cardIDs {
		cards.Raw(",").Quote(id)
	}
	text, end := g.listed(spans)
	g.cards, g.spans = append(g.cards, cards.Bytes()[min(len(cardIDs), max(0, 1-g.Mark.cards)):]...), append(g.spans, text...)
	g.Mark = NotesMark{g.kept.cards + len(g.cards), g.kept.spans + len(g.spans), end}
}

// listed gives spans as they go on from Mark.
func (g *GrowingNotes) listed(spans []model.Span) (text []byte, end int) {
	var list model.Body
	end = writeSpans(list.Raw("["), spans, g.Mark.spanEnd)
	if text = list.Bytes()[1:]; len(text) > 0 && g.Mark.spans > 0 {
		text = slices.Insert(text, 0, ',')
	}
	return text, end
}

// Store gives the notes as pieces of the ones that it gave last. closing are the spans that follow the cards', and n has no CardIDs.
func (g *GrowingNotes) Store(n BaseNotes, closing []model.Span) []session.Piece {
	g.settle()
	n.Endpoint.Headers = list(n.Endpoint.Headers)
	rest, _ := json.Marshal(struct { // strings always encode
		BaseNotes
		Repairs model.Repairs `json:"repairs,omitempty"`
	}{n, n.Repairs()})
	spans, _ := g.listed(closing)
	var pieces session.Pieces
	pieces.Write(cardsStart)
	pieces.Copy(len(cardsStart), g.kept.cards)
	pieces.Write(string(g.cards) + spansStart)
	pieces.Copy(len(cardsStart)+g.stored.cards+len(spansStart), g.kept.spans)
	pieces.Write(string(g.spans))
	at := len(cardsStart) + g.Mark.cards + len(spansStart) + g.Mark.spans
	now := string(spans) + "]," + string(rest[1:])
	pieces.Differ(g.restAt, []byte(g.rest), []byte(now))
	g.kept, g.stored, g.cards, g.spans, g.rest, g.restAt = g.Mark, g.Mark, nil, nil, now, at
	return pieces
}
