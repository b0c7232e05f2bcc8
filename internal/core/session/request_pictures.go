package session

import (
	"encoding/base64"
	"strings"
)

// Pictures gives the file of a card by its id, or nil.
type Pictures func(cardID string) []byte

// PictureOf is a session's Pictures.
func (s *Session) PictureOf(cardID string) []byte {
	if c := s.Cards[cardID]; c != nil {
		return c.Picture
	}
	return nil
}

// PicturesIn gives the picture cards that an event adds, with their files.
func PicturesIn(body Body) (cards []*Card) {
	var shown []ShownPicture
	switch e := body.(type) {
	case *CardAdded:
		shown = []ShownPicture{{e.Card, e.Picture}}
	case *ToolFinished:
		shown = e.Pictures
	}
	for _, p := range shown {
		if p.Card.Picture = p.File; p.File != nil {
			cards = append(cards, &p.Card)
		}
	}
	return cards
}

// probe is how many bytes from the middle of a picture are looked for. Base64 spells three at a time.
const probe = 96

// ReferTo replaces the new text that spells one of these cards' pictures with a reference to the card.
// So a picture is stored once, however often it leaves the context and comes back.
func (r *StoredRequest) ReferTo(cards []*Card) {
	var pieces []Piece
	for _, p := range r.Body {
		pieces = refer(pieces, p, cards)
	}
	r.Body = pieces
}

func refer(pieces []Piece, p Piece, cards []*Card) []Piece {
	if len(p.Text) < 8*probe {
		return append(pieces, p)
	}
	for i, c := range cards {
		if len(c.Picture) < 4*probe {
			continue
		}
		middle := len(c.Picture) / 6 * 3
		at := strings.Index(p.Text, base64.StdEncoding.EncodeToString(c.Picture[middle:middle+probe]))
		if at < 0 {
			continue
		}
		// The text may lack the picture's ends, where those are the same as another's.
		spelled, from := base64.StdEncoding.AppendEncode(nil, c.Picture), middle/3*4
		start, end := at, at
		for ; end < len(p.Text) && from+end-at < len(spelled) && p.Text[end] == spelled[from+end-at]; end++ {
		}
		for ; start > 0 && from > 0 && p.Text[start-1] == spelled[from-1]; start, from = start-1, from-1 {
		}
		if end-start < len(spelled)/2 {
			continue // another picture, with a stretch in common
		}
		// Each text is copied, or it would keep the picture's in memory.
		if start > 0 {
			pieces = refer(pieces, Piece{Text: strings.Clone(p.Text[:start])}, cards[i:])
		}
		pieces = append(pieces, Piece{Picture: c.ID, From: from, Len: end - start})
		if end < len(p.Text) {
			pieces = refer(pieces, Piece{Text: strings.Clone(p.Text[end:])}, cards[i:])
		}
		return pieces
	}
	return append(pieces, p)
}

// spell gives size characters of a file's base64, from a place in that.
func spell(file []byte, from, size int) (part []byte, ok bool) {
	if from < 0 || size < 0 || from > base64.StdEncoding.EncodedLen(len(file))-size {
		return nil, false
	}
	whole := base64.StdEncoding.AppendEncode(nil, file[min(from/4*3, len(file)):min((from+size+3)/4*3, len(file))])
	return whole[from%4:][:size], true
}
