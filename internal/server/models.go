package server

import (
	"net/http"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
)

// listModels shows a learner their class's alone, and a guest, who cannot choose one, none.
func (s *Server) listModels(w http.ResponseWriter, r *http.Request, v visitor) error {
	if v.isOwner() {
		return sendOK(w, s.Providers.Models(r.Context()))
	}
	list := wire.ModelList{Models: []model.Info{}, Problems: []string{}}
	if v.has(wire.SurfaceLessons) {
		known := s.Providers.Models(r.Context()).Models
		for _, name := range class.Allowed(r.Context(), v.Class, s.Engine.Models) {
			list.Models = append(list.Models, describe(known, name))
		}
	}
	return sendOK(w, list)
}

func describe(known []model.Info, name string) model.Info {
	if i := slices.IndexFunc(known, func(m model.Info) bool { return m.Name == name }); i >= 0 {
		return known[i]
	}
	return model.Info{Name: name}
}

func (s *Server) modelInfo(w http.ResponseWriter, r *http.Request, v visitor) error {
	name := r.URL.Query().Get("name")
	if !v.has(wire.SurfaceLessons) {
		// Resolving a model can start it, which is not for a guest to do.
		if name == "" {
			return fault.New(fault.BadRequest, "Name the model, as in ?name=provider/model.")
		}
		return sendOK(w, describe(s.Providers.Models(r.Context()).Models, name))
	}
	m, err := s.Engine.Models.Resolve(r.Context(), name)
	if err != nil {
		return err
	}
	return sendOK(w, m.Info())
}
