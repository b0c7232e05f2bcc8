package acp

import (
	"slices"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/dustin/go-humanize/english"

	"glassbox/internal/core/engine"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui"
	"glassbox/internal/tui/plain"
)

func (t *thread) diff(p *prompt, _ message) error {
	changes, err := t.agent.Coder.Changes(p.ctx, t.Session)
	if err != nil {
		return err
	}
	if changes.Diff == "" {
		t.tell(quoted("No file that the agent changed differs from how this branch found it."))
	} else {
		t.tell(fenced("diff", changes.Diff))
	}
	var autorun []string
	for _, f := range changes.Files {
		if f.Autorun {
			autorun = append(autorun, f.Path)
		}
	}
	if len(autorun) > 0 {
		t.tell(quoted(plain.AutorunWarning(autorun)))
	}
	for _, note := range changes.Notes {
		t.tell(quoted(note))
	}
	return nil
}

// undo first asks, unless there are no files or the person insists. Only then does it touch their own edits.
func (t *thread) undo(p *prompt, args message) error {
	cmd, err := tui.ParseUndo(args.text)
	if err != nil {
		return err
	}
	changes, err := t.agent.Coder.PreviewUndo(p.ctx, t.Session, cmd.FromStep)
	if err != nil {
		return err
	} else if cmd.Force || len(changes.Files) == 0 {
		return t.do(p, cmd)
	}
	for _, f := range changes.Files {
		if f.Conflict && f.Stays == "" {
			cmd.Keep = append(cmd.Keep, f.Path)
		}
	}
	if agreed, err := t.confirmUndo(p, changes, cmd.Keep); !agreed {
		return err
	}
	return t.do(p, cmd)
}

func (t *thread) confirmUndo(p *prompt, changes coder.Changes, kept []string) (bool, error) {
	var rows [][2]string
	for _, f := range changes.Files {
		action, about := plain.Undoing(f)
		if slices.Contains(kept, f.Path) {
			action, about = "keep", about+"; /undo force would "+action+" it"
		}
		rows = append(rows, [2]string{action + " " + plain.Path(f), about})
	}
	content := []sdk.ToolCallContent{words(listed("/redo brings back what undo overwrites.", rows))}
	for _, note := range changes.Notes {
		content = append(content, words(escaped(note)))
	}
	picked, err := t.confirm(p, "Undo the changes to "+english.Plural(len(rows), "file", ""), sdk.ToolKindEdit, content,
		choice{id: "undo", label: "Undo", kind: sdk.PermissionOptionKindAllowOnce}, choice{id: "keep", label: "Keep them", kind: sdk.PermissionOptionKindRejectOnce})
	return picked.id == "undo", err
}

// confirm asks a question of Glassbox's own. The protocol has questions only about calls, so it is shown as one.
func (t *thread) confirm(p *prompt, title string, kind sdk.ToolKind, content []sdk.ToolCallContent, choices ...choice) (choice, error) {
	d := sdk.SessionUpdateToolCall{ToolCallId: sdk.ToolCallId(engine.NewID("ask", 10)), Title: title, Kind: kind, Content: content, Status: sdk.ToolCallStatusPending}
	t.inOrder(func() {
		t.midText = false
		t.send(sdk.SessionUpdate{ToolCall: &d})
	})
	picked, err := t.choose(p.ctx, p, d, choices)
	status := sdk.ToolCallStatusFailed
	if picked.id == choices[0].id {
		status = sdk.ToolCallStatusCompleted
	}
	t.send(sdk.UpdateToolCall(d.ToolCallId, sdk.WithUpdateStatus(status)))
	return picked, err
}
