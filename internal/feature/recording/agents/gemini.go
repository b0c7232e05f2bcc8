package agents

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"
)

const (
	geminiBase     = "GOOGLE_GEMINI_BASE_URL"
	codeAssistBase = "CODE_ASSIST_ENDPOINT"
)

// planGemini points both kinds of login, since the person may change theirs while it runs.
func planGemini(l *Launch) error {
	home := cmp.Or(l.env.get("GEMINI_CLI_HOME"), l.home)
	var settings struct {
		Security struct{ Auth struct{ SelectedType string } }
	}
	if err := readSettings(filepath.Join(home, ".gemini", "settings.json"), looseJSON, &settings); err != nil {
		return err
	}
	login := settings.Security.Auth.SelectedType
	if login == "vertex-ai" || login == "" && l.env.on("GOOGLE_GENAI_USE_VERTEXAI") {
		l.bypass = append(l.bypass, "It is logged in to Vertex AI, which is not recorded.")
	}
	// Whether a .env file counts depends on the person's trust in its folder, which is Gemini CLI's to judge.
	base := cmp.Or(l.env.get(geminiBase), geminiURL)
	bases, ownEndpoint := []string{base}, false
	for _, dir := range append(upwards(l.dir), home) {
		for _, file := range []string{filepath.Join(dir, ".gemini", ".env"), filepath.Join(dir, ".env")} {
			values, err := readDotenv(file, geminiBase, codeAssistBase)
			if err != nil {
				return err
			}
			if values[geminiBase] != "" && l.env.get(geminiBase) == "" {
				bases = append(bases, values[geminiBase])
			}
			if values[codeAssistBase] != "" && l.env.get(codeAssistBase) == "" {
				ownEndpoint, l.bypass = true, append(l.bypass, file+" sets "+codeAssistBase+"; set it in the environment to have it recorded.")
			}
		}
	}
	keyPath, err := l.route(base, geminiBase)
	if err != nil {
		return err
	}
	loginPath, err := l.route(cmp.Or(l.env.get(codeAssistBase), "https://cloudcode-pa.googleapis.com"), codeAssistBase)
	r := l.redirect(slices.Compact(bases)...)
	l.point = func(p *pointed) error {
		if !ownEndpoint {
			p.env.set(codeAssistBase, p.proxyURL+loginPath)
		}
		// With no login chosen, Gemini CLI takes the variable for a kind of login, and then refuses that kind.
		if login != "" && len(bases) == 1 {
			p.env.set(geminiBase, p.proxyURL+keyPath)
			return nil
		}
		preload := "--import=data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(r.script(p.proxyURL)))
		p.env.set("NODE_OPTIONS", strings.TrimSpace(p.env.get("NODE_OPTIONS")+" "+preload))
		return nil
	}
	return err
}
