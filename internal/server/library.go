package server

import (
	"net/http"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/library"
)

func (s *Server) library() library.Library { return library.Library{Engine: s.Engine} }

func (s *Server) listLibrary(w http.ResponseWriter, r *http.Request, v visitor) error {
	all, err := s.library().List(r.Context(), v.name)
	if err != nil {
		return err
	}
	return sendOK(w, all)
}

func (s *Server) readEntry(w http.ResponseWriter, r *http.Request, v visitor, into any) error {
	data, err := readBody(w, r, library.MaxBytes, library.ErrFull)
	if err != nil {
		return err
	}
	if err := s.Engine.Fits(r.Context(), v.name, "", func() int { return len(data) }); err != nil {
		return err
	}
	if err := decode(data, into); err != nil {
		return err
	}
	return checkTyped(r.Context(), into)
}

// saveTemplate and saveKit add an entry when the path names none.
func (s *Server) saveTemplate(w http.ResponseWriter, r *http.Request, v visitor) error {
	var t wire.Template
	if err := s.readEntry(w, r, v, &t); err != nil {
		return err
	}
	t.ID = r.PathValue("entry")
	t, err := s.library().SaveTemplate(r.Context(), v.name, t)
	if err != nil {
		return err
	}
	return sendOK(w, t)
}

func (s *Server) saveKit(w http.ResponseWriter, r *http.Request, v visitor) error {
	var k wire.ContextKit
	if err := s.readEntry(w, r, v, &k); err != nil {
		return err
	}
	k.ID = r.PathValue("entry")
	k, err := s.library().SaveKit(r.Context(), v.name, k)
	if err != nil {
		return err
	}
	return sendOK(w, k)
}

func (s *Server) deleteTemplate(w http.ResponseWriter, r *http.Request, v visitor) error {
	return sendDone(w, s.library().DeleteTemplate(r.Context(), v.name, r.PathValue("entry")))
}

func (s *Server) deleteKit(w http.ResponseWriter, r *http.Request, v visitor) error {
	return sendDone(w, s.library().DeleteKit(r.Context(), v.name, r.PathValue("entry")))
}

func sendDone(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (s *Server) startFromKit(w http.ResponseWriter, r *http.Request, v visitor) error {
	id, err := s.library().Start(r.Context(), v.name, r.PathValue("entry"))
	if err != nil {
		return err
	}
	return sendOK(w, wire.SessionRef{SessionID: id})
}

func (s *Server) addKit(w http.ResponseWriter, r *http.Request, v visitor) error {
	return s.inSession(func(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
		var ref wire.KitRef
		if err := readJSON(w, r, &ref); err != nil {
			return err
		}
		kit, err := s.library().Kit(r.Context(), v.name, ref.KitID)
		if err != nil {
			return err
		}
		return sendDone(w, session.AddKit(r.Context(), r.URL.Query().Get("branch"), kit.KitContent))
	})(w, r, v)
}

func sessionAsKit(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	kit, err := session.AsKit(r.URL.Query().Get("branch"))
	if err != nil {
		return err
	}
	return sendOK(w, kit)
}
