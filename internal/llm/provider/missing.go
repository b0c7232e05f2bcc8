package provider

import (
	"context"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
)

// usualModel is the first of a hosted provider's models in the catalogue that is
// neither retired nor missing from the provider's last list. It uses no network.
// A model that only the list has is never chosen, since its price is unknown.
func (r *Registry) usualModel(a access) string {
	names := r.catalogue.Names(a.ID)
	if len(names) == 0 {
		return ""
	}
	list, _ := r.lists.peek(a.memoKey(""))
	return names[max(0, slices.IndexFunc(names, func(name string) bool {
		_, err := r.offered(a, list, strings.TrimPrefix(name, a.ID+"/"))
		return err == nil
	}))]
}

// suggestingModel is a model that names others to choose when its provider turns out not to have it.
type suggestingModel struct {
	model.Model
	registry *Registry
	access   access
}

func (m suggestingModel) Stream(ctx context.Context, rendered model.Rendered, emit func(model.Delta)) (model.Reply, error) {
	reply, err := m.Model.Stream(ctx, rendered, emit)
	if !fault.Is(err, fault.UnknownModel) {
		return reply, err
	}
	r, a, name := m.registry, m.access, m.Info().Name
	list, _ := r.list(ctx, a, stepWait)
	others := r.chatNames(a, list)
	if len(list) == 0 {
		others = r.catalogue.Names(a.ID)
	}
	if others = slices.DeleteFunc(others, func(other string) bool { return other == name }); len(others) == 0 {
		return reply, err
	}
	return reply, fault.New(fault.UnknownModel, "%v Try %s, or run glassbox models to see them all.", err, strings.Join(others[:min(len(others), 3)], " or "))
}
