package cell

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/tutor"
)

// A cell never calls a model. It adds a message and a reminder, which can be read
// and moved like any card, and the answer is an ordinary model step.

const cellAuthor = "code cell"

// askStep gives the events of a message step that holds both cards. With no model to read it, there is no reminder.
func askStep(ctx context.Context, v engine.View, ask session.CellAsk, message, reminder string) []session.Body {
	meta := v.NextMeta()
	meta.Ask = &ask
	cards := []session.Card{engine.NewCard(session.User, message, engine.Signed(ctx, meta))}
	if meta.Author = cellAuthor; v.Session.Active.Setup.SelectedModel != "" {
		cards = append(cards, engine.NewCard(session.Reminder, reminder, meta))
	}
	return engine.MessageStep(session.StepFinished{Cards: cards})
}

// messageOr is a command's content, or else those words.
func messageOr(content *string, otherwise string) (string, error) {
	if content == nil || prompt.Blank(*content) {
		return otherwise, nil
	}
	return *content, engine.CheckSize("A message", *content, engine.MaxText)
}

// MessageSend adds a person's message, as a step that calls no model.
type MessageSend struct {
	engine.MessageSend
	// CellID and Language are as in cell:open.
	CellID   string `json:"cellId,omitempty"`
	Language string `json:"language,omitempty"`
	// MayOpenCell makes it a cell:open if its words ask for code.
	MayOpenCell bool `json:"mayOpenCell,omitempty"`
}

func (f Cells) sendMessage(ctx context.Context, v engine.View, c MessageSend) (engine.Effect, error) {
	effect, err := engine.SendMessage(ctx, v, c.MessageSend)
	if err == nil && c.MayOpenCell && v.Session.Kind == session.Lab && tutor.WantsCell(*c.Content) {
		return f.open(ctx, v, Open{Content: c.Content, CellID: c.CellID, Language: c.Language})
	}
	return effect, err
}

// Open adds a message that asks the model for starter code. The next step answers it.
type Open struct {
	Content *string `json:"content,omitempty"`
	// CellID is as in cell:run.
	CellID string `json:"cellId,omitempty"`
	// Language is the one under discussion, unless it is given.
	Language string `json:"language,omitempty"`
}

func (Open) CommandType() string { return "cell:open" }

func (c *Open) Texts() []wire.TypedText { return []wire.TypedText{{Place: "message", Text: c.Content}} }

func (f Cells) open(ctx context.Context, v engine.View, c Open) (engine.Effect, error) {
	cellID, err := idOrNew(c.CellID)
	if err != nil {
		return engine.Effect{}, err
	}
	message, err := messageOr(c.Content, "Show me this in code.")
	if err != nil {
		return engine.Effect{}, err
	}
	language := runner.Language(cmp.Or(c.Language, string(languageOf(v, message))))
	if err := f.Runner.Check(runner.Request{Language: language}); err != nil && c.Language != "" {
		return engine.Effect{}, err
	} else if err != nil {
		language = runner.JavaScript
	}
	ask := session.CellAsk{Kind: session.CellStarter, CellID: cellID, Language: string(language)}
	return engine.Events(askStep(ctx, v, ask, message, tutor.AskStarter(language))...)
}

func languageOf(v engine.View, message string) runner.Language {
	const recent = 6
	ids := v.Session.Active.Context
	var texts []string
	for _, c := range v.Session.Lookup(ids[max(0, len(ids)-recent):]) {
		if c.Type == session.User || c.Type == session.Assistant || c.Type == session.Cell {
			texts = append(texts, clip.Bytes(c.Content, 8<<10))
		}
	}
	return tutor.LanguageOf(append(texts, message))
}

// Explain adds a message that asks the model about a run. Unless its card is the latest run in context, it is put last, so that "this run" can mean only one.
type Explain struct {
	Content *string `json:"content,omitempty"`
	RunID   string  `json:"runId,omitempty" jsonschema:"required"`
	// TraceStep narrows the question to one step of the trace.
	TraceStep int `json:"traceStep,omitempty"`
}

func (Explain) CommandType() string { return "cell:explain" }

func (c *Explain) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "message", Text: c.Content}}
}

func explain(ctx context.Context, v engine.View, c Explain) (engine.Effect, error) {
	b, run := v.Session.Active, v.Session.Runs[c.RunID]
	switch {
	case c.RunID == "":
		return engine.Effect{}, fault.Missing("runId")
	case run == nil || !b.Has(c.RunID):
		return engine.Effect{}, fault.New(fault.NotFound, "This branch has no run %s. Run the code here first.", fault.Quote(c.RunID))
	case c.TraceStep < 0 || c.TraceStep > run.TraceSteps:
		return engine.Effect{}, fault.New(fault.NotFound, "That run's trace has no step %d. It has %d.", c.TraceStep, run.TraceSteps)
	}
	words := fmt.Sprintf("Explain run %d.", run.Number)
	ran := tutor.Run{Number: run.Number, Language: runner.Language(run.Language)}
	details, err := runDetails(run)
	if err != nil {
		return engine.Effect{}, err
	}
	if ran.Result = (runner.Result{Success: run.Success, Output: run.Output, Trace: details.Trace, Drawing: details.Drawing}); run.Waiting {
		ran.Error = &runner.Failure{Kind: runner.FailInput}
	}
	if c.TraceStep > 0 {
		words = fmt.Sprintf("Explain step %d of run %d.", c.TraceStep, run.Number)
	}
	message, err := messageOr(c.Content, words)
	if err != nil {
		return engine.Effect{}, err
	}
	var events []session.Body
	if latest := lastRun(v.Session.Lookup(b.Context)); latest == nil || latest.RunID != c.RunID {
		others := slices.DeleteFunc(slices.Clone(b.Context), func(id string) bool { return id == c.RunID })
		events = append(events, session.ChangeContext(b.Context, append(others, c.RunID)))
	}
	ask := session.CellAsk{Kind: session.CellExplanation, CellID: run.CellID, RunID: run.RunID, Language: run.Language}
	return engine.Events(append(events, askStep(ctx, v, ask, message, tutor.AskExplanation(ran, c.TraceStep))...)...)
}

func lastRun(cards []*session.Card) *session.CellRun {
	for _, c := range slices.Backward(cards) {
		if c.Metadata.Run != nil {
			return c.Metadata.Run
		}
	}
	return nil
}
