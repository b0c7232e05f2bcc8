// Package tui is the terminal interface of the coding agent. Like the lab, it
// subscribes to a session and sends it commands, and draws only what the session
// reports, whoever caused that.
//
// What is finished is printed once, into the terminal's own scrollback. Only the
// running step, the input and the status bar are redrawn.
package tui

import (
	"context"
	"os"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
)

// Options are what the interface needs from the program around it.
type Options struct {
	Coder *coder.Coder
	// Launch is how the session was opened, and how /clear opens the next.
	Launch coder.Launch
	// Task, if set, is taken as if it had been typed first.
	Task string
	// Models lists what /model offers.
	Models func(context.Context) wire.ModelList
	// OpenInBrowser opens a session in the browser.
	OpenInBrowser func(ctx context.Context, sessionID string) (link string, err error)
	// Log brings lines that would otherwise be written over the screen.
	Log <-chan string
}

// Outcome is how the person left.
type Outcome struct {
	// SessionID is the session to resume. It is empty if there is none.
	SessionID string
	// Interrupted is set by Ctrl+C or a signal.
	Interrupted bool
	// Unsaved says why the last step is not on disk, if it is not.
	Unsaved string
}

// Run shows a session until the person leaves or ctx ends, and then releases it.
// A step may still be running: closing the engine stops and saves it.
func Run(ctx context.Context, opened *coder.Opened, o Options) (Outcome, error) {
	// A signal must end the program as a key would, so that the last frame is drawn.
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	m := newModel(working, opened, o)
	options := []tea.ProgramOption{tea.WithoutSignalHandler()}
	if os.Getenv("NO_COLOR") != "" { // the library heeds only values that mean true
		options = append(options, tea.WithColorProfile(colorprofile.Ascii))
	}
	program := tea.NewProgram(m, options...)
	defer context.AfterFunc(ctx, func() { program.Send(change(func(m *model) { m.leave(true) })) })()
	_, err := program.Run()

	outcome := Outcome{Interrupted: m.interrupted, Unsaved: m.state.Unsaved}
	if m.close(m.session) {
		outcome.SessionID = m.session.ID()
	}
	return outcome, err
}

// close lets go of a session, and reports whether it still exists.
func (m *model) close(s *coder.Opened) (kept bool) {
	s.Unsubscribe(m.inbox)
	return s.Leave(m.ctx) && !m.deleted
}
