package config

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"glassbox/internal/base/providers"
)

// setting is one value, under its names in config.toml and the environment.
// Both are released names, so neither may change.
type setting struct {
	key, variable string
	field
	// meaning is its entry in docs/reference/settings.md, in Markdown.
	meaning string
}

// field parses a value into its place. An error completes a sentence that
// starts with the setting's name, and never repeats the value, which may be secret.
type field struct {
	kind kind
	set  func(string) error
	// get gives the value in force, or "" for one that is left to a default elsewhere.
	get func() string
}

// kind is the TOML type of a value, as a message describes it.
type kind string

const (
	textKind   kind = "text in quotes"
	numberKind kind = "a whole number without quotes"
	amountKind kind = "a number without quotes, such as 2.50"
	listKind   kind = `a list of text, such as ["a", "b"]`
)

func (c *Config) settings() []setting {
	all := []setting{
		{"addr", "GLASSBOX_ADDR", text(&c.Addr, listenAddress), "Where the lab listens."},
		{"auth", "GLASSBOX_AUTH", text(&c.Auth, oneOf("token", "none", "access")), "How the owner signs in: `token`, `none` (on loopback only) or `access` (behind Cloudflare Access)."},
		{"allowed_hosts", "GLASSBOX_ALLOWED_HOSTS", field{listKind, c.setHosts, func() string { return strings.Join(c.AllowedHosts, ", ") }}, "Further host names that browsers may use."},
		{"model", "GLASSBOX_MODEL", text(&c.Model, modelName), "The `provider/model` of new sessions. Without it, one is chosen from the providers that are set up."},
		{"fallback_model", "GLASSBOX_FALLBACK_MODEL", text(&c.FallbackModel, modelName), "The `provider/model` that takes over a step which the session's model could not serve."},
		{"budget_usd", "GLASSBOX_BUDGET_USD", dollars(&c.BudgetUSD), "A new session's cap in dollars, such as 2.50. 0 is no cap."},
		{"budget_tokens", "GLASSBOX_BUDGET_TOKENS", number(&c.BudgetTokens, 0, math.MaxInt32, 1), "A new session's cap in tokens. 0 is no cap."},
		{"database_url", "GLASSBOX_DATABASE_URL", text(&c.DatabaseURL, databaseURL), "The `postgres://` URL of a database."},
		{"drain_seconds", "GLASSBOX_DRAIN_SECONDS", number(&c.Drain, 0, 3600, time.Second), "How long running steps may go on after SIGTERM."},
		{"log_level", "GLASSBOX_LOG_LEVEL", field{textKind, c.setLogLevel, func() string { return strings.ToLower(c.LogLevel.String()) }}, "`debug`, `info`, `warn` or `error`."},
		{"retries", "GLASSBOX_RETRIES", number(&c.Retries, 0, 10, 1), "Further tries, 0 to 10, of a model call that failed before any output."},
		{"stall_seconds", "GLASSBOX_STALL_SECONDS", number(&c.Stall, 1, 86400, time.Second), "How long a provider may add nothing to its reply, pings aside: unless set, 300, or 900 for a server of your own."},
		{"weather.base_url", "GLASSBOX_WEATHER_URL", text(&c.Weather.BaseURL, BaseURL), "The service behind `get_weather`, with `/v1/forecast` and `/v1/search`."},
		{"weather.geocoding_url", "GLASSBOX_GEOCODING_URL", text(&c.Weather.GeocodingURL, BaseURL), "A service that takes over `/v1/search`."},
		{"local.model", "GLASSBOX_LOCAL_MODEL", text(&c.Local.Model, anything), "The path of a GGUF file to run in place of the model that Glassbox downloads."},
		{"local.server", "GLASSBOX_LLAMA_SERVER", text(&c.Local.Server, anything), "The path of `llama-server`. If it is wrong, no other is tried."},
		{"local.server_source", "GLASSBOX_LLAMA_SOURCE", text(&c.Local.ServerSource, oneOf("auto", "release", "conda")), "Where a missing server comes from: `release`, `conda`, or `auto` for each in turn."},
		{"local.releases_url", "GLASSBOX_LLAMA_RELEASES_URL", text(&c.Local.ReleasesURL, BaseURL), "Where llama.cpp's releases are described."},
		{"local.hub_url", "HF_ENDPOINT", text(&c.Local.HubURL, anything), "A mirror to download the model from."},
		{"local.window", "GLASSBOX_LOCAL_WINDOW", number(&c.Local.Window, 256, 1<<24, 1), "The local model's window in tokens, never more than its own."},
		{"local.thinking_budget", "GLASSBOX_LOCAL_THINKING_BUDGET", number(&c.Local.ThinkingBudget, 1, 1<<24, 1), "The most tokens of reasoning in one of its replies."},
	}
	all = append(all, c.Hosting.settings()...)
	all = append(all, c.Agent.settings()...)
	all = append(all, c.Trace.settings()...)
	for _, id := range providers.IDs() {
		all = append(all, setting{"providers." + id + ".base_url", URLVariable(id), text(&c.Providers[id].BaseURL, BaseURL), "Its address. Its key is `" + KeyVariable(id) + "`."})
	}
	return append(all, setting{"providers.anthropic.workspace_id", "ANTHROPIC_WORKSPACE_ID", text(&c.Providers["anthropic"].Workspace, workspaceID), "The workspace to act in, for a key that was not made inside one."})
}

func text(to *string, parse func(string) (string, error)) field {
	return field{textKind, func(value string) (err error) {
		*to, err = parse(value)
		return err
	}, func() string { return *to }}
}

func number[T int | time.Duration](to *T, least, most int, unit T) field {
	return field{numberKind, func(value string) error {
		n, err := strconv.Atoi(value)
		if err != nil || n < least || n > most {
			return fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		*to = T(n) * unit
		return nil
	}, func() string {
		if n := int(*to / unit); n >= least {
			return strconv.Itoa(n)
		}
		return ""
	}}
}

func dollars(to *float64) field {
	const most = 1_000_000
	return field{amountKind, func(value string) error {
		n, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(n) || n < 0 || n > most {
			return fmt.Errorf("must be a number of dollars from 0 to %d, such as 2.50, with no $", most)
		}
		*to = n
		return nil
	}, func() string { return strconv.FormatFloat(*to, 'f', -1, 64) }}
}

func anything(value string) (string, error) { return value, nil }

func oneOf(choices ...string) func(string) (string, error) {
	return func(value string) (string, error) {
		if value = strings.ToLower(value); !slices.Contains(choices, value) {
			return "", fmt.Errorf("must be one of %s", strings.Join(choices, ", "))
		}
		return value, nil
	}
}

func (c *Config) setLogLevel(value string) error {
	value, err := oneOf("debug", "info", "warn", "error")(value)
	if err != nil {
		return err
	}
	return c.LogLevel.UnmarshalText([]byte(value))
}

func (c *Config) setHosts(value string) error {
	c.AllowedHosts = strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return r == ',' || r == ' ' })
	if strings.ContainsAny(value, "/*@") {
		return errors.New("must hold whole host names, such as lab.school.example, with no http:// and no *")
	}
	return nil
}

func listenAddress(value string) (string, error) {
	_, port, err := net.SplitHostPort(value)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", errors.New("must be a host and a port, such as 127.0.0.1:7667")
	}
	return value, nil
}

func modelName(value string) (string, error) {
	if provider, id, _ := strings.Cut(value, "/"); provider == "" || id == "" {
		return "", errors.New("must be provider/model, such as anthropic/claude-sonnet-5-5")
	}
	return value, nil
}

func workspaceID(value string) (string, error) {
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }) {
		return "", errors.New("must be a workspace's id, which starts with wrkspc_, with no space or quote in it")
	}
	return value, nil
}

func databaseURL(value string) (string, error) {
	if !strings.HasPrefix(value, "postgres://") && !strings.HasPrefix(value, "postgresql://") {
		return "", errors.New("must start with postgres:// (leave it out to use a SQLite file)")
	}
	return value, nil
}

// BaseURL checks the address of a service and drops any final slash. Addresses
// are shown and logged, so one that could hold a secret is refused. The error
// completes a sentence that starts with the setting's name.
func BaseURL(value string) (string, error) {
	u, err := url.Parse(value)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return "", errors.New("must be a web address that starts with http:// or https://")
	case u.User != nil || strings.ContainsAny(value, "?#"):
		return "", errors.New("must not hold a password, a ? or a #")
	}
	u.Host = strings.ToLower(u.Host)
	return strings.TrimRight(u.String(), "/"), nil
}
