package tui

import (
	"context"
	"os"
	"strings"
	"time"

	llm "glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/look"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
)

const (
	// backgroundWait is how long the terminal has to tell its colour before anything is printed.
	backgroundWait = 150 * time.Millisecond
	spinEvery      = 100 * time.Millisecond
)

// model is all that the interface knows. It changes only inside Update.
type model struct {
	Options
	ctx     context.Context
	session *coder.Opened
	inbox   *coder.Inbox
	now     func() time.Time
	// cmds gathers what one Update asks for.
	cmds []tea.Cmd

	mirror
	live live
	// info describes the selected model, and forecast the next request.
	info     llm.Info
	forecast wire.Forecast
	sizing   sizing
	work     work
	// offers has the fingerprint of each MCP server as /mcp last showed it.
	offers map[string]string

	look    look.Look
	dark    bool
	height  int
	profile colorprofile.Profile
	scroll  scrollback
	// frame counts the spinner's turns while spinning is set.
	frame    int
	spinning bool
	// glimpsing is set from one look at a running command until the next is due.
	glimpsing bool

	editor  editor
	history history
	menu    menu
	typing  typing
	// Of these, the first that is set has the keyboard.
	pager  *pager
	prompt *prompt
	picker *picker

	leaving, interrupted bool
}

// change is a message that says what to do with the model.
type change func(*model)

// MessageType lets a change wait in the inbox, behind the messages that its command caused.
func (change) MessageType() string { return "change" }

func newModel(ctx context.Context, opened *coder.Opened, o Options) *model {
	m := &model{Options: o, ctx: ctx, session: opened, inbox: coder.NewInbox(), now: time.Now, editor: newEditor(), offers: map[string]string{}}
	m.info, m.scroll.held = opened.Model, true
	// COLORFGBG stands in for a terminal that does not answer.
	colors := os.Getenv("COLORFGBG")
	m.dark = !strings.HasSuffix(colors, ";15") && !strings.HasSuffix(colors, ";7")
	m.resize(80, 24)
	return m
}

func (m *model) Init() tea.Cmd {
	m.after(backgroundWait, (*model).begin)
	m.cmds = append(m.cmds, tea.RequestBackgroundColor)
	return m.takeCmds()
}

// begin joins the session, once the terminal's size and colours are known.
func (m *model) begin() {
	if !m.scroll.held {
		return
	}
	m.scroll.held = false
	m.session.Subscribe(m.inbox)
	m.listen()
	m.recall()
	if m.Task != "" {
		m.submit(m.Task)
		m.work.urgent = true
	}
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case change:
		msg(m)
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg.Content)
	case tea.WindowSizeMsg:
		m.resize(msg.Width, msg.Height)
	case tea.ColorProfileMsg:
		m.profile = msg.Profile
	case tea.BackgroundColorMsg:
		m.dark = msg.IsDark()
		m.resize(m.look.Width, m.height)
		m.begin()
	default:
		return m, nil
	}
	if m.state.SessionID != "" && !m.leaving {
		m.ask()
		m.drain()
		m.size()
		m.spin()
		m.glimpse()
	}
	m.flush()
	return m, m.takeCmds()
}

func (m *model) takeCmds() tea.Cmd {
	cmds := m.cmds
	m.cmds = nil
	return tea.Batch(cmds...)
}

func (m *model) resize(width, height int) {
	m.look, m.height, m.live.drawn = look.New(width, m.dark), height, nil
	m.editor.fit(m.look, height)
	if m.prompt != nil {
		m.prompt.field.fit(m.look, height)
	}
	if m.pager != nil {
		m.pager.draw(m.look)
	}
}

// listen waits for the session's next messages. Only one listener exists at a time, so their order holds.
func (m *model) listen() {
	ctx, inbox, log := m.ctx, m.inbox, m.Log
	m.cmds = append(m.cmds, func() tea.Msg {
		select {
		case <-ctx.Done():
			return nil
		case line := <-log:
			inbox.Send(change(func(m *model) { m.note(line) }))
		case <-inbox.Ready:
		}
		return change(func(m *model) {
			for _, message := range inbox.Take() {
				m.see(message)
			}
			m.settleStream()
			m.listen()
		})
	})
}

// aside does something slow while the interface goes on, then makes the change that it gives.
func (m *model) aside(do func(context.Context) change) {
	ctx, inbox := m.ctx, m.inbox
	m.cmds = append(m.cmds, func() tea.Msg {
		inbox.Send(do(ctx))
		return nil
	})
}

func (m *model) after(d time.Duration, then change) {
	m.cmds = append(m.cmds, tea.Tick(d, func(time.Time) tea.Msg { return then }))
}

// spin keeps time only while something runs, so an idle screen is never redrawn.
func (m *model) spin() {
	if m.busy() && !m.spinning {
		m.spinning = true
		m.after(spinEvery, func(m *model) { m.frame, m.spinning = m.frame+1, false })
	}
}

// leave ends the program once all has been printed.
func (m *model) leave(interrupted bool) {
	if m.leaving {
		return
	}
	if rest := m.live.unsettled(); strings.TrimSpace(rest) != "" {
		m.print(m.look.Reply(rest, m.live.settled > 0))
	}
	for _, text := range m.work.queue {
		m.note("Not sent: " + text)
	}
	m.leaving, m.interrupted, m.pager = true, interrupted, nil
}
