package model

import (
	"encoding/json"
	"slices"
	"strings"

	"glassbox/internal/core/session"
)

// Draft is a reply that is still arriving. A Decoder fills it in, and it tells
// the caller of Stream about new words.
type Draft struct {
	FinishReason string
	Truncated    bool
	// Usage is replaced, never added to, since providers report running totals.
	Usage *session.Usage

	blocks []*Block
	emit   func(Delta)
	spoke  bool
	// heard counts the pieces that have added to it.
	heard  int
	weighs bool
	tokens []session.Token
	// refusal and content are nil until Refuse and Content are called.
	refusal *refusal
	content *Content
}

// Block is one part of a Draft. Its Text is set only in the reply.
type Block struct {
	Part
	draft *Draft
	words strings.Builder
}

// NewDraft starts a reply whose news goes to emit.
func NewDraft(emit func(Delta)) *Draft { return &Draft{emit: emit} }

// Open adds a block. Several may be written to at once.
func (d *Draft) Open(p Part) *Block {
	b := &Block{Part: p, draft: d}
	d.blocks, d.heard = append(d.blocks, b), d.heard+1
	d.spoke = d.spoke || p.Kind == PartCall
	return b
}

// OpenReasoning adds reasoning ahead of all text and calls, for a format that
// keeps it in a field of its own and may send it last.
func (d *Draft) OpenReasoning(seal *session.Seal) *Block {
	b := &Block{Part: Part{Kind: PartReasoning, Seal: seal}, draft: d}
	at := slices.IndexFunc(d.blocks, func(b *Block) bool { return b.Kind != PartReasoning })
	if at < 0 {
		at = len(d.blocks)
	}
	d.blocks = slices.Insert(d.blocks, at, b)
	return b
}

// Write adds words, or a fragment of a call's arguments.
func (b *Block) Write(text string) {
	if text == "" {
		return
	}
	b.words.WriteString(text)
	b.draft.spoke, b.draft.heard = true, b.draft.heard+1
	switch b.Kind {
	case PartText:
		b.draft.emit(Delta{Kind: DeltaText, Text: text})
	case PartReasoning:
		b.draft.emit(Delta{Kind: DeltaReasoning, Text: text})
	}
}

// Kept returns the blocks that make the reply, with their Text set. Blank ones
// are dropped, since no provider takes them back. A call with no arguments
// gets "{}" only when the reply is whole: otherwise they may simply not have
// arrived, and running it would do something that the model never asked for.
func (d *Draft) Kept(ended bool) []*Block {
	d.content.flush()
	var kept []*Block
	for _, b := range d.blocks {
		b.Text = b.words.String()
		switch {
		case !Blank(b.Text), b.Kind != PartCall && b.Seal != nil && b.Seal.Signature != "":
		case b.Kind == PartCall && ended && !d.Truncated:
			b.Text = "{}"
		default:
			continue
		}
		kept = append(kept, b)
	}
	return kept
}

// Reply returns what has arrived. ended says that the stream reached its last event.
func (d *Draft) Reply(ended bool) Reply {
	reply := Reply{FinishReason: d.FinishReason, Truncated: d.Truncated, Usage: d.Usage}
	for _, b := range d.Kept(ended) {
		reply.Parts = append(reply.Parts, b.Part)
	}
	reply.Tokens = d.content.answerOf(d.tokens)
	return reply
}

// Arguments reads a call's arguments, which some servers send as a string
// holding JSON and others as the JSON itself.
func Arguments(raw json.RawMessage) string {
	var text string
	if len(raw) == 0 || json.Unmarshal(raw, &text) == nil {
		return text
	}
	return string(raw)
}
