package cli

import (
	"context"
	"errors"
	"os"

	"glassbox/internal/base/config"
	"glassbox/internal/llm/provider"
)

// loadConfig reads the settings, then takes their secrets out of this process's
// environment. Libraries start programs too (for the keychain and the
// clipboard), and those inherit it whole.
func loadConfig() (*config.Config, error) {
	cfg, err := config.Load(os.Getenv)
	if err != nil {
		return nil, err
	}
	for _, name := range cfg.SecretVariables() {
		if err := os.Unsetenv(name); err != nil {
			return nil, err
		}
	}
	return cfg, nil
}

// withPassphrase calls open, and if only a passphrase is missing and there is
// someone to ask, asks for it and calls open again.
func withPassphrase(ctx context.Context, cfg *config.Config, open func() error) error {
	const tries = 3
	err, help := open(), "It unlocks your stored keys. Leave it empty to go on without them."
	for try := 0; try < tries && errors.Is(err, config.ErrLocked) && canAsk(); try++ {
		if cfg.HasPassphrase() {
			help = "That passphrase was not right. Try again, or leave it empty to go on without the stored keys."
		}
		passphrase, stopped := askSecret(ctx, "Passphrase", help, nil)
		if stopped != nil {
			return stopped
		}
		if passphrase == "" {
			break
		}
		cfg.UsePassphrase(passphrase)
		err = open()
	}
	return err
}

// trial is a registry on a draft of the settings: it can check keys and choose
// models, and nothing is written until the draft is committed.
type trial struct {
	*provider.Registry
	draft *config.Config
}

func newTrial(cfg *config.Config) trial {
	draft := cfg.Draft()
	return trial{provider.NewIdle(draft, nil), draft}
}
