package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/base/config"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/local"
	"glassbox/internal/tui/plain"
)

// defaultsElsewhere are the values of settings whose default another package supplies.
var defaultsElsewhere = map[string]string{
	"database_url": "(a SQLite file)", "stall_seconds": "(depends on the provider)",
	"weather.base_url": "(Open-Meteo)", "weather.geocoding_url": "(as weather.base_url)",
	"local.model": local.NameOf(""), "local.server": "(from PATH, else downloaded)", "local.server_source": "auto",
	"local.releases_url": "(GitHub)", "local.hub_url": "(Hugging Face)",
	"local.window": strconv.Itoa(local.DefaultWindow), "local.thinking_budget": strconv.Itoa(local.DefaultThinkingBudget),
	"agent.max_memory_mb": "(three quarters of the machine's)",
	"agent.max_processes": strconv.Itoa(sandbox.DefaultProcesses), "agent.max_file_mb": strconv.Itoa(sandbox.DefaultFileMB),
}

// showConfig prints no secret, and asks for no passphrase.
func showConfig(ctx context.Context, cfg *config.Config, out io.Writer) error {
	t := newTrial(cfg)
	defer t.Close()
	status := t.Status(ctx)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.NewReplacer("\n", " ", "\t", " ").Replace(plain.Visible(cell))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}

	storage, damaged := cfg.Storage()
	row("Settings file", cfg.File())
	row("Data folder", cfg.DataDir)
	if damaged == nil {
		row("Key storage", string(storage)+": "+storageWords[storage])
	}
	row()
	row("SETTING", "VALUE", "FROM")
	for _, s := range cfg.Settings() {
		if s.Key == "model" && s.Value == "" {
			s.Value, s.Source = chosenModel(cfg, status)
		}
		if !strings.HasPrefix(s.Key, "providers.") {
			row(s.Key, cmp.Or(s.Value, defaultsElsewhere[s.Key], "(none)"), cmp.Or(s.Source, "default"))
		}
	}
	row()
	row("PROVIDER", "KEY", "ADDRESS", "ADDRESS FROM")
	for _, p := range status.Providers {
		source := cfg.Source("providers." + p.ID + ".base_url")
		if source == "" && p.TakesURL && p.Source == "stored" {
			source = "your choice"
		}
		row(p.ID, keySource(cfg, p), cmp.Or(p.BaseURL, "(none)"), cmp.Or(source, "default"))
	}
	if err := cmp.Or(damaged, cfg.OpenKeys()); err != nil {
		status.Problem = err.Error()
	}
	if status.Problem != "" {
		row()
		row(status.Problem)
	}
	return table.Flush()
}

func chosenModel(cfg *config.Config, status wire.SetupStatus) (name, source string) {
	choice, _ := cfg.Choice() // a damaged one shows as the status's Problem
	switch {
	case choice.Model != "" && (status.DefaultModel == "" || status.DefaultModel == choice.Model):
		return choice.Model, "your choice"
	case status.DefaultModel != "":
		return status.DefaultModel, "the first provider that is set up"
	}
	return "", ""
}

func keySource(cfg *config.Config, p wire.ProviderStatus) string {
	var stored config.Storage
	for _, k := range cfg.StoredKeys() {
		if k.Provider == p.ID {
			stored = k.Storage
		}
	}
	switch inForce := cfg.Providers[p.ID].Key != "" && p.Source != "stored"; {
	case inForce && stored != "":
		return keyVariable(cfg, p.ID) + " (over a stored key)"
	case inForce:
		return keyVariable(cfg, p.ID)
	case stored == "":
		return "(none)"
	case p.Source != "stored":
		return "stored (" + string(stored) + "), not in use"
	}
	return "stored (" + string(stored) + ")"
}
