package coder

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/server"
)

// ServersAuthor writes the cards that give the address of a job's server.
const ServersAuthor = "development server"

// JobServers are the servers of a coding session's background jobs that this Glassbox runs.
type JobServers struct {
	Servers []sandbox.Server `json:"servers"`
}

func (c *Coder) getServers(call *server.Call) (JobServers, error) {
	c.mu.Lock()
	a := c.agents[call.Session.ID()]
	c.mu.Unlock()
	found := JobServers{Servers: []sandbox.Server{}}
	if a != nil {
		a.shells.mu.Lock()
		defer a.shells.mu.Unlock()
		if sh := a.shells.current; sh != nil {
			found.Servers = append(found.Servers, sh.Servers()...)
		}
	}
	return found, nil
}

// portNews holds what is to be said of servers until the session can take a card.
type portNews struct {
	engine.NoHook
	// mu may be taken under the session's lock, never the reverse.
	mu      sync.Mutex
	pending []string
	// closed says that the session is leaving memory, and takes no more cards.
	closed atomic.Bool
}

func (n *portNews) take(offstage bool) (reminders []engine.Reminder) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, text := range n.pending {
		reminders = append(reminders, engine.Reminder{Author: ServersAuthor, Text: text, Offstage: offstage})
	}
	n.pending = nil
	return reminders
}

// AfterStep implements engine.Hook. The model is told only where it has more to read anyway.
func (n *portNews) AfterStep(v engine.View, _ []session.Card) []engine.Reminder {
	last := v.Session.Active.LastStep()
	return n.take(last.Kind != session.ToolsStep || isTyped(last))
}

// tellOfServer does not wait for the session, whose lock may be held by whoever waits for the job.
func (a *agent) tellOfServer(job string, s sandbox.Server, open bool) {
	text := fmt.Sprintf("%s listens on port %d. The person can open it at %s while the job runs.", job, s.Port, s.URL)
	if !open {
		text = fmt.Sprintf("%s has ended, so %s is closed.", job, s.URL)
	}
	news := &a.portNews
	news.mu.Lock()
	news.pending = append(news.pending, text)
	news.mu.Unlock()
	go func() {
		ctx := context.Background()
		if a.session.Await(ctx, func(v engine.View) bool { return v.Session.Running == nil || news.closed.Load() }) == nil && !news.closed.Load() {
			// If a step has begun meanwhile, its end tells.
			_ = a.session.Record(ctx, engine.When{}, func(engine.View) (engine.Effect, error) { return engine.Effect{Reminders: news.take(true)}, nil })
		}
	}()
}
