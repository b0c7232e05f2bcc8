package server

import (
	"net/http"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

const maxQuery = 200

// sessionHandler serves one of the visitor's own sessions.
type sessionHandler func(http.ResponseWriter, *http.Request, *engine.Session) error

func (s *Server) inSession(h sessionHandler) handler {
	return func(w http.ResponseWriter, r *http.Request, v visitor) error {
		session, err := s.openSession(r, v, r.PathValue("id"))
		if err != nil {
			return err
		}
		defer session.Release()
		return h(w, r, session)
	}
}

func (s *Server) listSessions(w http.ResponseWriter, r *http.Request, v visitor) error {
	query := r.URL.Query().Get("q")
	if len([]rune(query)) > maxQuery {
		return fault.New(fault.TooLarge, "A search may have at most %d characters.", maxQuery)
	}
	sessions, err := s.Engine.List(r.Context(), v.name, query)
	if err != nil {
		return err
	}
	if s.whyNoWorkspace(r, v) != nil {
		sessions = slices.DeleteFunc(sessions, func(row wire.SessionSummary) bool { return !s.Engine.Kind(row.Kind).Harmless })
	}
	return sendOK(w, wire.SessionList{Sessions: sessions})
}

func (s *Server) createSession(w http.ResponseWriter, r *http.Request, v visitor) error {
	id, err := s.Engine.Create(r.Context(), v.name, "")
	if err != nil {
		return err
	}
	return sendOK(w, wire.SessionRef{SessionID: id})
}

func getSession(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	state, err := session.State(r.URL.Query().Get("branch"))
	if err != nil {
		return err
	}
	return sendOK(w, state)
}

func renameSession(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	var body wire.Rename
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	if err := checkTyped(r.Context(), &body); err != nil {
		return err
	}
	if err := session.Do(r.Context(), engine.SessionRename{Name: body.Title}, func() {}); err != nil {
		return err
	}
	if len(r.Context().Value(typistKey{}).(*typist).hidden) > 0 {
		return sendOK(w, body)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) deleteSession(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	if err := session.Delete(r.Context()); err != nil {
		return err
	}
	return sendDone(w, s.forgetIfNoWork(r.Context(), engine.Caller(r.Context())))
}
