package cli

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/tools/lab"
	"glassbox/internal/base/config"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/tool"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/coder"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/trace/otlp"
	"glassbox/internal/llm/provider"
	"glassbox/internal/server"
)

// labRunSteps is how far one Continue goes through tools: ten calls and their results.
const labRunSteps = 20

// app is the engine with everything that it needs.
type app struct {
	log       *slog.Logger
	logTo     logSink
	store     *store.Store
	providers *provider.Registry
	cells     *cell.Runner
	engine    *engine.Engine
	trace     config.Trace
	// exporter is nil unless traces are exported.
	exporter *otlp.Exporter
	// coder is nil unless coding sessions are allowed.
	coder *coder.Coder
	// site is nil until the lab is served.
	site     *site
	siteLock sync.Mutex
}

func openApp(ctx context.Context, cfg *config.Config) (*app, error) {
	return openAppWith(ctx, cfg, provider.New)
}

func openAppWith(ctx context.Context, cfg *config.Config, providers func(*config.Config, map[string]model.Format, *slog.Logger) *provider.Registry) (*app, error) {
	a := &app{trace: cfg.Trace}
	a.log = newLogger(&a.logTo, cfg.LogLevel)
	var err error
	if a.store, err = databaseOf(cfg).Open(ctx); err != nil {
		return nil, err
	}
	a.providers = providers(cfg, formats, a.log)
	a.cells = cell.NewRunner()
	gate := class.NewGate(a.store, a.providers)
	a.engine = engine.New(engine.Options{
		Store:    a.store,
		Models:   gate,
		Tools:    tool.NewRegistry(append(lab.Tools(lab.WeatherConfig(cfg.Weather)), gate.RunsCode(lab.RunCode(a.cells)))...),
		Space:    class.NewSpace(a.store, cfg.Hosting.LearnerMiB, cfg.Hosting.ClassMiB),
		Cells:    a.cells,
		Hooks:    []engine.Hook{harness.Budget{}, lesson.Limit{}, harness.RunLimit{Steps: labRunSteps}},
		Fallback: cfg.FallbackModel,
		Budget:   session.Budget{USD: cfg.BudgetUSD, Tokens: cfg.BudgetTokens},
		KeepRaw:  cfg.Trace.KeepRaw,
		Log:      a.log,
	})
	a.engine.Deleted = func(ctx context.Context, ids []string) { coder.Sweep(ctx, cfg, a.engine, server.Owner, ids...) }
	if cfg.Trace.Export {
		a.exporter = otlp.Start(cfg.Trace, server.Owner, a.log)
		a.engine.Ran = a.exporter.Ran
	}
	return a, nil
}

func databaseOf(cfg *config.Config) store.Location {
	return store.Location{Path: filepath.Join(cfg.DataDir, "glassbox.db"), URL: cfg.DatabaseURL}
}

// close saves running steps before it takes away the model and the database.
func (a *app) close() error {
	a.engine.Close()
	a.siteLock.Lock()
	defer a.siteLock.Unlock()
	if a.site != nil {
		a.site.stop()
	}
	if a.exporter != nil {
		a.exporter.Close()
	}
	a.cells.Close()
	a.providers.Close()
	return a.store.Close()
}

// newLogger writes key=value lines for a person at a terminal, and JSON for anything else.
func newLogger(to *logSink, level slog.Leveler) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if logsToTerminal() {
		return slog.New(slog.NewTextHandler(to, options))
	}
	return slog.New(slog.NewJSONHandler(to, options))
}

func logsToTerminal() bool {
	info, err := os.Stderr.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
