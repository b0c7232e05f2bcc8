package acp

import (
	"context"
	"slices"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
)

// prompt is one of the editor's, while it is answered.
type prompt struct {
	ctx   context.Context
	stop  context.CancelFunc
	forms bool
	// awaitsAnswer is set once the run has been paused for a question that the next prompt answers.
	awaitsAnswer atomic.Bool
	// reason is why it ended.
	reason sdk.StopReason
}

// Prompt answers once all that the prompt caused is stored, and the editor has been told of it.
func (a *agent) Prompt(request context.Context, r sdk.PromptRequest) (sdk.PromptResponse, error) {
	t, err := a.thread(r.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, refusal(err)
	}
	ctx, done := a.begin(request)
	defer done()
	t.turn.Lock() // the SDK has cancelled any prompt before this one
	defer t.turn.Unlock()
	p := &prompt{reason: sdk.StopReasonEndTurn}
	p.ctx, p.stop = context.WithCancel(ctx)
	defer p.stop()
	defer context.AfterFunc(t.life, p.stop)()
	if t.life.Err() != nil && ctx.Err() == nil {
		return sdk.PromptResponse{}, refusal(fault.New(fault.NotFound, "This session was closed or deleted. Start a new one."))
	}
	a.mu.Lock()
	p.forms = a.forms
	a.mu.Unlock()

	t.inOrder(func() { t.prompt, t.midText = p, false })
	for _, warning := range t.warnings {
		t.tell(quoted("Warning: " + warning))
	}
	t.warnings = nil
	err = t.answer(p, r.Prompt)
	t.inOrder(func() {
		t.prompt = nil
		t.offerCommands()
	})
	if p.ctx.Err() != nil {
		return sdk.PromptResponse{StopReason: sdk.StopReasonCancelled}, nil
	}
	return sdk.PromptResponse{StopReason: p.reason}, refusal(err)
}

// tell says some Markdown, after all that has happened so far.
func (t *thread) tell(markdown string) { t.inOrder(func() { t.say(markdown) }) }

func (t *thread) answer(p *prompt, blocks []sdk.ContentBlock) error {
	// The message is stored even if Stop comes at once, since the editor shows it as sent.
	m, err := t.read(context.WithoutCancel(p.ctx), blocks)
	if err != nil {
		return err
	}
	if handled, err := t.command(p, m); handled {
		return err
	}
	return t.converse(p, m)
}

// converse sends a message with its files, and lets the agent work until it ends.
func (t *thread) converse(p *prompt, m message) error {
	storing := context.WithoutCancel(p.ctx)
	if err := engine.CheckContent("A message", &m.text, engine.MaxText); err != nil {
		return err
	}
	t.tellOffers()
	var before int
	t.Read(func(v engine.View) { before = len(v.Session.Active.CardIDs) })
	for _, doc := range m.documents {
		if _, err := t.AddDocument(storing, "", doc); err != nil {
			return err
		}
	}
	for _, note := range m.notes {
		t.tell(quoted(note))
	}
	if err := t.Do(storing, coder.Send{Content: &m.text}, func() {}); err != nil {
		return err
	}
	ending := coder.Continue(p.ctx, t.Session)
	if ending.Code == fault.ReplyRefused {
		if err := t.withdrawPrompt(storing, before); err != nil {
			return err
		}
	}
	return t.ended(p, ending)
}

// withdrawPrompt moves a refused prompt offstage, since the protocol tells the editor that it will not be sent again.
// Once a tool has run it stays, for the model must know what it did.
func (t *thread) withdrawPrompt(ctx context.Context, from int) error {
	return t.Record(ctx, engine.When{}, func(v engine.View) (engine.Effect, error) {
		b := v.Session.Active
		added := b.CardIDs[min(from, len(b.CardIDs)):]
		if slices.ContainsFunc(v.Session.Lookup(added), func(c *session.Card) bool { return c.Type == session.ToolResult }) {
			return engine.Events()
		}
		return engine.Events(session.ChangeContext(b.Context, slices.DeleteFunc(slices.Clone(b.Context), func(id string) bool {
			c := v.Session.Cards[id]
			return (c.Type == session.User || c.Type == session.Document || c.Metadata.Author == coder.PromptAuthor) && slices.Contains(added, id)
		})))
	})
}

// ended gives the prompt its reason to stop. A rule's reason is told in the chat, and a failure is an error.
func (t *thread) ended(p *prompt, e coder.Ending) error {
	var truncated, halted bool
	t.Read(func(v engine.View) {
		last := v.Session.Active.LastStep()
		truncated, halted = last != nil && last.Take().Truncated, v.Session.Halted.Code != ""
	})
	switch e.Code {
	case "":
		return nil
	case fault.Cancelled:
		p.reason = sdk.StopReasonCancelled
		return nil
	case fault.ReplyRefused:
		p.reason = sdk.StopReasonRefusal
	case fault.LimitReached, fault.OverBudget:
		switch {
		case halted:
			p.reason = sdk.StopReasonMaxTurnRequests
		case p.awaitsAnswer.Load():
			return nil
		case truncated:
			p.reason = sdk.StopReasonMaxTokens
		}
	case fault.Looping, fault.Unverified, fault.Unanswered:
	default:
		return fault.New(e.Code, "%s", e.Message)
	}
	t.tell(quoted(e.Message))
	return nil
}

// do sends a command, and waits for any steps that it starts. Stop ends them.
func (t *thread) do(p *prompt, cmd wire.Command) error {
	done := make(chan struct{})
	if err := t.Do(p.ctx, cmd, func() { close(done) }); err != nil {
		return err
	}
	select {
	case <-done:
	case <-p.ctx.Done():
		// A stop takes effect in this process even if it cannot be saved.
		_ = t.Do(context.WithoutCancel(p.ctx), engine.StepCancel{}, func() {})
		<-done
	}
	return nil
}
