package engine

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/cell/signal"
	"glassbox/internal/feature/cell/tutor"
)

const (
	summaryBytes = 160
	// maxTrace bounds what a stored trace may unpack to, since a log can be imported.
	maxTrace = 64 << 20
)

var (
	cellIDForm = lazy.Regexp(`^[\w.:-]{1,100}$`)
	errNoCells = fault.New(fault.BadRequest, "Code cells do not run here. Open the session with glassbox serve.")
)

// cellID is the cell that a command names, or a new one.
func (o *order) cellID() (string, error) {
	if o.CellID != "" && !cellIDForm().MatchString(o.CellID) {
		return "", fault.New(fault.BadRequest, "A cell's id is at most 100 letters, digits, dots, colons, hyphens and underscores, which %s is not.", quote(o.CellID))
	}
	return cmp.Or(o.CellID, newID("cell", 10)), nil
}

func (s *Session) checkRun(o *order) (request cell.Request, err error) {
	switch {
	case s.engine.Cells == nil:
		return request, errNoCells
	case o.Language == "":
		return request, missing("language")
	case o.Code == nil:
		return request, missing("code")
	case prompt.Blank(*o.Code):
		return request, fault.New(fault.BadRequest, "The cell is empty. Write some code first.")
	case len(o.Prediction) > cell.MaxOutput:
		return request, fault.New(fault.TooLarge, "A prediction may hold at most %d KiB, as the output may.", cell.MaxOutput>>10)
	}
	request = cell.Request{Language: cell.Language(o.Language), Code: strings.ToValidUTF8(*o.Code, "\uFFFD"), Trace: true}
	return request, s.engine.Cells.Check(request)
}

// runCell takes a cell step, which calls no model.
func (s *Session) runCell(o *order) (decision, error) {
	request, err := s.checkRun(o)
	if err != nil {
		return decision{}, err
	}
	cellID, err := o.cellID()
	if err != nil {
		return decision{}, err
	}
	ran := tutor.Run{Number: 1, Language: request.Language, Code: request.Code, Prediction: strings.TrimSpace(strings.ToValidUTF8(o.Prediction, "\uFFFD"))}
	for _, earlier := range s.state.Runs {
		if earlier.CellID == cellID {
			ran.Number++
		}
	}
	// A run that nobody has spoken about gives way to the next, so that trying things does not fill the window.
	var replaced []string
	if ids := s.state.Active.Context; len(ids) > 0 {
		if last := s.state.Cards[ids[len(ids)-1]]; last.Metadata.Run != nil && last.Metadata.Run.CellID == cellID {
			replaced = []string{last.ID}
		}
	}
	log := slices.Clip(s.log)
	started := &session.StepStarted{Kind: session.CellStep}
	return decision{events: []session.Body{started}, plan: Plan{Kind: session.CellStep}, work: func(ctx context.Context, r *run) (res result) {
		if ran.Result, res.err = s.engine.Cells.Run(ctx, request); res.err != nil {
			return res
		}
		card := newCard(session.Cell, tutor.Card(ran), r.origin)
		finished := &session.CellFinished{CellRecord: cellRecord(ran), Trace: packTrace(ran.Trace)}
		finished.RunID, finished.CellID = card.ID, cellID
		finished.Origin = string(cellHistory(log).Origin(ran.Language, ran.Code))
		card.Metadata.Run = new(finished.CellRun)
		if res.Cell = finished; finished.Stopped {
			res.Offstage, res.err = []session.Card{card}, context.Canceled
		} else {
			res.Cards, res.FinishReason, res.Withdraws = []session.Card{card}, finishDone, replaced
		}
		return res
	}}, nil
}

func cellRecord(ran tutor.Run) session.CellRecord {
	rec := session.CellRecord{Code: ran.Code, Prediction: ran.Prediction, Output: strings.ToValidUTF8(ran.Output, "\uFFFD"), Untraced: ran.Untraced}
	rec.Number, rec.Language, rec.Success, rec.DurationMs, rec.TraceSteps = ran.Number, string(ran.Language), ran.Success, ran.DurationMs, ran.Steps()
	if e := ran.Error; e != nil {
		rec.Error, rec.ErrorKind, rec.ErrorLine, rec.Explanation = strings.ToValidUTF8(e.Message, "\uFFFD"), string(e.Kind), e.Line, e.Explanation
		rec.Stopped = e.Kind == cell.FailStopped
	}
	rec.Summary = clip.Bytes(strings.TrimSpace(cmp.Or(rec.Error, rec.Output)), summaryBytes)
	if ran.Prediction != "" && !rec.Stopped {
		rec.PredictedRight = new(signal.Foretold(ran.Prediction, ran.Result))
	}
	return rec
}

func cellResult(rec session.CellRecord) wire.CellResult {
	m := wire.CellResult{
		CellID: rec.CellID, RunID: rec.RunID, Success: rec.Success, Output: rec.Output,
		ErrorLine: rec.ErrorLine, Explanation: rec.Explanation, DurationMs: rec.DurationMs,
	}
	if !rec.Success {
		m.Error = &rec.Error
	}
	return m
}

func packTrace(trace *cell.Trace) []byte {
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

func runDetails(run *session.CellFinished) (wire.RunDetails, error) {
	details := wire.RunDetails{CellRecord: run.CellRecord}
	if len(run.Trace) == 0 {
		return details, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(run.Trace))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(r, maxTrace)).Decode(&details.Trace)
	}
	if err != nil {
		return details, fmt.Errorf("read the trace of run %s: %w", run.RunID, err)
	}
	return details, nil
}

// CellRun returns all of a run, on whichever branch it was made.
func (s *Session) CellRun(runID string) (wire.RunDetails, error) {
	s.mu.Lock()
	run := s.state.Runs[runID]
	s.mu.Unlock()
	if run == nil {
		return wire.RunDetails{}, fault.New(fault.NotFound, "This session has no run %s.", quote(runID))
	}
	return runDetails(run)
}

// CellLanguages says what cells can run.
func (e *Engine) CellLanguages() (wire.CellLanguages, error) {
	if e.Cells == nil {
		return wire.CellLanguages{}, errNoCells
	}
	return wire.CellLanguages{Languages: e.Cells.Languages()}, nil
}
