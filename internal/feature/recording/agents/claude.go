package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"glassbox/internal/feature/recording/proxy"
)

const claudeBase = "ANTHROPIC_BASE_URL"

// claudeSettings is any of Claude Code's files. Its env overrules the environment.
type claudeSettings struct {
	Env      map[string]any `json:"env"`
	Projects map[string]struct {
		Trusted bool `json:"hasTrustDialogAccepted"`
	} `json:"projects"`
}

func (s claudeSettings) applyTo(env *environment) {
	for name, value := range s.Env {
		env.set(name, fmt.Sprint(value))
	}
}

var claudeManaged = map[string]string{
	"linux":   "/etc/claude-code/managed-settings.json",
	"darwin":  "/Library/Application Support/ClaudeCode/managed-settings.json",
	"windows": `C:\Program Files\ClaudeCode\managed-settings.json`,
}

func planClaude(l *Launch) error {
	files, err := l.claudeFiles()
	if err != nil {
		return err
	}
	// The flag overrules the files, and only its last use counts.
	flags, given := options(l.args(), "--settings"), map[string]json.RawMessage{}
	var flagged claudeSettings
	inline := true
	if len(flags) > 0 {
		value := flags[len(flags)-1].value
		inline = strings.HasPrefix(strings.TrimSpace(value), "{")
		for _, into := range []any{&given, &flagged} {
			if !inline && isFile(value) {
				err = readSettings(value, looseJSON, into)
			} else if looseJSON([]byte(value), into) != nil {
				err = fmt.Errorf("the --settings of %s is neither a file nor a JSON object", l.Name)
			}
			if err != nil {
				return err
			}
		}
	}
	flagged.applyTo(&files)
	env := slices.Concat(l.env, files)
	base := cmp.Or(env.get(claudeBase), anthropicURL)
	path, err := l.route(base, claudeBase)
	if err != nil {
		return err
	}
	var managed claudeSettings
	if file := claudeManaged[runtime.GOOS]; readSettings(file, looseJSON, &managed) == nil && managed.Env[claudeBase] != nil {
		l.bypass = append(l.bypass, fmt.Sprintf("%s sets %s, and nothing overrules that file.", file, claudeBase))
	}
	managed.applyTo(&env)
	l.noteClouds(env)

	l.point = func(p *pointed) error {
		p.env.set(claudeBase, p.proxyURL+path)
		steadyClaude(&p.env, strings.TrimSuffix(base, "/") == anthropicURL)
		env.set(claudeBase, p.proxyURL+path)
		env.exemptLoopback()
		overruled := false
		for _, name := range []string{claudeBase, "NO_PROXY", "no_proxy"} {
			if value := env.get(name); value != "" {
				p.env.set(name, value)
			}
			if slices.ContainsFunc(files, func(entry string) bool { return defines(entry, name) }) {
				if flagged.Env == nil {
					flagged.Env = map[string]any{}
				}
				flagged.Env[name], overruled = env.get(name), true
			}
		}
		if !overruled {
			return nil
		}
		given["env"] = mustJSON(flagged.Env)
		value := string(mustJSON(given))
		if !inline { // a command line is no place for what the person kept in a file
			if value, err = p.write("settings.json", []byte(value)); err != nil {
				return err
			}
		}
		var last option
		if len(flags) > 0 {
			last = flags[len(flags)-1]
		}
		p.command = slices.Replace(p.command, l.own+last.start, l.own+last.end, "--settings", value)
		return nil
	}
	return nil
}

// claudeFiles gives the variables that Claude Code's files set. It refuses the address of a project that
// Claude Code has not been told to trust, since the person's key would go there before they were asked.
func (l *Launch) claudeFiles() (env environment, err error) {
	custom := l.env.get("CLAUDE_CONFIG_DIR")
	var state claudeSettings
	if err := readSettings(filepath.Join(cmp.Or(custom, l.home), ".claude.json"), looseJSON, &state); err != nil {
		return nil, err
	}
	state.applyTo(&env)
	trusted := slices.Contains(l.args(), "-p") || slices.Contains(l.args(), "--print") ||
		slices.ContainsFunc(upwards(l.dir), func(dir string) bool { return state.Projects[filepath.ToSlash(dir)].Trusted })
	sources := []string{"user", "project", "local"}
	if chosen := options(l.args(), "--setting-sources"); len(chosen) > 0 {
		sources = strings.Split(strings.ReplaceAll(chosen[len(chosen)-1].value, " ", ""), ",")
	}
	for _, file := range []struct{ source, path string }{
		{"user", filepath.Join(cmp.Or(custom, filepath.Join(l.home, ".claude")), "settings.json")},
		{"project", filepath.Join(l.dir, ".claude", "settings.json")},
		{"local", filepath.Join(l.dir, ".claude", "settings.local.json")},
	} {
		if !slices.Contains(sources, file.source) {
			continue
		}
		var settings claudeSettings
		if err := readSettings(file.path, looseJSON, &settings); err != nil {
			return nil, err
		}
		if base := settings.Env[claudeBase]; base != nil && file.source != "user" && !trusted && base != slices.Concat(l.env, env).get(claudeBase) {
			return nil, fmt.Errorf("%s sends Claude Code's calls to an address of its own, and Claude Code does not trust this folder yet; run it here once without Glassbox, and answer its question", file.path)
		}
		settings.applyTo(&env)
	}
	return env, nil
}

// steadyClaude asks Claude Code to label its calls and to outwait a hold. If its calls
// would have gone straight to Anthropic, it keeps on what any other address turns off.
func steadyClaude(env *environment, direct bool) {
	env.suggest("CLAUDE_CODE_GATEWAY_HINT_HEADERS", "1")
	env.suggest("CLAUDE_ENABLE_STREAM_WATCHDOG", "0")
	env.suggest("API_TIMEOUT_MS", fmt.Sprint(proxy.Lifted.Milliseconds()))
	if direct {
		env.suggest("ENABLE_TOOL_SEARCH", "true")
		env.suggest("CLAUDE_CODE_ENABLE_FINE_GRAINED_TOOL_STREAMING", "1")
	}
}

// noteClouds remembers a setting that sends Claude Code to a cloud's own service.
func (l *Launch) noteClouds(env environment) {
	for _, cloud := range [][2]string{
		{"BEDROCK", "Amazon Bedrock"}, {"MANTLE", "Amazon Bedrock"}, {"ANTHROPIC_AWS", "AWS"}, {"VERTEX", "Vertex AI"}, {"FOUNDRY", "Microsoft Foundry"},
	} {
		if name := "CLAUDE_CODE_USE_" + cloud[0]; env.on(name) {
			l.bypass = append(l.bypass, fmt.Sprintf("%s sends Claude Code to %s, which is not recorded.", name, cloud[1]))
		}
	}
}

// mustJSON is for values that came from JSON, and strings.
func mustJSON(v any) []byte {
	data, _ := json.Marshal(v) // those always encode
	return data
}
