package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/wire"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const localProvider = "local"

// errKeyArgument repeats nothing of the command line, which may hold a key.
var errKeyArgument = errors.New("config takes no arguments, and never a key, which other users could read there; pipe a key to --key-stdin, or run glassbox config alone to be asked")

type configFlags struct {
	provider, model, baseURL, storage string
	keyStdin, removeKey, show         bool
}

func configCommand() *cobra.Command {
	var f configFlags
	cmd := &cobra.Command{
		Use: "config", Short: "Choose a provider, key and model, or show the settings",
		Long: "Choose a provider, key and model. With no flags it asks, or with no terminal prints the settings in force.",
		Example: "  glassbox config\n  glassbox config --provider anthropic --key-stdin < key.txt\n" +
			"  glassbox config --model anthropic/claude-haiku-5-5\n  glassbox config --storage keychain",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errKeyArgument
			}
			return nil
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		// The parser's own message would quote the whole of a word such as -kVALUE.
		switch text := err.Error(); {
		case strings.Contains(text, "shorthand"):
			return errors.New("config has no one-letter flags, and never a key on its command line; pipe a key to --key-stdin")
		case strings.Contains(text, "-key"):
			return errKeyArgument
		}
		return err
	})
	flags := cmd.Flags()
	flags.StringVar(&f.provider, "provider", "", "`id` of the provider: "+strings.Join(providerChoices(), ", "))
	flags.StringVar(&f.model, "model", "", "default model, as provider/model or a `name` of --provider's; for local, a GGUF file")
	flags.StringVar(&f.baseURL, "base-url", "", "`address` of a server of your own")
	flags.StringVar(&f.storage, "storage", "", "`place` to move keys to and keep them in: file, keychain or encrypted")
	flags.BoolVar(&f.keyStdin, "key-stdin", false, "read the provider's key from standard input")
	flags.BoolVar(&f.removeKey, "remove-key", false, "forget the provider's stored key and address")
	flags.BoolVar(&f.show, "show", false, "print the settings in force and where each came from")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := f.check(); err != nil {
			return err
		}
		cfg, err := loadConfig()
		if err != nil {
			return failure{err}
		}
		ctx, out := cmd.Context(), cmd.OutOrStdout()
		switch none := flags.NFlag() == 0; {
		case none && canAsk() && term.IsTerminal(int(os.Stdout.Fd())):
			err = askConfig(ctx, cfg, out)
		case none || f.show:
			err = showConfig(ctx, cfg, out)
		case f == configFlags{}:
			return errors.New("the flags are empty, so there is nothing to change")
		default:
			err = f.apply(ctx, cfg, out)
		}
		return failed(ctx, err)
	}
	return cmd
}

func providerChoices() []string { return append(providers.IDs(), localProvider) }

// check also takes the provider from the model's name.
func (f *configFlags) check() error {
	f.provider, f.storage = strings.ToLower(f.provider), strings.ToLower(f.storage)
	if f.provider == "" {
		if id, _, ok := strings.Cut(f.model, "/"); ok && slices.Contains(providerChoices(), id) {
			f.provider = id
		}
	}
	chooses := f.model != "" || f.baseURL != "" || f.keyStdin
	switch {
	case f.show && *f != configFlags{show: true}:
		return errors.New("--show changes nothing, so it takes no other flag")
	case f.storage != "" && !slices.Contains(config.Storages, config.Storage(f.storage)):
		return errors.New("--storage must be file, keychain or encrypted")
	case (f.provider != "" || chooses || f.removeKey) && !slices.Contains(providerChoices(), f.provider):
		return f.noProvider()
	case f.removeKey && (chooses || f.storage != ""):
		return errors.New("--remove-key goes with --provider alone")
	case f.provider == localProvider && (f.baseURL != "" || f.keyStdin || f.removeKey):
		return errors.New("the local model has no key or address; for a server of your own use --provider llamacpp")
	}
	return nil
}

// noProvider does not repeat what was typed, which may be a key.
func (f configFlags) noProvider() error {
	typed := f.provider
	if id, _, named := strings.Cut(f.model, "/"); typed == "" && named {
		typed = id
	}
	if meant := config.ProviderLike(typed, providerChoices()); meant != "" {
		return fmt.Errorf("that is not a provider's id; did you mean %s?", meant)
	}
	return fmt.Errorf("name the provider with --provider, or in --model provider/model; it is one of %s", strings.Join(providerChoices(), ", "))
}

func (f configFlags) apply(ctx context.Context, cfg *config.Config, out io.Writer) error {
	if f.removeKey {
		return removeKey(cfg, f.provider, out)
	}
	c := newChange(cfg, out)
	defer c.Close()
	var err error
	switch f.provider {
	case "":
	case localProvider:
		err = c.chooseLocal(ctx, f.model)
	default:
		err = f.choose(ctx, c)
	}
	if err == nil && f.storage != "" {
		err = c.moveKeys(ctx, config.Storage(f.storage))
	}
	if err != nil {
		return err
	}
	return c.commit(ctx)
}

func (f configFlags) choose(ctx context.Context, c *change) (err error) {
	entry := wire.KeyEntry{Provider: f.provider, BaseURL: f.baseURL, Model: f.model}
	switch {
	case f.keyStdin:
		entry.Key, err = readKey(ctx)
	case c.cfg.Providers[f.provider].Key == "" && f.baseURL == "":
		var stored config.Credential
		err = withPassphrase(ctx, c.cfg, func() (err error) {
			stored, err = c.cfg.Credential(f.provider)
			return err
		})
		if err == nil && stored.Key == "" && c.status(ctx, f.provider).NeedsKey {
			err = fault.New(fault.ProviderAuth, "There is no key for %s. Add --key-stdin to give one, or set %s.", f.provider, config.KeyVariable(f.provider))
		}
	}
	if err != nil {
		return err
	}
	return c.choose(ctx, entry)
}

func readKey(ctx context.Context) (string, error) {
	if canAsk() {
		return askSecret(ctx, "Key", "Paste it here. It is not shown.", needText)
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", fault.New(fault.BadRequest, "This terminal cannot hide a key as you type it. Pipe the key in, as in: glassbox config --provider ID --key-stdin < key.txt")
	}
	// The limit is far above any key's length, so what it cuts is still refused as too long.
	const limit = 64 << 10
	read := make(chan []byte, 1)
	go func() {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, limit))
		if err != nil {
			data = nil
		}
		read <- data
	}()
	select {
	case <-ctx.Done():
		return "", errInterrupted
	case data := <-read:
		key, err := textfile.Decode(data)
		if err != nil || needText(key) != nil {
			return "", fault.New(fault.BadRequest, "Standard input held no key. Pipe one in, as in: glassbox config --provider ID --key-stdin < key.txt")
		}
		return key, nil
	}
}

func needText(text string) error {
	if strings.TrimSpace(text) == "" {
		return fault.New(fault.BadRequest, "Fill this in, or press Ctrl+C to stop.")
	}
	return nil
}

func removeKey(cfg *config.Config, id string, out io.Writer) error {
	switch note, err := cfg.RemoveCredential(id); {
	case fault.Is(err, fault.NotFound):
		fmt.Fprintln(out, err)
	case err != nil:
		return err
	default:
		fmt.Fprintln(out, strings.TrimSpace("What was stored for "+id+" is forgotten. "+note))
	}
	if cfg.Providers[id].Key != "" {
		fmt.Fprintf(out, "Note: %s is set, and its key is still used.\n", keyVariable(cfg, id))
	}
	return nil
}
