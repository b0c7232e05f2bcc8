package cell

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/signal"
	"glassbox/internal/feature/cell/tutor"
)

const summaryBytes = 160

var cellIDForm = lazy.Regexp(`^[\w.:-]{1,100}$`)

// idOrNew is the cell that a command names, or a new one.
func idOrNew(id string) (string, error) {
	if id != "" && !cellIDForm().MatchString(id) {
		return "", fault.New(fault.BadRequest, "A cell's id is at most 100 letters, digits, dots, colons, hyphens and underscores, which %s is not.", fault.Quote(id))
	}
	return cmp.Or(id, engine.NewID("cell", 10)), nil
}

// Run runs a program and traces it, as a step that calls no model. Only a run that is stopped ends in step:error, with
// its card offstage. A run's card replaces the same cell's last, if that is last in context. The code may hold 256 KiB.
type Run struct {
	// CellID groups runs. A client may choose it; without one, a new cell is made.
	CellID   string  `json:"cellId,omitempty"`
	Language string  `json:"language,omitempty" jsonschema:"required"`
	Code     *string `json:"code,omitempty" jsonschema:"required"`
	// Prediction is what the learner expects it to print.
	Prediction string `json:"prediction,omitempty"`
	// Input is the lines that input() and prompt() read, as a list or one string: at most 1,000 and 64 KiB. A program that
	// asks for more ends as waiting. To answer, send the same code with those lines and the next: it goes on as one run.
	Input Lines `json:"input,omitempty"`
	// EndInput says that no more lines will come, so input() raises EOFError and prompt() gives null.
	EndInput bool `json:"endInput,omitempty"`

	// private is set by KeepFromModel.
	private bool
	// sent is the command before a class's checks changed it.
	sent *Run
}

func (Run) CommandType() string { return "cell:run" }

func (c *Run) Texts() []wire.TypedText {
	if c.sent == nil && c.Code != nil {
		c.sent = &Run{Code: new(*c.Code), Input: c.Input}
	}
	// The lines are checked as one text, so that a screen reads them together.
	lines := strings.Join(c.Input, "\n")
	return []wire.TypedText{
		{Place: "code", Text: c.Code, Form: wire.Program, Language: c.Language}, {Place: "guess", Text: &c.Prediction, Form: wire.ProgramData},
		{Place: "input", Text: &lines, Form: wire.ProgramData, Save: func() { c.Input = strings.Split(lines, "\n") }},
	}
}

// KeepFromModel leaves all that the learner wrote out of the run's card, for a class without free talk.
func (c *Run) KeepFromModel() { c.private = true }

func (f Cells) checkRun(c Run) (request runner.Request, err error) {
	switch {
	case c.Language == "":
		return request, fault.Missing("language")
	case c.Code == nil:
		return request, fault.Missing("code")
	case prompt.Blank(*c.Code):
		return request, fault.New(fault.BadRequest, "The cell is empty. Write some code first.")
	case len(c.Prediction) > runner.MaxOutput:
		return request, fault.New(fault.TooLarge, "A prediction may hold at most %d KiB, as the output may.", runner.MaxOutput>>10)
	}
	request = runner.Request{Language: runner.Language(c.Language), Code: strings.ToValidUTF8(*c.Code, "\uFFFD"), Trace: true, Input: c.Input, EndInput: c.EndInput}
	return request, f.Runner.Check(request)
}

func (f Cells) run(asked context.Context, v engine.View, c Run) (engine.Effect, error) {
	request, err := f.checkRun(c)
	if err != nil {
		return engine.Effect{}, err
	}
	cellID, err := idOrNew(c.CellID)
	if err != nil {
		return engine.Effect{}, err
	}
	ran := tutor.Run{Number: 1, Language: request.Language, Code: request.Code, Prediction: strings.TrimSpace(strings.ToValidUTF8(c.Prediction, "\uFFFD"))}
	for _, earlier := range v.Session.Runs {
		if earlier.CellID == cellID {
			ran.Number = max(ran.Number, earlier.Number+1)
		}
	}
	before := answered(v.Session, c)
	if before != nil {
		stored, err := unpack(before)
		if err != nil {
			return engine.Effect{}, err
		}
		cellID, ran.Number, ran.Prediction, request.From = before.CellID, before.Number, before.Prediction, stored.Paused
		// A check may hide more than it did a question ago, but the program must find what it found then.
		ran.Code, request.Code = before.Code, before.Code
		request.Input = slices.Concat(before.Input, c.Input[min(len(before.Input), len(c.Input)):])
	}
	origin := v.Session.Origin
	// A run that nobody has spoken about gives way to the next, so that trying things does not fill the window.
	var replaced []string
	if ids := v.Session.Active.Context; len(ids) > 0 {
		if last := v.Session.Cards[ids[len(ids)-1]]; last.Metadata.Run != nil && last.Metadata.Run.CellID == cellID {
			replaced = []string{last.ID}
		}
	}
	return engine.Step(session.CellStep, func(ctx context.Context, meta session.Metadata) (end session.StepFinished, err error) {
		if ran.Result, err = f.Runner.Run(ctx, request); err != nil {
			return end, err
		}
		finished := &session.CellFinished{CellRecord: cellRecord(ran), Trace: pack(ran.Result)}
		if finished.Input = request.Input; before != nil {
			finished.Continues, finished.Strayed = before.RunID, !finished.Stopped && (before.Strayed || !ran.GoesOn(before.Output))
		}
		history := cellHistory(v.Log)
		if origin != nil && origin.Kind == session.FromLesson && f.Exercises != nil {
			exercise, err := f.Exercises(context.WithoutCancel(ctx), *origin, cellID)
			if exercise != nil {
				history.Offer(exercise.Starter)
				finished.Exercise, err = f.tryOut(ctx, exercise, request, ran.Result)
			}
			if err != nil {
				return end, err
			}
		}
		words := tutor.Card(ran)
		if c.private {
			words = tutor.BareCard(ran)
		}
		card := engine.NewCard(session.Cell, words, engine.Signed(asked, meta))
		finished.RunID, finished.CellID = card.ID, cellID
		finished.Authorship = string(history.Authorship(ran.Language, ran.Code))
		card.Metadata.Run = new(finished.CellRun)
		if finished.Stopped {
			return session.StepFinished{Cell: finished, Offstage: []session.Card{card}}, context.Canceled
		}
		return session.StepFinished{Cell: finished, Cards: []session.Card{card}, Withdraws: replaced}, nil
	}), nil
}

func cellRecord(ran tutor.Run) session.CellRecord {
	rec := session.CellRecord{Code: ran.Code, Prediction: ran.Prediction, Output: strings.ToValidUTF8(ran.Output, "\uFFFD"), Untraced: ran.Untraced}
	rec.Number, rec.Language, rec.Success, rec.DurationMs, rec.TraceSteps = ran.Number, string(ran.Language), ran.Success, ran.DurationMs, ran.Steps()
	if e := ran.Error; e != nil {
		rec.Error, rec.ErrorKind, rec.ErrorLine, rec.Explanation = strings.ToValidUTF8(e.Message, "\uFFFD"), string(e.Kind), e.Line, e.Explanation
		rec.Stopped, rec.Waiting = e.Kind == runner.FailStopped, e.Kind == runner.FailInput
	}
	rec.Summary = clip.Bytes(strings.TrimSpace(cmp.Or(ran.Question, rec.Error, ran.Transcript())), summaryBytes)
	if ran.Prediction != "" && !rec.Stopped && !rec.Waiting {
		// A learner may or may not count the questions, and what they type, as printed.
		rec.PredictedRight = new(slices.ContainsFunc([]string{ran.Output, ran.Said, ran.Transcript()}, func(output string) bool {
			return signal.Foretold(ran.Prediction, runner.Result{Output: output, Error: ran.Error})
		}))
	}
	return rec
}

func announce(event session.Body) wire.Message {
	end, ok := event.(*session.StepFinished)
	if !ok || end.Cell == nil {
		return nil
	}
	rec := end.Cell.CellRecord
	m := CellResult{
		CellID: rec.CellID, RunID: rec.RunID, Success: rec.Success, Output: rec.Output,
		ErrorLine: rec.ErrorLine, Explanation: rec.Explanation, DurationMs: rec.DurationMs, Waiting: rec.Waiting,
	}
	if !rec.Success {
		m.Error = &rec.Error
	}
	return m
}
