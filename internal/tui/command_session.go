package tui

import (
	"context"
	"fmt"
	"slices"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/look"
)

func (m *model) toggleStepping(string) {
	m.do(engine.SettingsUpdate{ThroughTools: new(!m.state.ThroughTools)})
}

// togglePlan with a task always switches plan mode on, and then sends the task.
func (m *model) togglePlan(task string) {
	cmd := coder.Plan{Plan: new(task != "" || !m.terms().Plan)}
	m.act(func(ctx context.Context, s *coder.Opened) (change, error) {
		if err := s.Do(ctx, cmd, func() {}); err != nil || task == "" {
			return nil, err
		}
		return func(m *model) { m.say(task) }, nil
	})
}

func (m *model) branch(name string) {
	branches := m.state.Branches
	switchTo := func(i int) {
		if m.picker = nil; branches[i].ID == m.state.BranchID {
			m.note("You are on that branch already.")
		} else {
			m.do(engine.BranchSwitch{BranchID: branches[i].ID})
		}
	}
	if i := slices.IndexFunc(branches, func(b wire.Branch) bool { return b.Name == name }); i >= 0 {
		switchTo(i)
		return
	} else if name != "" {
		m.do(engine.BranchCreate{Name: name})
		return
	} else if len(branches) == 1 {
		m.note("This is the only branch. /branch NAME starts another from here, to try something and come back. Branches share the files.")
		return
	}
	p := &picker{hint: "Enter switches", keys: map[string]func(int){"enter": switchTo}}
	var rows []look.Row
	for i, b := range branches {
		row := look.Row{Label: b.Name}
		if b.ParentBranchID != nil {
			row.About = fmt.Sprint("forked after step ", b.ForkStepIndex+1)
		}
		if b.ID == m.state.BranchID {
			row.About, p.chosen = "you are here", i
		}
		rows = append(rows, row)
	}
	p.view = func() (string, []look.Row) { return "Branches. Switching leaves the files as they are", rows }
	m.picker = p
}

// clear starts a session on the present terms. It is no branch, so that the notes and the map of files are read afresh.
func (m *model) clear(string) {
	c, l, stepping := m.Coder, m.Launch, !m.state.ThroughTools
	l.SessionID, l.Latest, l.Model, l.Plan = "", false, m.state.SelectedModel, m.terms().Plan
	m.act(func(ctx context.Context, old *coder.Opened) (change, error) {
		next, err := c.Open(ctx, l)
		if err != nil {
			return nil, err
		}
		if next.Warnings = nil; stepping {
			err = next.Do(ctx, engine.SettingsUpdate{ThroughTools: new(false)}, func() {})
		}
		return func(m *model) {
			if m.close(old) {
				m.note("That session is kept: glassbox code --resume " + old.ID())
			}
			m.session, m.state.SessionID = next, ""
			next.Subscribe(m.inbox)
		}, err
	})
}
