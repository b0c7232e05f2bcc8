package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/session"
)

// Claude refuses a thinking block unless all that came before it is unchanged,
// its own reply is whole, and the blocks sent form an unbroken run. A seal
// records the three as Prefix, ID and After, so that they can be checked here
// before anything is sent.

// Chain follows a request for Claude as it is written, in any format.
type Chain struct {
	// The memo's links cover tools, instructions and messages, less thinking and cache markers.
	memos memos
	// parted is set from the first link that the earlier request did not have.
	parted bool
	// last names the latest thinking block that was sent.
	last string
}

// link is one block. If a digest was taken after it, state is the hash up to there.
type link struct {
	role   string
	fields []byte
	state  hash.Hash
}

// NewChain starts on a fitted request.
func NewChain(r Request) *Chain { return &Chain{memos: r.memos} }

// Binding is the Rendered.Binding of the request so far.
func (c *Chain) Binding() session.Seal { return session.Seal{Prefix: c.prefix(), After: c.last} }

// Bind adds one block of the request that is not thinking. It keeps fields.
func (c *Chain) Bind(role string, fields []byte) {
	next, at, earlier := link{role: role, fields: fields}, len(c.memos.now.links), c.memos.earlier.links
	if c.parted = c.parted || at >= len(earlier) || earlier[at].role != role || !bytes.Equal(earlier[at].fields, fields); !c.parted {
		next.state = earlier[at].state
	}
	c.memos.now.links = append(c.memos.now.links, next)
}

// prefix hashes only the links since the last digest, in this request or the earlier one.
func (c *Chain) prefix() string {
	links := c.memos.now.links
	from := len(links)
	for from > 0 && links[from-1].state == nil {
		from--
	}
	h := sha256.New()
	if from > 0 {
		h = session.CopyHash(links[from-1].state)
	}
	for _, l := range links[from:] {
		h.Write(fmt.Appendf(nil, "%s %d ", l.role, len(l.fields)))
		h.Write(l.fields)
	}
	if from < len(links) {
		links[len(links)-1].state = h
	}
	return short(h.Sum(nil))
}

func short(sum []byte) string { return hex.EncodeToString(sum[:12]) }

func blockName(s *session.Seal) string {
	sum := sha256.Sum256([]byte(s.Signature))
	return short(sum[:])
}

// Admit decides whether a message's thinking may go back, which is all or
// none. It looks only backwards: a block once left out stays out as the
// conversation grows, and thinking that came after that is kept.
func (c *Chain) Admit(m Message, repairs *Repairs) bool {
	thinking := m.Only(PartReasoning)
	if len(thinking) == 0 {
		return false
	}
	turn, first := Fingerprint(m.Parts), thinking[0].Seal
	var kind, why string
	switch {
	case slices.ContainsFunc(thinking, func(p Part) bool { return p.Altered || p.Seal.ID != turn }):
		kind, why = RepairAlteredReasoning, "Claude seals (signs) its reasoning together with the rest of the same reply. That reply has changed, so the reasoning was left out."
	case first.Prefix != c.prefix():
		kind, why = RepairStaleReasoning, "Claude seals (signs) its reasoning to everything that came before it. The instructions, the tools or an earlier card have changed since, so the reasoning was left out."
	case c.last != "" && first.After != c.last:
		kind, why = RepairStaleReasoning, "Claude takes its reasoning back only as an unbroken chain. The reasoning just before this is not what it was, so this was left out."
	default:
		c.last = blockName(thinking[len(thinking)-1].Seal)
		return true
	}
	for _, p := range thinking {
		repairs.Note(p, kind, why)
	}
	return false
}

// Fingerprint identifies a reply by what the API would compare.
func Fingerprint(parts []Part) string {
	h := sha256.New()
	for _, p := range parts {
		fields := []string{string(p.Kind), p.Text}
		switch {
		case p.Kind == PartCall:
			fields = []string{string(p.Kind), plainjson.Canonical(p.Text), p.CallID, p.ToolName}
		case p.Kind == PartReasoning && p.Seal != nil:
			fields = append(fields, p.Seal.Signature)
		}
		for _, f := range fields {
			fmt.Fprintf(h, "%d %s", len(f), f)
		}
	}
	return short(h.Sum(nil))
}

// Seal completes the seals of a reply that arrived whole. Those of a broken
// reply keep an empty ID, so that its thinking is never sent back as thinking.
func (d *Draft) Seal(binding session.Seal) {
	parts := d.Reply(true).Parts
	turn, after := Fingerprint(parts), binding.After
	for _, p := range parts {
		if s := p.Seal; s != nil && s.Signature != "" {
			s.ID, s.Prefix, s.After = turn, binding.Prefix, after
			after = blockName(s)
		}
	}
}
