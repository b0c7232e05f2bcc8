package foreign

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// Claude binds thinking to all that came before it, as model.Chain tells. Here a seal's Prefix
// hashes the request as it was sent, and starts with one of these. Thinking that was made under
// the agent's own request is the agent's affair for as long as nothing before it is changed.
const (
	underOwn    = "own:"
	underChange = "changed:"
)

// Bind notes in a reply's cards the request that their seals are bound to, from its Rendered.Binding,
// and that they belong together. The cards are those of one whole reply, in order.
func Bind(cards []session.Card, rendered model.Rendered) {
	all := make([]*entry, len(cards))
	for i := range cards {
		all[i] = &entry{card: &cards[i]}
	}
	whole := fingerprint(all)
	for i := range cards {
		if cards[i].Metadata.Seal == nil {
			continue
		}
		seal := *cards[i].Metadata.Seal
		if f := Format(seal.Format); f == Responses || f == Gemini {
			seal.Prefix = whole
		} else if cards[i].Type == session.Reasoning && seal.Signature != "" {
			seal.ID, seal.Prefix, seal.After = whole, rendered.Binding.Prefix, rendered.Binding.After
		}
		cards[i].Metadata.Seal = &seal
	}
}

// fingerprint is what our own codecs would make of the same reply.
func fingerprint(reply []*entry) string {
	kinds := map[session.CardType]model.PartKind{session.Reasoning: model.PartReasoning, session.ToolCall: model.PartCall}
	parts := make([]model.Part, len(reply))
	for i, e := range reply {
		c := cmp.Or(e.card, &session.Card{})
		parts[i] = model.Part{Kind: cmp.Or(kinds[c.Type], model.PartText), Text: c.Content, CallID: c.Metadata.CallID, ToolName: c.Metadata.ToolName, Seal: c.Metadata.Seal}
	}
	return model.Fingerprint(parts)
}

// chain follows a request as Claude reads it.
type chain struct {
	hash.Hash
	// last names the latest thinking.
	last string
}

func newChain(modelName string, tools []session.ToolDef, system []string) *chain {
	c := &chain{Hash: sha256.New()}
	c.add(modelName)
	for _, def := range tools {
		c.add(def.Name, def.Description, string(def.Schema))
	}
	c.add(system...)
	return c
}

func (c *chain) add(fields ...string) {
	for _, f := range fields {
		fmt.Fprintf(c, "%d %s", len(f), f)
	}
	fmt.Fprint(c, ";")
}

func (c *chain) addPart(p *Part) { c.add(string(p.Key[:]), fmt.Sprint(len(p.Card.Content))) }

func (c *chain) prefix() string { return hex.EncodeToString(c.Sum(nil)[:12]) }

// think notes thinking that is sent. A gateway also gets its words as a plain member, which counts as any other.
func (c *chain) think(f Format, seal *session.Seal) {
	sum := sha256.Sum256([]byte(seal.Signature))
	if c.last = hex.EncodeToString(sum[:12]); f == Chat {
		c.add(c.last)
	}
}

// ownBindings gives what stands before each of the request's thoughts, and at len(Parts) before its reply.
func (w *rewriter) ownBindings() map[int]session.Seal {
	c, bindings := newChain(w.Model, w.Tools, w.systemTexts()), map[int]session.Seal{}
	for i := range w.Parts {
		if p := &w.Parts[i]; w.blocks[i].kind != thoughtBlock {
			c.addPart(p)
		} else if bindings[i] = (session.Seal{Prefix: c.prefix(), After: c.last}); w.binds(p.Card.Metadata.Seal) {
			c.think(w.Format, p.Card.Metadata.Seal)
		}
	}
	bindings[len(w.Parts)] = session.Seal{Prefix: c.prefix(), After: c.last}
	return bindings
}

// binds reports whether a seal is Claude's, in its own format or behind a gateway.
func (w *rewriter) binds(seal *session.Seal) bool {
	return seal.Signature != "" && (w.Format == Messages || w.Format == Chat && (strings.Contains(w.Model, "claude") || strings.Contains(seal.Kind+seal.Signature, "anthropic")))
}

// seal is the one that it is sent with.
func (w *rewriter) seal(e *entry) *session.Seal {
	if e.part >= 0 {
		return cmp.Or(w.Parts[e.part].Card.Metadata.Seal, &session.Seal{})
	} else if e.card != nil && e.card.Metadata.Seal != nil {
		return e.card.Metadata.Seal
	}
	return &session.Seal{}
}

// fromOtherModel goes by names, of which one may have a date that the other lacks. One that is not known is no other.
func (w *rewriter) fromOtherModel(e *entry) bool {
	seal, asked, maker := w.seal(e), cmp.Or(w.change.Model, w.Model), w.Model
	if format, _, _ := strings.Cut(seal.Format, "/"); e.part < 0 && format != string(w.Format) {
		return true
	} else if e.part < 0 {
		maker = seal.Model
	}
	same := func(a, b string) bool { return a == "" || a == b || strings.HasPrefix(b, a+"-20") }
	return !same(asked, maker) && !same(maker, asked)
}

// admitReasoning leaves out the reasoning that the provider would refuse, and gives the request's Binding.
func (w *rewriter) admitReasoning(all []*entry) (out []*entry, binding session.Seal) {
	w.sealWhole(all)
	var own map[int]session.Seal
	var sent *chain
	if w.Format == Messages || w.Format == Chat {
		own, sent = w.ownBindings(), newChain(cmp.Or(w.change.Model, w.Model), w.sentTools, w.sentSystem)
	}
	// A change of effort is a change to the history from the first message that sets one.
	retuned := slices.IndexFunc(w.messages, func(m message) bool { return m.effort() != "" })
	reach := func(part int) {
		if effort := w.change.Tuning.Effort; sent != nil && retuned >= 0 && effort != w.Tuning.Effort && part >= w.messages[retuned].first {
			sent.add(effort)
			retuned = -1
		}
	}
	for _, run := range runs(all) {
		var kind, why string
		judged := false
		for _, e := range run {
			reach(e.part)
			switch seal := w.seal(e); {
			case e.kind != thoughtBlock:
				w.link(sent, e)
			case w.fromOtherModel(e):
				w.note(e, model.RepairForeignReasoning, "Another model wrote this reasoning, and models take back only their own, so it was left out. Edit the card to send it as ordinary text.")
				continue
			case w.change.Rebuilt && e.part >= 0 && w.Format != Responses:
				w.note(e, model.RepairStaleReasoning, "A model takes its reasoning back only in the request that it was made for. This one was rebuilt, so the reasoning was left out.")
				continue
			case w.binds(seal):
				if !judged { // a turn's thinking goes back all or none
					kind, why = w.judge(e, run, sent, own[e.part])
				}
				if judged = true; kind != "" {
					w.note(e, kind, why)
					continue
				}
				sent.think(w.Format, seal)
			case !e.sealed && (w.Format != Chat && (w.Format != Messages || e.part < 0) || seal.Signature != ""):
				w.note(e, model.RepairAlteredReasoning, "This model takes its reasoning back only together with the rest of the same reply. That reply has changed, so the reasoning was left out.")
				continue
			}
			out = append(out, e)
		}
	}
	if w.Format == Gemini {
		w.standIn(out)
	}
	if sent == nil {
		return out, binding
	}
	reach(len(w.Parts))
	binding = session.Seal{Prefix: sent.prefix(), After: sent.last}
	if binding == own[len(w.Parts)] {
		return out, session.Seal{Prefix: underOwn + binding.Prefix, After: binding.After}
	}
	return out, session.Seal{Prefix: underChange + binding.Prefix, After: binding.After}
}

// link adds to the chain, if there is one, an entry that is not thinking. An untouched part adds what it does to the agent's own chain.
func (w *rewriter) link(c *chain, e *entry) {
	switch {
	case c == nil:
		return
	case e.part >= 0 && !e.edited && !w.renamed(e):
		c.addPart(&w.Parts[e.part])
	case e.kind == callBlock:
		c.add(e.side, e.id, e.name, plainjson.Canonical(e.text))
	case e.kind == fileBlock:
		c.add(e.side, e.raw)
	default:
		c.add(e.side, fmt.Sprint(e.kind), e.text)
	}
	if e.kind == fileBlock && e.part >= 0 && e.place != w.blocks[e.part].place {
		c.add("outside its result")
	}
	for _, file := range e.files {
		w.link(c, file)
	}
}

// judge says why a turn's thinking, which starts with first, cannot go back to Claude. own is what stood before it in the agent's request.
func (w *rewriter) judge(first *entry, turn []*entry, sent *chain, own session.Seal) (kind, why string) {
	stamp := cmp.Or(first.card.Metadata.Seal, &session.Seal{})
	mark, prefix, stamped := strings.Cut(stamp.Prefix, ":")
	holds := func(prefix, after string) bool {
		return prefix == sent.prefix() && (sent.last == "" || sent.last == after)
	}
	whole := !slices.ContainsFunc(turn, func(e *entry) bool { return !e.sealed || e.part < 0 })
	for i := 1; i < len(turn); i++ {
		whole = whole && turn[i].follows(turn[i-1])
	}
	// A reply that a person changed before the agent saw it comes back as the agent's own.
	edited := stamped && slices.ContainsFunc(turn, func(e *entry) bool { return e.card != nil && e.card.Metadata.EditOf != "" })
	asStamped := stamped && stamp.ID == fingerprint(turn) && !slices.ContainsFunc(turn, func(e *entry) bool {
		return e.card == nil || e.part >= 0 && e.edited || e.kind == callBlock && e.id != e.card.Metadata.CallID || e.kind == wordsBlock && e.card.Type != session.Assistant
	})
	switch {
	case !asStamped && (!whole || edited):
		return model.RepairAlteredReasoning, "Claude seals (signs) its reasoning together with the rest of the same reply. That reply has changed, so the reasoning was left out."
	case asStamped && holds(prefix, stamp.After), whole && mark+":" != underChange && holds(own.Prefix, own.After):
		return "", ""
	}
	return model.RepairStaleReasoning, "Claude seals (signs) its reasoning to everything that came before it. The instructions, the tools or an earlier card are not as they were then, so the reasoning was left out."
}

// sealWhole marks the entries of each reply that is sent whole, unedited and to its own model, and unseals the other parts.
func (w *rewriter) sealWhole(all []*entry) {
	agents := func(part int) bool { return part >= 0 && part < len(w.blocks) && w.blocks[part].side == agentSide }
	reasoned := map[int]bool{}
	for i := range w.blocks {
		if b := &w.blocks[i]; b.kind == thoughtBlock {
			reasoned[b.turn] = true
		}
	}
	for start, end := 0, 0; start < len(all); start = end {
		first := all[start]
		for end = start + 1; end < len(all) && all[end].side == first.side && (all[end].follows(all[end-1]) || all[end].part < 0 && first.part < 0); {
			end++
		}
		if first.side != agentSide {
			continue
		}
		reply := all[start:end]
		whole := !agents(first.part-1) && !agents(reply[len(reply)-1].next) && !slices.ContainsFunc(reply, func(e *entry) bool { return e.edited })
		if first.part < 0 {
			whole = w.cameWhole(reply)
		}
		for _, e := range reply {
			e.sealed = whole && !w.fromOtherModel(e)
			e.unsealed = !e.sealed && e.part >= 0 && (w.Format == Gemini || w.Format == Responses && (e.edited || reasoned[e.turn]))
		}
	}
}

// cameWhole reports whether cards that are no parts are one reply as the model gave it.
func (w *rewriter) cameWhole(reply []*entry) bool {
	if slices.ContainsFunc(reply, func(e *entry) bool {
		return e.card == nil || e.card.Metadata.EditOf != "" || e.card.Metadata.Partial || e.kind == callBlock && e.id != e.card.Metadata.CallID
	}) {
		return false
	}
	if w.Format == Chat {
		return true
	}
	whole, thinks := fingerprint(reply), false
	for _, e := range reply {
		seal := w.seal(e)
		if thinks = thinks || e.kind == thoughtBlock; seal.Format != "" && seal.Prefix != whole || w.Format == Responses && seal.ID == "" {
			return false
		}
	}
	return thinks || w.Format == Gemini
}

// standIn gives Google's placeholder to each turn's first call that needs a signature and has none.
// One that the agent sent without a signature needs it only once it is in the current turn, which is all that Gemini checks.
func (w *rewriter) standIn(all []*entry) {
	asks := func(b *block) bool { return b.side == userSide && b.kind != resultBlock && b.place != inResult }
	current, ownCurrent, opens, called := 0, 0, make([]bool, len(w.blocks)), false
	for i := range w.blocks {
		b := &w.blocks[i]
		if asks(b) {
			ownCurrent = i
		}
		opens[i] = b.kind == callBlock && !called
		called = b.side == agentSide && (called || b.kind == callBlock)
	}
	for i, e := range all {
		if asks(&e.block) {
			current = i
		}
	}
	for start, run := range runs(all) {
		for _, e := range run {
			if e.unsealed && e.kind != callBlock && e.has(e.spelling(signatureNames...)) {
				w.note(e, model.RepairAlteredReasoning, "Gemini's hidden reasoning (a thought signature) belongs with the rest of the same reply. That reply has changed, so it was left out.")
			}
		}
		i := slices.IndexFunc(run, func(e *entry) bool { return e.kind == callBlock })
		if i < 0 {
			continue
		}
		e := run[i]
		signed := w.seal(e).Signature != ""
		if signed && e.sealed || !signed && e.part >= 0 && !w.change.Rebuilt && opens[e.part] && (e.part >= ownCurrent || start < current) {
			continue
		}
		e.standIn = true
		w.note(e, "stand_in_signature", "Gemini wants its own seal (a thought signature) on a tool call. This call has none that fits, as happens when another model made it or its reply has changed. Google's stand-in for a seal was sent.")
	}
}
