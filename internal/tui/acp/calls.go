package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/plain"
)

// call is a tool call, or a run of the project's check.
type call struct{ id, tool, args string }

const checkTool = "check"

func kindOf(tool string) sdk.ToolKind {
	switch tool {
	case "read_file", "list_dir", "load_skill", "outline", "read_job", "read_output", "read_result":
		return sdk.ToolKindRead
	case "write_file", "edit_file":
		return sdk.ToolKindEdit
	case "grep_search", "search_tools":
		return sdk.ToolKindSearch
	case "bash", "git", "stop_job", checkTool:
		return sdk.ToolKindExecute
	case "web_fetch":
		return sdk.ToolKindFetch
	}
	return sdk.ToolKindOther
}

// describe names a deferred tool by its own name.
func (t *thread) describe(c call) (d sdk.SessionUpdateToolCall) {
	var args struct {
		Path, Name string
		Offset     int64
		Arguments  json.RawMessage
	}
	raw := json.RawMessage(c.args)
	if _ = json.Unmarshal(raw, &args); c.tool == "call_tool" && args.Name != "" { // what is not understood is shown as it is
		return t.describe(call{c.id, args.Name, cmp.Or(string(args.Arguments), "{}")})
	}
	d.ToolCallId, d.Kind, d.RawInput = sdk.ToolCallId(c.id), kindOf(c.tool), wire.JSONOrString(c.args)
	if d.Title = plain.Arguments(raw); c.tool != "bash" || d.Title == "" {
		d.Title = c.tool + " " + d.Title
	}
	d.Title = plain.Line(d.Title, 200)
	if args.Path != "" && d.Kind != sdk.ToolKindOther {
		d.Locations = []sdk.ToolCallLocation{{Path: t.path(args.Path)}}
		if args.Offset > 0 {
			d.Locations[0].Line = &args.Offset
		}
	}
	return d
}

func (t *thread) start(c call) {
	if _, open := t.calls[c.id]; !open {
		d := t.describe(c)
		t.calls[c.id], t.midText, d.Status = c, false, sdk.ToolCallStatusPending
		t.send(sdk.SessionUpdate{ToolCall: &d})
	}
}

func (t *thread) startCheck(step wire.Step) (id string) {
	args, _ := json.Marshal(map[string]string{"command": step.Command}) // strings always encode
	id = fmt.Sprint("check-", step.StartSeq)
	t.start(call{id, checkTool, string(args)})
	return id
}

// callOf gives a card's call, and first tells of it if it is not under way, as when it is run again.
func (t *thread) callOf(id string) call {
	c, open := t.calls[id]
	if !open {
		t.Read(func(v engine.View) {
			card := cmp.Or(v.Session.Cards[id], &session.Card{})
			c = call{cmp.Or(card.Metadata.PairID, id), card.Metadata.ToolName, card.Content}
		})
		t.start(c)
	}
	return c
}

func (t *thread) running(id string) {
	t.lastRun = t.callOf(id).id
	t.send(sdk.UpdateToolCall(sdk.ToolCallId(t.lastRun), sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress)))
}

// runTyped runs the person's own command, and meanwhile shows the end of its output.
func (t *thread) runTyped(p *prompt, command string) error {
	ended := make(chan error, 1)
	go func() { ended <- t.do(p, coder.Shell{Command: command}) }()
	for shown := ""; ; {
		select {
		case err := <-ended:
			return err
		case <-time.After(coder.PrintingEvery):
		}
		if text := t.Printing(); text != "" && text != shown {
			shown = text
			t.inOrder(func() {
				if _, open := t.calls[t.lastRun]; open {
					t.send(sdk.UpdateToolCall(sdk.ToolCallId(t.lastRun), sdk.WithUpdateContent([]sdk.ToolCallContent{words(fenced("", text))})))
				}
			})
		}
	}
}

func (t *thread) finish(id string, result session.Card) {
	c, facts, status := t.callOf(id), result.Did(), sdk.ToolCallStatusCompleted
	if code := facts.ExitCode; result.Metadata.IsError || code != nil && *code != 0 || facts.Check && code == nil {
		status = sdk.ToolCallStatusFailed
	}
	content, places := t.changes(facts.Diff)
	if len(content) == 0 || kindOf(c.tool) != sdk.ToolKindEdit {
		content = slices.Insert(content, 0, words(fenced("", result.Content)))
	}
	options := []sdk.ToolCallUpdateOpt{sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content)}
	if len(places) > 0 {
		options = append(options, sdk.WithUpdateLocations(places))
	}
	delete(t.calls, c.id)
	t.send(sdk.UpdateToolCall(sdk.ToolCallId(c.id), options...))
}

// abandonCalls ends those that will get no result, which an editor would show as running for good.
func (t *thread) abandonCalls(why string) {
	for _, id := range slices.Sorted(maps.Keys(t.calls)) {
		t.send(sdk.UpdateToolCall(sdk.ToolCallId(id), sdk.WithUpdateStatus(sdk.ToolCallStatusFailed), sdk.WithUpdateContent([]sdk.ToolCallContent{words(escaped(why))})))
	}
	clear(t.calls)
}

// aside shows a card that Glassbox wrote for the model. As a call that has ended, it is folded away.
func (t *thread) aside(c session.Card, title string) {
	t.midText = false
	t.send(sdk.StartToolCall(sdk.ToolCallId(c.ID), strings.TrimSpace(title), sdk.WithStartKind(sdk.ToolKindThink),
		sdk.WithStartStatus(sdk.ToolCallStatusCompleted), sdk.WithStartContent([]sdk.ToolCallContent{words(fenced("", c.Content))})))
}

func words(markdown string) sdk.ToolCallContent { return sdk.ToolContent(sdk.TextBlock(markdown)) }
