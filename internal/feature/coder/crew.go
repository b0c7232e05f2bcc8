package coder

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
)

const crewSize = 3

// crew is an agent's sub-agents in this process.
type crew struct {
	// seats holds a value for each that is running.
	seats chan struct{}
	// questions are their requests for permission, which whichever call of the parent is waiting puts to the person.
	questions chan relayed
	work      sync.WaitGroup

	// mu guards members and each one's heard. Nothing else is locked while it is held.
	mu      sync.Mutex
	members []*member
}

type member struct {
	id, role string
	session  *engine.Session
	stop     context.CancelFunc
	// done is closed once ending is set.
	done   chan struct{}
	ending Ending
	heard  bool
}

type relayed struct {
	from *member
	wire.Question
}

func (c *crew) init() { c.seats, c.questions = make(chan struct{}, crewSize), make(chan relayed) }

func (c *crew) all() []*member {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.members)
}

func (c *crew) unheard() (ids []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range c.members {
		if !m.heard {
			ids = append(ids, m.id)
		}
	}
	return ids
}

func (c *crew) stop() {
	for _, m := range c.all() {
		m.stop()
	}
}

func (c *crew) dismiss() {
	c.stop()
	c.work.Wait()
}

// await waits to take a seat or for done, whichever is not nil, and meanwhile passes on requests for permission.
// Stopping the parent stops them all.
func (c *crew) await(ctx context.Context, call tool.Call, seat chan<- struct{}, done <-chan struct{}) error {
	for ctx.Err() == nil {
		select {
		case seat <- struct{}{}:
			return nil
		case <-done:
			return nil
		case q := <-c.questions:
			q.relay(ctx, call)
		case <-ctx.Done():
		}
	}
	c.stop()
	return ctx.Err()
}

func (q relayed) relay(ctx context.Context, call tool.Call) {
	open := false
	q.from.session.Read(func(v engine.View) {
		running := v.Session.Running
		open = running != nil && slices.ContainsFunc(running.Questions, func(asked session.Question) bool { return asked.CardID == q.CardID })
	})
	if !open {
		return
	}
	reply, err := call.Ask(session.Question{
		Kind: session.AskPermission, Grant: q.Grant, Detail: q.Detail,
		Reason: fmt.Sprintf("The sub-agent %s (%s) wants to call %s. %s", q.from.id, q.from.role, q.ToolName, q.Reason),
	})
	if err == nil && !reply.Unanswered {
		// It may have lapsed, or been answered in its own session, meanwhile.
		_ = q.from.session.Do(ctx, wire.Command{Type: wire.ToolAnswer, CallID: q.CardID, Approve: reply.Approve, Reason: reply.Reason}, func() {})
	}
}
