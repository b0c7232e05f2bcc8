package server

import (
	"net/http"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/trace"
)

func getTrace(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	t, err := trace.Of(session, r.URL.Query().Get("branch"))
	if err != nil {
		return err
	}
	return sendOK(w, t)
}

func (s *Server) startAnalysis(w http.ResponseWriter, r *http.Request, v visitor) error {
	var body wire.Analysis
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	if len(body.SessionIDs) > trace.MostSessions {
		return fault.New(fault.TooLarge, "The analyser reads at most %d sessions at a time.", trace.MostSessions)
	}
	var sessions []*engine.Session
	defer func() {
		for _, session := range sessions {
			session.Release()
		}
	}()
	for _, id := range slices.Compact(body.SessionIDs) {
		session, err := s.openSession(r, v, id)
		if err != nil {
			return err
		}
		sessions = append(sessions, session)
	}
	analyser, err := trace.Brief(r.Context(), s.Engine, sessions)
	if err != nil {
		return err
	}
	defer analyser.Release()
	return sendOK(w, wire.SessionRef{SessionID: analyser.ID()})
}
