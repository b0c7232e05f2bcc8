package cell

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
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
}

func (Run) CommandType() string { return "cell:run" }

func (c *Run) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "code", Text: c.Code, Form: wire.Program, Language: c.Language}, {Place: "guess", Text: &c.Prediction, Form: wire.ProgramData}}
}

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
	request = runner.Request{Language: runner.Language(c.Language), Code: strings.ToValidUTF8(*c.Code, "\uFFFD"), Trace: true}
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
			ran.Number++
		}
	}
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
		card := engine.NewCard(session.Cell, tutor.Card(ran), engine.Signed(asked, meta))
		finished := &session.CellFinished{CellRecord: cellRecord(ran), Trace: packTrace(ran.Trace)}
		finished.RunID, finished.CellID = card.ID, cellID
		finished.Authorship = string(cellHistory(v.Log).Authorship(ran.Language, ran.Code))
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
		rec.Stopped = e.Kind == runner.FailStopped
	}
	rec.Summary = clip.Bytes(strings.TrimSpace(cmp.Or(rec.Error, rec.Output)), summaryBytes)
	if ran.Prediction != "" && !rec.Stopped {
		rec.PredictedRight = new(signal.Foretold(ran.Prediction, ran.Result))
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
		ErrorLine: rec.ErrorLine, Explanation: rec.Explanation, DurationMs: rec.DurationMs,
	}
	if !rec.Success {
		m.Error = &rec.Error
	}
	return m
}

func packTrace(trace *runner.Trace) []byte {
	if trace == nil {
		return nil
	}
	// Plain data, written to memory, cannot fail.
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_ = json.NewEncoder(w).Encode(trace)
	_ = w.Close()
	return packed.Bytes()
}

func runDetails(run *session.CellFinished) (RunDetails, error) {
	details := RunDetails{CellRecord: run.CellRecord}
	if len(run.Trace) == 0 {
		return details, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(run.Trace))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(r, session.MaxTrace)).Decode(&details.Trace)
	}
	if err != nil {
		return details, fmt.Errorf("read the trace of run %s: %w", run.RunID, err)
	}
	return details, nil
}

// Details returns all of a run, on whichever branch it was made.
func Details(s *engine.Session, runID string) (RunDetails, error) {
	var run *session.CellFinished
	if s.Read(func(v engine.View) { run = v.Session.Runs[runID] }); run == nil {
		return RunDetails{}, fault.New(fault.NotFound, "This session has no run %s.", fault.Quote(runID))
	}
	return runDetails(run)
}
