package config

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
)

const ollamaHost = "OLLAMA_HOST"

// LocalKeyVariable fixes the key of the managed local model's server, which is otherwise random.
const LocalKeyVariable = "LOCAL_API_KEY"

// readAliases reads the variables that a provider's own tools use, for what is
// still unset, and the local model's key.
func (c *Config) readAliases(getenv func(string) string) error {
	for _, declared := range providers.All() {
		if p, alias := c.Providers[declared.ID], declared.KeyAlias; p.Key == "" && alias != "" {
			if p.Key = strings.TrimSpace(getenv(alias)); p.Key != "" {
				p.KeyAlias = alias
			}
		}
	}
	if p, host := c.Providers["ollama"], strings.Trim(getenv(ollamaHost), " \t\r\n\"'"); p.BaseURL == "" && host != "" {
		var err error
		if p.BaseURL, err = ollamaURL(host); err != nil {
			return fault.New(fault.BadRequest, "The environment variable %s %v. Correct it, or set %s, which wins over it.", ollamaHost, err, URLVariable("ollama"))
		}
		c.sources["providers.ollama.base_url"] = ollamaHost
	}
	// llama-server would take a comma as the start of a second key.
	if c.Local.Key = strings.TrimSpace(getenv(LocalKeyVariable)); strings.ContainsFunc(c.Local.Key, func(r rune) bool { return r <= ' ' || r > '~' || r == ',' || r == '"' }) {
		return fault.New(fault.BadRequest, "The environment variable %s must hold no space, comma, quote or unusual character. Use letters and digits, or unset it.", LocalKeyVariable)
	}
	return nil
}

// ollamaURL reads OLLAMA_HOST as Ollama does: the port is 11434 unless a scheme
// implies another. It is also what the server listens on, so "every address" means this machine.
func ollamaURL(value string) (string, error) {
	port := ""
	if !strings.Contains(value, "://") {
		if ip := net.ParseIP(value); ip != nil && ip.To4() == nil {
			value = "[" + value + "]"
		}
		value, port = "http://"+value, "11434"
	}
	u, err := url.Parse(value)
	if err != nil {
		return "", errors.New("must be a host with an optional port, such as 127.0.0.1:11434")
	}
	host := u.Hostname()
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	u.Host = strings.TrimSuffix(net.JoinHostPort(host, cmp.Or(u.Port(), port)), ":")
	return BaseURL(u.String())
}
