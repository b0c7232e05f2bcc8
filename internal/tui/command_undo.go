package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"
)

func (m *model) diff(string) {
	c, s := m.Coder, m.session
	m.aside(func(ctx context.Context) change {
		changes, err := c.Changes(ctx, s.Session)
		return func(m *model) {
			switch {
			case err != nil:
				m.failed(err)
			case changes.Diff == "":
				m.note("No file that the agent changed differs from how this branch found it.")
			default:
				m.printOrPage(page{"Changes to the files", func(l look.Look) []string { return l.Diff(changes.Diff) }})
			}
			var autorun []string
			for _, f := range changes.Files {
				if f.Autorun {
					autorun = append(autorun, f.Path)
				}
			}
			if len(autorun) > 0 {
				m.problem(plain.AutorunWarning(autorun))
			}
			for _, note := range changes.Notes {
				m.note(note)
			}
		}
	})
}

// ParseUndo reads what follows /undo.
func ParseUndo(args string) (cmd coder.Undo, _ error) {
	for word := range strings.FieldsSeq(args) {
		if n, err := strconv.Atoi(word); err == nil && cmd.FromStep == nil {
			cmd.FromStep = &n
		} else if cmd.Force = word == "force"; !cmd.Force {
			return cmd, fault.New(fault.BadRequest, "/undo takes the last step to keep, as /history numbers them, and the word force. Both may be left out.")
		}
	}
	return cmd, nil
}

// undo first lists the files, unless there are none or the person insists.
func (m *model) undo(args string) {
	branchID := m.state.BranchID
	cmd, err := ParseUndo(args)
	if err != nil {
		m.problem(err.Error())
		return
	}
	c := m.Coder
	m.act(func(ctx context.Context, s *coder.Opened) (change, error) {
		changes, err := c.PreviewUndo(ctx, s.Session, cmd.FromStep)
		if err != nil {
			return nil, err
		}
		return func(m *model) {
			if cmd.Force || len(changes.Files) == 0 {
				m.takeBack(branchID, cmd)
			} else {
				m.chooseUndone(branchID, cmd, changes)
			}
		}, nil
	})
}

// chooseUndone starts with the person's own edits left out.
func (m *model) chooseUndone(branchID string, cmd coder.Undo, changes coder.Changes) {
	for _, note := range changes.Notes {
		m.note(note)
	}
	files, chosen := changes.Files, make([]bool, len(changes.Files))
	for i, f := range files {
		chosen[i] = !f.Conflict && f.Stays == ""
	}
	view := func() (string, []look.Row) {
		rows, count := make([]look.Row, len(files)), 0
		for i, f := range files {
			box := "[ ]"
			if chosen[i] {
				box, count = "[x]", count+1
			}
			action, about := plain.Undoing(f)
			rows[i] = look.Row{Label: fmt.Sprintf("%s %-7s %s", box, action, plain.Path(f)), About: about, Faded: !chosen[i]}
		}
		return fmt.Sprintf("Undo will change %d of %s. /redo brings back what it overwrites", count, english.Plural(len(files), "file", "")), rows
	}
	m.picker = &picker{view: view, hint: "Space: in or out · Enter: undo", keys: map[string]func(int){
		"space": func(row int) { chosen[row] = !chosen[row] && files[row].Stays == "" },
		"enter": func(int) {
			for i, f := range files {
				if cmd.Force = cmd.Force || chosen[i] && f.Conflict; !chosen[i] && f.Stays == "" {
					cmd.Keep = append(cmd.Keep, f.Path)
				}
			}
			m.picker = nil
			m.takeBack(branchID, cmd)
		},
	}}
}

func (m *model) takeBack(branchID string, cmd coder.Undo) {
	var said string
	for _, c := range slices.Backward(m.state.Messages) {
		if c.Type == session.User && cmd.FromStep == nil {
			said = c.Content
			break
		}
	}
	m.act(func(ctx context.Context, s *coder.Opened) (change, error) {
		err := s.Do(ctx, wire.Envelope{BranchID: branchID, Command: cmd}, func() {})
		if fault.Is(err, fault.EditedSince) {
			err = fault.New(fault.EditedSince, "%s Give /undo again to choose.", fault.From(err).Message)
		}
		return func(m *model) {
			if err == nil && said != "" {
				m.history.add(said)
				m.note("↑ brings your message back, to change and send again.")
			}
		}, err
	})
}

// endsWithRedo reports a state that was reached by taking back the undo which began the branch before it.
func endsWithRedo(state wire.State, before mirror) bool {
	n := len(state.Messages)
	return n > 0 && state.Messages[n-1].Did().Redoes == before.state.BranchID
}
