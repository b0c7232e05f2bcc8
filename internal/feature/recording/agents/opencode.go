package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

const opencodeContent = "OPENCODE_CONFIG_CONTENT"

// opencodeProvider is an entry of opencode's catalogue or of its config.
type opencodeProvider struct {
	API     string   `json:"api"`
	Env     []string `json:"env"`
	Options struct {
		BaseURL string `json:"baseURL"`
	} `json:"options"`
	Models map[string]struct {
		Provider struct{ API string }
	} `json:"models"`
}

// mixed reports whether some model has an address of its own, which one baseURL would overrule.
func (p opencodeProvider) mixed() bool {
	for _, model := range p.Models {
		if model.Provider.API != "" && model.Provider.API != p.API {
			return true
		}
	}
	return false
}

// opencodeDefaults are where providers go when the catalogue does not say, or has not been fetched.
var opencodeDefaults = map[string]struct{ base, key, baseVariable string }{
	"anthropic":  {anthropicURL + "/v1", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"},
	"openai":     {openAIURL, "OPENAI_API_KEY", "OPENAI_BASE_URL"},
	"google":     {geminiURL + "/v1beta", "GOOGLE_GENERATIVE_AI_API_KEY", ""},
	"openrouter": {"https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", ""},
	"groq":       {"https://api.groq.com/openai/v1", "GROQ_API_KEY", ""},
	"mistral":    {"https://api.mistral.ai/v1", "MISTRAL_API_KEY", ""},
	"xai":        {"https://api.x.ai/v1", "XAI_API_KEY", ""},
	"cerebras":   {"https://api.cerebras.ai/v1", "CEREBRAS_API_KEY", ""},
	"togetherai": {"https://api.together.xyz/v1", "TOGETHER_API_KEY", ""},
}

// planOpencode adds a last layer to opencode's config. It names only providers that are in use, since naming one turns it on.
func planOpencode(l *Launch) error {
	folder := func(variable string, standard ...string) string {
		return filepath.Join(cmp.Or(l.env.get(variable), filepath.Join(l.home, filepath.Join(standard...))), "opencode")
	}
	configured, err := l.opencodeConfig(folder("XDG_CONFIG_HOME", ".config"))
	if err != nil {
		return err
	}
	// opencode does without either of these when it is broken.
	var catalogue map[string]opencodeProvider
	var logins map[string]struct{ Type string }
	_ = readSettings(cmp.Or(l.env.get("OPENCODE_MODELS_PATH"), filepath.Join(folder("XDG_CACHE_HOME", ".cache"), "models.json")), json.Unmarshal, &catalogue)
	_ = readSettings(filepath.Join(folder("XDG_DATA_HOME", ".local", "share"), "auth.json"), json.Unmarshal, &logins)

	ids := slices.Concat(slices.Collect(maps.Keys(configured)), slices.Collect(maps.Keys(catalogue)), slices.Collect(maps.Keys(opencodeDefaults)))
	slices.Sort(ids)
	paths := map[string]string{}
	for _, id := range slices.Compact(ids) {
		own, named := configured[id]
		listed, standard := catalogue[id], opencodeDefaults[id]
		hasKey := slices.ContainsFunc(append(listed.Env, standard.key), func(name string) bool { return name != "" && l.env.get(name) != "" })
		if !named && !hasKey && logins[id].Type == "" && id != "opencode" {
			continue
		}
		base := own.Options.BaseURL
		if base == "" && !own.mixed() && !listed.mixed() {
			base = cmp.Or(own.API, listed.API, l.env.get(standard.baseVariable), standard.base)
		}
		if logins[id].Type == "oauth" && id != "anthropic" {
			l.bypass = append(l.bypass, fmt.Sprintf("Its login to %s sets its own address, and is not recorded.", id))
		} else if path, err := l.route(base, ""); err == nil && !strings.Contains(base, "{") {
			paths[id] = path
		} else {
			l.bypass = append(l.bypass, fmt.Sprintf("Glassbox could not tell where its provider %s is; set provider.%[1]s.options.baseURL in opencode.json.", id))
		}
	}
	_, err = l.route(anthropicURL, "") // a proxy needs an upstream, even for a run that only logs in
	l.point = func(p *pointed) error {
		layer := map[string]any{}
		_ = looseJSON([]byte(p.env.get(opencodeContent)), &layer) // it has been read once
		for id, path := range paths {
			tableAt(layer, "provider", id, "options")["baseURL"] = p.proxyURL + path
		}
		p.env.set(opencodeContent, string(mustJSON(layer)))
		return nil
	}
	return err
}

func tableAt(table map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		inner, ok := table[key].(map[string]any)
		if !ok {
			inner = map[string]any{}
			table[key] = inner
		}
		table = inner
	}
	return table
}

var opencodeVariable = lazy.Regexp(`\{env:[^}]+\}`)

// opencodeConfig merges the providers of opencode's config files, in its own order.
func (l *Launch) opencodeConfig(global string) (map[string]opencodeProvider, error) {
	in := func(dirs ...string) (files []string) {
		for _, dir := range dirs {
			files = append(files, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
		}
		return files
	}
	files := slices.Concat([]string{filepath.Join(global, "config.json")}, in(global), []string{l.env.get("OPENCODE_CONFIG")})
	if !l.env.on("OPENCODE_DISABLE_PROJECT_CONFIG") {
		dirs := upToRepository(l.dir)
		for _, dir := range slices.Backward(dirs) {
			files = append(files, in(dir)...)
		}
		for _, dir := range dirs {
			files = append(files, in(filepath.Join(dir, ".opencode"))...)
		}
	}
	files = append(files, in(filepath.Join(l.home, ".opencode"))...)
	if dir := l.env.get("OPENCODE_CONFIG_DIR"); dir != "" {
		files = append(files, in(dir)...)
	}

	all := map[string]opencodeProvider{}
	merge := func(data []byte, _ any) error {
		var layer struct{ Provider map[string]json.RawMessage }
		err := looseJSON(opencodeVariable().ReplaceAllFunc(data, func(use []byte) []byte {
			quoted := mustJSON(l.env.get(string(use[len("{env:") : len(use)-1])))
			return quoted[1 : len(quoted)-1]
		}), &layer)
		for id, entry := range layer.Provider {
			provider := all[id]
			err = cmp.Or(err, json.Unmarshal(entry, &provider))
			all[id] = provider
		}
		return err
	}
	for _, file := range files {
		if err := readSettings(file, merge, nil); err != nil {
			return nil, err
		}
	}
	if content := l.env.get(opencodeContent); content != "" {
		if err := merge([]byte(content), nil); err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", opencodeContent, err)
		}
	}
	return all, nil
}
