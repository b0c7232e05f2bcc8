// Package tape answers requests from recorded calls, and never makes up a reply. When an agent is replayed, dates,
// times, ids, durations, ports and temporary paths may differ from the recording's, and nothing else. It does no I/O.
package tape

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// Call is one recorded call.
type Call struct {
	Step int
	// Conversation is the title of a sub-agent's or a side call's conversation. It is empty for the main one.
	Conversation string
	Format       foreign.Format
	// Model counts where the request's body names none.
	Model string
	// Request gives the body as the agent sent it. The tape keeps no body, and asks again to show a difference.
	Request func() ([]byte, error)
	// Reply is a foreign.Reply's Body, or nil if the call failed.
	Reply []byte
}

// String says where in the recording the call is.
func (c Call) String() string {
	if c.Conversation == "" {
		return fmt.Sprintf("step %d", c.Step)
	}
	return fmt.Sprintf("step %d of %q", c.Step, c.Conversation)
}

func (c Call) read() (*foreign.Request, error) {
	body, err := c.Request()
	if err != nil {
		return nil, err
	}
	r, err := foreign.Read(c.Format, body)
	if err == nil {
		r.Model = cmp.Or(r.Model, c.Model)
	}
	return r, err
}

// ErrFailed answers a request that got no reply in the recording either.
var ErrFailed = errors.New("this call failed in the recording, which has no reply to it")

// Tape is one playing of a recording. It is safe for concurrent use.
type Tape struct {
	mu      sync.Mutex
	entries []*entry
	byShape map[uint64][]*entry
	// recorded and live hold each passage's field by its hash, so that a history is searched for values once.
	recorded, live map[uint64]*field
	renames        renames
	options        Options
	// strayed is set once any value has differed.
	strayed bool
}

// Options say how a recording is played.
type Options struct {
	// GoesLive says that a provider will get the history afterwards. It would refuse reasoning that was sealed with other
	// dates or paths, so once one differs replies may come without that, and reasoning is not compared.
	GoesLive bool
}

type entry struct {
	Call
	// index is its place among the calls that the tape was made of.
	index        int
	setup, cards *chain
	played       bool
}

func (e *entry) fields() []*field { return append(e.setup.fields(), e.cards.fields()...) }

// New reads every call once. Equal requests get their replies in the order of these calls.
func New(calls []Call, o Options) (*Tape, error) {
	t := &Tape{byShape: map[uint64][]*entry{}, recorded: map[uint64]*field{}, live: map[uint64]*field{}, renames: renames{}, options: o}
	chains := map[chain]*chain{}
	link := func(fields []*field) (c *chain) {
		for _, f := range fields {
			next := chain{c, f}
			if c = chains[next]; c == nil {
				c = new(next)
				chains[next] = c
			}
		}
		return c
	}
	for i, call := range calls {
		r, err := call.read()
		if err != nil {
			return nil, fmt.Errorf("the request of %s cannot be read: %w", call, err)
		}
		setup, cards := passagesOf(r, t.options)
		fields := fieldsOf(slices.Concat(setup, cards), t.recorded, nil)
		e := &entry{Call: call, index: i, setup: link(fields[:len(setup)]), cards: link(fields[len(setup):])}
		shape := shapeOfAll(fields)
		t.entries, t.byShape[shape] = append(t.entries, e), append(t.byShape[shape], e)
	}
	return t, nil
}

// fieldsOf adds to known, and takes from others what is there already.
func fieldsOf(passages []passage, known, others map[uint64]*field) []*field {
	fields := make([]*field, len(passages))
	for i, p := range passages {
		hash := p.hash()
		if fields[i] = cmp.Or(known[hash], others[hash]); fields[i] == nil {
			fields[i] = p.field()
			known[hash] = fields[i]
		}
	}
	return fields
}

func shapeOfAll(fields []*field) (shape uint64) {
	for _, f := range fields {
		shape = maphash.Comparable(seed, [2]uint64{shape, f.shape})
	}
	return shape
}

// Played is the answer to a request.
type Played struct {
	// Index is the call's place among those that the tape was made of.
	Index int
	// Reply holds this run's values in the place of the recording's.
	Reply *foreign.Reply
}

// Play answers a request, and uses up its call. The error is a *Difference if the request leaves the recording.
// A request whose body names no model must have its Model set.
func (t *Tape) Play(r *foreign.Request) (Played, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	setup, cards := passagesOf(r, t.options)
	passages := slices.Concat(setup, cards)
	fields := fieldsOf(passages, t.live, t.recorded)
	e, used := t.match(fields)
	if e == nil && used != nil {
		if used.Reply == nil {
			return Played{}, ErrFailed
		}
		return Played{}, &Difference{At: used.Call, What: "the agent sent this request once more than it did in the recording"}
	}
	if e == nil {
		var err error
		if e, err = t.explain(passages, fields, len(setup)); err != nil {
			return Played{}, err
		}
	}
	for i, f := range e.fields() {
		t.renames.learn(f, fields[i])
		t.strayed = t.strayed || f != fields[i]
	}
	reply, err := foreign.ReadReply(e.Format, e.Reply)
	if err != nil {
		return Played{}, fmt.Errorf("the reply of %s cannot be read: %w", e, err)
	}
	e.played = true
	renamed := reply
	if len(t.renames) > 0 {
		renamed = reply.Replace(t.renames.apply)
	}
	if t.strayed && t.options.GoesLive {
		renamed, err = unsealed(reply, renamed)
	}
	return Played{e.index, renamed}, err
}

// unsealed gives the renamed reply as an edit of the recorded one, which loses the seals that no longer fit.
// Claude's are bound to the request too, and so never fit.
func unsealed(recorded, renamed *foreign.Reply) (*foreign.Reply, error) {
	var items []foreign.Item
	bound := recorded.Format == foreign.Messages || recorded.Format == foreign.Chat
	for i := range renamed.Parts {
		card := &renamed.Parts[i].Card
		if signed := card.Type == session.Reasoning && card.Metadata.Seal != nil && card.Metadata.Seal.Signature != ""; !signed || !bound {
			items = append(items, foreign.Item{Card: card, Part: i})
		}
	}
	return recorded.Rewrite(items)
}

// match finds the unplayed call with the fewest unexplained values, since parallel calls may differ in nothing but an id.
// With none, used is the last call that fits but was played or failed.
func (t *Tape) match(fields []*field) (best, used *entry) {
	fewest := 0
	for _, e := range t.byShape[shapeOfAll(fields)] {
		recorded := e.fields()
		if !slices.EqualFunc(recorded, fields, (*field).fits) {
			continue
		}
		if e.played || e.Reply == nil {
			used = e
			continue
		}
		n := 0
		for i, f := range recorded {
			for k, was := range f.values {
				if f != fields[i] && k < len(fields[i].values) && was.kind != duration {
					if now := fields[i].values[k].text; now != was.text && now != t.renames[was.text] {
						n++
					}
				}
			}
		}
		if best == nil || n < fewest {
			best, fewest = e, n
		}
		if n == 0 {
			break
		}
	}
	return best, used
}

// Takes gives the places of the calls that sent this very body and got a reply, in order, and uses none up.
// Nothing may differ here: to a person who asks about another date or number, the recorded reply would be an invention.
func (t *Tape) Takes(r *foreign.Request) (places []int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	setup, cards := passagesOf(r, t.options)
	for _, e := range t.byShape[shapeOfAll(fieldsOf(slices.Concat(setup, cards), map[uint64]*field{}, t.recorded))] {
		body, err := e.Request()
		if err != nil {
			return nil, fmt.Errorf("the request of %s cannot be read: %w", e, err)
		}
		if e.Reply != nil && bytes.Equal(body, r.Body) {
			places = append(places, e.index)
		}
	}
	return places, nil
}

// Unplayed lists the calls that have a reply and that no request has asked for.
func (t *Tape) Unplayed() []Call {
	t.mu.Lock()
	defer t.mu.Unlock()
	var calls []Call
	for _, e := range t.entries {
		if !e.played && e.Reply != nil {
			calls = append(calls, e.Call)
		}
	}
	return calls
}
