package session

import (
	"bytes"
	"unicode/utf8"
)

// Piece is new Text, or else Len bytes of a base starting at From.
type Piece struct {
	Text string `json:"text,omitempty"`
	From int    `json:"from,omitempty"`
	Len  int    `json:"len,omitempty"`
	// Picture, if set, is a card whose file, in base64, stands in for the base.
	Picture string `json:"picture,omitempty"`
}

const (
	// minAnchor is the shortest string worth looking up, and minCopy the
	// shortest match that is smaller as a Piece than as text.
	minAnchor = 8
	minCopy   = 40
)

// diff describes next as pieces of base. Both are UTF-8 JSON, so it anchors on
// the text between quotation marks and grows each match both ways. Unlike a
// line diff, that finds cards that moved, in linear time.
func diff(base, next []byte) []Piece {
	var pieces []Piece
	done := 0
	// tryCopy grows the match of base[from:] with next[at:], and keeps it if long enough.
	tryCopy := func(from, at int) {
		start, end := at, at+commonPrefix(base[from:], next[at:])
		for start > done && from > 0 && base[from-1] == next[start-1] {
			start, from = start-1, from-1
		}
		// Text is stored as a JSON string, so it must hold whole characters.
		for start < end && !utf8.RuneStart(next[start]) {
			start, from = start+1, from+1
		}
		for end > start && end < len(next) && !utf8.RuneStart(next[end]) {
			end--
		}
		if end-start < minCopy {
			return
		}
		if start > done {
			pieces = append(pieces, Piece{Text: string(next[done:start])})
		}
		pieces, done = append(pieces, Piece{From: from, Len: end - start}), end
	}

	tryCopy(0, 0)
	anchors := map[string]int{}
	for at := done; at < len(base); {
		anchor := untilQuote(base[at:])
		if len(anchor) >= minAnchor {
			if _, seen := anchors[string(anchor)]; !seen {
				anchors[string(anchor)] = at
			}
		}
		at += len(anchor) + 1
	}
	for at := done; at < len(next); {
		anchor := untilQuote(next[at:])
		if from, ok := anchors[string(anchor)]; ok {
			tryCopy(from, at)
		}
		at = max(at+len(anchor)+1, done)
	}
	if done < len(next) {
		pieces = append(pieces, Piece{Text: string(next[done:])})
	}
	return pieces
}

func untilQuote(b []byte) []byte {
	before, _, _ := bytes.Cut(b, []byte{'"'})
	return before
}

func commonPrefix(a, b []byte) int {
	const block = 256
	n, limit := 0, min(len(a), len(b))
	for n+block <= limit && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

// patch appends what the pieces describe to out.
func patch(out, base []byte, pieces []Piece, pictures Pictures) (patched []byte, ok bool) {
	for _, p := range pieces {
		if p.Picture != "" {
			part, ok := spell(pictures(p.Picture), p.From, p.Len)
			if out = append(append(out, p.Text...), part...); !ok {
				return nil, false
			}
			continue
		}
		if p.From < 0 || p.Len < 0 || p.From > len(base)-p.Len {
			return nil, false
		}
		out = append(append(out, p.Text...), base[p.From:p.From+p.Len]...)
	}
	return out, true
}

// Pieces describes a text as it is put together.
type Pieces []Piece

// Write adds new text.
func (p *Pieces) Write(text string) {
	if text != "" {
		*p = append(*p, Piece{Text: text})
	}
}

// Copy adds size bytes of the base.
func (p *Pieces) Copy(from, size int) {
	if n := len(*p); n > 0 && (*p)[n-1].Len > 0 && (*p)[n-1].From+(*p)[n-1].Len == from {
		(*p)[n-1].Len += size
	} else if size > 0 {
		*p = append(*p, Piece{From: from, Len: size})
	}
}

// Differ adds next, as its difference from the old text that stands at that place in the base.
func (p *Pieces) Differ(at int, old, next []byte) {
	for _, piece := range diff(old, next) {
		p.Write(piece.Text)
		p.Copy(at+piece.From, piece.Len)
	}
}
