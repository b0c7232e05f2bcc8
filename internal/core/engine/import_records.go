package engine

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell"
)

const (
	// maxRequest is far more than any provider takes.
	maxRequest   = 128 << 20
	maxBaseBytes = 512 << 20
	// jsonCost is how much more it costs to parse a byte than to copy and hash it.
	jsonCost = 16
)

// requestOf finds the request that an event of any type holds, or gives nil.
func requestOf(body session.Body) *session.StoredRequest {
	for _, field := range reflect.ValueOf(body).Elem().Fields() {
		if field.Type() == reflect.TypeFor[*session.StoredRequest]() {
			stored, _ := field.Interface().(*session.StoredRequest)
			return stored
		}
	}
	return nil
}

// checkRequest rebuilds a request, once, so that it is known to come back exactly.
func (a *audit) checkRequest(seq int64, stored *session.StoredRequest) error {
	if stored == nil {
		return nil
	}
	base, found := a.bases[stored.Base]
	if !found && stored.Base != 0 {
		return fmt.Errorf("its request builds on event %d, which has none", stored.Base)
	}
	bodySize, notesSize := stored.Size()
	if bodySize+notesSize > maxRequest || a.baseBytes > maxBaseBytes {
		return ErrTooIntricate
	}
	if err := a.spend((bodySize + jsonCost*notesSize) / bytesAUnit); err != nil {
		return err
	}
	request, err := stored.Rebuild(base)
	if err != nil {
		return err
	}
	if a.uses[stored.Base]--; a.uses[stored.Base] == 0 {
		a.baseBytes -= len(base.Body) + len(base.Notes)
		delete(a.bases, stored.Base)
	}
	if a.uses[seq] > 0 {
		a.baseBytes += bodySize + notesSize
		a.bases[seq] = request
	}

	n, err := readNotes(request.Notes)
	if err != nil || n.Endpoint.Headers == nil {
		return errors.New("the notes on its request cannot be read")
	}
	end := 0
	for _, span := range n.Spans {
		if span.Gap < 0 || span.Gap > bodySize-end || span.Len < 0 || span.Len > bodySize-end-span.Gap || span.Marker < 0 || span.Marker > span.Len {
			return errors.New("the notes on its request point outside it")
		}
		if a.state.Cards[span.Source] == nil && span.Source != model.SourceInstructions && span.Source != model.SourceClass && !strings.HasPrefix(span.Source, model.SourceTool) {
			return fmt.Errorf("its request holds the unknown card %s", quote(span.Source))
		}
		end += span.Gap + span.Len
	}
	return nil
}

func (a *audit) checkRun(run *session.CellFinished) error {
	if run == nil {
		return nil
	}
	if err := cmp.Or(
		checkID(run.RunID), unless(a.state.Runs[run.RunID] == nil, "the run id %s is taken", run.RunID),
		unless(cellIDForm().MatchString(run.CellID), "%s is no cell's id", quote(run.CellID)),
		unless(len(run.Code) <= cell.MaxCode, "its code is over %d KiB", cell.MaxCode>>10),
	); err != nil {
		return err
	}
	if zip, err := gzip.NewReader(bytes.NewReader(run.Trace)); err == nil {
		size, _ := io.Copy(io.Discard, io.LimitReader(zip, maxTrace)) // damage is reported below
		if err := a.spend(int(size) * jsonCost / bytesAUnit); err != nil {
			return err
		}
	}
	details, err := runDetails(run)
	t := cmp.Or(details.Trace, &cell.Trace{})
	return unless(err == nil && len(t.Steps) == run.TraceSteps && hangsTogether(t), "the trace of its run is damaged")
}

// hangsTogether reports whether every index in a trace leads somewhere.
func hangsTogether(t *cell.Trace) bool {
	outside := func(indexes []int, n int) bool {
		return slices.ContainsFunc(indexes, func(i int) bool { return i < 0 || i >= n })
	}
	return !slices.ContainsFunc(t.Steps, func(s cell.TraceStep) bool {
		return s.Output < 0 || outside(s.Stack, len(t.Frames)) || outside(s.Scopes, len(t.Scopes)) || outside(s.Microtasks, len(t.Tasks)) || outside(s.Timers, len(t.Tasks))
	}) &&
		!slices.ContainsFunc(t.Frames, func(f cell.TraceFrame) bool { return outside(f.Variables, len(t.Variables)) }) &&
		!slices.ContainsFunc(t.Scopes, func(s cell.TraceScope) bool { return outside(s.Variables, len(t.Variables)) })
}
