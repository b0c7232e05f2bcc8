// Package apprig gives tests the whole app, with every feature, on a rig's doubles.
package apprig

import (
	"log/slog"
	"testing"

	"glassbox/internal/app"
	"glassbox/internal/base/config"
	"glassbox/internal/testkit/rig"
)

// New opens the app as the program does.
func New(t testing.TB, o rig.Options) *rig.Rig {
	o.Open = func(r *rig.Rig, cfg *config.Config, log *slog.Logger) (func() error, error) {
		a, err := app.Open(t.Context(), cfg, log)
		if err == nil {
			r.App, r.Store, r.Providers, r.Engine = a, a.Store, a.Providers, a.Engine
		}
		return a.Close, err
	}
	return rig.New(t, o)
}
