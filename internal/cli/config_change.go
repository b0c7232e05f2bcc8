package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/local"
	"glassbox/internal/tui/plain"
)

// storageWords complete "kept in".
var storageWords = map[config.Storage]string{
	config.PlainFile: "a plain file that only you can read",
	config.Keychain:  "this computer's keychain",
	config.Encrypted: "a file encrypted with your passphrase",
}

// change is one run of glassbox config, by questions or by flags.
type change struct {
	trial
	cfg *config.Config
	out io.Writer
	// provider is the one that was chosen, if any, and newKey is set if it was given a key.
	provider string
	newKey   bool
}

func newChange(cfg *config.Config, out io.Writer) *change {
	return &change{trial: newTrial(cfg), cfg: cfg, out: out}
}

func (t trial) status(ctx context.Context, id string) wire.ProviderStatus {
	all := t.Status(ctx).Providers
	if i := slices.IndexFunc(all, func(p wire.ProviderStatus) bool { return p.ID == id }); i >= 0 {
		return all[i]
	}
	return wire.ProviderStatus{ID: id, Label: id}
}

func keyVariable(cfg *config.Config, id string) string {
	return cmp.Or(cfg.Providers[id].KeyAlias, config.KeyVariable(id))
}

// choose checks an entry by a real call. Unlike the setup page it takes a key
// that the environment overrules, since the person may be about to unset that.
func (c *change) choose(ctx context.Context, entry wire.KeyEntry) error {
	set := c.draft.Providers[entry.Provider]
	before := *set
	if entry.Key != "" {
		set.Key = ""
	}
	// A new key for the present provider keeps the present model, if that is still offered.
	keeping := entry
	if choice, _ := c.draft.Choice(); entry.Model == "" && entry.BaseURL == "" && strings.HasPrefix(choice.Model, entry.Provider+"/") {
		keeping.Model = choice.Model
	}
	err := c.SaveKey(ctx, keeping)
	if keeping != entry && fault.Is(err, fault.UnknownModel) {
		err = c.SaveKey(ctx, entry)
	}
	if err != nil {
		*set = before
		return err
	}
	c.provider, c.newKey = entry.Provider, c.newKey || entry.Key != ""
	return nil
}

// chooseLocal takes a GGUF file, a local model's name or "", and follows the
// download and the start until the model has shown that it runs.
func (c *change) chooseLocal(ctx context.Context, path string) error {
	choice, _ := c.cfg.Choice() // a damaged one is about to be replaced
	for _, known := range []string{"", c.cfg.Local.Model, choice.LocalFile} {
		if strings.TrimPrefix(path, localProvider+"/") == local.NameOf(known) {
			path, c.draft.Local.Model = known, known
			break
		}
	}
	if err := c.StartLocal(wire.LocalStart{Path: path}); err != nil {
		return err
	}
	tick := time.NewTicker(200 * time.Millisecond)
	defer tick.Stop()
	for said := ""; ; {
		s := c.Status(ctx).Local
		switch s.Phase {
		case local.PhaseReady:
			c.provider = localProvider
			return nil
		case local.PhaseFailed:
			return fault.New(fault.ModelNotReady, "%s", s.Error)
		}
		line := s.Detail
		if s.Total > 0 {
			line += fmt.Sprintf(": %d%% of %s", s.Done*10/s.Total*10, megabytes(s.Total))
		}
		if line != said {
			said = line
			fmt.Fprintln(c.out, plain.Visible(line))
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return errInterrupted
		}
	}
}

func megabytes(bytes int64) string { return fmt.Sprintf("%d MB", (bytes+500_000)/1_000_000) }

// moveKeys takes effect at once, so it comes after every other question and check.
func (c *change) moveKeys(ctx context.Context, to config.Storage) error {
	if to == config.Encrypted && !c.cfg.HasPassphrase() && c.cfg.Unlock() == nil && canAsk() {
		passphrase, err := askNewPassphrase(ctx)
		if err != nil {
			return err
		}
		c.cfg.UsePassphrase(passphrase)
	}
	before, _ := c.cfg.Storage() // SetStorage reports a damaged file
	if err := withPassphrase(ctx, c.cfg, func() error { return c.cfg.SetStorage(to) }); err != nil {
		return err
	}
	fmt.Fprintf(c.out, "Keys are kept in %s.\n", storageWords[to])
	if to == config.Encrypted && before != to {
		fmt.Fprintf(c.out, "Glassbox asks for the passphrase when it starts, or reads %s. If it is running now, start it again.\n", config.PassphraseVariable)
	}
	return nil
}

func askNewPassphrase(ctx context.Context) (string, error) {
	for help := "Nobody can recover it. If you forget it, you enter your keys again."; ; help = "The two were not the same. Start again." {
		first, err := askSecret(ctx, "Choose a passphrase", help, config.CheckPassphrase)
		if err != nil {
			return "", err
		}
		if second, err := askSecret(ctx, "Type the passphrase again", "", nil); err != nil || second == first {
			return first, err
		}
	}
}

// commit saves the chosen key and model, and says what overrules them.
func (c *change) commit(ctx context.Context) error {
	if c.provider == "" {
		return nil
	}
	if err := c.draft.Commit(); err != nil {
		return err
	}
	if storage, err := c.cfg.Storage(); c.newKey && err == nil {
		fmt.Fprintf(c.out, "The key for %s works, and is saved in %s.\n", c.provider, storageWords[storage])
		set := c.cfg.Providers[c.provider]
		c.draft.Providers[c.provider].Key = set.Key
		if set.Key != "" && c.status(ctx, c.provider).Source == "environment" {
			fmt.Fprintf(c.out, "Note: %s is set, and wins over the saved key until you unset it.\n", keyVariable(c.cfg, c.provider))
		}
	}
	choice, err := c.cfg.Choice()
	if err != nil {
		return err
	}
	fmt.Fprintf(c.out, "The chosen model is %s.\n", plain.Visible(choice.Model))
	switch source := c.cfg.Source("model"); {
	case source == "" || c.cfg.Model == choice.Model:
	case source == config.FromFile:
		fmt.Fprintf(c.out, "Note: %s sets the model to %s, which wins until you remove that line.\n", c.cfg.File(), plain.Visible(c.cfg.Model))
	default:
		fmt.Fprintf(c.out, "Note: %s sets the model to %s, which wins until you unset it.\n", source, plain.Visible(c.cfg.Model))
	}
	return nil
}
