package engine

import (
	"errors"
	"fmt"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// checkRequest rebuilds a request, once, so that it is known to come back exactly.
func (a *audit) checkRequest(seq int64, stored *session.StoredRequest) error {
	if stored == nil {
		return nil
	}
	for _, piece := range stored.Body {
		a.written += len(piece.Text)
	}
	bodySize, notesSize := stored.Size()
	if bodySize+notesSize > maxRequest+a.written {
		return ErrTooIntricate
	} else if a.own {
		return nil
	}
	base, err := a.bases.Take(stored)
	if err != nil {
		return err
	}
	request, err := stored.Rebuild(base, a.picture)
	if err != nil {
		return err
	}
	a.bases.Keep(seq, stored, request)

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
