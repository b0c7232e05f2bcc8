package server

import (
	"context"
	"net/http"
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

// Changes reads what a coding session did to its files.
type Changes interface {
	Changes(context.Context, *engine.Session) (wire.Changes, error)
	PreviewUndo(ctx context.Context, s *engine.Session, fromStep *int) (wire.Changes, error)
}

func (s *Server) getChanges(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	if s.Changes == nil {
		return errNoSignIn
	}
	changes, err := s.Changes.Changes(r.Context(), session)
	if err != nil {
		return fault.New(fault.UnreadableFile, "The workspace could not be compared: %v", err).Because(err)
	}
	return sendOK(w, changes)
}

func (s *Server) getUndo(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	if s.Changes == nil {
		return errNoSignIn
	}
	var fromStep *int
	if query := r.URL.Query(); query.Has("fromStep") {
		n, err := strconv.Atoi(query.Get("fromStep"))
		if err != nil {
			return fault.New(fault.BadRequest, "fromStep must be the number of the last step to keep.")
		}
		fromStep = &n
	}
	changes, err := s.Changes.PreviewUndo(r.Context(), session, fromStep)
	return answer(w, changes, err)
}
