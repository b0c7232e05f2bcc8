package server

import (
	"net/http"

	"glassbox/internal/core/wire"
)

func (s *Server) listFlags(w http.ResponseWriter, r *http.Request, _ visitor) error {
	c, err := s.classes.Get(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	list := wire.FlagList{}
	if c.Judge != "" {
		list.JudgeError = c.JudgeError
	}
	list.Flags, err = s.classes.Flags(r.Context(), c.ID)
	return answer(w, list, err)
}

func (s *Server) closeFlag(w http.ResponseWriter, r *http.Request, _ visitor) error {
	var closing wire.FlagClosing
	if err := readJSON(w, r, &closing); err != nil {
		return err
	}
	return sendDone(w, s.classes.CloseFlag(r.Context(), r.PathValue("id"), r.PathValue("flag"), closing))
}

func (s *Server) countFlags(w http.ResponseWriter, r *http.Request, _ visitor) error {
	all, err := s.classes.List(r.Context())
	if err != nil {
		return err
	}
	counts, err := s.classes.OpenFlags(r.Context())
	open := wire.OpenFlags{Classes: make([]wire.ClassFlags, len(all))}
	for i, c := range all {
		open.Classes[i] = wire.ClassFlags{ID: c.ID, Name: c.Name, Open: counts[c.ID]}
	}
	return answer(w, open, err)
}

func (s *Server) setSeat(w http.ResponseWriter, r *http.Request, _ visitor) error {
	var entry wire.SeatEntry
	if err := readJSON(w, r, &entry); err != nil {
		return err
	}
	l, err := s.classes.Find(r.Context(), r.PathValue("id"), r.PathValue("label"))
	if err != nil {
		return err
	}
	return sendDone(w, s.classes.SetInitials(r.Context(), l.Name, entry.Seat))
}
