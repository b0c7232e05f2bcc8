package provider

import (
	"cmp"
	"context"
	"strings"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/wire"
)

// Default is the model that a new session starts with, or "" if none is set
// up: the one in the settings, else the last choice on the setup page, else
// that of the first provider with a key or an address. Only a server of the
// person's own is ever asked, briefly, what it serves.
func (r *Registry) Default(ctx context.Context) string {
	name, _ := r.findDefault(ctx)
	return name
}

// findDefault also returns the first thing that stood in the way.
func (r *Registry) findDefault(ctx context.Context) (name string, problem error) {
	if r.cfg.Model != "" {
		if err := r.Check(r.cfg.Model); err != nil {
			return "", fault.New(fault.UnknownModel, "The model in GLASSBOX_MODEL or %s cannot be used. %v", r.cfg.File(), err)
		}
		return r.cfg.Model, r.stillThere(r.cfg.Model)
	}
	choice, problem := r.cfg.Choice()
	if choice.Model != "" {
		if problem = r.stillThere(choice.Model); problem == nil {
			return choice.Model, nil
		}
	}
	for _, s := range providers.All() {
		name, err := r.defaultOf(ctx, s)
		if name != "" {
			return name, nil
		}
		problem = cmp.Or(problem, err)
	}
	if path := r.cfg.Local.Model; path != "" {
		err := r.stillThere(localName(path))
		if err == nil {
			return localName(path), nil
		}
		problem = cmp.Or(problem, err)
	}
	return "", problem
}

// stillThere says why an earlier choice can no longer be used. It uses no network.
func (r *Registry) stillThere(name string) error {
	if err := r.Check(name); err != nil {
		return err
	}
	providerID, id, _ := strings.Cut(name, "/")
	if s, ok := providers.Find(providerID); ok {
		_, err := r.usableAccess(s)
		return err
	}
	if runs(r.local.Status(), id) {
		return nil
	}
	_, err := r.findLocal(id)
	return err
}

// defaultOf returns nothing at all for a provider that is not set up. Ollama
// is only ever offered, since it may be running for some other program's sake.
func (r *Registry) defaultOf(ctx context.Context, s providers.Provider) (string, error) {
	if s.ID == ollamaID {
		return "", nil
	}
	a, err := r.access(s)
	if err != nil || a.source == sourceNone && a.key == "" {
		return "", err
	}
	if err := a.usable(); err != nil {
		return "", err
	}
	if !s.Own {
		if name := r.usualModel(a); name != "" {
			return name, nil
		}
	}
	list, err := r.list(ctx, a, stepWait)
	if err != nil {
		return "", err
	}
	return r.firstChoice(a, list)
}

// Status describes what is set up. It holds no key, and leaves CanEnterKeys to the caller.
func (r *Registry) Status(ctx context.Context) wire.SetupStatus {
	name, problem := r.findDefault(ctx)
	status := wire.SetupStatus{DefaultModel: name, Local: r.localStatus(), Ollama: r.ollamaStatus(ctx)}
	if problem != nil {
		status.Problem = fault.From(problem).Message
	}
	for _, s := range providers.All() {
		a, _ := r.access(s) // a damaged file shows as the Problem, when it matters
		status.Providers = append(status.Providers, wire.ProviderStatus{
			ID: s.ID, Label: s.Label, KeyVariable: config.KeyVariable(s.ID),
			NeedsKey: !s.Own, TakesURL: s.Own, BaseURL: a.baseURL, Source: a.source,
		})
	}
	return status
}

// ollamaStatus looks for Ollama afresh, but only for a moment. An answer that
// comes later is given the next time.
func (r *Registry) ollamaStatus(ctx context.Context) wire.OllamaStatus {
	s, _ := providers.Find(ollamaID)
	a, err := r.usableAccess(s)
	status := wire.OllamaStatus{Address: a.baseURL, Models: []string{}}
	if err != nil {
		return status
	}
	if list, err := r.list(ctx, a, glanceWait); err == nil {
		status.Running, status.Models = true, append(status.Models, r.chatNames(a, list)...)
	}
	return status
}
