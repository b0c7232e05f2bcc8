// Package engine takes steps. It owns each live session and its subscribers,
// and knows no screen, no provider and no feature. A feature comes to it with an Extension.
//
// Every change is appended to the store, committed and only then published, all
// under the session's lock, so subscribers see changes in the log's order.
// Models and tools run outside that lock.
package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
)

// Models finds models by their provider/model name.
type Models interface {
	// Default names the model for a new session, or is empty.
	Default(ctx context.Context) string
	// Check refuses a name that can never resolve. It does not block.
	Check(name string) error
	// Describe gives one that can be sized and priced but not called. It needs no key, and does not block.
	Describe(name string) model.Model
	// Identify gives the provider/model of someone else's call to that address, in that wire format.
	Identify(format, url, id string) string
	// Resolve is called before every model call, and may block.
	Resolve(ctx context.Context, name string) (model.Model, error)
}

// Options are an Engine's parts.
type Options struct {
	Store  *store.Store
	Models Models
	Tools  tool.Registry
	Hooks  []Hook
	// Space is nil where there is no limit on what is stored.
	Space Space
	// ClassOf gives the class under which an owner's new session is filed. Where it is nil, every session is private.
	ClassOf func(ctx context.Context, owner string) (string, error)
	// Fallback names a model that takes a step again when the selected one could not be had. Empty means none.
	Fallback string
	// Budget is what a new session starts with.
	Budget session.Budget
	// KeepRaw is how long raw stream events stay. 0 means for good.
	KeepRaw time.Duration
	// Ran is shown each run of steps as it ends. It is called under the session's lock, so it must not block.
	Ran func(View)
	Log *slog.Logger
}

// Engine serves any number of sessions. It is safe for concurrent use.
type Engine struct {
	Options
	// Events are the types that its logs may hold.
	Events     session.Types
	extensions []Extension
	commands   []Handler
	kinds      map[session.Kind]Kind
	// ctx ends when Close begins, and with it every step.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup
	// streamed has a value when there is something to relay, and ended when a run has ended.
	streamed, ended chan struct{}
	draining        atomic.Bool
	unsaved         atomic.Int64

	// mu guards what follows, each session's users and idleSince, and additions to work.
	// It may be taken while a session's lock is held, never the reverse.
	mu       sync.Mutex
	sessions map[string]*Session
	runs     map[*run]*Session
	steps    map[Ending]Tally
	// leases are those of the work that Go runs.
	leases map[store.Lease]bool
}

// New starts an Engine, which runs until Close.
func New(o Options) *Engine {
	e := &Engine{Options: o, Events: session.CoreTypes(), leases: map[store.Lease]bool{}, sessions: map[string]*Session{}, runs: map[*run]*Session{}, steps: map[Ending]Tally{}}
	lab := func(*Session, *session.Session) Runtime { return Runtime{Tools: e.Tools, Hooks: e.Hooks} }
	e.commands, e.kinds = coreCommands(), map[session.Kind]Kind{session.Lab: {Start: lab, Harmless: true}}
	e.streamed, e.ended = make(chan struct{}, 1), make(chan struct{}, 1)
	e.ctx, e.stop = context.WithCancel(context.Background())
	e.work.Go(e.maintain)
	e.work.Go(e.renew)
	e.work.Go(e.tidy)
	e.work.Go(e.relay)
	e.work.Go(e.prune)
	return e
}

// Close stops running steps, saves what they had produced and waits for them.
func (e *Engine) Close() {
	e.mu.Lock()
	e.stop()
	e.mu.Unlock()
	e.work.Wait()
	e.mu.Lock()
	sessions := slices.Collect(maps.Values(e.sessions))
	e.mu.Unlock()
	for _, s := range sessions {
		s.closeRuntime()
	}
}

// Open loads a session, which stays in memory at least until Release. Someone
// else's session is reported exactly as a missing one is.
func (e *Engine) Open(ctx context.Context, owner, id string) (*Session, error) {
	e.mu.Lock()
	s := e.sessions[id]
	if s == nil {
		s = &Session{engine: e, id: id, subscribers: map[Subscriber]bool{}, changed: make(chan struct{})}
		s.estimates = estimates{cards: map[string]*prompt.Shape{}, shapes: map[shapeKey]*prompt.Shape{}}
		e.sessions[id] = s
	}
	s.users++
	e.mu.Unlock()

	s.mu.Lock()
	err := s.syncLocked(ctx)
	if err == nil && s.state.Owner != owner {
		err = errNoSuchSession
	}
	s.mu.Unlock()
	if err != nil {
		s.Release()
		return nil, err
	}
	return s, nil
}

// Release ends one use of a session that Open returned.
func (s *Session) Release() {
	s.engine.mu.Lock()
	defer s.engine.mu.Unlock()
	s.users--
	s.idleSince = time.Now()
}

// List returns the owner's sessions that hold every word of query, newest first.
func (e *Engine) List(ctx context.Context, owner, query string) ([]wire.SessionSummary, error) {
	rows, err := e.Store.List(ctx, owner, query)
	list := make([]wire.SessionSummary, len(rows))
	for i, r := range rows {
		list[i] = wire.SessionSummary{SessionID: r.ID, Kind: r.Kind, Title: r.Title, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt, Steps: r.Steps, Model: r.Model, Workspace: r.Workspace, ParentID: r.ParentID}
	}
	return list, err
}

var (
	errNoSuchSession = fault.New(fault.NotFound, "There is no such session. It may have been deleted; the home page lists the others.")
	errShuttingDown  = fault.New(fault.ShuttingDown, "Glassbox is shutting down. Try again once it has been started again.")
)

func notSaved(cause error) error {
	if errors.Is(cause, store.ErrAway) {
		return fault.New(fault.NotSaved, "Not saved: the database cannot be reached. Glassbox reconnects by itself, so try again in a moment.").Because(cause)
	}
	if errors.Is(cause, store.ErrLocked) {
		return fault.New(fault.NotSaved, "Not saved: %v. Close it or let it finish, then try again.", store.ErrLocked).Because(cause)
	}
	return fault.New(fault.NotSaved, "Not saved: the database could not be written (%v). Free some disk space or mend the cause, then try again.", cause).Because(cause)
}

// NewID makes a random id.
func NewID(prefix string, length int) string {
	return prefix + "_" + strings.ToLower(rand.Text()[:length])
}

func now() int64 { return time.Now().UnixMilli() }
