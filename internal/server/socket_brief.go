package server

import (
	"slices"

	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// brief leaves out of a socket's messages the ids and takes that it has just been sent,
// so that a card or a retry costs the same in a long session as in a short one.
type brief struct {
	context []string
	// takes are the last step's.
	takes []wire.Take
}

// shorten does not change m, which other sockets share.
func (b *brief) shorten(m wire.Message) wire.Message {
	switch m := m.(type) {
	case wire.SessionState:
		b.context, b.takes = m.State.ContextIDs, nil
		if n := len(m.State.Steps); n > 0 {
			b.takes = m.State.Steps[n-1].Takes
		}
	case wire.StateUpdated:
		p := &m.Partial
		if ids := p.ContextIDs; ids != nil {
			p.ContextKept = sameStart(b.context, ids)
			b.context, p.ContextIDs = ids, ids[p.ContextKept:]
		}
		p.Steps = slices.Clone(p.Steps)
		for i := range p.Steps {
			b.shortenStep(&p.Steps[i])
		}
		return m
	case wire.StepComplete:
		b.shortenStep(&m.Step)
		return m
	}
	return m
}

func (b *brief) shortenStep(step *wire.Step) {
	kept := 0
	// A take does not change once it has ended.
	for kept < min(len(b.takes), len(step.Takes)) && b.takes[kept].StartSeq == step.Takes[kept].StartSeq && b.takes[kept].Status != string(session.InFlight) {
		kept++
	}
	b.takes, step.Takes, step.TakesKept = step.Takes, step.Takes[kept:], kept
}

func sameStart(a, b []string) (n int) {
	most := min(len(a), len(b))
	if most > 0 && &a[0] == &b[0] { // a session appends to its context in place, and overwrites nothing
		return most
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}
