package cell

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/turtle"
)

// packed is what CellFinished.Trace holds. The trace's own fields stand at its top.
type packed struct {
	*runner.Trace
	Reads   []runner.InputRead `json:"reads,omitempty"`
	Drawing *turtle.Drawing    `json:"drawing,omitempty"`
	Paused  *runner.Paused     `json:"paused,omitempty"`
}

func pack(r runner.Result) []byte {
	if r.Trace == nil && r.Reads == nil && r.Drawing == nil && r.Paused == nil {
		return nil
	}
	// Plain data, written to memory, cannot fail.
	var data bytes.Buffer
	w, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed)
	_ = json.NewEncoder(w).Encode(packed{r.Trace, r.Reads, r.Drawing, r.Paused})
	_ = w.Close()
	return data.Bytes()
}

func unpack(run *session.CellFinished) (p packed, err error) {
	if len(run.Trace) == 0 {
		return p, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(run.Trace))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(r, session.MaxTrace)).Decode(&p)
	}
	if err != nil {
		return p, fmt.Errorf("read the trace of run %s: %w", run.RunID, err)
	}
	return p, nil
}

func runDetails(run *session.CellFinished) (RunDetails, error) {
	p, err := unpack(run)
	return RunDetails{CellRecord: run.CellRecord, Trace: p.Trace, Reads: p.Reads, Drawing: p.Drawing}, err
}

// Details returns all of a run, on whichever branch it was made.
func Details(s *engine.Session, runID string) (RunDetails, error) {
	var run *session.CellFinished
	if s.Read(func(v engine.View) { run = v.Session.Runs[runID] }); run == nil {
		return RunDetails{}, fault.New(fault.NotFound, "This session has no run %s.", fault.Quote(runID))
	}
	return runDetails(run)
}
