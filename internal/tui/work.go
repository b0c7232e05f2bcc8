package tui

import (
	"context"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
)

// work is what the person has asked for and the session has not yet taken up.
type work struct {
	// queue holds messages and commands as they were typed.
	queue []string
	// moves are cards to switch in or out.
	moves []string
	// urgent lets the queue go on although the agent has not finished.
	urgent bool
	// stop is set while a command is on its way to the session.
	stop context.CancelFunc
}

func (m *model) busy() bool { return m.state.Running || m.work.stop != nil || m.state.SessionID == "" }

// act changes the session. Until do has returned the interface is busy, and Esc ends do's context.
func (m *model) act(do func(context.Context, *coder.Opened) (change, error)) {
	ctx, stop := context.WithCancel(m.ctx)
	m.work.stop = stop
	s := m.session
	m.aside(func(outer context.Context) change {
		then, err := do(ctx, s)
		stopped := ctx.Err() != nil
		if stopped && err == nil { // Esc came before there was a step to stop
			err = s.Do(outer, engine.StepCancel{}, func() {})
		}
		stop()
		return func(m *model) {
			if m.work.stop = nil; err != nil && stopped {
				m.note("Stopped.")
			} else if err != nil {
				m.failed(err)
			}
			if then != nil {
				then(m)
			}
		}
	})
}

// do sends one command.
func (m *model) do(cmd wire.Command) {
	m.act(func(ctx context.Context, s *coder.Opened) (change, error) { return nil, s.Do(ctx, cmd, func() {}) })
}

// alongside sends a command that a running step admits.
func (m *model) alongside(cmd wire.Command, refused change) {
	s := m.session
	m.aside(func(ctx context.Context) change {
		err := s.Do(ctx, cmd, func() {})
		return func(m *model) {
			if err != nil {
				m.failed(err)
				refused(m)
			}
		}
	})
}

// say sends a message and, unless the person is stepping, sets the agent going. A refused message goes back to the input.
func (m *model) say(text string) {
	goOn := m.state.ThroughTools
	m.act(func(ctx context.Context, s *coder.Opened) (change, error) {
		if err := s.Do(context.WithoutCancel(ctx), coder.Send{Content: &text}, func() {}); err != nil {
			return func(m *model) { m.editor.restore(text) }, err
		} else if !goOn {
			return nil, nil
		}
		return nil, s.Do(ctx, engine.StepExecute{}, func() {})
	})
}

// submit takes what was typed. A command that only looks is run at once, and all else takes its turn.
func (m *model) submit(text string) {
	switch c, args, typo := m.parse(text); {
	case typo != "":
		m.note(typo)
	case c != nil && c.looks && m.state.SessionID != "": // keys can come before the session has
		m.run(c, args)
	default:
		m.work.queue, m.work.urgent = append(m.work.queue, text), m.work.urgent || !m.busy()
	}
}

// proceed is Enter on an empty line.
func (m *model) proceed() {
	switch {
	case len(m.work.queue) > 0:
		if m.work.urgent = true; m.state.Running {
			m.alongside(engine.StepPause{}, func(*model) {})
		}
	case !m.busy() && m.unfinished():
		m.do(engine.StepExecute{})
	}
}

// drain takes up the queue. After a failure or a pause in the lab it waits for Enter, since a message would set the agent going again.
func (m *model) drain() {
	w := &m.work
	if len(w.moves) > 0 && !m.busy() {
		m.nextMove()
	}
	for len(w.queue) > 0 && !m.busy() && m.picker == nil && (w.urgent || !m.unfinished() || !m.state.ThroughTools) {
		text := w.queue[0]
		if c, args, _ := parse(text); c != nil {
			m.run(c, args)
		} else {
			w.urgent = false
			m.say(text)
		}
		w.queue = w.queue[1:]
	}
	w.urgent = w.urgent && len(w.queue) > 0
}

// stop ends the step, and gives back what was queued behind it.
func (m *model) stop() {
	if m.work.stop != nil {
		m.work.stop()
	}
	m.alongside(engine.StepCancel{}, func(*model) {})
	m.unqueue()
}

// unqueue puts the queue back in the input. A command among other lines would be sent as words, so it is left in the history.
func (m *model) unqueue() {
	var back []string
	for _, text := range m.work.queue {
		if c, _, _ := parse(text); c != nil && (len(m.work.queue) > 1 || m.editor.Value() != "") {
			m.note(c.name + " was not run. ↑ finds it again.")
		} else {
			back = append(back, text)
		}
	}
	m.editor.restore(strings.Join(back, "\n"))
	m.work.queue, m.work.urgent = nil, false
}

// sizing keeps one forecast under way at a time.
type sizing struct{ stale, underWay bool }

// size brings the forecast and the model's window up to date.
func (m *model) size() {
	if !m.sizing.stale || m.sizing.underWay {
		return
	}
	m.sizing = sizing{underWay: true}
	s, c, info, name := m.session, m.Coder, m.info, m.state.SelectedModel
	m.aside(func(ctx context.Context) change {
		// What fails here is shown as unknown, and the next step reports the cause.
		if info.Name != name {
			info, _ = c.LookUp(ctx, name)
		}
		forecast, _ := s.Forecast(ctx, "", false)
		return func(m *model) { m.info, m.forecast, m.sizing.underWay = info, forecast, false }
	})
}
