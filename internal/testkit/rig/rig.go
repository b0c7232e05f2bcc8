// Package rig assembles a real engine for tests: SQLite on disk, the real
// providers, codecs and tools, with only the outside services doubled.
package rig

import (
	"database/sql"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/agent/tools/builtin"
	"glassbox/internal/base/config"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/store"
	"glassbox/internal/core/tool"
	"glassbox/internal/llm/provider"
	"glassbox/internal/testkit/double"
)

// The double's models, and the owner of the sessions that a Rig makes.
const (
	Claude = "anthropic/" + double.ClaudeModel
	Chat   = "compatible/" + double.ChatModel
	Owner  = "owner"
)

// Models holds one model of each provider on the double.
var Models = slices.Concat(
	[]string{Claude, "openai/" + double.GPTModel, "google/" + double.GeminiModel}, double.HostedModels(),
	[]string{Chat, "llamacpp/" + double.ChatModel, "ollama/" + double.OllamaModel},
)

// Options add to the product's own parts.
type Options struct {
	Hooks []engine.Hook
	Tools []tool.Tool
	// Fallback is as in engine.Options.
	Fallback string
	// Unset names variables to leave out of Env.
	Unset []string
	// Set replaces variables of Env, after Unset.
	Set map[string]string
	// Open, if set, gives the Rig its parts in place of a bare engine's, as the tests of the whole app do.
	Open func(*Rig, *config.Config, *slog.Logger) (closeAll func() error, err error)
}

// Rig is one process's worth of Glassbox.
type Rig struct {
	Double    *double.Server
	Store     *store.Store
	Providers *provider.Registry
	Engine    *engine.Engine
	// App is for Options.Open to set.
	App any
	// Close may be called early, and is called when the test ends.
	Close func()

	t       testing.TB
	home    string
	options Options
}

// Env is the environment of a Glassbox whose every outside address is the double.
func Env(home string, d *double.Server) map[string]string {
	env := map[string]string{
		"GLASSBOX_HOME": home, "GLASSBOX_MODEL": Claude, "GLASSBOX_WEATHER_URL": d.URL,
		"HF_ENDPOINT": d.URL, "GLASSBOX_LLAMA_RELEASES_URL": d.URL,
	}
	for _, id := range providers.IDs() {
		env[config.URLVariable(id)], env[config.KeyVariable(id)] = d.URL+double.PathOf(id), double.Key
	}
	return env
}

// New starts a Rig with an empty database.
func New(t testing.TB, o Options) *Rig { return start(t, t.TempDir(), double.New(t), o) }

// Another starts a second Rig on the same database, as another process would.
func (r *Rig) Another() *Rig { return start(r.t, r.home, r.Double, r.options) }

func start(t testing.TB, home string, d *double.Server, o Options) *Rig {
	t.Helper()
	env := Env(home, d)
	for _, name := range o.Unset {
		if strings.HasSuffix(name, "_URL") {
			t.Fatalf("without %s, the real service would be called", name)
		}
		delete(env, name)
	}
	maps.Copy(env, o.Set)
	cfg, err := config.Load(func(name string) string { return env[name] })
	Must(t, err)
	r := &Rig{Double: d, t: t, home: home, options: o}
	open := o.Open
	if open == nil {
		open = openEngine
	}
	closeAll, err := open(r, cfg, slog.New(slog.DiscardHandler))
	Must(t, err)
	r.Close = sync.OnceFunc(func() { Must(t, closeAll()) })
	t.Cleanup(r.Close)
	return r
}

func openEngine(r *Rig, cfg *config.Config, log *slog.Logger) (closeAll func() error, err error) {
	o := r.options
	if r.Store, err = (store.Location{Path: r.Path(), URL: cfg.DatabaseURL}).Open(r.t.Context()); err != nil {
		return nil, err
	}
	r.Providers = provider.New(cfg, log)
	tools := append(builtin.Tools(builtin.WeatherConfig(cfg.Weather)), o.Tools...)
	r.Engine = engine.New(engine.Options{
		Store: r.Store, Models: r.Providers,
		Tools: tool.NewRegistry(tools...), Hooks: o.Hooks, Fallback: o.Fallback, Log: log,
	})
	return func() error {
		r.Engine.Close()
		r.Providers.Close()
		return r.Store.Close()
	}, nil
}

// Path is the database file.
func (r *Rig) Path() string { return filepath.Join(r.home, "glassbox.db") }

// SQL runs a statement on the database behind the store's back, and returns a query's one number.
func (r *Rig) SQL(statement string) (n int) {
	r.t.Helper()
	db, err := sql.Open("sqlite", r.Path()+"?_pragma=busy_timeout(10000)")
	Must(r.t, err)
	defer db.Close()
	rows, err := db.Query(statement)
	Must(r.t, err)
	defer rows.Close()
	if rows.Next() {
		Must(r.t, rows.Scan(&n))
	}
	Must(r.t, rows.Err())
	return n
}

// Must stops the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Long leaves a test out of the runs with -short: make check, and that under the race detector.
func Long(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs without -short")
	}
}
