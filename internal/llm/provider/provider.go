// Package provider turns a name such as anthropic/claude-sonnet-5-5 into a
// model that can be called. It knows where each provider is, which key goes
// there, and what its models can do.
package provider

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/catalogue"
	"glassbox/internal/llm/local"
)

const ollamaID = "ollama"

// slowStall allows for a small computer, which reads a long prompt in silence.
const slowStall = 15 * time.Minute

// Registry is safe for concurrent use.
type Registry struct {
	cfg   *config.Config
	log   *slog.Logger
	local *local.Manager

	catalogue catalogue.Catalogue

	lists memo[[]model.Listed]
	// installed holds Ollama's lists, which also say whether it is running.
	installed memo[[]model.Listed]
	props     memo[props]
	described memo[model.Target]
	// noSummaries holds each memoKey's model.Options.NoSummaries.
	noSummaries sync.Map

	// mu orders changes to the stored choice and to which local model runs, and guards closed.
	mu     sync.Mutex
	closed bool
}

// New starts the default model in the background, if it is a local one that needs no download.
func New(cfg *config.Config, log *slog.Logger) *Registry {
	r := NewIdle(cfg, log)
	choice, _ := cfg.Choice() // Status reports a damaged file
	if id, ok := strings.CutPrefix(cmp.Or(cfg.Model, choice.Model), localID+"/"); ok {
		if err := r.wake(id); err != nil {
			r.log.Info("the local model was not started", "reason", err)
		}
	}
	return r
}

// NewIdle is New for a command that only looks: the local model starts only if it is resolved.
func NewIdle(cfg *config.Config, log *slog.Logger) *Registry {
	r := &Registry{
		cfg: cfg, log: cmp.Or(log, slog.New(slog.DiscardHandler)),
		catalogue: catalogue.Catalogue{Own: cfg.Models, Now: time.Now},
	}
	r.installed.live = true
	r.local = local.New(local.Options{
		Dir: filepath.Join(cfg.DataDir, "local"), Server: cfg.Local.Server, ServerSource: cfg.Local.ServerSource,
		HubURL: cfg.Local.HubURL, ReleasesURL: cfg.Local.ReleasesURL, Key: cfg.Local.Key,
		Window: cfg.Local.Window, ThinkingBudget: cfg.Local.ThinkingBudget, Log: r.log,
	})
	return r
}

// Close ends the local model's server, and keeps it from starting again.
func (r *Registry) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.local.Stop()
}

// Resolve returns the model, ready to call. What it learns from a server is
// remembered for a while. It waits for a local model that is starting and
// restarts one that died, but never begins a download.
func (r *Registry) Resolve(ctx context.Context, name string) (model.Model, error) {
	if err := r.checkName(name); err != nil {
		return nil, err
	}
	providerID, id, _ := strings.Cut(name, "/")
	if providerID == localID {
		return r.resolveLocal(ctx, id)
	}
	s, _ := providers.Find(providerID)
	a, err := r.usableAccess(s)
	if err != nil {
		return nil, err
	}
	t, err := r.lookUp(ctx, a, id)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return suggestingModel{newModel(s.Format, t), r, a}, nil
}

// withSettings adds the settings that apply to every provider.
func (r *Registry) withSettings(o model.Options) model.Options {
	o.Retries, o.Stall = r.cfg.Retries, cmp.Or(r.cfg.Stall, o.Stall)
	return o
}
