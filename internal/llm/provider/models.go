package provider

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
)

// Models lists the models of every provider that is set up, and of a running
// Ollama. It asks them all at once and waits only briefly: a slow provider is
// named as a problem, the catalogue stands in, and its answer serves the next call.
func (r *Registry) Models(ctx context.Context) wire.ModelList { return r.models(ctx, listWait) }

// AwaitModels is Models for a caller that will not ask again, and so waits for slow providers.
func (r *Registry) AwaitModels(ctx context.Context) wire.ModelList { return r.models(ctx, askTime) }

func (r *Registry) models(ctx context.Context, wait time.Duration) wire.ModelList {
	models, problems := make([][]model.Info, len(providers.All())), make([]error, len(providers.All()))
	var wg sync.WaitGroup
	for i, s := range providers.All() {
		wg.Go(func() { models[i], problems[i] = r.modelsOf(ctx, s, wait) })
	}
	wg.Wait()
	all := wire.ModelList{Models: []model.Info{}, Problems: []string{}}
	all.Models = append(append(all.Models, slices.Concat(models...)...), r.localModels(ctx)...)
	for i, err := range problems {
		if err != nil {
			all.Problems = append(all.Problems, providers.All()[i].ID+": "+fault.From(err).Message)
		}
	}
	return all
}

func (r *Registry) modelsOf(ctx context.Context, s providers.Provider, wait time.Duration) ([]model.Info, error) {
	a, err := r.access(s)
	if err != nil || a.source == sourceNone && s.ID != ollamaID {
		return nil, err
	}
	if err := a.usable(); err != nil {
		return nil, err
	}
	whole, err := r.list(ctx, a, wait)
	if err != nil && s.ID == ollamaID && a.source != sourceStored {
		return nil, nil // nobody chose it, so it is not missed
	}
	if err != nil && s.Own {
		return nil, err
	}
	list := r.forChat(a, whole)
	for _, name := range r.catalogue.Names(s.ID) {
		id := strings.TrimPrefix(name, s.ID+"/")
		if _, listed := findListed(a, whole, id); !listed && (err != nil || r.catalogue.Vouched(name) && s.ID != ollamaID) {
			list = append(list, model.Listed{ID: id})
		}
	}

	all, failures := make([]model.Info, len(list)), make([]error, len(list))
	var wg sync.WaitGroup
	for i, m := range list {
		// Asking a llama.cpp router about a model loads it, so only a lone model is asked about.
		if !s.Own || a.isLlama(m) && len(list) > 1 {
			all[i] = r.sketch(a, m).Info
			continue
		}
		wg.Go(func() {
			t, err := r.describe(ctx, a, m, wait)
			all[i], failures[i] = t.Info, err
		})
	}
	wg.Wait()
	return all, cmp.Or(err, cmp.Or(failures...))
}

// NotSetUp lists the catalogue's models at the providers that have no key or address yet.
func (r *Registry) NotSetUp() (all []model.Info) {
	for _, s := range providers.All() {
		if a, err := r.usableAccess(s); s.ID != ollamaID && (err != nil || a.source == sourceNone) {
			for _, name := range r.catalogue.Names(s.ID) {
				all = append(all, r.sketch(a, model.Listed{ID: strings.TrimPrefix(name, s.ID+"/")}).Info)
			}
		}
	}
	return all
}
