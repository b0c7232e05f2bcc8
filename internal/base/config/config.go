// Package config reads Glassbox's settings from the environment and
// config.toml, and keeps the few things that Glassbox stores for itself: the
// owner's token, keys and the chosen model. It never writes config.toml.
package config

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
)

// Config holds the settings. The environment beats config.toml.
type Config struct {
	// ConfigDir holds config.toml, and DataDir everything that Glassbox writes. Both exist.
	ConfigDir, DataDir string
	// Home is the person's home folder, or empty.
	Home string

	Addr string
	// Auth is "token", "none" or "access".
	Auth         string
	AllowedHosts []string
	// Model is provider/model, or empty.
	Model string
	// FallbackModel takes over a step that Model could not serve. Empty means none.
	FallbackModel string
	// BudgetUSD and BudgetTokens are the caps that a new session starts with. 0 means none.
	BudgetUSD    float64
	BudgetTokens int

	DatabaseURL string
	LogLevel    slog.Level
	// Drain is how long running steps may go on after SIGTERM.
	Drain time.Duration
	// Retries is how often a model call that failed before any output is tried again.
	Retries int
	// Stall is how long a provider may stay silent. 0 leaves it to the provider's kind.
	Stall time.Duration

	Hosting    Hosting
	Weather    Weather
	Local      Local
	Agent      Agent
	Trace      Trace
	AgentHomes AgentHomes
	// Providers has an entry for each of providers.All.
	Providers map[string]*Provider
	// Models extend and override the catalogue.
	Models []Model
	// MCP are the servers whose tools the coding agent can find.
	MCP []MCPServer

	token string
	// sources says what set each setting that is not at its default.
	sources map[string]string
	vault   *vault
	draft   *draft
}

// Weather holds Open-Meteo's addresses. Empty means the public service, and
// BaseURL alone serves both.
type Weather struct{ BaseURL, GeocodingURL string }

// Local describes the managed local model. Zero values mean its defaults.
type Local struct {
	// Model is the path of a GGUF file, and Server that of llama-server.
	Model, Server          string
	ServerSource           string
	ReleasesURL, HubURL    string
	Window, ThinkingBudget int
	// Key is LocalKeyVariable's value.
	Key string
}

// Provider is what the settings say about one provider.
type Provider struct {
	// Key comes only from the environment.
	Key     string
	BaseURL string
	// KeyAlias is the variable that Key came from, when that is not KeyVariable.
	KeyAlias string
	// Workspace is Anthropic's alone.
	Workspace string
}

// KeyVariable names the environment variable that holds a provider's key.
func KeyVariable(id string) string { return strings.ToUpper(id) + "_API_KEY" }

// URLVariable names the environment variable that holds a provider's address.
func URLVariable(id string) string { return strings.ToUpper(id) + "_BASE_URL" }

// File is the path of config.toml, which need not exist.
func (c *Config) File() string { return filepath.Join(c.ConfigDir, "config.toml") }

// Load reads the settings and creates the two folders. An empty variable counts as unset.
func Load(getenv func(string) string) (*Config, error) {
	c := &Config{Addr: "127.0.0.1:7667", Auth: "token", Retries: 3, Drain: 5 * time.Second, Hosting: defaultHosting, Agent: defaultAgent, Trace: defaultTrace, Providers: map[string]*Provider{}}
	c.sources, c.vault = map[string]string{}, &vault{opened: map[string]Credential{}}
	c.vault.passphraseLock.use(getenv(PassphraseVariable))
	if err := c.makeFolders(getenv); err != nil {
		return nil, err
	}
	for _, id := range providers.IDs() {
		c.Providers[id] = &Provider{Key: strings.TrimSpace(getenv(KeyVariable(id)))}
	}
	all := c.settings()
	if err := c.readFile(all, getenv); err != nil {
		return nil, err
	}
	for _, s := range all {
		if value := strings.TrimSpace(getenv(s.variable)); value != "" {
			if err := s.set(value); err != nil {
				return nil, fault.New(fault.BadRequest, "The environment variable %s %v. Correct it or unset it.", s.variable, err)
			}
			c.sources[s.key] = s.variable
		}
	}
	if err := c.readAliases(getenv); err != nil {
		return nil, err
	}
	c.Agent.E2BKey, c.Agent.OpenSandboxKey = strings.TrimSpace(getenv(e2bKey)), strings.TrimSpace(cmp.Or(getenv(openSandboxKey), getenv(openSandboxAlias)))
	if err := c.Trace.resolve(getenv); err != nil {
		return nil, err
	}
	c.Home, c.AgentHomes = homeOf(getenv), AgentHomesOf(getenv)
	c.token = strings.TrimSpace(getenv("GLASSBOX_TOKEN"))
	return c, nil
}

// Folders returns a Config that knows only its folders, for when Load fails.
func Folders(getenv func(string) string) (*Config, error) {
	c := new(Config)
	return c, c.makeFolders(getenv)
}

func (c *Config) makeFolders(getenv func(string) string) error {
	c.ConfigDir, c.DataDir = folders(runtime.GOOS, getenv)
	for _, dir := range []*string{&c.ConfigDir, &c.DataDir} {
		if *dir == "" {
			return fault.New(fault.BadRequest, "Glassbox cannot tell where your home folder is. Set GLASSBOX_HOME to a folder for its settings and data.")
		}
		abs, err := filepath.Abs(*dir)
		if err == nil {
			err = os.MkdirAll(abs, 0o700)
		}
		if err != nil {
			return fault.New(fault.BadRequest, "The folder %s cannot be made: %v. Set GLASSBOX_HOME to a folder that you can write to.", *dir, fault.Reason(err)).Because(err)
		}
		*dir = abs
	}
	return nil
}

// folders follows os.UserConfigDir, which cannot be given an environment.
func folders(goos string, getenv func(string) string) (config, data string) {
	under := func(variable string, path ...string) string {
		if base := getenv(variable); base != "" {
			return filepath.Join(base, filepath.Join(path...), "glassbox")
		}
		return ""
	}
	xdg := func(variable string, usual ...string) string {
		if strings.HasPrefix(getenv(variable), "/") {
			return under(variable)
		}
		return under("HOME", usual...)
	}
	switch home := getenv("GLASSBOX_HOME"); {
	case home != "":
		return home, home
	case goos == "windows":
		return under("APPDATA"), under("LOCALAPPDATA")
	case goos == "darwin":
		dir := under("HOME", "Library", "Application Support")
		return dir, dir
	}
	return xdg("XDG_CONFIG_HOME", ".config"), xdg("XDG_DATA_HOME", ".local", "share")
}
