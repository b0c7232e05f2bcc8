package engine

import (
	"context"
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
)

// Kit is the tools and rules of a session. Sessions with no workspace share the engine's own.
type Kit struct {
	Tools tool.Registry
	Hooks []Hook
	// Secrets are masked in all that the tools and rules add to the session.
	Secrets *secret.Set
	// Patience is how long a question waits for a person: 0 for ever, and less than 0 not at all.
	Patience time.Duration
	// Remember keeps a permission that was given for the whole project.
	Remember func(grant string) error
	Commands map[wire.CommandType]Command
	// Close is called once, without the session's lock, when the session leaves memory.
	Close func()
}

// Command decides a command of a kit's own, under the session's lock.
type Command func(context.Context, View, wire.Command) (Effect, error)

// Effect is what a kit's command does: record events and reminders, or else compact.
type Effect struct {
	Events     []session.Body
	Reminders  []Reminder
	Compaction *Compaction
}

// equipLocked gives a session that has just been read its kit.
func (s *Session) equipLocked() {
	e := s.engine
	switch w := s.state.Workspace; {
	case w == nil:
		s.kit = Kit{Tools: e.Tools, Hooks: e.Hooks}
	case e.Outfit == nil:
		s.kit = Kit{Hooks: []Hook{noAgent{}}}
	default:
		s.kit = e.Outfit(s, *w)
	}
}

// followMoveLocked gives a session whose folder has moved the kit for its new one.
func (s *Session) followMoveLocked(events []session.Event) {
	if !slices.ContainsFunc(events, func(e session.Event) bool { _, moved := e.Body.(*session.WorkspaceMoved); return moved }) {
		return
	}
	if end := s.kit.Close; end != nil {
		s.engine.work.Go(end)
	}
	s.equipLocked()
}

func (s *Session) unequip() {
	s.mu.Lock()
	end := s.kit.Close
	s.kit.Close = nil
	s.mu.Unlock()
	if end != nil {
		end()
	}
}

// noAgent keeps a coding session still in an engine that cannot run one.
type noAgent struct{ NoHook }

func (noAgent) BeforeStep(View, Plan) error {
	return fault.New(fault.Forbidden, "This Glassbox does not run coding sessions. Go on with it in a terminal, in its own folder.")
}

func (s *Session) kitCommand(ctx context.Context, o *order) (decision, error) {
	decide := s.kit.Commands[o.Type]
	if decide == nil {
		return decision{}, fault.New(fault.BadRequest, "The command %s is only for coding sessions.", o.Type)
	}
	effect, err := decide(ctx, s.viewLocked(), o.Command)
	if err != nil {
		return decision{}, err
	}
	if effect.Compaction != nil {
		return s.planCompaction(o, effect.Compaction)
	}
	return record(effect.bodies(s.maskerLocked())...)
}

func (e Effect) bodies(m *secret.Masker) []session.Body {
	bodies := e.Events
	for _, r := range maskReminders(m, e.Reminders) {
		bodies = append(bodies, &session.CardAdded{Card: r.card(session.Metadata{}), Offstage: r.Offstage})
	}
	return bodies
}

// Record commits the events and reminders that decide gives, as a command would.
func (s *Session) Record(ctx context.Context, decide func(View) (Effect, error)) error {
	return s.do(ctx, &order{}, func(*Session, *order) (decision, error) {
		effect, err := decide(s.viewLocked())
		return decision{events: effect.bodies(s.maskerLocked())}, err
	}, func() {})
}

// Charge adds to the session's totals, also during a step.
func (s *Session) Charge(ctx context.Context, spent session.Charged) error {
	return s.do(ctx, &order{anyTime: true}, func(*Session, *order) (decision, error) { return record(&spent) }, func() {})
}

// Read shows the state to a function, which must be quick and must not change or keep it.
func (s *Session) Read(read func(View)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	read(s.viewLocked())
}

// Seed is what a coding session starts from.
type Seed struct {
	Owner, Title string
	Setup        session.Setup
	Budget       session.Budget
	Workspace    session.Workspace
	// Reminders are its first cards.
	Reminders []Reminder
}

// Start makes a coding session and opens it. The context's masker is for its first cards.
func (e *Engine) Start(ctx context.Context, seed Seed) (*Session, error) {
	bodies := []session.Body{&session.Created{Owner: seed.Owner, BranchID: newID("b", 10), Setup: seed.Setup, Budget: seed.Budget, Workspace: &seed.Workspace}}
	if seed.Title != "" {
		bodies = append(bodies, &session.Renamed{Title: seed.Title})
	}
	id, err := e.create(ctx, nil, Effect{Events: bodies, Reminders: seed.Reminders}.bodies(secret.From(ctx))...)
	if err != nil {
		return nil, err
	}
	return e.Open(ctx, seed.Owner, id)
}
