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

const maxSubagents = 3

// subagents are an agent's sub-agents in this process.
type subagents struct {
	// slots holds a value for each that is running.
	slots chan struct{}
	// questions are their requests for permission, which whichever call of the parent is waiting puts to the person.
	questions chan relayed
	work      sync.WaitGroup

	// mu guards started and each one's heard. Nothing else is locked while it is held.
	mu      sync.Mutex
	started []*subagent
}

type subagent struct {
	id, role string
	session  *engine.Session
	stop     context.CancelFunc
	// done is closed once ending is set.
	done   chan struct{}
	ending Ending
	heard  bool
}

type relayed struct {
	from *subagent
	wire.Question
}

func (c *subagents) init() {
	c.slots, c.questions = make(chan struct{}, maxSubagents), make(chan relayed)
}

func (c *subagents) all() []*subagent {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.started)
}

func (c *subagents) unheard() (ids []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range c.started {
		if !m.heard {
			ids = append(ids, m.id)
		}
	}
	return ids
}

func (c *subagents) stop() {
	for _, m := range c.all() {
		m.stop()
	}
}

func (c *subagents) stopAndWait() {
	c.stop()
	c.work.Wait()
}

// await waits to take a slot or for done, whichever is not nil, and meanwhile passes on requests for permission.
// Stopping the parent stops them all.
func (c *subagents) await(ctx context.Context, call tool.Call, slot chan<- struct{}, done <-chan struct{}) error {
	for ctx.Err() == nil {
		select {
		case slot <- struct{}{}:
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
		open = running != nil && slices.ContainsFunc(running.Questions, func(asked session.Question) bool { return asked.CardID == q.CardID && asked.Reason == q.Reason })
	})
	if !open {
		return
	}
	reply, err := call.Ask(session.Question{
		Kind: session.AskPermission, Grant: q.Grant, Wider: q.Wider, Detail: q.Detail,
		Reason: fmt.Sprintf("The sub-agent %s (%s) wants to call %s. %s", q.from.id, q.from.role, q.ToolName, q.Reason),
	})
	if err == nil && !reply.Unanswered {
		// It may have lapsed, or been answered in its own session, meanwhile.
		_ = q.from.session.Do(ctx, engine.ToolAnswer{CallID: q.CardID, Approve: reply.Approve, Reason: reply.Reason}, func() {})
	}
}
