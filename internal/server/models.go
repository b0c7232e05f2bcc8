package server

import (
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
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

func listModels(c *Call) (wire.ModelList, error) {
	if c.Visitor.IsOwner() {
		return c.Server.Providers.Models(c.Context()), nil
	}
	list := wire.ModelList{Models: []model.Info{}, Problems: []string{}}
	if c.Visitor.IsTeacher() { // the problems name keys and addresses
		list.Models = append(list.Models, c.Server.Providers.Models(c.Context()).Models...)
	} else if c.Visitor.Has(wire.SurfaceLessons) {
		known := c.Server.Providers.Models(c.Context()).Models
		for _, name := range c.Server.Classes.Models(c.Context(), c.Visitor.Learner) {
			list.Models = append(list.Models, describe(known, name))
		}
	}
	return list, nil
}

func describe(known []model.Info, name string) model.Info {
	if i := slices.IndexFunc(known, func(m model.Info) bool { return m.Name == name }); i >= 0 {
		return known[i]
	}
	return model.Info{Name: name}
}

func modelInfo(c *Call) (model.Info, error) {
	name := c.Query("name")
	if name != "" && c.Query("catalogue") == "1" {
		return c.Server.Engine.Models.Describe(name).Info(), nil
	} else if !c.Visitor.Has(wire.SurfaceLessons) {
		// Resolving a model can start it, which is not for a guest to do.
		if name == "" {
			return model.Info{}, fault.New(fault.BadRequest, "Name the model, as in ?name=provider/model.")
		}
		return describe(c.Server.Providers.Models(c.Context()).Models, name), nil
	}
	m, err := c.Server.Engine.Models.Resolve(c.Context(), name)
	if err != nil {
		return model.Info{}, err
	}
	return m.Info(), nil
}

func getSetup(c *Call) (wire.SetupStatus, error) {
	status := c.Server.Providers.Status(c.Context())
	status.CanEnterKeys = c.Server.Token != ""
	return status, nil
}

func saveKey(c *Call) (status wire.SetupStatus, err error) {
	if c.Server.Token == "" {
		return status, fault.New(fault.Forbidden, "Keys cannot be entered while sign-in is off. Put the key in the environment, or start Glassbox without --auth none.")
	}
	var entry wire.KeyEntry
	if err := c.ReadJSON(&entry); err != nil {
		return status, err
	}
	if err := c.Server.Providers.SaveKey(c.Context(), entry); err != nil {
		return status, err
	}
	return getSetup(c)
}

func startLocal(c *Call, start wire.LocalStart) (wire.SetupStatus, error) {
	if err := c.Server.Providers.StartLocal(start); err != nil {
		return wire.SetupStatus{}, err
	}
	return getSetup(c)
}

func stopLocal(c *Call) (wire.SetupStatus, error) {
	c.Server.Providers.StopLocal()
	return getSetup(c)
}
