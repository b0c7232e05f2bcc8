package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"glassbox/internal/base/config"
	"glassbox/internal/core/wire"
	"glassbox/internal/tui/plain"

	"charm.land/huh/v2"
)

// storageOnly is the answer that chooses no provider.
const storageOnly = "storage"

// askConfig writes nothing before the last answer.
func askConfig(ctx context.Context, cfg *config.Config, out io.Writer) error {
	if err := withPassphrase(ctx, cfg, cfg.OpenKeys); errors.Is(err, errInterrupted) {
		return err
	} else if err != nil {
		fmt.Fprintln(out, err)
	}
	c := newChange(cfg, out)
	defer c.Close()
	status := c.Status(ctx)
	id, err := askProvider(ctx, status)
	switch {
	case err != nil, id == storageOnly:
	case id == localProvider:
		err = c.askLocal(ctx, status.Local)
	default:
		if err = c.askKey(ctx, c.status(ctx, id), id == "ollama" && status.Ollama.Running); err == nil {
			err = c.askModel(ctx)
		}
	}
	if err == nil && (c.newKey || id == storageOnly) {
		err = c.askStorage(ctx)
	}
	if err != nil {
		return err
	}
	return c.commit(ctx)
}

func askProvider(ctx context.Context, status wire.SetupStatus) (string, error) {
	options := []huh.Option[string]{huh.NewOption("A small model on this computer (free, no key)", localProvider)}
	for _, p := range status.Providers {
		switch {
		case p.ID == "ollama" && status.Ollama.Running:
			options = slices.Insert(options, 1, huh.NewOption(p.Label+" (running now)", p.ID))
		case p.Source == "none":
			options = append(options, huh.NewOption(p.Label, p.ID))
		case p.Source == "stored":
			options = append(options, huh.NewOption(p.Label+" (set up)", p.ID))
		default:
			options = append(options, huh.NewOption(p.Label+" (set up in the settings)", p.ID))
		}
	}
	options = append(options, huh.NewOption("Only change where keys are kept", storageOnly))
	id, _, _ := strings.Cut(status.DefaultModel, "/")
	err := askOne(ctx, "Where should the model come from?", "Ctrl+C stops at any point and changes nothing.", options, &id)
	return id, err
}

// askOne starts on the option that value names, or else on the first.
func askOne[T comparable](ctx context.Context, title, help string, options []huh.Option[T], value *T) error {
	const mostRows = 14
	question := huh.NewSelect[T]().Title(title).Description(help).Options(options...).Value(value)
	if len(options) > mostRows {
		question.Height(mostRows + 2)
	}
	return ask(ctx, question)
}

// askKey asks again, with the reason, until the provider accepts.
func (c *change) askKey(ctx context.Context, p wire.ProviderStatus, found bool) error {
	entry, problem := wire.KeyEntry{Provider: p.ID}, ""
	if found {
		return c.choose(ctx, entry)
	}
	set, address := c.cfg.Providers[p.ID], p.BaseURL
	stored, _ := c.cfg.Credential(p.ID) // askConfig has told of a locked one
	help, check := "Paste it here. It is not shown.", (func(string) error)(nil)
	switch {
	case set.Key != "":
		help += fmt.Sprintf(" Leave it empty to use %s, which wins for as long as it is set.", keyVariable(c.cfg, p.ID))
	case stored.Key != "":
		help += " Leave it empty to keep the stored key."
	case p.NeedsKey:
		check = needText
	default:
		help += " Leave it empty if the server needs none."
	}
	if source := c.cfg.Source("providers." + p.ID + ".base_url"); source != "" {
		help += fmt.Sprintf("\nIt goes to %s, as %s says.", p.BaseURL, source)
	}
	for {
		if p.TakesURL && set.BaseURL == "" {
			question := huh.NewInput().Title("The server's address").Description(problem + "Such as http://localhost:8080/v1").Validate(needText).Value(&address)
			if err := ask(ctx, question); err != nil {
				return err
			}
			entry.BaseURL, problem = address, ""
		}
		var err error
		if entry.Key, err = askSecret(ctx, p.Label+": key", problem+help, check); err != nil {
			return err
		}
		fmt.Fprintln(c.out, "Checking…")
		if err = c.choose(ctx, entry); err == nil || ctx.Err() != nil {
			return err
		}
		problem = plain.Visible(strings.ReplaceAll(err.Error(), " on the setup page", " here")) + "\n\n"
	}
}

func (c *change) askModel(ctx context.Context) error {
	choice, err := c.draft.Choice()
	if err != nil {
		return err
	}
	prefix := c.provider + "/"
	options := []huh.Option[string]{huh.NewOption(plain.Visible(strings.TrimPrefix(choice.Model, prefix)), choice.Model)}
	for _, m := range c.AwaitModels(ctx).Models {
		if id, ours := strings.CutPrefix(m.Name, prefix); ours && m.Name != choice.Model {
			options = append(options, huh.NewOption(plain.Visible(id), m.Name))
		}
	}
	name := choice.Model
	if len(options) > 1 {
		err = askOne(ctx, "Which model should new sessions use?", "Each session can still switch. Press / to search.", options, &name)
	}
	if err != nil || name == choice.Model {
		return err
	}
	return c.choose(ctx, wire.KeyEntry{Provider: c.provider, Model: name})
}

func (c *change) askLocal(ctx context.Context, s wire.LocalStatus) error {
	label := s.Label
	if s.DownloadBytes > 0 {
		label += " (downloads " + megabytes(s.DownloadBytes) + ")"
	}
	var own bool
	options := []huh.Option[bool]{huh.NewOption(plain.Visible(label), false), huh.NewOption("A GGUF file of my own", true)}
	if err := askOne(ctx, "Which local model?", s.ServerNote, options, &own); err != nil {
		return err
	}
	if !own {
		return c.chooseLocal(ctx, "")
	}
	for path, problem := "", ""; ; {
		if err := ask(ctx, huh.NewInput().Title("The file's path").Description(problem).Validate(needText).Value(&path)); err != nil {
			return err
		}
		err := c.chooseLocal(ctx, path)
		if err == nil || ctx.Err() != nil {
			return err
		}
		problem = plain.Visible(err.Error())
	}
}

// askStorage asks again after a failure, so that the key need not be pasted twice.
func (c *change) askStorage(ctx context.Context) error {
	present, err := c.cfg.Storage()
	if err != nil {
		return err
	}
	var options []huh.Option[config.Storage]
	for _, s := range config.Storages {
		options = append(options, huh.NewOption("In "+storageWords[s], s))
	}
	for problem := ""; ; problem = plain.Visible(err.Error()) + "\n\n" {
		to := present
		if err := askOne(ctx, "Where should keys be kept?", problem+"Keys that are already stored move there too.", options, &to); err != nil {
			return err
		}
		if to == present && c.newKey {
			return nil
		}
		if err = c.moveKeys(ctx, to); err == nil || errors.Is(err, errInterrupted) {
			return err
		}
	}
}
