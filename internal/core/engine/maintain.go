package engine

import (
	"maps"
	"slices"
	"time"

	"glassbox/internal/core/store"
)

const (
	// followEvery is how often other processes' commits are looked for, where no bell rings.
	followEvery = 250 * time.Millisecond
	// compareEvery is how often they are looked for where one does, since a ring can get lost.
	compareEvery = 2 * time.Second
	// idleAfter is how long an unused session stays in memory.
	idleAfter = time.Minute
	// tidyEvery is how often relayed streams are cleared away.
	tidyEvery = 30 * time.Second
	// finishEvery is how often a delete that was held up is tried again.
	finishEvery = 10 * time.Second
)

// maintain follows other processes and forgets idle sessions.
func (e *Engine) maintain() {
	tick := time.NewTicker(followEvery)
	defer tick.Stop()
	var compared time.Time
	for {
		var used []*Session
		select {
		case <-e.ctx.Done():
			return
		case <-e.Store.Bell():
		case <-tick.C:
			if used = e.sweep(time.Now()); len(used) == 0 {
				continue
			}
		}
		news, err := e.Store.News(e.ctx)
		if err != nil {
			continue
		}
		if news.Back {
			e.relayAgain()
		}
		if news.Anywhere || e.Store.Remote() && time.Since(compared) > compareEvery {
			compared = time.Now()
			e.compare()
		}
		for id := range news.Sessions {
			if s := e.inUse(id); s != nil {
				s.follow(true)
			}
		}
		for _, s := range used {
			s.follow(false)
		}
	}
}

// compare asks in one query which of the sessions in use have moved on, and follows those.
func (e *Engine) compare() {
	known := map[string]int64{}
	for _, s := range e.sweep(time.Now()) {
		s.mu.Lock()
		if s.state != nil && !s.deleted {
			known[s.id] = s.state.Seq
		}
		s.mu.Unlock()
	}
	if len(known) == 0 {
		return
	}
	heads, err := e.Store.Heads(e.ctx, slices.Collect(maps.Keys(known)))
	for id, seq := range known {
		if s := e.inUse(id); err == nil && s != nil && heads[id] != seq {
			s.follow(true)
		}
	}
}

func (e *Engine) inUse(id string) *Session {
	e.mu.Lock()
	defer e.mu.Unlock()
	if s := e.sessions[id]; s != nil && s.users > 0 {
		return s
	}
	return nil
}

// renew keeps this process's leases. It takes no session's lock, so no slow command makes one lapse.
func (e *Engine) renew() {
	var tidied time.Time
	for wait := store.LeaseTime / 4; e.rest(wait); {
		wait = store.LeaseTime / 4
		e.mu.Lock()
		leases := slices.Collect(maps.Keys(e.leases))
		for _, s := range e.runs {
			leases = append(leases, store.Lease{SessionID: s.id})
		}
		e.mu.Unlock()
		if leases != nil {
			if err := e.Store.RenewLeases(e.ctx, leases); err != nil {
				e.Log.Warn("leases not renewed", "error", err)
				wait = saveEvery
				continue
			}
		}
		if time.Since(tidied) > tidyEvery {
			tidied = time.Now()
			_ = e.Store.SweepChunks(e.ctx) // the next sweep takes what this one left
		}
	}
}

// tidy has a goroutine of its own, since a slow disk must not make a lease lapse.
func (e *Engine) tidy() {
	for e.rest(finishEvery) {
		e.Store.Tidy(e.ctx)
	}
}

// rest waits, and reports whether the engine is still open.
func (e *Engine) rest(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-e.ctx.Done():
		return false
	}
}

// sweep drops idle sessions and returns those in use.
func (e *Engine) sweep(at time.Time) []*Session {
	e.mu.Lock()
	defer e.mu.Unlock()
	var used []*Session
	for id, s := range e.sessions {
		if s.users > 0 {
			used = append(used, s)
		} else if at.Sub(s.idleSince) > idleAfter {
			delete(e.sessions, id)
			e.work.Go(s.closeRuntime)
		}
	}
	return used
}

// follow catches up if the database has changed, or if a step runs elsewhere,
// since its process may have died. A failure is left for the next command to report.
func (s *Session) follow(changed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state != nil && (changed || s.state.Running != nil && s.run == nil) {
		_ = s.syncLocked(s.engine.ctx)
	}
}
