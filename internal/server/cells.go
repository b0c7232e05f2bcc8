package server

import (
	"net/http"

	"glassbox/internal/core/engine"
)

func (s *Server) cellLanguages(w http.ResponseWriter, _ *http.Request, _ visitor) error {
	languages, err := s.Engine.CellLanguages()
	if err != nil {
		return err
	}
	return sendOK(w, languages)
}

func getRun(w http.ResponseWriter, r *http.Request, s *engine.Session) error {
	run, err := s.CellRun(r.PathValue("run"))
	if err != nil {
		return err
	}
	return sendOK(w, run)
}

func getSignals(w http.ResponseWriter, _ *http.Request, s *engine.Session) error {
	return sendOK(w, s.CellSignals())
}
