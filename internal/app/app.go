// Package app wires Glassbox together: the database, the providers, the engine, the features and the server.
package app

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/tools/builtin"
	"glassbox/internal/base/config"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/tool"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/coder"
	"glassbox/internal/feature/recording"
	"glassbox/internal/feature/trace/otlp"
	"glassbox/internal/llm/provider"
	"glassbox/internal/llm/recorded"
	"glassbox/internal/server"
)

// labRunSteps is how far one Continue goes through tools: ten calls and their results.
const labRunSteps = 20

// App is the engine with everything that it needs.
type App struct {
	Config    *config.Config
	Log       *slog.Logger
	Store     *store.Store
	Providers *provider.Registry
	Engine    *engine.Engine
	Features  []server.Feature
	Coder     *coder.Coder

	cells cell.Cells
	gate  *class.Gate
	// exporter is nil unless traces are exported.
	exporter *otlp.Exporter
	// site is nil until the lab is served.
	site        *Site
	siteLock    sync.Mutex
	stopRunning func()
}

// Open opens the database and starts the engine. The caller closes it.
func Open(ctx context.Context, cfg *config.Config, log *slog.Logger) (*App, error) {
	return open(ctx, cfg, log, provider.New)
}

// OpenIdle is Open for a command that calls no model, so it starts no local one.
func OpenIdle(ctx context.Context, cfg *config.Config, log *slog.Logger) (*App, error) {
	return open(ctx, cfg, log, provider.NewIdle)
}

func open(ctx context.Context, cfg *config.Config, log *slog.Logger, providers func(*config.Config, *slog.Logger) *provider.Registry) (*App, error) {
	a := &App{Config: cfg, Log: log, stopRunning: func() {}}
	var err error
	if a.Store, err = DatabaseOf(cfg).Open(ctx); err != nil {
		return nil, err
	}
	a.Providers = providers(cfg, a.Log)
	a.cells = cell.New()
	a.gate = class.NewGate(a.Store, a.Providers)
	a.Engine = engine.New(engine.Options{
		Store:    a.Store,
		Models:   recorded.Models{Models: a.gate},
		ClassOf:  a.gate.ClassOf,
		Tools:    tool.NewRegistry(builtin.Tools(builtin.WeatherConfig(cfg.Weather))...),
		Hooks:    []engine.Hook{harness.Budget{}, harness.RunLimit{Steps: labRunSteps}},
		Fallback: cfg.FallbackModel,
		Budget:   session.Budget{USD: cfg.BudgetUSD, Tokens: cfg.BudgetTokens},
		KeepRaw:  cfg.Trace.KeepRaw,
		Log:      a.Log,
	})
	a.Coder = &coder.Coder{Config: cfg, Engine: a.Engine}
	if cfg.Trace.Export {
		a.exporter = otlp.Start(cfg.Trace, server.Owner, a.Log)
		a.Engine.Ran = a.exporter.Ran
	}
	a.Features = a.features()
	var sizes []store.Size
	for _, f := range a.Features {
		a.Engine.Extend(f.Extension)
		sizes = append(sizes, f.Sizes...)
	}
	a.Engine.Space = class.NewSpace(a.Store, cfg.Hosting.LearnerMiB, cfg.Hosting.ClassMiB, sizes)
	recording.Recover(ctx, a.Engine, cfg.DataDir, server.Owner)
	return a, nil
}

// DatabaseOf says where the settings keep the database.
func DatabaseOf(cfg *config.Config) store.Location {
	return store.Location{Path: filepath.Join(cfg.DataDir, "glassbox.db"), URL: cfg.DatabaseURL}
}

// Close saves running steps before it takes away the model and the database.
func (a *App) Close() error {
	a.stopRunning()
	a.Engine.Close()
	a.siteLock.Lock()
	defer a.siteLock.Unlock()
	if a.site != nil {
		a.site.stop()
	}
	if a.exporter != nil {
		a.exporter.Close()
	}
	a.cells.Runner.Close()
	a.Providers.Close()
	return a.Store.Close()
}

// AllowCoding lets the engine run coding sessions. It comes before any session is opened.
func (a *App) AllowCoding(attended bool) {
	a.Coder.Enabled, a.Coder.Environ, a.Coder.Attended = true, os.Environ(), attended
}
