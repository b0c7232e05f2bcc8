package acp

import (
	"context"
	"path/filepath"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
)

// thread is a session that the editor has open.
type thread struct {
	*coder.Opened
	agent *agent
	id    sdk.SessionId
	// dir is the folder as the editor spells it, so that it knows the paths for its own.
	dir    string
	models []model.Info
	// life ends when the editor closes the session.
	life context.Context
	end  context.CancelFunc

	// turn is held while a prompt is answered. It guards warnings, which wait for the first, and the offers that were shown.
	turn     sync.Mutex
	warnings []string
	offers   map[string]bool

	inbox *coder.Inbox
	// following ends when nothing more will be taken from the inbox.
	following context.Context
	stop      context.CancelFunc
	// Only what the inbox runs may touch these.
	shown
	asking
}

func newThread(a *agent, s *coder.Opened, dir string) *thread {
	t := &thread{Opened: s, agent: a, id: sdk.SessionId(s.ID()), dir: filepath.Clean(dir), inbox: coder.NewInbox(), offers: map[string]bool{}}
	t.life, t.end = context.WithCancel(a.life)
	t.following, t.stop = context.WithCancel(context.Background())
	return t
}

// task is work that takes its turn among the session's messages.
type task func()

func (task) MessageType() string { return "task" }

// follow tells the editor of all that happens in the session from now on. With replays, the history comes first.
func (t *thread) follow(replays bool) {
	t.shown = shown{replays: replays, cards: map[string]bool{}, calls: map[string]call{}, checks: map[int]wire.Step{}, repairs: map[string]bool{}}
	t.Subscribe(t.inbox)
	go func() {
		for {
			select {
			case <-t.following.Done():
				return
			case <-t.inbox.Ready:
			}
			for _, m := range t.inbox.Take() {
				t.see(m)
			}
		}
	}()
	t.inOrder(func() {})
}

// inOrder does something once the editor has been told of all that has happened so far, and waits for it.
func (t *thread) inOrder(do func()) {
	done := make(chan struct{})
	t.inbox.Send(task(func() {
		do()
		close(done)
	}))
	select {
	case <-done:
	case <-t.following.Done():
	}
}

// leave keeps even a session that was never used, since the editor may come back with its id.
func (t *thread) leave() {
	t.end()
	t.Unsubscribe(t.inbox)
	t.stop()
	t.Release()
}

func (t *thread) send(update sdk.SessionUpdate) {
	// A stream that breaks ends the connection by itself.
	_ = t.agent.editor.SessionUpdate(t.following, sdk.SessionNotification{SessionId: t.id, Update: update})
}

// path gives the editor's path for one of the agent's.
func (t *thread) path(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(t.dir, name)
}
