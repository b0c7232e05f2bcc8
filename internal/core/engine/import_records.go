package engine

import (
	"errors"
	"fmt"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

const (
	// maxRequest is far more than any provider takes.
	maxRequest   = 128 << 20
	maxBaseBytes = 512 << 20
	// jsonCost is how much more it costs to parse a byte than to copy and hash it.
	jsonCost = 16
)

// checkRequest rebuilds a request, once, so that it is known to come back exactly.
func (a *audit) checkRequest(seq int64, stored *session.StoredRequest) error {
	if stored == nil || a.own {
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
	request, err := stored.Rebuild(base, func(id string) []byte { return a.pictures[id] })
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
			return fmt.Errorf("its request holds the unknown card %s", fault.Quote(span.Source))
		}
		end += span.Gap + span.Len
	}
	return nil
}
