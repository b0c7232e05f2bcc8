package acp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/tui/plain"
)

// asking is the editor's part in the session's questions.
type asking struct {
	// prompt is nil between prompts. A run that was started elsewhere is answered there.
	prompt *prompt
	// question is before the person until withdraw is called.
	question wire.Question
	withdraw context.CancelFunc
}

// choice is an answer, as a button.
type choice struct {
	id, label string
	kind      sdk.PermissionOptionKind
	answer    engine.ToolAnswer
}

// ask puts the first open question to the person, and takes away one that has lapsed or was answered in the lab.
func (t *thread) ask(open []wire.Question) {
	if t.withdraw != nil {
		if slices.ContainsFunc(open, func(q wire.Question) bool { return q.CardID == t.question.CardID && q.Reason == t.question.Reason }) {
			return
		}
		t.withdraw()
		t.withdraw = nil
	}
	if t.prompt == nil || len(open) == 0 {
		return
	}
	var ctx context.Context
	p, q := t.prompt, open[0]
	t.question = q
	ctx, t.withdraw = context.WithCancel(p.ctx)
	d, answer := t.describe(t.callOf(q.CardID)), t.reply
	if q.Kind == string(session.AskPermission) {
		answer = t.permit
	}
	go func() {
		cmd := answer(ctx, p, q, d)
		if cmd.CallID = q.CardID; ctx.Err() != nil {
			return
		}
		err := t.Do(ctx, cmd, func() {})
		if err != nil && cmd.Scope != session.Once && ctx.Err() == nil {
			t.tell(quoted("That is allowed only this once, since it could not be remembered: " + err.Error()))
			err = t.Do(ctx, engine.ToolAnswer{CallID: q.CardID, Approve: cmd.Approve, Grant: q.Grant}, func() {})
		}
		if err != nil && ctx.Err() == nil {
			t.tell(quoted(err.Error()))
		}
	}()
}

// choose gives the button that was pressed, or else the last. A request that the editor cancels stops the prompt.
func (t *thread) choose(ctx context.Context, p *prompt, d sdk.SessionUpdateToolCall, choices []choice) (choice, error) {
	request := sdk.RequestPermissionRequest{SessionId: t.id, ToolCall: sdk.ToolCallUpdate{
		ToolCallId: d.ToolCallId, Title: sdk.PatchSet(d.Title), Kind: sdk.PatchSet(d.Kind), Content: sdk.PatchSet(d.Content),
	}}
	if d.RawInput != nil {
		request.ToolCall.RawInput = sdk.PatchSet(d.RawInput)
	}
	if d.Locations != nil {
		request.ToolCall.Locations = sdk.PatchSet(d.Locations)
	}
	for _, c := range choices {
		request.Options = append(request.Options, sdk.PermissionOption{OptionId: sdk.PermissionOptionId(c.id), Name: c.label, Kind: c.kind})
	}
	answer, err := t.agent.editor.RequestPermission(ctx, request)
	if answer.Outcome.Cancelled != nil {
		p.stop()
	}
	for _, c := range choices {
		if picked := answer.Outcome.Selected; picked != nil && string(picked.OptionId) == c.id {
			return c, nil
		}
	}
	return choices[len(choices)-1], err
}

func (t *thread) permit(ctx context.Context, p *prompt, q wire.Question, d sdk.SessionUpdateToolCall) engine.ToolAnswer {
	detail := []sdk.ToolCallContent{words(fenced("", q.Detail))}
	// A command is shown letter for letter, even one that is dressed as a diff.
	if d.Kind == sdk.ToolKindEdit && strings.HasPrefix(q.Detail, "--- ") {
		detail, _ = t.changes(q.Detail)
	}
	d.Content = append([]sdk.ToolCallContent{words(escaped(q.Reason))}, detail...)
	allow := func(scope session.Scope, grant string) engine.ToolAnswer {
		return engine.ToolAnswer{Approve: new(true), Scope: scope, Grant: grant}
	}
	choices := []choice{{"once", "Allow once", sdk.PermissionOptionKindAllowOnce, allow(session.Once, q.Grant)}}
	for _, offer := range [][2]string{{"", q.Grant}, {"wider-", q.Wider}} {
		if prefix, grant := offer[0], offer[1]; grant != "" {
			named := " (" + plain.Line(grant, 200) + ")"
			choices = append(choices,
				choice{prefix + "session", "Allow for this session" + named, sdk.PermissionOptionKindAllowAlways, allow(session.ForSession, grant)},
				choice{prefix + "project", "Always allow in this project" + named, sdk.PermissionOptionKindAllowAlways, allow(session.ForProject, grant)})
		}
	}
	picked, err := t.choose(ctx, p, d, append(choices, choice{"deny", "Deny", sdk.PermissionOptionKindRejectOnce, engine.ToolAnswer{Approve: new(false)}}))
	if err != nil && ctx.Err() == nil {
		t.tell(quoted("The editor could not ask for your permission, so the call is denied: " + err.Error()))
	}
	return picked.answer
}

// reply gets the answer to a question of the agent's: from a form, from buttons, or else as the next prompt.
func (t *thread) reply(ctx context.Context, p *prompt, q wire.Question, d sdk.SessionUpdateToolCall) engine.ToolAnswer {
	asked := cmp.Or(q.Reason, "What is the result of "+q.ToolName+" "+string(q.Args)+"?") // a tool that is played by hand has no words
	var answer string
	if p.forms {
		answer = t.form(ctx, asked, q.Choices, d.ToolCallId)
	} else if len(q.Choices) > 0 {
		var choices []choice
		for i, text := range q.Choices {
			choices = append(choices, choice{fmt.Sprint(i + 1), plain.Line(text, 300), sdk.PermissionOptionKindAllowOnce, engine.ToolAnswer{Result: new(wire.Text(text))}})
		}
		d.Content = []sdk.ToolCallContent{words(escaped(asked))}
		// An editor that cannot ask leaves it to the chat.
		if picked, _ := t.choose(ctx, p, d, append(choices, choice{id: "other", label: "Answer in my own words", kind: sdk.PermissionOptionKindRejectOnce})); picked.answer.Result != nil {
			return picked.answer
		}
	}
	if answer == "" && ctx.Err() == nil && t.Do(ctx, engine.StepPause{}, func() {}) == nil {
		p.awaitsAnswer.Store(true)
		t.tell(asked)
		answer = "[The question has been put to the person, whose next message follows.]"
	}
	return engine.ToolAnswer{Result: new(wire.Text(answer))}
}

// form gives "" if the person fills nothing in.
func (t *thread) form(ctx context.Context, asked string, choices []string, id sdk.ToolCallId) string {
	fields := map[string]sdk.ElicitationPropertySchema{"words": {String: &sdk.ElicitationPropertySchemaString{Type: "string", Title: new("Your answer")}}}
	if len(choices) > 0 {
		fields["choice"] = sdk.ElicitationPropertySchema{String: &sdk.ElicitationPropertySchemaString{Type: "string", Title: new("Choose one"), Enum: choices}}
		fields["words"].String.Title = new("Or answer in your own words")
	}
	filled, err := t.agent.editor.CreateElicitation(ctx, sdk.CreateElicitationRequest{Form: &sdk.CreateElicitationForm{
		Mode: "form", Message: asked, Session: &sdk.ElicitationSessionScope{SessionId: t.id, ToolCallId: &id},
		RequestedSchema: sdk.ElicitationSchema{Type: sdk.ElicitationSchemaTypeObject, Properties: fields},
	}})
	if err != nil || filled.Accept == nil {
		return ""
	}
	var parts []string
	for _, field := range []string{"choice", "words"} {
		if text := filled.Accept.Content[field].String; text != nil {
			parts = append(parts, string(*text))
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
