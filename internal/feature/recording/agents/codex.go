package agents

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
)

const chatGPTURL = "https://chatgpt.com/backend-api"

// codexConfig is what Codex's layers of TOML say, by dotted key. A project's own file cannot choose a provider.
type codexConfig map[string]any

func (c codexConfig) add(prefix string, table map[string]any) {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok {
			c.add(prefix+key+".", inner)
		} else {
			c[prefix+key] = value
		}
	}
}

func (c codexConfig) read(path string) error {
	var table map[string]any
	err := readSettings(path, toml.Unmarshal, &table)
	c.add("", table)
	return err
}

func (c codexConfig) text(key string) string {
	text, _ := c[key].(string)
	return text
}

// planCodex changes only the address of the provider in use. Under another provider's
// name, Codex would compact in another way and hide the person's earlier sessions.
func planCodex(l *Launch) error {
	home := cmp.Or(l.env.get("CODEX_HOME"), filepath.Join(l.home, ".codex"))
	config, err := l.codexConfig(home)
	if err != nil {
		return err
	}
	provider := cmp.Or(config.text("model_provider"), "openai")
	if slices.Contains(l.args(), "--oss") {
		provider = cmp.Or(lastOption(l.args(), "--local-provider"), config.text("oss_provider"), "ollama")
	}
	key := "model_providers." + provider + ".base_url"
	base, signsIn := config.text(key), config["model_providers."+provider+".requires_openai_auth"] == true
	localPort := map[string]string{"ollama": "11434", "lmstudio": "1234"}[provider]
	switch {
	case provider == "openai":
		key, base, signsIn = "openai_base_url", config.text("openai_base_url"), true
	case localPort != "":
		key = "CODEX_OSS_BASE_URL"
		base = cmp.Or(l.env.get(key), "http://localhost:"+cmp.Or(l.env.get("CODEX_OSS_PORT"), localPort)+"/v1")
	case base == "" && !signsIn, strings.HasPrefix(provider, "amazon-bedrock"): // its key is not for OpenAI to see
		l.bypass = append(l.bypass, fmt.Sprintf("Its model_provider, %s, is Amazon Bedrock or has no base_url in config.toml, and is not recorded.", provider))
		_, err := l.route(openAIURL, key) // a proxy needs an upstream
		return err
	}
	if base == "" && signsIn && l.usesChatGPT(home, config) {
		base = chatGPTURL + "/codex"
	}
	path, err := l.route(cmp.Or(base, openAIURL), key)
	l.point = func(p *pointed) error {
		if localPort != "" {
			p.env.set(key, p.proxyURL+path)
			return nil
		}
		// Overrides after a subcommand replace those before it, so this one joins the person's last.
		at := l.own
		if given := options(l.args(), "-c", "--config"); len(given) > 0 {
			at += given[len(given)-1].end
		}
		p.command = slices.Insert(p.command, at, "-c", key+"="+strconv.Quote(p.proxyURL+path))
		return nil
	}
	return err
}

func (l *Launch) codexConfig(home string) (codexConfig, error) {
	config, overrides := codexConfig{}, codexConfig{}
	for _, o := range options(l.args(), "-c", "--config") {
		key, value, _ := strings.Cut(o.value, "=")
		table := map[string]any{}
		if toml.Unmarshal([]byte("value="+value), &table) != nil {
			table["value"] = strings.Trim(value, ` "'`) // as Codex takes what is no TOML
		}
		overrides.add("", map[string]any{strings.TrimSpace(key): table["value"]})
	}
	files := []string{"/etc/codex/config.toml"}
	if !slices.Contains(l.args(), "--ignore-user-config") {
		files = append(files, filepath.Join(home, "config.toml"))
	}
	for _, file := range files {
		if err := config.read(file); err != nil {
			return nil, err
		}
	}
	if profile := cmp.Or(lastOption(l.args(), "-p", "--profile"), overrides.text("profile"), config.text("profile")); profile != "" {
		// A profile is a file, or for an older Codex a table.
		if provider := config.text(fmt.Sprintf("profiles.%s.model_provider", profile)); provider != "" {
			config["model_provider"] = provider
		}
		if err := config.read(filepath.Join(home, profile+".config.toml")); err != nil {
			return nil, err
		}
	}
	config.add("", overrides)
	return config, nil
}

// usesChatGPT reports the kind of login, which Codex itself must be asked for when it is kept in the keychain.
func (l *Launch) usesChatGPT(home string, config codexConfig) bool {
	if l.env.get("CODEX_API_KEY") != "" && (slices.Contains(l.args(), "exec") || slices.Contains(l.args(), "e")) {
		return false
	}
	if store := config.text("cli_auth_credentials_store"); store == "keyring" || store == "auto" {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		ask := exec.CommandContext(ctx, l.command[0], slices.Concat(l.command[1:l.own], []string{"login", "status"})...)
		ask.Env = append([]string{}, l.env...)
		said, _ := ask.CombinedOutput() // it fails when nobody is logged in
		return strings.Contains(string(said), "ChatGPT")
	}
	var login struct {
		Mode   string    `json:"auth_mode"`
		Key    string    `json:"OPENAI_API_KEY"`
		Tokens *struct{} `json:"tokens"`
	}
	_ = readSettings(filepath.Join(home, "auth.json"), looseJSON, &login) // Codex says what is wrong with it
	return strings.HasPrefix(login.Mode, "chatgpt") || login.Mode == "" && login.Key == "" && login.Tokens != nil
}
