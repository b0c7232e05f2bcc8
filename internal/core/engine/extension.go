package engine

import (
	"context"
	"maps"
	"slices"

	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
)

// Extension is what a feature adds to the engine. Every field may be empty. Its functions are called under a session's lock.
type Extension struct {
	Commands []Handler
	// Events makes each of its own event types, as session.New does.
	Events []func() session.Body
	// Tools and Hooks are added to lab sessions.
	Tools []tool.Tool
	Hooks []Hook
	// Equip may change the tools and rules of a session that has just been read.
	Equip func(*session.Session, *Runtime)
	Kinds map[session.Kind]Kind
	// ReadReply is shown the cards that a model step sends. What it returns is later given the reply's cards, without the lock, to add to their metadata.
	ReadReply func(s *session.Session, sent []*session.Card) func(reply []session.Card)
	// Announce may give a message, one of Messages, that follows the state in which an event shows.
	Announce func(session.Body) wire.Message
	Messages []wire.Message
	// Status adds to what comes with every change.
	Status func(*session.Session, *wire.Status)
	// Unfinished gives the events that end its work in a session that was exported while that ran.
	Unfinished func(s *session.Session, why string) []session.Body
	// Deleting is shown a session that is about to be deleted, without its lock.
	Deleting func(context.Context, *Session)
	// CheckImport holds an imported event against the state before it.
	CheckImport func(s *session.Session, event session.Body) error
}

// Kind is how the engine runs the sessions of one session.Kind. Of one that it does not know, it runs nothing.
type Kind struct {
	// Start gives a session in memory its Runtime. It is called under the session's lock, so it must not block.
	Start func(*Session, *session.Session) Runtime
	// Harmless sessions cannot act on this computer. No other is shared, or opened by a cookie alone.
	Harmless bool
	// FixedTools cannot be replaced by a kit's, and stay switched on where they cannot run.
	FixedTools bool
	// Followed sessions are often open in two processes, so their streams are relayed on SQLite too.
	Followed bool
	// Held, if set, may give the event that lets a waiting call go. step:execute then commits that, and takes no step.
	Held func(*session.Session) session.Body
	// Deleted, if set, is told of sessions that had taken steps, once they and their children are gone.
	Deleted func(ctx context.Context, ids []string)
}

// Extend adds a feature. It comes before any session is made or opened.
func (e *Engine) Extend(x Extension) {
	e.extensions, e.commands = append(e.extensions, x), append(e.commands, x.Commands...)
	e.Tools, e.Hooks = tool.NewRegistry(slices.Concat(e.Tools, x.Tools)...), slices.Concat(e.Hooks, x.Hooks)
	e.Events.Add(x.Events...)
	maps.Copy(e.kinds, x.Kinds)
}

// Kind describes a kind of session.
func (e *Engine) Kind(kind session.Kind) Kind { return e.kinds[kind] }

func (s *Session) heldLocked() session.Body {
	if held := s.kindLocked().Held; held != nil {
		return held(s.state)
	}
	return nil
}

func (s *Session) kindLocked() Kind { return s.engine.kinds[s.state.Kind] }
