package server

import (
	"context"
	"net/http"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
)

// Providers sets up and lists models. None of its answers holds a key.
type Providers interface {
	Status(ctx context.Context) wire.SetupStatus
	SaveKey(ctx context.Context, entry wire.KeyEntry) error
	StartLocal(start wire.LocalStart) error
	StopLocal()
	Models(ctx context.Context) wire.ModelList
}

func (s *Server) getSetup(w http.ResponseWriter, r *http.Request, _ visitor) error {
	status := s.Providers.Status(r.Context())
	status.CanEnterKeys = s.Token != ""
	return sendOK(w, status)
}

func (s *Server) saveKey(w http.ResponseWriter, r *http.Request, v visitor) error {
	if s.Token == "" {
		return fault.New(fault.Forbidden, "Keys cannot be entered while sign-in is off. Put the key in the environment, or start Glassbox without --auth none.")
	}
	var entry wire.KeyEntry
	if err := readJSON(w, r, &entry); err != nil {
		return err
	}
	if err := s.Providers.SaveKey(r.Context(), entry); err != nil {
		return err
	}
	return s.getSetup(w, r, v)
}

func (s *Server) startLocal(w http.ResponseWriter, r *http.Request, v visitor) error {
	var start wire.LocalStart
	if err := readJSON(w, r, &start); err != nil {
		return err
	}
	if err := s.Providers.StartLocal(start); err != nil {
		return err
	}
	return s.getSetup(w, r, v)
}

func (s *Server) stopLocal(w http.ResponseWriter, r *http.Request, v visitor) error {
	s.Providers.StopLocal()
	return s.getSetup(w, r, v)
}
