package server

import (
	"fmt"
	"net/http"
	"strconv"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/export/page"
	"glassbox/internal/feature/importer/example"
	"glassbox/internal/feature/importer/intake"
)

func (s *Server) importSession(w http.ResponseWriter, r *http.Request, v visitor) error {
	data, err := readBody(w, r, intake.MaxBytes, intake.ErrTooLarge)
	if err != nil {
		return err
	}
	if v.inClass() {
		if err := s.Engine.Fits(r.Context(), v.name, "", func() int { return len(data) }); err != nil {
			return err
		}
		if err := s.details.CheckImport(r.Context(), v.name, data, []string{v.Class.Question}); err != nil {
			return err
		}
	}
	id, err := intake.Import(r.Context(), s.Engine, v.name, data)
	if err != nil {
		return err
	}
	return sendOK(w, wire.SessionRef{SessionID: id})
}

func (s *Server) openExample(w http.ResponseWriter, r *http.Request, v visitor) error {
	id, err := example.Open(r.Context(), s.Engine, v.name)
	if err != nil {
		return err
	}
	return sendOK(w, wire.SessionRef{SessionID: id})
}

func exportSession(w http.ResponseWriter, _ *http.Request, session *engine.Session) error {
	export, err := session.MaskedExport()
	if err != nil {
		return err
	}
	w.Header().Set(maskedKeysHeader, strconv.Itoa(export.MaskedKeys))
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="glassbox-%s.json"`, session.ID()))
	return sendOK(w, export)
}

func exportPage(w http.ResponseWriter, _ *http.Request, session *engine.Session) error {
	html, masked, err := page.Render(session)
	if err != nil {
		return err
	}
	w.Header().Set(maskedKeysHeader, strconv.Itoa(masked))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="glassbox-%s.html"`, session.ID()))
	_, _ = w.Write(html)
	return nil
}
